package protocol

import "google.golang.org/protobuf/encoding/protowire"

// BeginLength reserves a length prefix for the bytes that will be appended
// next. Pass start to [EndLength] once they are.
func BeginLength(dst []byte) (_ []byte, start int) { return append(dst, 0), len(dst) + 1 }

// EndLength fills in the prefix that [BeginLength] reserved.
func EndLength(dst []byte, start int) []byte {
	length := len(dst) - start
	if length < 0x80 {
		dst[start-1] = byte(length)
		return dst
	}
	extra := protowire.SizeVarint(uint64(length)) - 1
	dst = append(dst, make([]byte, extra)...)
	copy(dst[start+extra:], dst[start:])
	protowire.AppendVarint(dst[:start-1], uint64(length))
	return dst
}

// AppendAny appends the fields of a google.protobuf.Any to dst.
func AppendAny(dst []byte, typeURL string, payload []byte) []byte {
	dst = protowire.AppendString(protowire.AppendTag(dst, 1, protowire.BytesType), typeURL)
	if len(payload) == 0 {
		return dst
	}
	return protowire.AppendBytes(protowire.AppendTag(dst, 2, protowire.BytesType), payload)
}
