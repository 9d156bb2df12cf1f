package match

import (
	"fmt"
	"slices"

	"google.golang.org/protobuf/encoding/protowire"

	"github.com/missive/missive/protocol"
)

const standardPackage = "google.protobuf"

// node is a message or an enum, as far as an obfuscator leaves it.
type node struct {
	*protocol.Naming
	message *protocol.Message
	enum    *protocol.Enum
	parent  *node
	fields  []field
	outline outline
	// used is set when it is the type of some other message's field.
	used bool

	partner  *node
	evidence string
}

type field struct {
	*protocol.Field
	// shape is all that the field is, apart from its name, its number and which message or enum it holds.
	shape  int
	target *node
}

// nodesOf lists a build's types in the order of their wire names or, for those
// without one, of declaration.
func nodesOf(b *protocol.Build) []*node {
	var nodes []*node
	byNaming := map[*protocol.Naming]*node{}
	for _, m := range b.Messages {
		nodes = append(nodes, &node{Naming: &m.Naming, message: m})
	}
	for _, e := range b.Enums {
		nodes = append(nodes, &node{Naming: &e.Naming, enum: e})
	}
	for _, n := range nodes {
		byNaming[n.Naming] = n
	}
	for _, n := range nodes {
		if n.Parent != nil {
			n.parent = byNaming[&n.Parent.Naming]
		}
		if n.message != nil {
			n.link(byNaming)
		}
		n.outline = outlineOf(n)
	}
	// A type whose outer message was left out as broken has nothing to go by.
	nodes = slices.DeleteFunc(nodes, func(n *node) bool { return n.Parent != nil && n.parent == nil })
	slices.SortFunc(nodes, func(x, y *node) int {
		switch {
		case x.hasWireName() && y.hasWireName():
			return protocol.CompareWireNames(x.WireName, y.WireName)
		case x.hasWireName():
			return -1
		case y.hasWireName():
			return 1
		default:
			return x.Declared - y.Declared
		}
	})
	return nodes
}

func (n *node) link(byNaming map[*protocol.Naming]*node) {
	for i := range n.message.Fields {
		f := field{Field: &n.message.Fields[i]}
		value := f.Value()
		f.shape = int(value.Type)
		if f.Map {
			f.shape |= int(f.Message.Fields[0].Type) << 5
		}
		// Not every dump tool writes "optional", so that is no part of a shape.
		for bit, is := range []bool{f.List, f.Oneof != ""} {
			if is {
				f.shape |= 1 << (10 + bit)
			}
		}
		f.target = byNaming[value.TypeNaming()]
		if f.target != nil && f.target != n {
			f.target.used = true
		}
		n.fields = append(n.fields, f)
	}
}

func (n *node) hasWireName() bool { return protocol.LooksObfuscated(n.WireName) }

// isLane reports whether n is the game envelope's request or response, which no shape tells apart.
func (n *node) isLane() bool {
	return n.message != nil && n.message.InEnvelope && !n.message.Login && len(n.fields) == 2
}

// class is what two types must share to be a pair at all.
func (n *node) class() [2]bool { return [2]bool{n.enum != nil, n.TopLevel()} }

// outline has a bit for a type's class and one, by a hash, for each of its fields.
// A type can fit only those that have all its bits.
type outline uint64

func outlineOf(n *node) outline {
	const classBits, fieldBits, scatter = 4, 60, 2654435761
	class := n.class()
	bits := outline(1) << (protowire.EncodeBool(class[0])<<1 | protowire.EncodeBool(class[1]))
	seen := map[int]int{}
	for _, f := range n.fields {
		seen[f.shape]++
		bits |= 1 << (classBits + (uint32(f.shape<<8+seen[f.shape])*scatter>>16)%fieldBits)
	}
	return bits
}

// fieldLike returns n's field with the number and the shape of another, or nil.
func (n *node) fieldLike(other field) *field {
	for i, f := range n.fields {
		if f.Number == other.Number && f.shape == other.shape {
			return &n.fields[i]
		}
	}
	return nil
}

func (n *node) hasField(wireName string) bool {
	return slices.ContainsFunc(n.fields, func(f field) bool { return f.WireName == wireName })
}

func (n *node) hasObfuscatedValues() bool {
	return !slices.ContainsFunc(n.enum.Values, func(v protocol.EnumValue) bool { return !protocol.LooksObfuscated(v.Name) })
}

func (n *node) shapeEvidence(other *node) string {
	if n.enum != nil && !other.hasObfuscatedValues() {
		return "no other enum has the names of its values"
	}
	if n.enum != nil {
		return fmt.Sprintf("no other enum left has its %d numbers", len(n.enum.Values))
	}
	return fmt.Sprintf("no other message left fits its %d fields", len(n.fields))
}
