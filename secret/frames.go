package secret

import (
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"

	"github.com/missive/missive/protocol"
)

var (
	secretFields = []string{"token", "ticket_key", "certificateHash", "secret_answer_hash"}
	// carriers are parts of the names of the messages that have such a field.
	carriers = []string{"Identification", "Token", "Ticket", "SelectServer", "ApiKey", "Reconnect", "CharacterDeletionRequest", "SwitchToFightServer"}
)

// isSecretField also covers a mapping that names a message but not its fields:
// any of its text fields may then be the secret one.
func isSecretField(m *protocol.Message, f *protocol.Field) bool {
	if f == nil || f.Type != protoreflect.StringKind {
		return false
	}
	if slices.Contains(secretFields, f.Name) {
		return true
	}
	for m.Parent != nil {
		m = m.Parent
	}
	return m.Mapped && f.Name == f.WireName && protocol.LooksObfuscated(f.Name) && f.Name != "host" &&
		slices.ContainsFunc(carriers, func(part string) bool { return strings.Contains(m.ShortName, part) })
}

// Blank returns a frame with the fields that hold secrets, and every known
// secret, blanked. Blanks have the secret's length, so the bytes still decode.
func (k *Keeper) Blank(frame protocol.Frame) protocol.Frame { return k.blank(frame, func(string) {}) }

// Witness is Blank for a frame that crosses a socket. It also remembers the
// secrets in it, to blank them wherever else they turn up.
func (k *Keeper) Witness(frame protocol.Frame) protocol.Frame { return k.blank(frame, k.remember) }

func (k *Keeper) blank(frame protocol.Frame, found func(string)) protocol.Frame {
	var spans []span
	walk(frame.Message, frame.Payload, 0, 0, func(m *protocol.Message, f *protocol.Field, at span) {
		if isSecretField(m, f) {
			found(string(frame.Payload[at.start:at.end]))
			spans = append(spans, at)
		}
	})
	frame.Payload = blanked(frame.Payload, spans)
	return k.Mask(frame)
}

// Mask returns a frame with every known secret blanked.
func (k *Keeper) Mask(frame protocol.Frame) protocol.Frame {
	k.mu.RLock()
	defer k.mu.RUnlock()
	if len(k.known) == 0 {
		return frame
	}
	spans := k.findLong(frame.Payload)
	walk(frame.Message, frame.Payload, 0, 0, func(_ *protocol.Message, _ *protocol.Field, at span) {
		if at.end-at.start < longSecret && k.known[string(frame.Payload[at.start:at.end])] {
			spans = append(spans, at)
		}
	})
	frame.Payload = blanked(frame.Payload, spans)
	frame.Extra = blanked(frame.Extra, k.findLong(frame.Extra))
	frame.WireName = string(blanked([]byte(frame.WireName), k.findLong([]byte(frame.WireName))))
	return frame
}

// walk visits the text, bytes and unknown values of a payload that starts at an
// offset, as far as it can be read. The field is nil for an unknown one.
func walk(m *protocol.Message, payload []byte, offset, depth int, visit func(*protocol.Message, *protocol.Field, span)) {
	var held *protocol.Message // by an Any
	for at := 0; at < len(payload) && depth <= protocol.MaxDepth; {
		number, wire, n := protowire.ConsumeTag(payload[at:])
		if n < 0 {
			return
		}
		at += n
		if wire != protowire.BytesType {
			if n = protowire.ConsumeFieldValue(number, wire, payload[at:]); n < 0 {
				return
			}
			at += n
			continue
		}
		length, n := protowire.ConsumeVarint(payload[at:])
		if n < 0 {
			return
		}
		// A value that is cut short may still show most of a secret.
		start := at + n
		at = start + int(min(length, uint64(len(payload)-start)))
		switch f := m.Field(number); {
		case f != nil && f.Message != nil:
			walk(f.Message, payload[start:at], offset+start, depth+1, visit)
		case f != nil && m.Form == protocol.AnyForm && number == 1:
			held = m.Build().MessageOfURL(payload[start:at])
		case held != nil:
			walk(held, payload[start:at], offset+start, depth+1, visit)
		case f == nil || f.Wire == protowire.BytesType:
			visit(m, f, span{offset + start, offset + at})
		}
	}
}
