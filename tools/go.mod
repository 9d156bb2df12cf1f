module github.com/missive/missive/tools

go 1.26.8

require (
	github.com/bufbuild/protocompile v0.14.1
	github.com/go-json-experiment/json v1.27.2
	github.com/missive/missive v0.0.0
)

require (
	github.com/google/go-cmp v0.7.0 // indirect
	github.com/hbollon/go-edlib v1.8.0 // indirect
	github.com/kljensen/snowball v0.10.0 // indirect
	go.yaml.in/yaml/v3 v3.0.6 // indirect
	golang.org/x/sync v0.25.0 // indirect
	golang.org/x/text v0.45.0 // indirect
	google.golang.org/protobuf v1.36.12 // indirect
)

replace github.com/missive/missive => ../
