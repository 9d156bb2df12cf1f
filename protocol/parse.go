package protocol

import (
	"bytes"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bufbuild/protocompile/ast"
	"github.com/bufbuild/protocompile/options"
	"github.com/bufbuild/protocompile/parser"
	"github.com/bufbuild/protocompile/reporter"
	"github.com/bufbuild/protocompile/sourceinfo"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
)

// unit is one file's declarations, with their type names not yet resolved.
type unit struct {
	name  string
	proto *descriptorpb.FileDescriptorProto
	// locations are costly, and needed only for comments and for mistakes.
	locations   func() map[string]*descriptorpb.SourceCodeInfo_Location
	hasComments bool
}

func newUnit(name string, file *descriptorpb.FileDescriptorProto, hasComments bool, info func() *descriptorpb.SourceCodeInfo) *unit {
	return &unit{name, file, sync.OnceValue(func() map[string]*descriptorpb.SourceCodeInfo_Location {
		locations := map[string]*descriptorpb.SourceCodeInfo_Location{}
		for _, location := range info().GetLocation() {
			if len(location.GetPath())%2 == 0 { // a declaration, and not a part of one
				locations[fmt.Sprint(location.GetPath())] = location
			}
		}
		return locations
	}), hasComments}
}

// place is a declaration in a unit, by its path in the file's descriptor.
type place struct {
	unit *unit
	path []int32
}

// The numbers of the lists in a descriptor, which are the steps of a path.
const (
	fileMessages, fileEnums                      = 4, 5
	messageFields, messageMessages, messageEnums = 2, 3, 4
)

func (p place) child(list, index int) place {
	return place{p.unit, append(slices.Clip(p.path), int32(list), int32(index))}
}

// comment returns what stands above and beside the declaration, on one line.
func (p place) comment() string {
	if !p.unit.hasComments {
		return ""
	}
	at := p.unit.locations()[fmt.Sprint(p.path)]
	return strings.ToValidUTF8(strings.Join(strings.Fields(at.GetLeadingComments()+" "+at.GetTrailingComments()), " "), "\uFFFD")
}

func (p place) omission(name, why string) Omission {
	o := Omission{File: p.unit.name, Name: name, Why: why}
	if span := p.unit.locations()[fmt.Sprint(p.path)].GetSpan(); len(span) > 1 {
		o.Line, o.Column = int(span[0])+1, int(span[1])+1
	}
	return o
}

func decodeText(data []byte) []byte {
	text, _, _ := transform.Bytes(unicode.BOMOverride(transform.Nop), data) // what is not text fails to parse
	return text
}

// nameByContent names a file that came without a name.
func nameByContent(data []byte) string {
	var set descriptorpb.FileDescriptorSet
	switch kind := jsontext.Value(decodeText(data)).Kind(); {
	case proto.Unmarshal(data, &set) == nil && len(set.GetFile()) > 0:
		return "definitions.binpb"
	case kind == '{' || kind == '[':
		return "definitions.json"
	default:
		return "definitions.proto"
	}
}

func parseFile(f file) (_ []*unit, fault *Omission) {
	// The parser panics on some bytes that are not text, which must not end the service.
	defer func() {
		if cause := recover(); cause != nil {
			fault = &Omission{File: f.name, Why: fmt.Sprintf("it cannot be parsed (%v); is it text?", cause)}
		}
	}()
	if isProto(f.name) {
		return parseSource(f)
	}
	var set descriptorpb.FileDescriptorSet
	var err error
	if strings.EqualFold(path.Ext(f.name), ".json") {
		err = parseDescriptorJSON(decodeText(f.data), &set)
	} else if proto.Unmarshal(f.data, &set) != nil {
		err = errors.New("it is not a descriptor set")
	}
	if err != nil {
		return nil, &Omission{File: f.name, Why: err.Error()}
	}
	var units []*unit
	for _, file := range set.GetFile() {
		name := f.name
		if len(set.GetFile()) > 1 {
			name = file.GetName()
		}
		if file.GetPackage() != standardPackage {
			units = append(units, newUnit(name, file, file.GetSourceCodeInfo() != nil, file.GetSourceCodeInfo))
		}
	}
	return units, nil
}

// parseSource parses without protoc's other checks, which real dumps do not
// pass. The linker makes those that matter on the wire.
func parseSource(f file) ([]*unit, *Omission) {
	text := bytes.ReplaceAll(bytes.ReplaceAll(decodeText(f.data), []byte("\r\n"), []byte("\n")), []byte("\r"), []byte("\n"))
	var parsed parser.Result
	var tree *ast.FileNode
	err := checkSize(text)
	if err == nil {
		tree, err = parser.Parse(f.name, bytes.NewReader(text), reporter.NewHandler(nil))
	}
	if err == nil {
		parsed, err = parser.ResultFromAST(tree, false, reporter.NewHandler(nil))
	}
	if err == nil {
		_, err = options.InterpretUnlinkedOptions(parsed)
	}
	if at, ok := errors.AsType[reporter.ErrorWithPos](err); ok {
		return nil, &Omission{File: f.name, Line: at.Start().Line, Column: at.Start().Col, Why: at.Unwrap().Error()}
	}
	if err != nil {
		return nil, &Omission{File: f.name, Why: err.Error()}
	}
	if parsed.FileDescriptorProto().GetPackage() == standardPackage {
		return nil, nil
	}
	return []*unit{newUnit(f.name, parsed.FileDescriptorProto(), hasComments(text), func() *descriptorpb.SourceCodeInfo {
		return locate(f.name, text)
	})}, nil
}

// locate parses a file again, since a tree is too large to keep: the game's files have no comments, and few mistakes.
func locate(name string, text []byte) *descriptorpb.SourceCodeInfo {
	if isMinified(text) {
		return nil
	}
	tree, _ := parser.Parse(name, bytes.NewReader(text), reporter.NewHandler(nil)) // it has parsed before
	return sourceinfo.GenerateSourceInfo(tree, nil)
}

func hasComments(text []byte) bool {
	return bytes.Contains(text, []byte("//")) || bytes.Contains(text, []byte("/*"))
}

// isMinified matters because the parser counts each column from the start of
// its line. Placing the parts of such a file would take minutes.
func isMinified(text []byte) bool {
	const longestLine = 64 << 10
	var work int64
	for line := range bytes.Lines(text) {
		work += int64(len(line)) * int64(len(line))
	}
	return work > longestLine*longestLine
}

// checkSize keeps a file from taking the memory, of which parsing needs a
// hundred times its size, or with nothing but braces the stack.
func checkSize(text []byte) error {
	const maxBytes, maxOpen = 4 << 20, 10_000
	if len(text) > maxBytes {
		return fmt.Errorf("it is larger than %d MiB; split it", maxBytes>>20)
	}
	if hasComments(text) && isMinified(text) {
		return errors.New("it has comments, and a line longer than 64 KiB or many long ones; break them up")
	}
	open := 0
	for _, c := range text {
		switch c {
		case '}', '>', ']':
			open = max(open-1, 0)
		case '{', '<', '[':
			if open++; open > maxOpen {
				return fmt.Errorf("its brackets nest deeper than %d", maxOpen)
			}
		}
	}
	return nil
}

// parseDescriptorJSON takes a set, one file, or a list of files. Other JSON,
// such as a mapping, gives nothing.
func parseDescriptorJSON(text []byte, set *descriptorpb.FileDescriptorSet) error {
	var members map[string]jsontext.Value
	switch err := json.Unmarshal(text, &members); {
	case jsontext.Value(text).Kind() == '[':
		text = fmt.Appendf(nil, `{"file":%s}`, text)
	case err != nil:
		return errors.New("the JSON is broken")
	case members["messageType"] != nil, members["message_type"] != nil, members["enumType"] != nil, members["enum_type"] != nil:
		text = fmt.Appendf(nil, `{"file":[%s]}`, text)
	case members["file"] == nil:
		return nil
	}
	// Custom options are unknown here, and do not matter.
	return protojson.UnmarshalOptions{DiscardUnknown: true}.Unmarshal(text, set)
}
