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
	// Assumed is set when only their order told the request from the response.
	Assumed bool

	lanes [3]lane // request, response, event
}

// lane is one member of the envelope's oneof.
type lane struct {
	kind    Kind
	field   *Field // in the envelope
	id      *Field // the game's uid or the login server's uuid; an event has none
	content *Field // the game's Any; the login server has a oneof in its place
}

func (b *Build) findEnvelopes(request int) (err error) {
	games, logins := b.envelopes(gameLane), b.envelopes(loginLane)
	if len(games) > 1 {
		return fmt.Errorf("both %s and %s have the shape of the game envelope; give the definitions of one build",
			games[0].Message.FullName, games[1].Message.FullName)
	}
	// An ordinary message can have the login envelope's shape by chance, but it would hold fewer.
	slices.SortStableFunc(logins, func(x, y *Envelope) int { return y.members() - x.members() })
	if len(games) == 1 {
		b.Game = games[0].claim()
	}
	if len(logins) == 1 || len(logins) > 1 && logins[0].members() > logins[1].members() {
		b.Login = logins[0].claim()
	}
	if request == 0 {
		return nil
	}
	if _, err := b.Envelope(false); err != nil {
		return err
	}
	return b.Game.setRequest(request)
}

func (b *Build) envelopes(asLane func(*Message) (lane, bool)) (found []*Envelope) {
	for _, m := range b.Messages {
		if envelope := asEnvelope(m, asLane); envelope != nil {
			found = append(found, envelope)
		}
	}
	return found
}

func (e *Envelope) members() int {
	return len(e.lanes[0].field.Message.Fields) + len(e.lanes[1].field.Message.Fields)
}

func (e *Envelope) claim() *Envelope {
	e.Message.InEnvelope = true
	for _, lane := range e.lanes {
		lane.field.Message.InEnvelope = true
	}
	return e
}

func (e *Envelope) setRequest(number int) error {
	first, second := &e.lanes[0], &e.lanes[1]
	if number == int(second.field.Number) {
		*first, *second = *second, *first
		first.kind, second.kind = Request, Response
	}
	if number != int(first.field.Number) {
		return fmt.Errorf("requests are in the envelope's field %d or %d, not %d", first.field.Number, second.field.Number, number)
	}
	e.Assumed = false
	return nil
}

// Layout returns the numbers of the envelope's fields for requests, responses and events.
func (e *Envelope) Layout() [3]int {
	return [3]int{int(e.lanes[0].field.Number), int(e.lanes[1].field.Number), int(e.lanes[2].field.Number)}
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
	slices.SortFunc(withID, func(x, y lane) int {
		return cmp.Or(x.leaning()-y.leaning(), x.field.Declared-y.field.Declared)
	})
	e := &Envelope{Message: m, Assumed: withID[0].leaning() == withID[1].leaning(), lanes: [3]lane{withID[0], withID[1], withoutID[0]}}
	e.lanes[0].kind, e.lanes[1].kind, e.lanes[2].kind = Request, Response, Event
	return e
}

// leaning is negative when the lane is named like a request, and positive when
// it is named like a response.
func (l lane) leaning() int {
	names := strings.ToLower(l.field.Name + " " + l.field.Message.ShortName)
	return strings.Count(names, "response") - strings.Count(names, "request")
}

// gameLane accepts one Any, with or without one int32. Fields of other types are decoys.
func gameLane(m *Message) (l lane, ok bool) {
	for i := range m.Fields {
		switch f := &m.Fields[i]; {
		case f.List:
		case f.Message != nil && f.Message.Form == AnyForm:
			if l.content != nil {
				return l, false
			}
			l.content = f
		case f.Type == protoreflect.Int32Kind:
			if l.id != nil {
				return l, false
			}
			l.id = f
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
	return m.Package != "" && m.Package == e.Message.Package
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
