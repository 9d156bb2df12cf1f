package validate

import (
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/proto"

	"github.com/missive/missive/protocol"
)

const typeKey = "@type"

func (e *encoder) wellKnown(m *protocol.Message) {
	switch m.Form {
	case protocol.AnyForm:
		e.any(e.read())
	case protocol.WrapperForm:
		if start := len(e.out); e.tagged(&m.Fields[0]) {
			e.out = e.out[:start]
		}
	default:
		e.special(m, e.read())
	}
}

func (e *encoder) special(m *protocol.Message, value jsontext.Value) {
	parsed := proto.Clone(m.Special().Prototype)
	err := protojson.UnmarshalOptions{RecursionLimit: protocol.MaxDepth}.Unmarshal(value, parsed)
	if err == nil {
		e.out, err = proto.MarshalOptions{Deterministic: true}.MarshalAppend(e.out, parsed)
	}
	if err != nil {
		e.report("expected a %s such as %s, found %s", m.ShortName, m.Special().Example, describe(value))
	}
}

// any writes an Any. Its "@type" may come after its fields, so the object is read twice.
func (e *encoder) any(object jsontext.Value) {
	if object.Kind() != '{' {
		e.report(`expected an object with "@type" and that message's fields, found %s`, describe(object))
		return
	}
	var names, values []jsontext.Value
	members := 0
	e.within(object, func(inner *encoder) {
		for inner.step(); inner.more('}'); members++ {
			switch key, value := string(inner.key()), inner.read(); key {
			case typeKey:
				names = append(names, value)
			case "value":
				values = append(values, value)
			}
		}
	})
	if members == 0 {
		return
	}
	known := len(e.problems)
	m, url := e.anyType(names)
	if m == nil {
		e.locate(known, typeKey)
		return
	}
	var payload []byte
	switch {
	case m.Form == protocol.ObjectForm:
		payload = e.within(object, func(inner *encoder) { inner.object(m, typeKey) })
	case members == 2 && len(values) == 1:
		payload = e.within(values[0], func(inner *encoder) { inner.message(m) })
		e.locate(known, "value")
	default:
		e.report(`an Any that holds a %s has "@type" and "value", and nothing else`, m.ShortName)
	}
	e.out = protocol.AppendAny(e.out, url, payload)
}

// anyType resolves the values of "@type", of which there must be one. A URL
// keeps the host that it was given with.
func (e *encoder) anyType(given []jsontext.Value) (m *protocol.Message, url string) {
	if len(given) != 1 || given[0].Kind() != '"' {
		e.report("an Any needs this key once, with the name of the message that it holds")
		return nil, ""
	}
	text, ok := e.unquote(given[0])
	if !ok {
		return nil, ""
	}
	name := string(text)
	m, err := e.catalogue.Lookup(name)
	if err != nil {
		e.report("%v", err)
		return nil, ""
	}
	if slash := strings.LastIndexByte(name, '/'); slash >= 0 {
		return m, name[:slash+1] + m.WireName
	}
	return m, m.TypeURL()
}

// within runs another encoder over a value that was already read, and takes
// over its problems and its bytes.
func (e *encoder) within(value jsontext.Value, run func(*encoder)) []byte {
	inner := newEncoder(e.catalogue, value, e.depth)
	defer inner.release()
	inner.problems = e.problems
	run(inner)
	e.problems, e.stopped = inner.problems, inner.stopped
	return append([]byte(nil), inner.out...)
}
