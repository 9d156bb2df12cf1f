package protocol

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/types/descriptorpb"
)

// Omission is a file or a type that was left out of a build, and why.
type Omission struct {
	File   string `json:"file"`
	Line   int    `json:"line,omitzero"`
	Column int    `json:"column,omitzero"`
	// Name is the type's full name. It is empty when the whole file is left out.
	Name string `json:"name,omitempty"`
	Why  string `json:"why"`
}

func (o Omission) String() string {
	where := o.File
	if o.Line > 0 {
		where += fmt.Sprintf(":%d:%d", o.Line, o.Column)
	}
	return fmt.Sprintf("%s: %s; %s is left out", where, o.Why, cmp.Or(o.Name, "the file"))
}

// symbol is a declared message or enum.
type symbol struct {
	place
	fullName string
	parent   *symbol
	source   proto.Message
	message  *Message
	enum     *Enum

	users   []use
	omitted bool
}

// use is a field that has a symbol as its type.
type use struct {
	by    *symbol
	field place
}

// linker resolves type names across a whole dump. Unlike protoc's, it lets
// imports form cycles and enum values clash, and a mistake costs only the types
// that need what is broken.
type linker struct {
	build   *Build
	symbols map[string]*symbol
	order   []*symbol
	broken  []*symbol
}

func link(units []*unit) *Build {
	l := &linker{build: &Build{}, symbols: map[string]*symbol{}}
	for _, u := range units {
		l.declareFile(u)
	}
	for i := 0; i < len(l.order); i++ { // standard types join as they are needed
		if s := l.order[i]; s.message != nil {
			l.fillMessage(s)
		}
	}
	for i := 0; i < len(l.broken); i++ {
		for _, u := range l.broken[i].users {
			l.omit(u.by, u.field, "it needs "+l.broken[i].fullName)
		}
	}
	for _, s := range l.order {
		switch {
		case s.omitted:
		case s.enum != nil:
			l.build.Enums = append(l.build.Enums, s.enum)
		case !s.isMapEntry():
			l.build.Messages = append(l.build.Messages, s.message)
		}
	}
	return l.build
}

func (l *linker) omit(s *symbol, at place, why string) {
	if s.omitted {
		return
	}
	s.omitted, l.broken = true, append(l.broken, s)
	if !s.isMapEntry() {
		l.build.Omissions = append(l.build.Omissions, at.omission(s.fullName, why))
	}
}

func (s *symbol) isMapEntry() bool {
	message, ok := s.source.(*descriptorpb.DescriptorProto)
	return ok && message.GetOptions().GetMapEntry()
}

func (l *linker) declareFile(u *unit) {
	for i, message := range u.proto.GetMessageType() {
		l.declareMessage(message, nil, place{unit: u}.child(fileMessages, i))
	}
	for i, enum := range u.proto.GetEnumType() {
		l.declareEnum(enum, nil, place{unit: u}.child(fileEnums, i))
	}
}

// declare returns nil for a name that is taken. Two declarations that differ
// are both left out, since either could be meant.
func (l *linker) declare(name string, source proto.Message, parent *symbol, at place) (*symbol, Naming) {
	s := &symbol{place: at, source: source, parent: parent, fullName: join(at.unit.proto.GetPackage(), name)}
	naming := Naming{ShortName: name, Package: at.unit.proto.GetPackage(), Declared: len(l.order)}
	if parent != nil {
		s.fullName, naming.Parent = parent.fullName+"."+name, parent.message
	}
	naming.FullName, naming.WireName = s.fullName, s.fullName
	if earlier := l.symbols[s.fullName]; earlier != nil {
		if !proto.Equal(earlier.source, source) {
			l.omit(earlier, at, "it is declared otherwise in "+earlier.unit.name)
		}
		return nil, naming
	}
	l.symbols[s.fullName], l.order = s, append(l.order, s)
	if !isIdentifier(name) || slices.ContainsFunc(strings.Split(s.fullName, "."), func(part string) bool { return !isIdentifier(part) }) {
		l.omit(s, at, "its name is not an identifier")
	}
	return s, naming
}

func (l *linker) declareMessage(source *descriptorpb.DescriptorProto, parent *symbol, at place) {
	s, naming := l.declare(source.GetName(), source, parent, at)
	if s == nil {
		return
	}
	s.message = &Message{Naming: naming, Comment: at.comment(), Form: forms[s.fullName], build: l.build}
	for i, nested := range source.GetNestedType() {
		l.declareMessage(nested, s, at.child(messageMessages, i))
	}
	for i, enum := range source.GetEnumType() {
		l.declareEnum(enum, s, at.child(messageEnums, i))
	}
}

func (l *linker) declareEnum(source *descriptorpb.EnumDescriptorProto, parent *symbol, at place) {
	s, naming := l.declare(source.GetName(), source, parent, at)
	if s == nil {
		return
	}
	s.enum = &Enum{Naming: naming}
	numbers := map[string]int32{}
	for _, value := range source.GetValue() {
		name := value.GetName()
		if number, taken := numbers[name]; taken && number != value.GetNumber() || !isIdentifier(name) {
			l.omit(s, at, fmt.Sprintf("its value %q is declared twice, or is not an identifier", name))
		} else if !taken {
			numbers[name], s.enum.Values = value.GetNumber(), append(s.enum.Values, EnumValue{Name: name, WireName: name, Number: value.GetNumber()})
		}
	}
	if len(s.enum.Values) == 0 {
		l.omit(s, at, "it has no values")
	}
}

// resolve looks a name up in each scope from the innermost out, as protoc does.
// What the file imports comes first, but a forgotten import is no obstacle.
func (l *linker) resolve(name string, from *symbol) *symbol {
	scope := from.fullName
	if absolute, ok := strings.CutPrefix(name, "."); ok {
		name, scope = absolute, ""
	}
	var notImported *symbol
	for {
		if s := l.lookUp(join(scope, name)); s != nil && from.unit.sees(s.unit) {
			return s
		} else if notImported == nil {
			notImported = s
		}
		if scope == "" {
			return notImported
		}
		scope = scope[:max(strings.LastIndexByte(scope, '.'), 0)]
	}
}

func (l *linker) lookUp(fullName string) *symbol {
	if l.symbols[fullName] == nil && strings.HasPrefix(fullName, standardPackage+".") {
		if u := standardUnit(fullName); u != nil {
			l.declareFile(u)
		}
	}
	return l.symbols[fullName]
}

func (u *unit) sees(other *unit) bool {
	return u == other || slices.ContainsFunc(u.proto.GetDependency(), func(imported string) bool {
		return path.Base(imported) == path.Base(other.proto.GetName())
	})
}

func join(scope, name string) string { return strings.TrimPrefix(scope+"."+name, ".") }

// isIdentifier guards the names that go into JSON unescaped.
func isIdentifier(name string) bool {
	return name != "" && !strings.ContainsFunc(name, func(r rune) bool {
		return r != '_' && (r < '0' || r > '9') && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
	})
}
