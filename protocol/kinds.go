package protocol

import "strings"

func (b *Build) assignKinds() {
	usedAsField := map[*Message]bool{}
	for _, m := range b.Messages {
		for i := range m.Fields {
			usedAsField[m.Fields[i].Value().Message] = true
		}
	}
	for _, m := range b.Messages {
		m.Login = b.Login != nil && b.Login.sharesPackage(m) && (b.Game == nil || !b.Game.sharesPackage(m))
		m.Kind = kindByName(m, usedAsField[m])
	}
	if b.Login == nil {
		return
	}
	// The login envelope lists its messages, so their names need not tell.
	for _, lane := range b.Login.lanes {
		for i := range lane.field.Message.Fields {
			if member := lane.field.Message.Fields[i].Message; member != nil {
				member.Login, member.Kind = true, lane.kind
			}
		}
	}
}

func kindByName(m *Message, usedAsField bool) Kind {
	switch {
	case m.InEnvelope, m.Login, !m.TopLevel(), m.Package() == "google.protobuf":
		return Type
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
