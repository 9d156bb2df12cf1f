package catalogue

import (
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/missive/missive/protocol"
)

type schema = map[string]any

// Schema returns the JSON Schema (2020-12) of a message's fields in their
// plain spelling. Package validate takes more spellings, and has the last word
// on the range of a 64-bit number written as text.
func Schema(m *protocol.Message) jsontext.Value {
	messages, enums := needs(m)
	root, defs := messageSchema(m, m), schema{}
	for _, nested := range messages[1:] {
		defs[nested.Name] = messageSchema(nested, m)
	}
	for _, enum := range enums {
		var names []string
		for _, value := range enum.Values {
			names = append(names, value.Name)
		}
		defs[enum.Name] = schema{"enum": names}
	}
	root["$schema"] = "https://json-schema.org/draft/2020-12/schema"
	if len(defs) > 0 {
		root["$defs"] = defs
	}
	text, err := json.Marshal(root, json.Deterministic(true))
	if err != nil {
		panic(err) // a schema holds only maps, lists, numbers and valid text
	}
	return text
}

func messageSchema(m, root *protocol.Message) schema {
	switch m.Form {
	case protocol.AnyForm:
		return schema{"type": "object", "properties": schema{"@type": schema{"type": "string"}}}
	case protocol.WrapperForm:
		return valueSchema(&m.Fields[0], root)
	case protocol.SpecialForm:
		if jsonType := m.Special().JSONType; jsonType != "" {
			return schema{"type": jsonType}
		}
		return schema{}
	}
	properties, exclusions := schema{}, schema{}
	var required []string
	for i := range m.Fields {
		f := &m.Fields[i]
		properties[f.Name] = fieldSchema(f, root)
		if f.Required {
			required = append(required, f.Name)
		}
		rivals := schema{}
		for _, later := range m.Fields[i+1:] {
			if f.Oneof != "" && later.Oneof == f.Oneof {
				rivals[later.Name] = false
			}
		}
		if len(rivals) > 0 {
			exclusions[f.Name] = schema{"properties": rivals}
		}
	}
	s := schema{"type": "object", "properties": properties, "additionalProperties": false}
	if len(exclusions) > 0 {
		s["dependentSchemas"] = exclusions
	}
	if len(required) > 0 {
		s["required"] = required
	}
	return described(s, m.Comment)
}

func fieldSchema(f *protocol.Field, root *protocol.Message) schema {
	s := valueSchema(f.Value(), root)
	switch {
	case f.List:
		s = schema{"type": "array", "items": s}
	case f.Map:
		s = schema{"type": "object", "additionalProperties": s}
		key := &f.Message.Fields[0]
		if bits, signed := key.IntegerRange(); bits > 0 {
			s["propertyNames"] = schema{"pattern": integerPattern(signed)}
		} else if key.Type == protoreflect.BoolKind {
			s["propertyNames"] = schema{"enum": []string{"true", "false"}}
		}
	}
	return described(s, f.Comment)
}

func valueSchema(f *protocol.Field, root *protocol.Message) schema {
	switch {
	case f.Message == root:
		return schema{"$ref": "#"}
	case f.Message != nil && f.Message.Form != protocol.ObjectForm:
		return messageSchema(f.Message, root)
	case f.Message != nil || f.Enum != nil:
		return schema{"$ref": "#/$defs/" + TypeName(f)}
	}
	switch f.Type {
	case protoreflect.StringKind:
		return schema{"type": "string"}
	case protoreflect.BytesKind:
		return schema{"type": "string", "contentEncoding": "base64"}
	case protoreflect.BoolKind:
		return schema{"type": "boolean"}
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		return schema{"type": []string{"number", "string"}, "pattern": "^(NaN|-?Infinity)$"}
	}
	switch bits, signed := f.IntegerRange(); {
	case bits == 64:
		return schema{"type": "string", "pattern": integerPattern(signed)}
	case signed:
		return schema{"type": "integer", "minimum": -1 << 31, "maximum": 1<<31 - 1}
	default:
		return schema{"type": "integer", "minimum": 0, "maximum": uint32(1<<32 - 1)}
	}
}

func integerPattern(signed bool) string {
	if signed {
		return "^-?(0|[1-9][0-9]*)$"
	}
	return "^(0|[1-9][0-9]*)$"
}

func described(s schema, comment string) schema {
	if comment != "" {
		s["description"] = comment
	}
	return s
}
