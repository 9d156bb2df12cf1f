package validate

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/protocol"
)

// MaxJSONBytes is the most JSON that is read for one message.
const MaxJSONBytes = 4 << 20

// Encode checks the fields of a message of any kind, and returns its payload,
// with fields in ascending number. Empty or null fields mean none. The error
// is an [*Error].
func Encode(c *catalogue.Catalogue, m *protocol.Message, fields []byte) ([]byte, error) {
	if len(fields) > MaxJSONBytes {
		return nil, refusal(BadFields, m.Name, fmt.Sprintf("the fields take %d bytes of JSON, over the limit of 4 MiB", len(fields)))
	}
	if text := bytes.TrimSpace(fields); len(text) == 0 || string(text) == "null" {
		fields = []byte("{}")
	}
	e := newEncoder(c, fields, 0)
	defer e.release()
	e.message(m)
	if !e.stopped && len(bytes.TrimSpace(e.tokens.UnreadBuffer())) > 0 {
		e.report("more text follows the fields, at %s", place(fields, e.tokens.InputOffset()))
	}
	if len(e.problems) > 0 {
		return nil, &Error{Name: m.Name, Problems: e.problems}
	}
	return bytes.Clone(e.out), nil
}

// encoder reads JSON tokens and writes wire bytes, in one pass. After a problem
// it goes on reading, and what it writes no longer matters.
type encoder struct {
	catalogue *catalogue.Catalogue
	text      []byte
	source    bytes.Buffer // over text, which tokens then reads in place
	tokens    jsontext.Decoder
	out       []byte
	members   []member // a stack, with a stretch for each open object
	scratch   []byte
	depth     int
	problems  []Problem
	stopped   bool // by broken JSON, or by enough problems
}

// member is a field that an open object has given, and its bytes in out.
type member struct {
	field      int
	start, end int
	null       bool
}

var encoders = sync.Pool{New: func() any { return new(encoder) }}

// The encoder finds repeated names and broken text itself, and gives their paths.
var lenient = json.JoinOptions(jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true))

func newEncoder(c *catalogue.Catalogue, text []byte, depth int) *encoder {
	e := encoders.Get().(*encoder)
	e.catalogue, e.text, e.depth = c, text, depth
	e.out, e.members, e.problems, e.stopped = e.out[:0], e.members[:0], nil, false
	e.source = *bytes.NewBuffer(text)
	e.tokens.Reset(&e.source, lenient)
	return e
}

func (e *encoder) release() { encoders.Put(e) }

// read consumes the next value, however deep. It is empty once the encoder has stopped.
func (e *encoder) read() jsontext.Value {
	value, err := e.tokens.ReadValue()
	if err != nil {
		e.broken(err)
	}
	return value
}

// step consumes a bracket.
func (e *encoder) step() {
	if _, err := e.tokens.ReadToken(); err != nil {
		e.broken(err)
	}
}

// more reports whether the open list or object goes on, and otherwise closes it.
func (e *encoder) more(closing jsontext.Kind) bool {
	if e.stopped {
		return false
	}
	if e.tokens.PeekKind() != closing {
		return true
	}
	e.step()
	return false
}

func (e *encoder) broken(err error) {
	if errors.Is(err, io.EOF) {
		err = io.ErrUnexpectedEOF
	}
	e.report("%s", Explain(e.text, err))
	e.stopped = true
}

// key consumes a member's name.
func (e *encoder) key() []byte {
	quoted := e.read()
	if e.stopped {
		return nil
	}
	if bytes.IndexByte(quoted, '\\') < 0 {
		return quoted[1 : len(quoted)-1]
	}
	key, _ := jsontext.AppendUnquote(nil, quoted) // broken text then matches no name
	return key
}

// message writes the fields of one message.
func (e *encoder) message(m *protocol.Message) {
	if e.depth++; e.depth > protocol.MaxDepth {
		e.report("messages nest deeper than the limit of %d", protocol.MaxDepth)
		e.stopped = true
	} else if m.Form == protocol.ObjectForm {
		e.object(m, "")
	} else {
		e.wellKnown(m)
	}
	e.depth--
}

// object writes a message given as an object, passing over the key ignored.
func (e *encoder) object(m *protocol.Message, ignored string) {
	if e.tokens.PeekKind() != '{' {
		e.mismatch(e.read(), &protocol.Field{Message: m})
		return
	}
	e.step()
	base, highest, ordered := len(e.members), -1, true
	for e.more('}') {
		key := e.key()
		if ignored != "" && string(key) == ignored {
			e.read()
			continue
		}
		known := len(e.problems)
		if i := e.findField(m, key, highest+1); i < 0 {
			e.read()
		} else {
			e.member(m, i, base, i > highest)
			ordered, highest = ordered && i > highest, max(highest, i)
		}
		if len(e.problems) > known {
			e.locate(known, keyStep(key))
		}
	}
	if m.HasRequired {
		e.checkRequired(m, e.members[base:])
	}
	if !ordered && len(e.problems) == 0 {
		e.reorder(e.members[base:])
	}
	e.members = e.members[:base]
}

// findField returns a key's place in m.Fields, or reports it and returns -1.
func (e *encoder) findField(m *protocol.Message, key []byte, likely int) int {
	// Keys mostly come in order, so a short look ahead beats hashing.
	const lookAhead = 4
	for i := likely; i < min(likely+lookAhead, len(m.Fields)); i++ {
		if m.Fields[i].Name == string(key) {
			return i
		}
	}
	names := e.catalogue.Fields(m)
	found := names.Find(string(key))
	switch {
	case len(found) == 1:
		return found[0]
	case len(found) > 1:
		var candidates []string
		for _, i := range found {
			candidates = append(candidates, m.Fields[i].Name)
		}
		e.report("this fits several fields of %s; write %s", m.Name, catalogue.Alternatives(candidates))
	case string(key) == protocol.UnknownKey:
		e.report("fields that the definitions lack cannot be checked, so they cannot be sent; leave it out")
	default:
		e.report("%s has no such field; %s", m.Name, names.Advise(string(key)))
	}
	return -1
}

// member writes a field of the object whose members start at base.
func (e *encoder) member(m *protocol.Message, i, base int, firstTime bool) {
	f := &m.Fields[i]
	null := e.tokens.PeekKind() == 'n' && (f.List || !f.TakesNull())
	if !firstTime || f.Oneof != "" {
		e.checkRivals(m, i, null, e.members[base:])
	}
	start := len(e.out)
	switch {
	case null:
		e.read()
	case f.List:
		e.list(f)
	case f.Map:
		e.mapEntries(f)
	default:
		if zero := e.tagged(f); zero && !f.HasPresence {
			e.out = e.out[:start]
		}
	}
	e.members = append(e.members, member{i, start, len(e.out), null})
}

func (e *encoder) checkRivals(m *protocol.Message, i int, null bool, given []member) {
	f := &m.Fields[i]
	for _, earlier := range given {
		switch rival := &m.Fields[earlier.field]; {
		case rival == f:
			e.report("%s is given twice; keep one", f.Name)
			return
		case f.Oneof != "" && rival.Oneof == f.Oneof && !null && !earlier.null:
			e.report("%s and %s exclude each other (oneof %s); keep one", rival.Name, f.Name, f.Oneof)
			return
		}
	}
}

func (e *encoder) checkRequired(m *protocol.Message, given []member) {
	for i := range m.Fields {
		f := &m.Fields[i]
		if known := len(e.problems); f.Required && !slices.ContainsFunc(given, func(g member) bool { return g.field == i && !g.null }) {
			e.report("this field is required; give %s", e.expectation(f))
			e.locate(known, f.Name)
		}
	}
}

// reorder puts the fields at the end of out in ascending number.
func (e *encoder) reorder(members []member) {
	start := members[0].start
	e.scratch = append(e.scratch[:0], e.out[start:]...)
	slices.SortFunc(members, func(x, y member) int { return cmp.Compare(x.field, y.field) })
	e.out = e.out[:start]
	for _, m := range members {
		e.out = append(e.out, e.scratch[m.start-start:m.end-start]...)
	}
}

// tagged writes one value with its tag, and reports whether it is a scalar's zero.
func (e *encoder) tagged(f *protocol.Field) (zero bool) {
	e.out = protowire.AppendTag(e.out, f.Number, f.Wire)
	switch {
	case f.Message == nil:
		return e.scalar(f, e.read())
	case f.Wire == protowire.StartGroupType:
		e.message(f.Message)
		e.out = protowire.AppendTag(e.out, f.Number, protowire.EndGroupType)
	default:
		start := e.beginLength()
		e.message(f.Message)
		e.out = protocol.EndLength(e.out, start)
	}
	return false
}

func (e *encoder) beginLength() (start int) {
	e.out, start = protocol.BeginLength(e.out)
	return start
}
