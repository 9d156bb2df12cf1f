package validate

import (
	"bytes"
	"encoding/base64"
	"fmt"
	"unicode/utf8"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/protocol"
)

// scalar writes a value without its tag, and reports whether it is the zero.
func (e *encoder) scalar(f *protocol.Field, value jsontext.Value) (zero bool) {
	if len(value) == 0 {
		return false
	}
	var bits uint64
	switch f.Type {
	case protoreflect.StringKind, protoreflect.BytesKind:
		content := e.content(f, value)
		e.out = protowire.AppendBytes(e.out, content)
		return len(content) == 0
	case protoreflect.BoolKind:
		if bits = protowire.EncodeBool(value[0] == 't'); bits == 0 && value[0] != 'f' {
			e.mismatch(value, f)
		}
	case protoreflect.EnumKind:
		bits = uint64(e.enum(f, value))
	case protoreflect.FloatKind, protoreflect.DoubleKind:
		bits = e.float(f, value)
	case protoreflect.Sint32Kind, protoreflect.Sint64Kind:
		bits = protowire.EncodeZigZag(int64(e.integer(f, value)))
	default:
		bits = e.integer(f, value)
	}
	switch f.Wire {
	case protowire.Fixed32Type:
		e.out = protowire.AppendFixed32(e.out, uint32(bits))
	case protowire.Fixed64Type:
		e.out = protowire.AppendFixed64(e.out, bits)
	default:
		e.out = protowire.AppendVarint(e.out, bits)
	}
	return bits == 0
}

// unquote returns a JSON string's text, which is valid until the next call.
func (e *encoder) unquote(quoted jsontext.Value) (text []byte, ok bool) {
	text = quoted[1 : len(quoted)-1]
	if bytes.IndexByte(text, '\\') < 0 && utf8.Valid(text) {
		return text, true
	}
	var err error
	if e.scratch, err = jsontext.AppendUnquote(e.scratch[:0], quoted); err != nil {
		e.report("the text is not valid Unicode: it holds half a surrogate pair, or bytes that are not UTF-8")
	}
	return e.scratch, err == nil
}

// content returns the bytes of a string or bytes field.
func (e *encoder) content(f *protocol.Field, value jsontext.Value) []byte {
	if value[0] != '"' {
		e.mismatch(value, f)
		return nil
	}
	text, ok := e.unquote(value)
	if !ok || f.Type == protoreflect.StringKind {
		return text
	}
	encoding := base64.StdEncoding
	if bytes.ContainsAny(text, "-_") {
		encoding = base64.URLEncoding
	}
	if len(text)%4 != 0 {
		encoding = encoding.WithPadding(base64.NoPadding)
	}
	content, err := encoding.AppendDecode(nil, text)
	if err != nil {
		e.mismatch(value, f)
	}
	return content
}

func (e *encoder) enum(f *protocol.Field, value jsontext.Value) int32 {
	names := e.catalogue.Values(f.Enum)
	switch kind := value.Kind(); {
	case kind == '"':
		name, ok := e.unquote(value)
		if found := names.Find(string(name)); len(found) == 1 {
			return found[0]
		} else if ok {
			e.unknownValue(f.Enum, string(name), found)
		}
	case kind == '0':
		n, fault := parseInteger(value)
		if fault == nil && n.fits(32, true) && f.Enum.NameOf(int32(n.bits())) != "" {
			return int32(n.bits())
		}
		var defined []string
		for _, v := range f.Enum.Values {
			defined = append(defined, fmt.Sprintf("%s (%d)", v.Name, v.Number))
		}
		e.report("%s is not a value of %s; use %s", describe(value), f.Enum.Name, catalogue.Alternatives(defined))
	case kind != 'n' || !f.TakesNull():
		e.mismatch(value, f)
	}
	return 0
}

func (e *encoder) unknownValue(enum *protocol.Enum, typed string, candidates []int32) {
	if len(candidates) == 0 {
		e.report("%s has no value %s; %s", enum.Name, catalogue.Quote(typed), e.catalogue.Values(enum).Advise(typed))
		return
	}
	var names []string
	for _, number := range candidates {
		names = append(names, enum.NameOf(number))
	}
	e.report("%s fits several values of %s; write %s", catalogue.Quote(typed), enum.Name, catalogue.Alternatives(names))
}
