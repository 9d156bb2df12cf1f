package protocol

import (
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"path"
	"strings"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// sources gives the compiler .proto files under their paths in one folder. It
// rewrites imports to those paths, so two import roots may each hold a file of
// the same name.
type sources struct {
	fsys  fs.FS
	files []string
}

// FindFileByPath implements [protocompile.Resolver].
func (s *sources) FindFileByPath(name string) (protocompile.SearchResult, error) {
	if isStandard(name) {
		return protocompile.SearchResult{}, fmt.Errorf("%s is not one of protobuf's standard files", name)
	}
	text, err := readBounded(s.fsys, name)
	if err != nil {
		return protocompile.SearchResult{}, err
	}
	reader := transform.NewReader(bytes.NewReader(text), unicode.BOMOverride(transform.Nop))
	file, err := parser.Parse(name, reader, reporter.NewHandler(nil))
	if err != nil {
		return protocompile.SearchResult{}, err
	}
	for _, decl := range file.Decls {
		node, ok := decl.(*ast.ImportNode)
		if !ok {
			continue
		}
		if literal, ok := node.Name.(*ast.StringLiteralNode); ok {
			if literal.Val, err = s.locate(literal.Val, name); err != nil {
				return protocompile.SearchResult{}, reporter.Error(file.NodeInfo(literal), err)
			}
		}
	}
	return protocompile.SearchResult{AST: file}, nil
}

// locate finds an import in the importer's folder, then in each folder above
// it, and last anywhere, if only one file fits.
func (s *sources) locate(imported, importer string) (string, error) {
	if isStandard(imported) {
		return "google/protobuf/" + path.Base(imported), nil
	}
	for folder := importer; folder != "."; {
		folder = path.Dir(folder)
		candidate := path.Join(folder, imported)
		if _, err := fs.Stat(s.fsys, candidate); err == nil && candidate != importer {
			return candidate, nil
		}
	}
	var found []string
	for _, file := range s.files {
		if file != importer && strings.HasSuffix(strings.ToLower("/"+file), strings.ToLower("/"+imported)) {
			found = append(found, file)
		}
	}
	switch len(found) {
	case 0:
		return "", fmt.Errorf("the import %q is missing; give the folder that holds both files", imported)
	case 1:
		return found[0], nil
	default:
		return "", fmt.Errorf("the import %q could be %s", imported, strings.Join(found, " or "))
	}
}

func readBounded(fsys fs.FS, name string) ([]byte, error) {
	file, err := fsys.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := io.ReadAll(io.LimitReader(file, maxSourceBytes+1))
	if len(data) > maxSourceBytes {
		return nil, fmt.Errorf("%s is larger than %d MiB", name, maxSourceBytes>>20)
	}
	return data, err
}
