package protocol

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// Build is the compiled definitions of one version of the game. It and all
// that it points to are read-only, and safe for concurrent use.
type Build struct {
	// Messages and Enums hold every type, nested ones too, ordered by full name.
	Messages []*Message
	Enums    []*Enum
	// Game and Login are the two servers' envelopes. Each is nil when the
	// definitions do not have it.
	Game, Login *Envelope

	// Omissions are what was left out as broken, and Misfits what is wrong with
	// the entries of the mapping that were passed over.
	Omissions []Omission
	Misfits   []string

	byName map[string]*Message
}

// Message returns the message with exactly this full name or wire name, or nil.
func (b *Build) Message(name string) *Message { return b.byName[name] }

// Naming is what a message or an enum is called. Names are clear ones wherever
// the definitions or a mapping give them.
type Naming struct {
	// Name is the shortest name that means this type alone.
	Name      string
	FullName  string
	ShortName string // the last part of FullName
	// WireName stands in type URLs.
	WireName string
	Package  string
	// Parent is the message that the type is declared in, or nil.
	Parent *Message
	// Mapped is set when a mapping has paired the type's two names.
	Mapped bool
	// Declared is the type's place in the order of declaration.
	Declared int
}

// TopLevel reports whether the type is declared outside any other.
func (n *Naming) TopLevel() bool { return n.Parent == nil }

// Obfuscated reports whether the type has no clear name.
func (n *Naming) Obfuscated() bool { return !n.Mapped && LooksObfuscated(n.ShortName) }

// LooksObfuscated reports whether the name of a type or an enum value is of the
// kind that the obfuscator makes: a few small letters.
func LooksObfuscated(name string) bool {
	const longest = 5
	return len(name) <= longest && !strings.ContainsFunc(name, func(r rune) bool { return r < 'a' || r > 'z' })
}

// Kind is the part that a message plays.
type Kind string

// The kinds of message.
const (
	Request  Kind = "request"
	Response Kind = "response"
	Event    Kind = "event"
	Type     Kind = "type"    // only ever a field, or a part of an envelope
	Unknown  Kind = "unknown" // its name does not tell
)

// Sendable reports whether a client may send messages of this kind.
func (k Kind) Sendable() bool { return k == Request || k == Unknown }

// Message is the table of one message type.
type Message struct {
	Naming
	Comment string
	Kind    Kind
	// Login is set for the login server's messages.
	Login bool
	// InEnvelope is set for the messages that make up an envelope.
	InEnvelope bool
	// Form says how the message is written in JSON.
	Form Form
	// Fields are in ascending number.
	Fields []Field
	// HasRequired is set when one of them is required, as proto2 allows.
	HasRequired bool
	// Index is the message's place in [Build.Messages].
	Index int

	build *Build
}

// Field is one field of a message.
type Field struct {
	Name     string
	JSONName string
	// WireName is what the obfuscated definitions call the field.
	WireName string
	// Declared is the field's place in the order of declaration.
	Declared int
	Comment  string
	Number   protowire.Number
	Type     protoreflect.Kind
	// Wire is the wire type of one value.
	Wire protowire.Type
	// Message or Enum is set when Type calls for it. A map's Message is its
	// entry, whose two fields are the key and the value.
	Message *Message
	Enum    *Enum
	// Oneof names the group of which at most one member is set, or is empty.
	Oneof string
	// HasPresence is set when a zero differs from an absent value.
	HasPresence bool
	Required    bool
	List        bool
	Packed      bool
	Map         bool

	key    string // `,"name":`
	absent string // the JSON member to write when the wire has no value
}

// Value returns the field that describes f's values: for a map its entry's
// second field, and otherwise f.
func (f *Field) Value() *Field {
	if f.Map {
		return &f.Message.Fields[1]
	}
	return f
}

// TypeNaming returns the names of the field's message or enum, or nil for a scalar.
func (f *Field) TypeNaming() *Naming {
	switch {
	case f.Message != nil:
		return &f.Message.Naming
	case f.Enum != nil:
		return &f.Enum.Naming
	default:
		return nil
	}
}

// IntegerRange returns the width and sign of an integer field. bits is 0 for
// any other type.
func (f *Field) IntegerRange() (bits int, signed bool) {
	switch f.Type {
	case protoreflect.Int32Kind, protoreflect.Sint32Kind, protoreflect.Sfixed32Kind:
		return 32, true
	case protoreflect.Int64Kind, protoreflect.Sint64Kind, protoreflect.Sfixed64Kind:
		return 64, true
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return 32, false
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return 64, false
	default:
		return 0, false
	}
}

// Enum is the table of one enum type.
type Enum struct {
	Naming
	// Values are in the order of declaration.
	Values []EnumValue
	// Index is the enum's place in [Build.Enums].
	Index int

	names map[int32]string
}

// EnumValue is one value of an enum.
type EnumValue struct {
	Name, WireName string
	Number         int32
}

// NameOf returns the name of a value, or "" when the enum does not define it.
func (e *Enum) NameOf(number int32) string { return e.names[number] }

// Field returns the field with a number, or nil. m may be nil.
func (m *Message) Field(number protowire.Number) *Field {
	if m == nil {
		return nil
	}
	if i := m.fieldIndex(number); i < len(m.Fields) {
		return &m.Fields[i]
	}
	return nil
}

// Build returns the build that the message is a part of.
func (m *Message) Build() *Build { return m.build }

// fieldIndex returns the place in m.Fields of a field number, or len(m.Fields).
func (m *Message) fieldIndex(number protowire.Number) int {
	// Most messages number their fields 1, 2, 3.
	if i := int(number) - 1; i < len(m.Fields) && m.Fields[i].Number == number {
		return i
	}
	i, found := slices.BinarySearchFunc(m.Fields, number, func(f Field, n protowire.Number) int {
		return cmp.Compare(f.Number, n)
	})
	if !found {
		return len(m.Fields)
	}
	return i
}
