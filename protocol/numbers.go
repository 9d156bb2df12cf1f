package protocol

import (
	"math"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"
	"google.golang.org/protobuf/reflect/protoreflect"
)

// appendNumber appends the JSON form of a varint or a fixed-width value.
// 64-bit integers are quoted, because JavaScript would round them.
func appendNumber(dst []byte, f *Field, bits uint64) []byte {
	switch f.Type {
	case protoreflect.Int32Kind, protoreflect.Sfixed32Kind:
		return strconv.AppendInt(dst, int64(int32(bits)), 10)
	case protoreflect.Sint32Kind:
		return strconv.AppendInt(dst, protowire.DecodeZigZag(bits&math.MaxUint32), 10)
	case protoreflect.Uint32Kind, protoreflect.Fixed32Kind:
		return strconv.AppendUint(dst, bits&math.MaxUint32, 10)
	case protoreflect.Int64Kind, protoreflect.Sfixed64Kind:
		return append(strconv.AppendInt(append(dst, '"'), int64(bits), 10), '"')
	case protoreflect.Sint64Kind:
		return append(strconv.AppendInt(append(dst, '"'), protowire.DecodeZigZag(bits), 10), '"')
	case protoreflect.Uint64Kind, protoreflect.Fixed64Kind:
		return append(strconv.AppendUint(append(dst, '"'), bits, 10), '"')
	case protoreflect.BoolKind:
		return strconv.AppendBool(dst, bits != 0)
	case protoreflect.FloatKind:
		return appendFloat(dst, float64(math.Float32frombits(uint32(bits))), 32)
	case protoreflect.DoubleKind:
		return appendFloat(dst, math.Float64frombits(bits), 64)
	default:
		return appendEnum(dst, f.Enum, int32(bits))
	}
}

func appendEnum(dst []byte, enum *Enum, number int32) []byte {
	switch name := enum.NameOf(number); {
	case enum.FullName == nullValue:
		return append(dst, "null"...)
	case name == "":
		return strconv.AppendInt(dst, int64(number), 10)
	default:
		return append(append(append(dst, '"'), name...), '"')
	}
}

func appendFloat(dst []byte, value float64, bits int) []byte {
	switch {
	case math.IsNaN(value):
		return append(dst, `"NaN"`...)
	case math.IsInf(value, 1):
		return append(dst, `"Infinity"`...)
	case math.IsInf(value, -1):
		return append(dst, `"-Infinity"`...)
	default:
		return jsontext.AppendFloat(dst, value, bits)
	}
}

// appendZero appends the JSON form of a scalar that is absent from the wire.
func appendZero(dst []byte, f *Field) []byte {
	if f.Wire == protowire.BytesType {
		return append(dst, `""`...)
	}
	return appendNumber(dst, f, 0)
}
