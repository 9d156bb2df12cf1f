package validate

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"reflect"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/catalogue"
)

// Unmarshal reads a JSON document, such as a [Draft] or a list of them, into v.
// It refuses unknown and repeated keys, and its error names the cause and the
// place. A fault of that kind inside "fields" is left to [Gate.Check], which
// reports it with the message's other problems.
func Unmarshal(text []byte, v any) error {
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	err := json.Unmarshal(text, v, json.RejectUnknownMembers(true))
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok &&
		slices.Contains(slices.Collect(syntax.JSONPointer.Parent().Tokens()), "fields") {
		reflect.ValueOf(v).Elem().SetZero()
		// A repeated key may have replaced the fields at fault, and then the gate would not see them.
		if other := json.Unmarshal(text, v, json.RejectUnknownMembers(true), lenient); other != nil || json.MarshalWrite(io.Discard, v) != nil {
			err = other
		}
	}
	if err != nil {
		return errors.New(Explain(text, err))
	}
	return nil
}

// Explain words an error that the JSON library gave for a text, with its place.
// The library changes its own wording on purpose.
func Explain(text []byte, err error) string {
	if syntax, ok := errors.AsType[*jsontext.SyntacticError](err); ok {
		switch {
		case errors.Is(err, jsontext.ErrDuplicateName):
			return fmt.Sprintf("the key %s is given twice, at %s", catalogue.Quote(syntax.JSONPointer.LastToken()), place(text, syntax.ByteOffset))
		case !errors.Is(err, io.ErrUnexpectedEOF):
			return fmt.Sprintf("the JSON is broken at %s: %v", place(text, syntax.ByteOffset), syntax.Err)
		}
	}
	semantic, ok := errors.AsType[*json.SemanticError](err)
	if !ok {
		return fmt.Sprintf("the JSON ends too early, at %s; a quote or a bracket is not closed", place(text, int64(len(text))))
	}
	path := strings.Join(slices.Collect(semantic.JSONPointer.Tokens()), ".")
	if errors.Is(err, json.ErrUnknownName) {
		return fmt.Sprintf("there is no key %s; %s", catalogue.Quote(path), adviseKey(semantic.JSONPointer.LastToken(), semantic.GoType))
	}
	subject := "the JSON"
	if path != "" {
		subject = catalogue.Quote(path)
	}
	return fmt.Sprintf("%s must be %s", subject, goTypeWords(semantic.GoType))
}

func adviseKey(typed string, object reflect.Type) string {
	var keys catalogue.Names[bool]
	for _, field := range reflect.VisibleFields(object) {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" && field.Tag.Get("hidden") == "" {
			keys.Add(name, true)
		}
	}
	if len(keys.Nearest(typed)) == 0 && len(keys.Find("fields")) > 0 {
		return `a message's fields go inside "fields"`
	}
	return keys.Advise(typed)
}

func goTypeWords(t reflect.Type) string {
	switch t.Kind() {
	case reflect.String:
		return "text"
	case reflect.Bool:
		return "true or false"
	case reflect.Slice:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float64:
		return "a number"
	case reflect.Int32:
		return "a whole number of 32 bits"
	default:
		return "a whole number"
	}
}

// place names an offset in a text, for a person.
func place(text []byte, offset int64) string {
	before := text[:min(int(offset), len(text))]
	column := 1 + utf8.RuneCount(before[bytes.LastIndexByte(before, '\n')+1:])
	if line := 1 + bytes.Count(before, []byte("\n")); line > 1 {
		return fmt.Sprintf("line %d, column %d", line, column)
	}
	return fmt.Sprintf("column %d", column)
}
