package testkit

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bufbuild/protocompile"
	"github.com/bufbuild/protocompile/linker"
	"google.golang.org/protobuf/encoding/protojson"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/proto"
	"google.golang.org/protobuf/reflect/protoreflect"
	"google.golang.org/protobuf/reflect/protoregistry"
	"google.golang.org/protobuf/types/dynamicpb"

	"github.com/missive/missive/protocol"
)

// Oracle is protojson and proto over dynamicpb: the reference that Missive's
// own encoder and decoder are tested and timed against.
type Oracle struct {
	build *protocol.Build
	types *protoregistry.Types
}

// NewOracle returns the reference for a build that [Load] gave, or for the starter.
func NewOracle(build *protocol.Build) Oracle {
	o, folder := Oracle{build, new(protoregistry.Types)}, Path("protocol/starter")
	if path, ok := sources.Load(build); ok {
		folder = path.(string)
	}
	for _, root := range Compile(folder) {
		for _, m := range build.Messages {
			if found, err := root.AsResolver().FindMessageByName(protoreflect.FullName(m.FullName)); err == nil {
				_ = o.types.RegisterMessage(found) // both roots may have a standard type
			} else if found, err := protoregistry.GlobalTypes.FindMessageByName(protoreflect.FullName(m.FullName)); err == nil {
				_ = o.types.RegisterMessage(found)
			}
		}
	}
	return o
}

// Compile runs protocompile, with its default options, on each import root: a
// folder, or those right inside it.
func Compile(folder string) (roots []linker.Files) {
	for _, root := range append(Must(filepath.Glob(folder+"/*")), folder) {
		names, _ := fs.Glob(os.DirFS(root), "*.proto")
		if len(names) > 0 {
			resolver := protocompile.WithStandardImports(&protocompile.SourceResolver{ImportPaths: []string{root}})
			roots = append(roots, Must((&protocompile.Compiler{Resolver: resolver}).Compile(context.Background(), names...)))
		}
	}
	return roots
}

// Descriptor returns protocompile's reading of a message.
func (o Oracle) Descriptor(m *protocol.Message) protoreflect.MessageDescriptor {
	return Must(o.types.FindMessageByName(protoreflect.FullName(m.FullName))).Descriptor()
}

// Encode turns JSON into wire bytes.
func (o Oracle) Encode(m *protocol.Message, text []byte) ([]byte, error) {
	value := dynamicpb.NewMessage(o.Descriptor(m))
	if err := (protojson.UnmarshalOptions{Resolver: o.types}).Unmarshal(text, value); err != nil {
		return nil, err
	}
	return proto.Marshal(value)
}

// Decode turns wire bytes into JSON.
func (o Oracle) Decode(m *protocol.Message, payload []byte) ([]byte, error) {
	value := dynamicpb.NewMessage(o.Descriptor(m))
	if err := (proto.UnmarshalOptions{AllowPartial: true}).Unmarshal(payload, value); err != nil {
		return nil, err
	}
	return protojson.MarshalOptions{Resolver: o.types, UseProtoNames: true, EmitDefaultValues: true, AllowPartial: true}.Marshal(value)
}

// Ordered sorts a payload's fields by number, and its map entries by their
// bytes, at every depth. proto puts oneofs last and maps in any order.
func (o Oracle) Ordered(m *protocol.Message, payload []byte) []byte {
	type record struct {
		field   *protocol.Field
		encoded []byte
	}
	var records []record
	for len(payload) > 0 {
		number, _, n := protowire.ConsumeField(payload)
		records, payload = append(records, record{m.Field(number), payload[:n]}), payload[n:]
	}
	slices.SortStableFunc(records, func(x, y record) int { return cmp.Compare(x.field.Number, y.field.Number) })
	var held *protocol.Message // by an Any
	for i, r := range records {
		tag := r.encoded[:protowire.SizeTag(r.field.Number)]
		content, _ := protowire.ConsumeBytes(r.encoded[len(tag):])
		if nested := cmp.Or(r.field.Message, held); nested != nil && r.field.Wire == protowire.BytesType {
			records[i].encoded = protowire.AppendBytes(slices.Clone(tag), o.Ordered(nested, content))
		} else if m.Form == protocol.AnyForm {
			held = o.build.MessageOfURL(content)
		}
	}
	slices.SortStableFunc(records, func(x, y record) int {
		if x.field == y.field && x.field.Map {
			return bytes.Compare(x.encoded, y.encoded)
		}
		return cmp.Compare(x.field.Number, y.field.Number)
	})
	var ordered []byte
	for _, r := range records {
		ordered = append(ordered, r.encoded...)
	}
	return ordered
}

// Random returns the payload of a random, valid instance of m.
func (o Oracle) Random(r *rand.Rand, m *protocol.Message) []byte {
	return o.Ordered(m, Must(proto.Marshal(o.randomMessage(r, m, o.Descriptor(m), 0))))
}

func (o Oracle) randomMessage(r *rand.Rand, m *protocol.Message, desc protoreflect.MessageDescriptor, depth int) *dynamicpb.Message {
	const maxDepth = 4
	value := dynamicpb.NewMessage(desc)
	fields := desc.Fields()
	switch m.Form {
	case protocol.SpecialForm:
		Must(0, protojson.Unmarshal([]byte(m.Special().Example), value))
		return value
	case protocol.AnyForm:
		inner := pick(r, o.build.Messages)
		value.Set(fields.Get(0), protoreflect.ValueOfString(inner.TypeURL()))
		value.Set(fields.Get(1), protoreflect.ValueOfBytes(Must(proto.Marshal(o.randomMessage(r, inner, o.Descriptor(inner), depth+1)))))
		return value
	}
	for _, i := range r.Perm(len(m.Fields)) {
		f := &m.Fields[i]
		desc := fields.ByNumber(f.Number)
		switch {
		case !f.Required && (r.IntN(5) == 0 || f.Message != nil && depth >= maxDepth):
		case f.List:
			for range 1 + r.IntN(3) {
				value.Mutable(desc).List().Append(o.randomValue(r, f, desc, depth))
			}
		case f.Map:
			for range 1 + r.IntN(3) {
				value.Mutable(desc).Map().Set(o.randomValue(r, &f.Message.Fields[0], desc.MapKey(), depth).MapKey(), o.randomValue(r, f.Value(), desc.MapValue(), depth))
			}
		default:
			value.Set(desc, o.randomValue(r, f, desc, depth))
		}
	}
	return value
}

var (
	texts  = []string{"", "a", "Bonjour à tous", "é😀\n\"\\<b>\u2028\x00", strings.Repeat("long ", 30)}
	floats = []float64{0, math.Copysign(0, -1), 1.5, 0.1, 1e21, 1e-7, math.MaxFloat32, math.Inf(1), math.Inf(-1)}
)

func (o Oracle) randomValue(r *rand.Rand, f *protocol.Field, desc protoreflect.FieldDescriptor, depth int) protoreflect.Value {
	integer := pick(r, []uint64{0, r.Uint64N(600), r.Uint64N(600), r.Uint64() >> r.IntN(64), -r.Uint64N(30_000), 1 << 31, 1 << 63})
	switch bits, signed := f.IntegerRange(); {
	case bits == 32 && signed:
		return protoreflect.ValueOfInt32(int32(integer))
	case bits == 32:
		return protoreflect.ValueOfUint32(uint32(integer))
	case signed:
		return protoreflect.ValueOfInt64(int64(integer))
	case bits == 64:
		return protoreflect.ValueOfUint64(integer)
	case f.Message != nil:
		return protoreflect.ValueOfMessage(o.randomMessage(r, f.Message, desc.Message(), depth+1))
	case f.Enum != nil:
		return protoreflect.ValueOfEnum(protoreflect.EnumNumber(pick(r, f.Enum.Values).Number))
	}
	return protoreflect.ValueOf(map[protoreflect.Kind]any{
		protoreflect.BoolKind:   r.IntN(2) == 0,
		protoreflect.StringKind: pick(r, texts),
		protoreflect.BytesKind:  []byte(pick(r, texts) + "\xff\xfe"),
		protoreflect.FloatKind:  float32(pick(r, floats)),
		protoreflect.DoubleKind: pick(r, floats),
	}[f.Type])
}

func pick[T any](r *rand.Rand, from []T) T { return from[r.IntN(len(from))] }
