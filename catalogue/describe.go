package catalogue

import (
	"fmt"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/protocol"
)

// Entry describes a message. [Catalogue.Summarize] fills it down to Replies,
// and [Catalogue.Describe] fills it whole.
type Entry struct {
	Name    string        `json:"name"`
	Kind    protocol.Kind `json:"kind"`
	Login   bool          `json:"login,omitzero" doc:"Set for the login server's messages."`
	About   string        `json:"about,omitempty"`
	Fields  Fields        `json:"fields" doc:"Each field's declaration: its type, after repeated, optional, required or oneof GROUP (set at most one of a group), and before any // comment."`
	Replies []string      `json:"replies,omitempty" doc:"What the server is likely to answer."`

	FullName string              `json:"fullName,omitempty"`
	WireName string              `json:"wireName,omitempty" doc:"Its name in type URLs, when that is not its full name."`
	Types    map[string]Fields   `json:"types,omitempty" doc:"The messages that the fields need, at any depth."`
	Enums    map[string][]string `json:"enums,omitempty" doc:"The values of the enums that they need."`
	UsedBy   []string            `json:"usedBy,omitempty" doc:"The messages that have it as a field."`
	Example  jsontext.Value      `json:"example,omitzero" doc:"Valid fields."`
}

// Fields are a message's fields in ascending number. In JSON they are one
// object of declarations, which takes half the bytes of a list of objects.
type Fields []Field

// Field is a field's name and its declaration, such as "repeated int32",
// "map<string, Item>" or "oneof target string // The character's name."
type Field struct{ Name, Declaration string }

// MarshalJSON keeps the fields in order.
func (fields Fields) MarshalJSON() ([]byte, error) {
	text := []byte{'{'}
	for i, f := range fields {
		if i > 0 {
			text = append(text, ',')
		}
		var err error
		if text, err = jsontext.AppendQuote(append(strconv.AppendQuote(text, f.Name), ':'), f.Declaration); err != nil {
			return nil, err
		}
	}
	return append(text, '}'), nil
}

// Summarize describes a message without the types that it needs: enough to
// send a simple one.
func (c *Catalogue) Summarize(m *protocol.Message) Entry {
	entry := Entry{Name: m.Name, Kind: m.Kind, Login: m.Login, About: about(m), Fields: describeFields(m)}
	for _, reply := range c.Replies(m) {
		entry.Replies = append(entry.Replies, reply.Name)
	}
	return entry
}

// Describe describes a message in full.
func (c *Catalogue) Describe(m *protocol.Message) Entry {
	entry := c.Summarize(m)
	entry.FullName, entry.Example = m.FullName, Example(m)
	if m.WireName != m.FullName {
		entry.WireName = m.WireName
	}
	entry.Types, entry.Enums = map[string]Fields{}, map[string][]string{}
	for _, user := range c.build.Messages {
		if slices.ContainsFunc(user.Fields, func(f protocol.Field) bool { return f.Value().Message == m }) {
			entry.UsedBy = append(entry.UsedBy, user.Name)
		}
	}
	messages, enums := needs(m)
	for _, nested := range messages[1:] {
		entry.Types[nested.Name] = describeFields(nested)
	}
	for _, enum := range enums {
		entry.Enums[enum.Name] = slices.Clone(c.Values(enum).All())
	}
	return entry
}

func describeFields(m *protocol.Message) Fields {
	fields := make(Fields, len(m.Fields))
	for i := range m.Fields {
		f := &m.Fields[i]
		fields[i] = Field{f.Name, declare(f, TypeName(f.Value()))}
		if f.Comment != "" {
			fields[i].Declaration += " // " + f.Comment
		}
	}
	return fields
}

func declare(f *protocol.Field, name string) string {
	switch {
	case f.Map:
		return fmt.Sprintf("map<%s, %s>", f.Message.Fields[0].Type, name)
	case f.List:
		return "repeated " + name
	case f.Oneof != "":
		return "oneof " + f.Oneof + " " + name
	case f.Required:
		return "required " + name
	case f.HasPresence && f.Message == nil:
		return "optional " + name
	default:
		return name
	}
}

// TypeName names the type of one value of a field.
func TypeName(f *protocol.Field) string {
	switch {
	case f.Enum != nil:
		return f.Enum.Name
	case f.Message == nil:
		return f.Type.String()
	case f.Message.Form != protocol.ObjectForm:
		return f.Message.FullName
	default:
		return f.Message.Name
	}
}

// needs returns root and then, each once and the nearest first, the types that it needs.
func needs(root *protocol.Message) (messages []*protocol.Message, enums []*protocol.Enum) {
	messages = []*protocol.Message{root}
	seen := map[any]bool{root: true}
	for next := 0; next < len(messages); next++ {
		for i := range messages[next].Fields {
			switch f := messages[next].Fields[i].Value(); {
			case f.Enum != nil && !seen[f.Enum]:
				seen[f.Enum], enums = true, append(enums, f.Enum)
			case f.Message != nil && f.Message.Form == protocol.ObjectForm && !seen[f.Message]:
				seen[f.Message], messages = true, append(messages, f.Message)
			}
		}
	}
	return messages, enums
}
