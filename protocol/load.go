package protocol

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/reporter"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

const (
	maxSourceFiles    = 20_000
	maxSourceBytes    = 32 << 20 // of one file
	maxReportedErrors = 20
)

// Load compiles the definitions at a path: a folder of .proto files, one
// .proto file with the files beside it that it imports, or a binary
// FileDescriptorSet.
func Load(name string) (*Build, error) {
	build, err := load(name)
	if err != nil {
		return nil, fmt.Errorf("cannot load the definitions at %s: %w", name, err)
	}
	return build, nil
}

func load(name string) (*Build, error) {
	info, err := os.Stat(name)
	if err != nil {
		return nil, errors.Unwrap(err) // without "stat <name>"
	}
	if info.IsDir() {
		return LoadFS(os.DirFS(name))
	}
	folder, file := os.DirFS(filepath.Dir(name)), filepath.Base(name)
	if isProto(file) {
		return compile(&sources{fsys: folder, files: []string{file}}, []string{file})
	}
	data, err := readBounded(folder, file)
	if err != nil {
		return nil, err
	}
	return loadDescriptorSet(data)
}

// LoadFS compiles every .proto file in fsys. The files may lie under several
// import roots, such as one for the game server and one for the login server.
func LoadFS(fsys fs.FS) (*Build, error) {
	var files []string
	err := fs.WalkDir(fsys, ".", func(name string, entry fs.DirEntry, err error) error {
		hidden := name != "." && strings.HasPrefix(path.Base(name), ".")
		switch {
		case err != nil:
			return err
		case hidden && entry.IsDir():
			return fs.SkipDir
		case len(files) > maxSourceFiles:
			return fmt.Errorf("the folder holds more than %d .proto files", maxSourceFiles)
		case !hidden && !entry.IsDir() && isProto(name) && !isStandard(name):
			files = append(files, name)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	if len(files) == 0 {
		return nil, errors.New("the folder holds no .proto file")
	}
	return compile(&sources{fsys: fsys, files: files}, files)
}

func loadDescriptorSet(data []byte) (*Build, error) {
	var set descriptorpb.FileDescriptorSet
	if err := proto.Unmarshal(data, &set); err != nil || len(set.GetFile()) == 0 {
		return nil, errors.New("it is neither a folder, a .proto file nor a descriptor set (protoc --descriptor_set_out)")
	}
	var names []string
	files := map[string]*descriptorpb.FileDescriptorProto{}
	for _, file := range set.GetFile() {
		name := file.GetName()
		if earlier := files[name]; earlier != nil && !proto.Equal(earlier, file) {
			return nil, fmt.Errorf("the descriptor set holds two different files named %s", name)
		}
		if !isStandard(name) {
			names, files[name] = append(names, name), file
		}
	}
	return compile(protocompile.ResolverFunc(func(name string) (protocompile.SearchResult, error) {
		if files[name] == nil {
			return protocompile.SearchResult{}, fmt.Errorf("the descriptor set lacks %s; make it with --include_imports", name)
		}
		return protocompile.SearchResult{Proto: files[name]}, nil
	}), names)
}

// compile goes on after an error, so that one run names many mistakes.
func compile(resolver protocompile.Resolver, names []string) (*Build, error) {
	var mistakes []string
	compiler := protocompile.Compiler{
		Resolver:       protocompile.WithStandardImports(resolver),
		SourceInfoMode: protocompile.SourceInfoStandard,
		Reporter: reporter.NewReporter(func(err reporter.ErrorWithPos) error {
			if len(mistakes) == maxReportedErrors {
				return err
			}
			mistakes = append(mistakes, err.Error())
			return nil
		}, nil),
	}
	linked, err := compiler.Compile(context.Background(), names...)
	if len(mistakes) > 0 {
		slices.Sort(mistakes)
		return nil, errors.New(strings.Join(mistakes, "\n"))
	}
	if err != nil {
		return nil, err
	}
	files := make([]protoreflect.FileDescriptor, len(linked))
	for i, file := range linked {
		files[i] = file
	}
	return newBuild(files)
}

func isProto(name string) bool { return strings.EqualFold(path.Ext(name), ".proto") }

// isStandard reports whether a file is one of protobuf's own. Dumps ship
// copies of those, which would clash with the compiler's.
func isStandard(name string) bool { return strings.Contains("/"+name, "/google/protobuf/") }
