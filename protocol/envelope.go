package protocol

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/reflect/protoreflect"
)

// Envelope is the message that wraps all others on one server's socket. Its
// name and numbers change between builds, so it is found by its shape: a oneof
// of a request, a response and an event, of which the first two carry an id.
type Envelope struct {
	// Message is the outermost message.
	Message *Message

	lanes [3]lane // request, response, event
}

// lane is one member of the envelope's oneof.
type lane struct {
	kind    Kind
	field   *Field // in the envelope
	id      *Field // the game's uid or the login server's uuid; an event has none
	content *Field // the game's Any; the login server has a oneof in its place
}

func (b *Build) findEnvelopes() (err error) {
	if b.Game, err = b.findEnvelope("game", gameLane); err != nil {
		return err
	}
	b.Login, err = b.findEnvelope("login", loginLane)
	return err
}

func (b *Build) findEnvelope(server string, asLane func(*Message) (lane, bool)) (*Envelope, error) {
	var found *Envelope
	for _, m := range b.Messages {
		envelope := asEnvelope(m, asLane)
		if envelope == nil {
			continue
		}
		if found != nil {
			return nil, fmt.Errorf("both %s and %s have the shape of the %s envelope; give the definitions of one build",
				found.Message.FullName, m.FullName, server)
		}
		found = envelope
		m.InEnvelope = true
		for _, lane := range found.lanes {
			lane.field.Message.InEnvelope = true
		}
	}
	return found, nil
}

func asEnvelope(m *Message, asLane func(*Message) (lane, bool)) *Envelope {
	var withID, withoutID []lane
	for i := range m.Fields {
		f := &m.Fields[i]
		if f.Oneof == "" {
			continue
		}
		if f.Message == nil {
			return nil
		}
		lane, ok := asLane(f.Message)
		lane.field = f
		switch {
		case !ok:
			return nil
		case lane.id != nil:
			withID = append(withID, lane)
		default:
			withoutID = append(withoutID, lane)
		}
	}
	if len(withID) != 2 || len(withoutID) != 1 {
		return nil
	}
	// Request and response have one shape. Their names tell them apart, or
	// else the request is the one declared first.
	declared := func(l lane) int { return m.Desc.Fields().ByNumber(l.field.Number).Index() }
	slices.SortFunc(withID, func(x, y lane) int {
		return cmp.Or(x.leaning()-y.leaning(), declared(x)-declared(y))
	})
	e := &Envelope{Message: m, lanes: [3]lane{withID[0], withID[1], withoutID[0]}}
	e.lanes[0].kind, e.lanes[1].kind, e.lanes[2].kind = Request, Response, Event
	return e
}

// leaning is negative when the lane is named like a request, and positive when
// it is named like a response.
func (l lane) leaning() int {
	names := strings.ToLower(l.field.Name + " " + string(l.field.Message.Desc.Name()))
	return strings.Count(names, "response") - strings.Count(names, "request")
}

// gameLane accepts an Any, with or without an int32.
func gameLane(m *Message) (l lane, ok bool) {
	for i := range m.Fields {
		switch f := &m.Fields[i]; {
		case f.List:
			return l, false
		case f.Message != nil && f.Message.Form == AnyForm && l.content == nil:
			l.content = f
		case f.Type == protoreflect.Int32Kind && l.id == nil:
			l.id = f
		default:
			return l, false
		}
	}
	return l, l.content != nil
}

// loginLane accepts a oneof of messages, with or without a string.
func loginLane(m *Message) (l lane, ok bool) {
	for i := range m.Fields {
		switch f := &m.Fields[i]; {
		case f.Oneof != "" && f.Message != nil:
			ok = true
		case f.Type == protoreflect.StringKind && f.Oneof == "" && !f.List && l.id == nil:
			l.id = f
		default:
			return l, false
		}
	}
	return l, ok
}

func (e *Envelope) sharesPackage(m *Message) bool {
	return m.Package() != "" && m.Package() == e.Message.Package()
}

// Envelope returns the login server's envelope or the game server's, or says
// that the definitions lack it.
func (b *Build) Envelope(login bool) (*Envelope, error) {
	envelope, server := b.Game, "game"
	if login {
		envelope, server = b.Login, "login"
	}
	if envelope == nil {
		return nil, fmt.Errorf("the definitions have no envelope for the %s server; load the whole set", server)
	}
	return envelope, nil
}
