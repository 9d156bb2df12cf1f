package validate

import (
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/protocol"
)

func (e *encoder) list(f *protocol.Field) {
	if e.tokens.PeekKind() != '[' {
		e.report("expected a list of %s, found %s; put the values in [ ]", catalogue.TypeName(f), describe(e.read()))
		return
	}
	e.step()
	if !e.more(']') {
		return
	}
	var packedStart int
	if f.Packed {
		e.out = protowire.AppendTag(e.out, f.Number, protowire.BytesType)
		packedStart = e.beginLength()
	}
	for i, more := 0, true; more; i, more = i+1, e.more(']') {
		known := len(e.problems)
		if f.Packed {
			e.scalar(f, e.read())
		} else {
			e.tagged(f)
		}
		if len(e.problems) > known {
			e.locate(known, indexStep(i))
		}
	}
	if f.Packed {
		e.out = protocol.EndLength(e.out, packedStart)
	}
}

// mapEntries writes a map's entries in the order given.
func (e *encoder) mapEntries(f *protocol.Field) {
	keyField, valueField := &f.Message.Fields[0], &f.Message.Fields[1]
	if e.tokens.PeekKind() != '{' {
		e.report("expected an object that maps %s to %s, found %s", keyField.Type, catalogue.TypeName(valueField), describe(e.read()))
		return
	}
	e.step()
	given := map[string]bool{} // by wire bytes, since "1" and "1.0" are one key
	for e.more('}') {
		known := len(e.problems)
		key := e.read()
		e.out = protowire.AppendTag(e.out, f.Number, protowire.BytesType)
		start := e.beginLength()
		e.mapKey(keyField, key)
		if len(e.problems) == known && given[string(e.out[start:])] {
			e.report("this key is given twice; keep one")
		}
		given[string(e.out[start:])] = true
		e.tagged(valueField)
		e.out = protocol.EndLength(e.out, start)
		if len(e.problems) > known {
			text, _ := jsontext.AppendUnquote(nil, key) // broken text was reported above
			e.locate(known, "["+catalogue.Quote(string(text))+"]")
		}
	}
}

func (e *encoder) mapKey(f *protocol.Field, key jsontext.Value) {
	if f.Type == protoreflect.BoolKind && (string(key) == `"true"` || string(key) == `"false"`) {
		key = key[1 : len(key)-1]
	}
	e.out = protowire.AppendTag(e.out, f.Number, f.Wire)
	e.scalar(f, key)
}
