package protocol

import "strings"

func (b *Build) assignKinds() {
	usedAsField := map[*Message]bool{}
	for _, m := range b.Messages {
		for i := range m.Fields {
			usedAsField[m.Fields[i].Value().Message] = true
		}
	}
	if b.Login != nil {
		markLogin(b.Login.Message)
	}
	for _, m := range b.Messages {
		m.Login = m.Login || b.Login != nil && b.Login.sharesPackage(m) && (b.Game == nil || !b.Game.sharesPackage(m))
		if m.Kind == "" || m.InEnvelope { // a mapping may have said
			m.Kind = kindByName(m, usedAsField[m])
		}
	}
	if b.Login == nil {
		return
	}
	// The login envelope lists its messages, so their names need not tell.
	for _, lane := range b.Login.lanes {
		for i := range lane.field.Message.Fields {
			if member := lane.field.Message.Fields[i].Message; member != nil {
				member.Kind = lane.kind
			}
		}
	}
}

// markLogin marks all that the login envelope can hold.
func markLogin(m *Message) {
	if m == nil || m.Login || m.Package == standardPackage {
		return
	}
	m.Login = true
	for i := range m.Fields {
		markLogin(m.Fields[i].Value().Message)
	}
}

func kindByName(m *Message, usedAsField bool) Kind {
	switch {
	case m.InEnvelope, m.Login, !m.TopLevel(), m.Package == standardPackage:
		return Type
	case m.Obfuscated():
		return Unknown
	case strings.HasSuffix(m.FullName, "Request"):
		return Request
	case strings.HasSuffix(m.FullName, "Response"):
		return Response
	case strings.HasSuffix(m.FullName, "Event"):
		return Event
	case usedAsField:
		return Type
	default:
		return Unknown
	}
}
