.PHONY: build run test lint generate node-tools bench load fuzz dist

build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/missive

# make run ARGS="--protocol path/to/definitions"
run: build
	bin/missive serve $(ARGS)

test:
	go test $(TESTFLAGS) ./...

lint: node-tools
	npx eslint .
	npx tsc
	npx prettier --check '**/*.{js,css}'
	cd tools/lint && go build -o ../../bin/ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
	bin/golangci-lint run ./...
	cd tools && ../bin/golangci-lint run ./...

# Rewrites the reference pages and the golden files.
generate:
	UPDATE=1 go test -count=1 -run 'IsCurrent|TestToolList' ./...

# ESLint, tsc and the MCP protocol's own checkers. They need Node 24 or later.
node-tools:
	npm ci --ignore-scripts --no-audit --no-fund

# Both need Linux and ../shared, and bench needs Chromium. ARGS names the parts to run.
bench: build
	cd tools && go build -o ../bin/ ./peer && go run ./generate && go run ./bench $(ARGS)

load: build
	cd tools && go run ./load $(ARGS)

FUZZTIME ?= 3m
fuzz:
	for target in validate/MessageJSON protocol/Payload protocol/Frames protocol/Definitions mcp/Cutting; do \
		go test ./$${target%/*} -run '^$$' -fuzz Fuzz$${target#*/} -fuzztime $(FUZZTIME) -fuzzminimizetime 20x || exit; \
	done

PLATFORMS ?= linux-amd64 linux-arm64 darwin-amd64 darwin-arm64 windows-amd64
dist: $(PLATFORMS:%=dist/missive-%)

# A folder, and beside it a zip for Windows or else a tar.gz.
dist/missive-%: FORCE
	rm -rf $@ $@.zip $@.tar.gz
	CGO_ENABLED=0 GOOS=$(word 1,$(subst -, ,$*)) GOARCH=$(word 2,$(subst -, ,$*)) go build -buildvcs=auto -trimpath -ldflags=-s -o $@/ ./cmd/missive
	mkdir $@/docs && cp docs/*.md docs/*.png $@/docs && cp README.md CHANGELOG.md $@
	cd dist && $(if $(findstring windows,$*),zip -qr $(@F).zip,tar czf $(@F).tar.gz) $(@F)

FORCE:
