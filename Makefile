.PHONY: build run test lint generate node-tools bench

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

bench:
	cd tools && go run ./bench $(ARGS)
