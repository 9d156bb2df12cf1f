package protocol

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"strings"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"
)

// NoUID is the uid of a request whose sender does not pair it with a response.
const NoUID int32 = -1

// maxEnvelopeBytes is more than a usual envelope adds to its payload.
const maxEnvelopeBytes = 256

// Frame is one message on a socket, with what its envelope says about it.
type Frame struct {
	// Kind is Request, Response or Event.
	Kind Kind
	// UID pairs a request with its response on the game server, and UUID on
	// the login server. An event has neither.
	UID  int32
	UUID string
	// Message is nil when the definitions lack the type. WireName then says
	// what the frame called it.
	Message  *Message
	WireName string
	Payload  []byte
	// Extra holds the envelope's fields that are none of the above.
	Extra []byte
}

// Name returns the name of the frame's message.
func (f Frame) Name() string {
	if f.Message == nil {
		return f.WireName
	}
	return f.Message.Name
}

// Decoded is a frame as JSON.
type Decoded struct {
	Name   string         `json:"name"`
	Kind   Kind           `json:"kind"`
	UID    *int32         `json:"uid,omitempty"`
	Fields jsontext.Value `json:"fields,omitzero"`
	// PayloadHex stands in for Fields when the message is unknown or broken.
	PayloadHex string `json:"payloadHex,omitempty"`
	// Raw shows that payload field by field, as far as the wire alone tells.
	Raw jsontext.Value `json:"raw,omitzero"`
	// EnvelopeHex holds the envelope's fields that Missive has no use for.
	EnvelopeHex string `json:"envelopeHex,omitempty"`
	// Error says why a known message has no Fields.
	Error string `json:"error,omitempty"`
}

// Decode reads the frame's payload. What cannot be read is kept as hex.
func (f Frame) Decode() Decoded {
	d := Decoded{Name: f.Name(), Kind: f.Kind, EnvelopeHex: hex.EncodeToString(f.Extra)}
	if (f.Kind == Request || f.Kind == Response) && (f.Message == nil || !f.Message.Login) {
		d.UID = new(f.UID)
	}
	if f.Message != nil {
		var err error
		if d.Fields, err = f.Message.AppendJSON(nil, f.Payload); err == nil {
			return d
		}
		d.Error = err.Error()
	}
	d.PayloadHex, d.Raw = hex.EncodeToString(f.Payload), rawFields(f.Payload)
	return d
}

// Open finds the message in a frame's body. The payload may alias body.
func (e *Envelope) Open(body []byte) (Frame, error) {
	d := newDecoder(body)
	defer d.release()
	frame, err := e.open(d)
	if err != nil {
		return Frame{}, fmt.Errorf("the frame does not fit the envelope %s: %w", e.Message.FullName, err)
	}
	return frame, nil
}

func (e *Envelope) open(d *decoder) (frame Frame, err error) {
	outer, err := d.split(e.Message, d.whole())
	if err != nil {
		return frame, err
	}
	for _, lane := range e.lanes {
		pieces := ofField(outer, e.Message, lane.field)
		if len(pieces) == 0 {
			continue
		}
		frame.Kind = lane.kind
		frame.Extra = d.appendOthers(nil, outer, pieces)
		return frame, lane.open(d, pieces, &frame)
	}
	return frame, errors.New("it holds no request, response or event")
}

func (l lane) open(d *decoder, pieces []record, frame *Frame) error {
	m := l.field.Message
	records, err := d.split(m, pieces)
	if err != nil {
		return err
	}
	id := ofField(records, m, l.id)
	if len(id) > 0 {
		if last := id[len(id)-1]; l.content != nil {
			frame.UID = int32(last.value)
		} else {
			frame.UUID = string(d.bytes(last))
		}
	}
	var content []record
	for i := range m.Fields {
		f := &m.Fields[i]
		if run := ofField(records, m, f); len(run) > 0 && (f == l.content || l.content == nil && f != l.id) {
			content, frame.Message = run, f.Message
		}
	}
	if l.content == nil {
		if content == nil { // a member that the definitions lack
			frame.WireName, frame.Payload = "unknown", d.appendOthers(nil, records, id)
			return nil
		}
		frame.Payload = d.join(content)
	} else {
		url, value, unknown, err := d.openAny(l.content.Message, content)
		if err != nil {
			return err
		}
		if len(url) == 0 {
			return fmt.Errorf("its %s names no message", l.kind)
		}
		frame.Message, frame.Payload = m.build.MessageOfURL(url), d.join(value)
		if frame.Message == nil {
			frame.WireName = strings.ToValidUTF8(string(afterSlash(url)), "\uFFFD")
		}
		frame.Extra = d.appendOthers(frame.Extra, unknown)
	}
	frame.Extra = d.appendOthers(frame.Extra, records, id, content)
	// Events keep payloads, and a small one must not keep a large frame alive.
	if len(d.in)-len(frame.Payload) > maxEnvelopeBytes {
		frame.Payload = bytes.Clone(frame.Payload)
	}
	return nil
}

// MessageOfURL returns the message that an Any's type URL names, or nil.
func (b *Build) MessageOfURL(url []byte) *Message { return b.byName[string(afterSlash(url))] }

func afterSlash(url []byte) []byte { return url[bytes.LastIndexByte(url, '/')+1:] }

// AppendFrame appends a frame, with its length prefix, to dst. It fails when
// this envelope has no place for the frame's kind or message.
func (e *Envelope) AppendFrame(dst []byte, f Frame) ([]byte, error) {
	for _, lane := range e.lanes {
		content := lane.placeFor(f)
		if content == nil {
			continue
		}
		dst, frameStart := BeginLength(dst)
		dst, laneStart := BeginLength(protowire.AppendTag(dst, lane.field.Number, protowire.BytesType))
		if lane.id != nil && lane.id.Number < content.Number {
			dst = lane.appendContent(lane.appendID(dst, f), content, f)
		} else {
			dst = lane.appendID(lane.appendContent(dst, content, f), f)
		}
		return EndLength(EndLength(dst, laneStart), frameStart), nil
	}
	return dst, fmt.Errorf("%s has no place for the %s %s", e.Message.FullName, f.Kind, f.Name())
}

func (l lane) placeFor(f Frame) *Field {
	if l.kind != f.Kind || f.Message == nil && l.content == nil {
		return nil
	}
	if l.content != nil {
		return l.content
	}
	for i := range l.field.Message.Fields {
		if member := &l.field.Message.Fields[i]; member.Message == f.Message {
			return member
		}
	}
	return nil
}

func (l lane) appendID(dst []byte, f Frame) []byte {
	switch {
	case l.id == nil:
	case l.content != nil && f.UID != 0:
		dst = protowire.AppendVarint(protowire.AppendTag(dst, l.id.Number, protowire.VarintType), uint64(f.UID))
	case l.content == nil && f.UUID != "":
		dst = protowire.AppendString(protowire.AppendTag(dst, l.id.Number, protowire.BytesType), f.UUID)
	}
	return dst
}

func (l lane) appendContent(dst []byte, content *Field, f Frame) []byte {
	dst = protowire.AppendTag(dst, content.Number, protowire.BytesType)
	if l.content == nil {
		return protowire.AppendBytes(dst, f.Payload)
	}
	name := f.WireName
	if f.Message != nil {
		name = f.Message.WireName
	}
	dst, start := BeginLength(dst)
	return EndLength(AppendAny(dst, typeURLPrefix+name, f.Payload), start)
}
