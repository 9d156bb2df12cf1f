package protocol

import (
	"encoding/base64"
	"encoding/hex"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// UnknownKey is the JSON member that holds, as hex, the fields of a message
// that its definition lacks.
const UnknownKey = "@unknown"

// maxJSONBytes bounds the output, since two bytes on the wire can stand for a
// message with many default values.
const maxJSONBytes = 64 << 20

// AppendJSON appends the JSON form of a payload to dst: what protojson writes
// with UseProtoNames and EmitDefaultValues, plus [UnknownKey]. It reads every
// legal encoding, and leaves dst as it was on error.
func (m *Message) AppendJSON(dst, payload []byte) ([]byte, error) {
	if len(payload) > MaxFrameBytes {
		return dst, fmt.Errorf("the payload has %d bytes, over the limit of %d (8 MiB)", len(payload), MaxFrameBytes)
	}
	d := newDecoder(payload)
	defer d.release()
	if err := d.message(m, d.whole()); err != nil {
		return dst, err
	}
	return append(dst, d.out...), nil
}

type decoder struct {
	in, out []byte
	records []record // a stack, with a stretch for each open message
	depth   int
}

var decoders = sync.Pool{New: func() any { return new(decoder) }}

func newDecoder(in []byte) *decoder {
	d := decoders.Get().(*decoder)
	d.in, d.out, d.records, d.depth = in, d.out[:0], d.records[:0], 0
	return d
}

func (d *decoder) release() {
	const keptBytes, keptRecords = 4 << 20, 64 << 10
	if d.in = nil; cap(d.out) <= keptBytes && cap(d.records) <= keptRecords {
		decoders.Put(d)
	}
}

func (d *decoder) message(m *Message, pieces []record) (err error) {
	if d.depth++; d.depth > MaxDepth {
		return fmt.Errorf("messages nest deeper than the limit of %d", MaxDepth)
	}
	if len(d.out) > maxJSONBytes {
		return fmt.Errorf("the message is larger than %d MiB as JSON", maxJSONBytes>>20)
	}
	base := len(d.records)
	if m.Form == ObjectForm {
		start := len(d.out)
		err = d.members(m, pieces)
		d.enclose(start, '{', '}')
	} else {
		err = d.wellKnown(m, pieces)
	}
	d.records = d.records[:base]
	d.depth--
	return err
}

// enclose brackets the items written since start, each of which begins with a comma.
func (d *decoder) enclose(start int, opening, closing byte) {
	if len(d.out) == start {
		d.out = append(d.out, opening, closing)
		return
	}
	d.out[start] = opening
	d.out = append(d.out, closing)
}

func (d *decoder) members(m *Message, pieces []record) error {
	records, err := d.split(m, pieces)
	if err != nil {
		return err
	}
	for i := range m.Fields {
		f := &m.Fields[i]
		var run []record
		if run, records = cutRun(records, i); len(run) == 0 {
			d.out = append(d.out, f.absent...)
			continue
		}
		d.out = append(d.out, f.key...)
		switch {
		case f.List:
			err = d.list(f, run)
		case f.Map:
			err = d.mapEntries(f.Message, run)
		default:
			err = d.value(f, run)
		}
		if err != nil {
			return within(f.Name, err)
		}
	}
	if len(records) > 0 {
		d.unknown(d.appendOthers(nil, records))
	}
	return nil
}

func (d *decoder) unknown(wire []byte) {
	d.out = append(d.out, `,"`+UnknownKey+`":"`...)
	d.out = append(hex.AppendEncode(d.out, wire), '"')
}

func (d *decoder) list(f *Field, run []record) error {
	start := len(d.out)
	for i := range run {
		r := &run[i]
		if !r.delimited || f.Wire == protowire.BytesType {
			d.out = append(d.out, ',')
			if err := d.value(f, run[i:i+1]); err != nil {
				return within(fmt.Sprintf("[%d]", i), err)
			}
			continue
		}
		for packed := d.bytes(*r); len(packed) > 0; {
			value, n := consumeNumber(f.Wire, packed)
			if n < 0 {
				return fmt.Errorf("the packed list at byte %d is cut short", r.tag)
			}
			d.out = appendNumber(append(d.out, ','), f, value)
			packed = packed[n:]
		}
	}
	d.enclose(start, '[', ']')
	return nil
}

// value writes one value: a message merged from all its records, or a scalar's last.
func (d *decoder) value(f *Field, run []record) (err error) {
	if f.Message != nil {
		return d.message(f.Message, run)
	}
	if len(run) == 0 {
		d.out = appendZero(d.out, f)
		return nil
	}
	switch last := &run[len(run)-1]; f.Type {
	case protoreflect.StringKind:
		if d.out, err = jsontext.AppendQuote(d.out, d.bytes(*last)); err != nil {
			return fmt.Errorf("the text at byte %d is not UTF-8", last.start)
		}
	case protoreflect.BytesKind:
		d.out = append(base64.StdEncoding.AppendEncode(append(d.out, '"'), d.bytes(*last)), '"')
	default:
		d.out = appendNumber(d.out, f, last.value)
	}
	return nil
}

// mapEntries writes a map in the order of the wire. Of equal keys the last counts.
func (d *decoder) mapEntries(entry *Message, run []record) error {
	type member struct {
		key   string
		value []record
	}
	var members []member
	places := map[string]int{}
	start := len(d.out)
	for i := range run {
		records, err := d.split(entry, run[i:i+1])
		if err != nil {
			return err
		}
		keyRecords, records := cutRun(records, 0)
		if err := d.value(&entry.Fields[0], keyRecords); err != nil {
			return err
		}
		key := string(d.out[start:])
		if d.out = d.out[:start]; key[0] != '"' {
			key = `"` + key + `"`
		}
		if _, seen := places[key]; !seen {
			places[key], members = len(members), append(members, member{key: key})
		}
		members[places[key]].value, _ = cutRun(records, 1)
	}
	for _, member := range members {
		d.out = append(append(append(d.out, ','), member.key...), ':')
		if err := d.value(&entry.Fields[1], member.value); err != nil {
			return within("["+member.key+"]", err)
		}
	}
	d.enclose(start, '{', '}')
	return nil
}

// pathError is a decoding error and the field that it arose in.
type pathError struct {
	inward []string // the innermost step first
	cause  error
}

func within(step string, err error) error {
	at, ok := errors.AsType[*pathError](err)
	if !ok {
		at = &pathError{cause: err}
	}
	at.inward = append(at.inward, step)
	return at
}

func (e *pathError) Error() string {
	var path strings.Builder
	for _, step := range slices.Backward(e.inward) {
		if path.Len() > 0 && step[0] != '[' {
			path.WriteByte('.')
		}
		path.WriteString(step)
	}
	return fmt.Sprintf("%s: %v", &path, e.cause)
}
