// Package validate turns a message written as JSON into wire bytes, or says
// everything that is wrong with it.
//
// It is the one gate to a bot's socket: a socket takes only a [Checked], and
// only [Gate.Check] makes one. [Encode] runs the same checks on any kind of
// message and gives plain bytes, for servers and tests.
//
// The JSON is protobuf's own mapping, made stricter where that would let a
// mistake through: an enum number must be defined, and an integer from 2^53 up
// must be a string. Names may differ in case, "_" and "-". Null is absent.
package validate

import (
	"bytes"
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/protocol"
)

// Draft is a message as its sender wrote it.
type Draft struct {
	Name   string         `json:"name" doc:"The message's name, such as PingRequest."`
	Fields jsontext.Value `json:"fields,omitzero" doc:"Its fields by name. Write 64-bit integers as strings and enum values by name."`
	UID    *int32         `json:"uid,omitempty" doc:"A number for the response to repeat. The default is -1."`
	// Kind lets a decoded frame be sent again as it stands.
	Kind protocol.Kind `json:"kind,omitempty" hidden:"true"`
}

// Gate checks messages against one build. It is safe for concurrent use.
type Gate struct {
	catalogue *catalogue.Catalogue
	rules     map[*protocol.Message]*rule
	unmatched []string // the names in the rules that hold back unmapped messages
	preview   bool
}

// New returns a gate for the messages of a catalogue.
func New(c *catalogue.Catalogue) *Gate { return &Gate{catalogue: c} }

// Catalogue returns the catalogue that g checks against.
func (g *Gate) Catalogue() *catalogue.Catalogue { return g.catalogue }

// Checked is a message that has passed the gate. It cannot be changed, and no
// socket takes its zero value.
type Checked struct {
	frame protocol.Frame
	// envelope is nil when the build has none, or the message is only previewed.
	envelope *protocol.Envelope
}

// Frame returns the message as it was understood, with a copy of its payload.
func (c Checked) Frame() protocol.Frame {
	frame := c.frame
	frame.Payload = bytes.Clone(frame.Payload)
	return frame
}

// Envelope returns the envelope that the message is wrapped in, which tells
// the server that it is for. It is nil when the definitions have none.
func (c Checked) Envelope() *protocol.Envelope { return c.envelope }

// AppendWire appends what goes on the socket, length prefix included, to dst.
func (c Checked) AppendWire(dst []byte) []byte {
	if c.envelope != nil {
		dst, _ = c.envelope.AppendFrame(slices.Grow(dst, c.mostBytes()), c.frame) // the gate saw that it fits
	}
	return dst
}

// mostBytes is more than the message takes on the wire.
func (c Checked) mostBytes() int {
	const envelopeRoom = 80
	return len(c.frame.Payload) + len(c.frame.Message.WireName) + envelopeRoom
}

// Check checks that a draft names a message that a client may send, that its
// fields fit, and that the operator's rules allow it. The error is an [*Error].
func (g *Gate) Check(draft Draft) (Checked, error) {
	m, err := g.catalogue.Lookup(draft.Name)
	if err != nil {
		return Checked{}, refusal(BadName, draft.Name, err.Error())
	}
	if !m.Kind.Sendable() {
		return Checked{}, refusal(BadName, m.Name, g.whyNotSendable(m))
	}
	if draft.Kind != "" && !draft.Kind.Sendable() {
		return Checked{}, refusal(BadName, m.Name, fmt.Sprintf("its kind is given as %s, and only a request can be sent", catalogue.Quote(string(draft.Kind))))
	}
	rule := g.rules[m]
	if rule != nil && rule.denial != "" {
		return Checked{}, refusal(Denied, m.Name, rule.denial)
	}
	if why := g.HoldsBack(m); why != "" {
		return Checked{}, refusal(Denied, m.Name, why)
	}
	payload, err := Encode(g.catalogue, m, draft.Fields)
	if err == nil && rule != nil {
		err = rule.check(m, payload)
	}
	if err != nil {
		return Checked{}, err
	}
	frame := protocol.Frame{Kind: protocol.Request, UID: protocol.NoUID, Message: m, Payload: payload}
	if draft.UID != nil {
		frame.UID = *draft.UID
		if m.Login {
			frame.UUID = strconv.Itoa(int(frame.UID))
		}
	}
	checked, err := g.wrap(frame)
	if g.preview {
		checked.envelope = nil
	}
	return checked, err
}

func (g *Gate) wrap(frame protocol.Frame) (_ Checked, err error) {
	checked, size := Checked{frame: frame}, len(frame.Payload)
	// Without an envelope a message can still be checked, though not sent. The
	// game's takes any message, so only one near the limit needs trying.
	checked.envelope, err = g.catalogue.Build().Envelope(frame.Message.Login)
	if err == nil && (frame.Message.Login || checked.mostBytes() > protocol.MaxSentBytes) {
		wire, err := checked.envelope.AppendFrame(nil, frame)
		if err != nil {
			return Checked{}, refusal(BadFields, frame.Name(), err.Error())
		}
		_, prefix := protowire.ConsumeVarint(wire)
		size = len(wire) - prefix
	}
	if size > protocol.MaxSentBytes {
		return Checked{}, refusal(BadFields, frame.Name(),
			fmt.Sprintf("the message takes %d bytes on the wire, over the game's limit of %d", size, protocol.MaxSentBytes))
	}
	return checked, nil
}

func (g *Gate) whyNotSendable(m *protocol.Message) string {
	switch {
	case m.InEnvelope:
		return m.Name + " is a part of the envelope, which Missive adds; name the message to put inside"
	case m.Kind == protocol.Type:
		return m.Name + " is only ever a field of another message; name the request that holds it"
	}
	why := fmt.Sprintf("%s is sent by the server, not to it", m.Name)
	var requests []string
	for _, request := range g.catalogue.Requests(m) {
		requests = append(requests, request.Name)
	}
	if len(requests) == 0 {
		return why + "; search the catalogue for a request"
	}
	return fmt.Sprintf("%s; did you mean %s?", why, catalogue.Alternatives(requests))
}
