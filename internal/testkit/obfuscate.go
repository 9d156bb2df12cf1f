package testkit

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"

	"github.com/missive/missive/protocol"
)

// Obfuscation is what an update does to a build, beyond renaming its types and fields.
type Obfuscation struct {
	// Shuffle hands out the names in a random order, and declares fields in one.
	Shuffle  bool
	Renumber bool
	// Decoys is the share of messages that get fields which mean nothing.
	Decoys float64
	// Values renames enum values too.
	Values bool
	Seed   uint64
}

type obfuscator struct {
	Obfuscation
	random  *rand.Rand
	inside  map[*protocol.Message][]*protocol.Naming
	types   map[*protocol.Naming]any
	wire    map[*protocol.Naming]string
	counter int
	truth   protocol.Mapping
	text    strings.Builder
}

// Obfuscate returns a build as one .proto file with meaningless names, and the true mapping.
func Obfuscate(build *protocol.Build, how Obfuscation) (source []byte, truth protocol.Mapping) {
	o := &obfuscator{
		Obfuscation: how, random: rand.New(rand.NewPCG(how.Seed, 9)), truth: protocol.Mapping{}, counter: 3000,
		inside: map[*protocol.Message][]*protocol.Naming{}, types: map[*protocol.Naming]any{}, wire: map[*protocol.Naming]string{},
	}
	var all []*protocol.Naming
	for _, m := range build.Messages {
		o.types[&m.Naming], all = m, append(all, &m.Naming)
	}
	for _, e := range build.Enums {
		o.types[&e.Naming], all = e, append(all, &e.Naming)
	}
	all = slices.DeleteFunc(all, func(n *protocol.Naming) bool { return n.Package == "google.protobuf" })
	slices.SortFunc(all, func(x, y *protocol.Naming) int { return x.Declared - y.Declared })
	if how.Shuffle {
		o.random.Shuffle(len(all), func(i, j int) { all[i], all[j] = all[j], all[i] })
	}
	for _, n := range all {
		o.wire[n], o.inside[n.Parent] = o.name(), append(o.inside[n.Parent], n)
	}
	o.counter = 30_000
	o.text.WriteString("syntax = \"proto3\";\n")
	o.declare(nil)
	return []byte(o.text.String()), o.truth
}

func (o *obfuscator) name() (name string) {
	o.counter++
	for n := o.counter; n > 0; n /= 26 {
		name = string(rune('a'+n%26)) + name
	}
	return name
}

func (o *obfuscator) fullName(n *protocol.Naming) string {
	switch {
	case o.wire[n] == "":
		return n.FullName
	case n.Parent != nil:
		return o.fullName(&n.Parent.Naming) + "." + o.wire[n]
	default:
		return o.wire[n]
	}
}

func (o *obfuscator) declare(parent *protocol.Message) {
	for _, n := range o.inside[parent] {
		entry := protocol.MappedType{Name: n.ShortName, Package: n.Package, Fields: map[string]string{}}
		switch t := o.types[n].(type) {
		case *protocol.Enum:
			fmt.Fprintf(&o.text, "enum %s {\n", o.wire[n])
			for _, value := range t.Values {
				name := value.Name
				if o.Values {
					name = o.name()
					entry.Fields[name] = value.Name
				}
				fmt.Fprintf(&o.text, "%s = %d;\n", name, value.Number)
			}
		case *protocol.Message:
			fmt.Fprintf(&o.text, "message %s {\n", o.wire[n])
			o.fields(t, entry.Fields)
			o.declare(t)
		}
		o.text.WriteString("}\n")
		o.truth[o.fullName(n)] = entry
	}
}

func (o *obfuscator) fields(m *protocol.Message, names map[string]string) {
	const mostDecoys = 2
	fresh, highest := o.random.Perm(len(m.Fields)+mostDecoys), 0
	number := func(i, kept int) int {
		if highest = max(highest, kept); o.Renumber {
			return fresh[i] + 1
		}
		return kept
	}
	var lines []string
	for i := range m.Fields {
		f, name := &m.Fields[i], o.name()
		names[name] = f.Name
		line := fmt.Sprintf("%s %s = %d;\n", o.declaration(f), name, number(i, int(f.Number)))
		if f.Oneof == "" {
			lines = append(lines, line)
		} else if at := slices.IndexFunc(lines, func(l string) bool { return strings.HasSuffix(l, "} // "+f.Oneof+"\n") }); at >= 0 {
			lines[at] = strings.Replace(lines[at], "} //", line+"} //", 1)
		} else {
			group := o.name()
			names[group], lines = f.Oneof, append(lines, fmt.Sprintf("oneof %s {\n%s} // %s\n", group, line, f.Oneof))
		}
	}
	if !m.InEnvelope && o.random.Float64() < o.Decoys {
		for i := range 1 + o.random.IntN(mostDecoys) {
			lines = append(lines, fmt.Sprintf("%s %s = %d;\n", pick(o.random, []string{"int32", "int64", "bool", "string"}), o.name(), number(len(m.Fields)+i, highest+1)))
		}
	}
	if o.Shuffle {
		o.random.Shuffle(len(lines), func(i, j int) { lines[i], lines[j] = lines[j], lines[i] })
	}
	for _, line := range lines {
		line, _, _ = strings.Cut(line, " //")
		o.text.WriteString(line + "\n")
	}
}

func (o *obfuscator) declaration(f *protocol.Field) string {
	value := f.Value()
	name := value.Type.String()
	if named := value.TypeNaming(); named != nil {
		name = "." + o.fullName(named)
	}
	switch {
	case f.Map:
		return fmt.Sprintf("map<%s, %s>", f.Message.Fields[0].Type, name)
	case f.List:
		return "repeated " + name
	case f.HasPresence && f.Oneof == "" && f.Message == nil:
		return "optional " + name
	default:
		return name
	}
}
