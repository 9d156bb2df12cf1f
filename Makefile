.PHONY: build run test lint bench

build:
	CGO_ENABLED=0 go build -o bin/ ./cmd/missive

# make run ARGS="--protocol path/to/definitions"
run: build
	bin/missive serve $(ARGS)

test:
	go test $(TESTFLAGS) ./...

lint:
	cd tools/lint && go build -o ../../bin/ github.com/golangci/golangci-lint/v2/cmd/golangci-lint
	bin/golangci-lint run ./...
	cd tools && ../bin/golangci-lint run ./...

bench:
	cd tools && go run ./bench $(ARGS)
