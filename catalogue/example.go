package catalogue

import (
	"slices"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/missive/missive/protocol"
)

// An example fills in this many levels of messages. Of a message with more
// than wideMessage fields it shows only the first few, to stay small.
const (
	exampleDepth = 3
	wideMessage  = 10
	firstFew     = 2
)

// Example returns valid fields for a message: a value for each field and for
// the first member of each oneof, a few levels deep.
func Example(m *protocol.Message) jsontext.Value { return jsontext.Value(exampleMessage(m, nil)) }

func exampleMessage(m *protocol.Message, outer []*protocol.Message) string {
	switch {
	case m.Form == protocol.AnyForm, len(outer) > protocol.MaxDepth:
		return "{}"
	case m.Form == protocol.WrapperForm:
		return exampleValue(&m.Fields[0], nil)
	case m.Form == protocol.SpecialForm:
		return m.Special().Example
	}
	outer = append(outer, m)
	var members, oneofs []string
	for i := range m.Fields {
		f := &m.Fields[i]
		nested := f.Value().Message
		// A message that requires itself has no valid example.
		loops := slices.Contains(outer, nested)
		tooDeep := nested != nil && len(outer) >= exampleDepth
		tooWide := len(m.Fields) > wideMessage && i >= firstFew
		if loops || (tooDeep || tooWide) && !f.Required || f.Oneof != "" && slices.Contains(oneofs, f.Oneof) {
			continue
		}
		oneofs = append(oneofs, f.Oneof)
		value := exampleValue(f.Value(), outer)
		switch {
		case f.List:
			value = "[" + value + "]"
		case f.Map:
			value = `{"` + strings.Trim(exampleValue(&f.Message.Fields[0], nil), `"`) + `":` + value + "}"
		}
		members = append(members, strconv.Quote(f.Name)+":"+value)
	}
	return "{" + strings.Join(members, ",") + "}"
}

func exampleValue(f *protocol.Field, outer []*protocol.Message) string {
	switch {
	case f.Message != nil:
		return exampleMessage(f.Message, outer)
	case f.Enum != nil:
		return strconv.Quote(f.Enum.Values[0].Name)
	}
	switch f.Type {
	case protoreflect.StringKind:
		return `"text"`
	case protoreflect.BytesKind:
		return `"AQID"`
	case protoreflect.BoolKind:
		return "true"
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		return "1.5"
	}
	if bits, _ := f.IntegerRange(); bits == 64 {
		return `"1"`
	}
	return "1"
}
