version: "2"

linters:
  enable:
    - bodyclose
    - depguard
    - errorlint
    - gocognit
    - gocritic
    - misspell
    - modernize
    - nilerr
    - nolintlint
    - revive
    - unconvert
    - unparam
    - usestdlibvars
  settings:
    errcheck:
      # Nothing is lost when these fail: they close what was only read, or
      # write to a person who has gone.
      exclude-functions:
        - (io.Closer).Close
        - (io.ReadCloser).Close
        - (io/fs.File).Close
        - (net.Conn).Close
        - (net.Listener).Close
        - fmt.Fprint
        - fmt.Fprintf
        - fmt.Fprintln
    gocognit:
      min-complexity: 30
    depguard:
      # Imports point one way. See docs/architecture.md.
      rules:
        protocol:
          files: ["**/protocol/*.go", "**/mcp/*.go", "!$test"]
          deny: [{ pkg: github.com/missive/missive }]
        libraries:
          files: ["**/catalogue/*.go", "**/validate/*.go", "**/bots/*.go", "!$test"]
          deny:
            - { pkg: github.com/missive/missive/internal }
            - { pkg: github.com/missive/missive/mcp }
            - { pkg: google.golang.org/protobuf/types/dynamicpb }
        service:
          files: ["**/internal/**/*.go", "!**/internal/app/*.go", "!**/internal/client/*.go", "!$test"]
          deny:
            - { pkg: github.com/missive/missive/internal/api }
            - { pkg: github.com/missive/missive/internal/app }
            - { pkg: github.com/missive/missive/internal/client }
            - { pkg: github.com/missive/missive/internal/offline }
        parts:
          files: ["**/internal/{config,download,events,gamedata,logs,reference,refuse,sandbox,store}/*.go", "!$test"]
          deny:
            - { pkg: github.com/missive/missive/internal/fleet }
            - { pkg: github.com/missive/missive/internal/galaxy }
            - { pkg: github.com/missive/missive/internal/library }
            - { pkg: github.com/missive/missive/internal/script }
            - { pkg: github.com/missive/missive/internal/versions }
            - { pkg: github.com/missive/missive/mcp }
  exclusions:
    rules:
      - { path: _test\.go, linters: [gocognit] }

formatters:
  enable: [gofumpt, goimports]
  settings:
    goimports:
      local-prefixes: [github.com/missive/missive]

issues:
  max-issues-per-linter: 0
  max-same-issues: 0
