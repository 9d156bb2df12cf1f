package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"
)

// record is one tag and value on the wire.
type record struct {
	// field is a place in Message.Fields, or one past the end when the
	// message has no field of this number and wire type.
	field int32
	// tag, start and end are offsets into the decoder's input: of the record,
	// and of its value without any length prefix.
	tag, start, end uint32
	// value is set for the numeric wire types.
	value uint64
	// delimited is set when the value has a length prefix.
	delimited bool
}

func (d *decoder) whole() []record {
	d.records = append(d.records, record{})
	whole := d.records[len(d.records)-1:]
	whole[0].end = uint32(len(d.in))
	return whole
}

func (d *decoder) bytes(r record) []byte { return d.in[r.start:r.end] }

// split pushes the records of one message, which may come in several pieces,
// and returns them in field order, without those that a later member of their
// oneof replaced. Unknown records come last.
func (d *decoder) split(m *Message, pieces []record) ([]record, error) {
	base := len(d.records)
	ordered, highest, oneofMembers := true, 0, 0
	for p := range pieces {
		piece := &pieces[p]
		for at := int(piece.start); at < int(piece.end); {
			// A record is filled in place: copying one costs as much as reading it.
			d.records = append(d.records, record{})
			r := &d.records[len(d.records)-1]
			number, wire, next, err := r.scan(d.in[:piece.end], at)
			if err != nil {
				return nil, err
			}
			i := m.fieldIndex(number)
			if i < len(m.Fields) {
				switch f := &m.Fields[i]; {
				case wire != f.Wire && (wire != protowire.BytesType || !f.List || f.Message != nil):
					i = len(m.Fields)
				case f.Oneof != "":
					oneofMembers++
				}
			}
			r.field, ordered, highest, at = int32(i), ordered && highest <= i, i, next
		}
	}
	records := d.records[base:]
	if oneofMembers > 1 {
		records = dropReplaced(m, records)
	}
	if !ordered {
		slices.SortStableFunc(records, func(x, y record) int { return cmp.Compare(x.field, y.field) })
	}
	return records, nil
}

// scan reads the record at an offset, and returns the offset after it.
func (r *record) scan(in []byte, at int) (number protowire.Number, wire protowire.Type, next int, err error) {
	number, wire, n := protowire.Number(in[at]>>3), protowire.Type(in[at]&7), 1
	if in[at] >= 0x80 {
		number, wire, n = protowire.ConsumeTag(in[at:])
	}
	if n < 0 || number < protowire.MinValidNumber || number > protowire.MaxValidNumber {
		return 0, 0, 0, fmt.Errorf("byte %d is not a valid tag", at)
	}
	start := at + n
	rest := in[start:]
	var content []byte
	switch wire {
	case protowire.BytesType:
		content, n = protowire.ConsumeBytes(rest)
		r.start, r.delimited = uint32(start+n-len(content)), true
	case protowire.StartGroupType:
		content, n = protowire.ConsumeGroup(number, rest)
		r.start = uint32(start)
	default:
		r.value, n = consumeNumber(wire, rest)
		r.start = uint32(start + n)
	}
	if n < 0 {
		problem := "is malformed"
		if errors.Is(protowire.ParseError(n), io.ErrUnexpectedEOF) {
			problem = "is cut short"
		}
		return 0, 0, 0, fmt.Errorf("field %d at byte %d %s", number, at, problem)
	}
	r.tag, r.end = uint32(at), r.start+uint32(len(content))
	return number, wire, start + n, nil
}

// consumeNumber reads a value of a numeric wire type. n is negative on error.
func consumeNumber(wire protowire.Type, in []byte) (value uint64, n int) {
	switch wire {
	case protowire.VarintType:
		return protowire.ConsumeVarint(in)
	case protowire.Fixed64Type:
		return protowire.ConsumeFixed64(in)
	case protowire.Fixed32Type:
		value, n := protowire.ConsumeFixed32(in)
		return uint64(value), n
	default:
		return 0, protowire.ConsumeFieldValue(0, wire, nil)
	}
}

// dropReplaced keeps, of each oneof, the last unbroken run of one member.
func dropReplaced(m *Message, records []record) []record {
	const closed = -1
	winners := map[string]int32{}
	kept := len(records)
	for _, r := range slices.Backward(records) {
		if int(r.field) < len(m.Fields) && m.Fields[r.field].Oneof != "" {
			oneof := m.Fields[r.field].Oneof
			if winner, decided := winners[oneof]; decided && winner != r.field {
				winners[oneof] = closed
				continue
			}
			winners[oneof] = r.field
		}
		kept--
		records[kept] = r
	}
	return records[kept:]
}

// cutRun cuts the records of one field from the front of an ordered list.
func cutRun(records []record, field int) (run, rest []record) {
	n := 0
	for n < len(records) && int(records[n].field) == field {
		n++
	}
	return records[:n], records[n:]
}

// ofField returns the records of f, which may be nil, in an ordered list.
func ofField(records []record, m *Message, f *Field) []record {
	for i, r := range records {
		if int(r.field) < len(m.Fields) && &m.Fields[r.field] == f {
			run, _ := cutRun(records[i:], int(r.field))
			return run
		}
	}
	return nil
}

// join returns the bytes of a message that may come in pieces.
func (d *decoder) join(pieces []record) []byte {
	if len(pieces) == 1 {
		return d.bytes(pieces[0])
	}
	var joined []byte
	for _, piece := range pieces {
		joined = append(joined, d.bytes(piece)...)
	}
	return joined
}

// appendOthers appends, as they were on the wire, the records whose field is
// not that of any given run.
func (d *decoder) appendOthers(dst []byte, records []record, except ...[]record) []byte {
	for _, r := range records {
		if !slices.ContainsFunc(except, func(run []record) bool { return len(run) > 0 && run[0].field == r.field }) {
			_, _, n := protowire.ConsumeField(d.in[r.tag:])
			dst = append(dst, d.in[r.tag:][:n]...)
		}
	}
	return dst
}
