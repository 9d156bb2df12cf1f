package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"

	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/types/descriptorpb"
)

func (l *linker) fillMessage(s *symbol) {
	m := s.message
	names, numbers := map[string]bool{}, map[protowire.Number]bool{}
	for i, source := range s.source.(*descriptorpb.DescriptorProto).GetField() {
		at := s.child(messageFields, i)
		f, err := l.field(s, source, at)
		switch {
		case err != nil:
		case !isIdentifier(f.Name) || names[f.Name]:
			err = errors.New("has a name that is taken, or is not an identifier")
		case !f.Number.IsValid() || numbers[f.Number]:
			err = fmt.Errorf("has the number %d, which is taken or not allowed", f.Number)
		}
		if err != nil {
			l.omit(s, at, fmt.Sprintf("the field %s %v", source.GetName(), err))
			return
		}
		f.Declared, names[f.Name], numbers[f.Number] = i, true, true
		m.Fields, m.HasRequired = append(m.Fields, f), m.HasRequired || f.Required
	}
	slices.SortFunc(m.Fields, func(x, y Field) int { return cmp.Compare(x.Number, y.Number) })
	if s.isMapEntry() && !isKeyAndValue(m.Fields) {
		l.omit(s, s.place, "it is not a key and a value")
	}
}

func isKeyAndValue(fields []Field) bool {
	if len(fields) != 2 || fields[0].List || fields[1].List || fields[1].Map {
		return false
	}
	bits, _ := fields[0].IntegerRange()
	return bits > 0 || fields[0].Type == protoreflect.StringKind || fields[0].Type == protoreflect.BoolKind
}

func (l *linker) field(s *symbol, source *descriptorpb.FieldDescriptorProto, at place) (Field, error) {
	f := Field{
		Name: source.GetName(), WireName: source.GetName(), JSONName: source.GetJsonName(), Comment: at.comment(),
		Number: protowire.Number(source.GetNumber()), Type: protoreflect.Kind(source.GetType()),
		List: source.GetLabel() == descriptorpb.FieldDescriptorProto_LABEL_REPEATED,
	}
	if source.Type == nil || f.Type == protoreflect.MessageKind || f.Type == protoreflect.EnumKind || f.Type == protoreflect.GroupKind {
		target := l.resolve(source.GetTypeName(), s)
		if target == nil {
			return f, fmt.Errorf("has the unknown type %s", cmp.Or(source.GetTypeName(), "(none)"))
		}
		target.users = append(target.users, use{s, at})
		f.Message, f.Enum = target.message, target.enum
		switch {
		case f.Enum != nil:
			f.Type = protoreflect.EnumKind
		case target.isMapEntry() && f.List:
			f.Type, f.Map, f.List = protoreflect.MessageKind, true, false
		case target.isMapEntry():
			return f, errors.New("has a map's entry as its type")
		case f.Type == protoreflect.GroupKind:
			f.Name = f.Message.ShortName
		default:
			f.Type = protoreflect.MessageKind
		}
	}
	if oneofs := s.source.(*descriptorpb.DescriptorProto).GetOneofDecl(); source.OneofIndex != nil && !source.GetProto3Optional() {
		index := int(source.GetOneofIndex())
		if index < 0 || index >= len(oneofs) || !isIdentifier(oneofs[index].GetName()) || f.List || f.Map {
			return f, errors.New("cannot be in its oneof")
		}
		f.Oneof = oneofs[index].GetName()
	}
	f.applyFeatures(source, s)
	return f, nil
}

// applyFeatures settles what proto2, proto3 and the editions each say in their own way.
func (f *Field) applyFeatures(source *descriptorpb.FieldDescriptorProto, owner *symbol) {
	file := owner.unit.proto
	own, inherited := source.GetOptions().GetFeatures(), file.GetOptions().GetFeatures()
	presence := cmp.Or(own.GetFieldPresence(), inherited.GetFieldPresence())
	packed := cmp.Or(own.GetRepeatedFieldEncoding(), inherited.GetRepeatedFieldEncoding()) != descriptorpb.FeatureSet_EXPANDED
	switch file.GetSyntax() {
	case "editions":
		delimited := cmp.Or(own.GetMessageEncoding(), inherited.GetMessageEncoding()) == descriptorpb.FeatureSet_DELIMITED
		if delimited && f.Message != nil && !f.Map && !owner.isMapEntry() {
			f.Type = protoreflect.GroupKind
		}
	case "proto3":
		if !source.GetProto3Optional() {
			presence = descriptorpb.FeatureSet_IMPLICIT
		}
	default:
		packed = false
	}
	if options := source.GetOptions(); options != nil && options.Packed != nil {
		packed = options.GetPacked()
	}
	f.Wire = wireType(f.Type)
	f.Packed = packed && f.List && f.Wire != protowire.BytesType && f.Wire != protowire.StartGroupType
	f.HasPresence = !f.List && !f.Map && (presence != descriptorpb.FeatureSet_IMPLICIT || f.Message != nil || f.Oneof != "")
	f.Required = presence == descriptorpb.FeatureSet_LEGACY_REQUIRED || source.GetLabel() == descriptorpb.FieldDescriptorProto_LABEL_REQUIRED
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

// prepareJSON works out what the decoder writes for the field, once its name is final.
func (f *Field) prepareJSON() {
	if f.JSONName == "" {
		words := strings.Split(f.Name, "_")
		for i, word := range words[1:] {
			words[i+1] = strings.ToUpper(word[:min(len(word), 1)]) + word[min(len(word), 1):]
		}
		f.JSONName = strings.Join(words, "")
	}
	f.key = `,"` + f.Name + `":`
	switch {
	case f.Map:
		f.absent = f.key + "{}"
	case f.List:
		f.absent = f.key + "[]"
	case !f.HasPresence:
		f.absent = string(appendZero([]byte(f.key), f))
	}
}
