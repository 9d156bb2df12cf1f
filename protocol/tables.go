package protocol

import (
	"cmp"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// tables compiles descriptors, each once, following fields into imported files.
type tables struct {
	build    *Build
	messages map[protoreflect.FullName]*Message
	enums    map[protoreflect.FullName]*Enum
}

func newBuild(files []protoreflect.FileDescriptor) (*Build, error) {
	b := &Build{byFullName: map[string]*Message{}}
	t := tables{b, map[protoreflect.FullName]*Message{}, map[protoreflect.FullName]*Enum{}}
	for _, file := range files {
		t.addAll(file.Messages(), file.Enums())
	}
	slices.SortFunc(b.Messages, func(x, y *Message) int { return cmp.Compare(x.FullName, y.FullName) })
	slices.SortFunc(b.Enums, func(x, y *Enum) int { return cmp.Compare(x.FullName, y.FullName) })
	for i, m := range b.Messages {
		m.Index = i
	}
	for i, e := range b.Enums {
		e.Index = i
	}
	if err := b.findEnvelopes(); err != nil {
		return nil, err
	}
	b.assignKinds()
	b.assignNames()
	return b, nil
}

func (t tables) addAll(messages protoreflect.MessageDescriptors, enums protoreflect.EnumDescriptors) {
	for i := range enums.Len() {
		t.enum(enums.Get(i))
	}
	for i := range messages.Len() {
		desc := messages.Get(i)
		t.message(desc)
		t.addAll(desc.Messages(), desc.Enums())
	}
}

func (t tables) message(desc protoreflect.MessageDescriptor) *Message {
	if m, ok := t.messages[desc.FullName()]; ok {
		return m
	}
	m := &Message{
		FullName:    string(desc.FullName()),
		Comment:     comment(desc),
		Form:        forms[desc.FullName()],
		Fields:      make([]Field, desc.Fields().Len()),
		HasRequired: desc.RequiredNumbers().Len() > 0,
		Desc:        desc,
		build:       t.build,
	}
	t.messages[desc.FullName()] = m
	if !desc.IsMapEntry() {
		t.build.Messages = append(t.build.Messages, m)
		t.build.byFullName[m.FullName] = m
	}
	for i := range m.Fields {
		m.Fields[i] = t.field(desc.Fields().Get(i))
	}
	slices.SortFunc(m.Fields, func(x, y Field) int { return cmp.Compare(x.Number, y.Number) })
	return m
}

func (t tables) field(desc protoreflect.FieldDescriptor) Field {
	f := Field{
		Name:        string(desc.Name()),
		JSONName:    desc.JSONName(),
		Comment:     comment(desc),
		Number:      desc.Number(),
		Type:        desc.Kind(),
		Wire:        wireType(desc.Kind()),
		HasPresence: desc.HasPresence(),
		Required:    desc.Cardinality() == protoreflect.Required,
		List:        desc.IsList(),
		Packed:      desc.IsPacked(),
		Map:         desc.IsMap(),
	}
	if f.Type == protoreflect.GroupKind {
		f.Name = desc.TextName()
	}
	if oneof := desc.ContainingOneof(); oneof != nil && !oneof.IsSynthetic() {
		f.Oneof = string(oneof.Name())
	}
	if desc.Message() != nil {
		f.Message = t.message(desc.Message())
	}
	if desc.Enum() != nil {
		f.Enum = t.enum(desc.Enum())
	}
	f.key = `,"` + f.Name + `":`
	switch {
	case f.Map:
		f.absent = f.key + "{}"
	case f.List:
		f.absent = f.key + "[]"
	case !f.HasPresence:
		f.absent = string(appendZero([]byte(f.key), &f))
	}
	return f
}

func (t tables) enum(desc protoreflect.EnumDescriptor) *Enum {
	if e, ok := t.enums[desc.FullName()]; ok {
		return e
	}
	e := &Enum{FullName: string(desc.FullName()), names: map[int32]string{}}
	for i := range desc.Values().Len() {
		value := desc.Values().Get(i)
		name, number := string(value.Name()), int32(value.Number())
		e.Values = append(e.Values, EnumValue{name, number})
		if e.names[number] == "" { // of several aliases, the first is the name
			e.names[number] = name
		}
	}
	t.enums[desc.FullName()] = e
	t.build.Enums = append(t.build.Enums, e)
	return e
}

func wireType(kind protoreflect.Kind) protowire.Type {
	switch kind {
	case protoreflect.StringKind, protoreflect.BytesKind, protoreflect.MessageKind:
		return protowire.BytesType
	case protoreflect.GroupKind:
		return protowire.StartGroupType
	case protoreflect.Fixed32Kind, protoreflect.Sfixed32Kind, protoreflect.FloatKind:
		return protowire.Fixed32Type
	case protoreflect.Fixed64Kind, protoreflect.Sfixed64Kind, protoreflect.DoubleKind:
		return protowire.Fixed64Type
	default:
		return protowire.VarintType
	}
}

// comment returns what stands above and beside a declaration, on one line.
func comment(desc protoreflect.Descriptor) string {
	locations := desc.ParentFile().SourceLocations()
	if locations.Len() == 0 {
		return ""
	}
	at := locations.ByDescriptor(desc)
	text := strings.Join(strings.Fields(at.LeadingComments+" "+at.TrailingComments), " ")
	return strings.ToValidUTF8(text, "\uFFFD")
}
