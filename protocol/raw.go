package protocol

import (
	"bytes"
	"encoding/hex"
	"strconv"
	"unicode"
	"unicode/utf8"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	"google.golang.org/protobuf/encoding/protowire"
)

const (
	maxRawBytes = 256 << 10
	maxRawDepth = 12
	maxExactInt = 1<<53 - 1
)

// rawFields reads a payload without a definition, or returns nil when it is
// empty or no message. Keys are field numbers; one that comes again has a list.
func rawFields(payload []byte) jsontext.Value {
	if len(payload) > maxRawBytes {
		return nil
	}
	fields := rawMessage(payload, 0)
	if len(fields) == 0 {
		return nil
	}
	text, _ := json.Marshal(fields, json.Deterministic(true)) // numbers and valid text
	return text
}

func rawMessage(payload []byte, depth int) map[string]any {
	fields := map[string]any{}
	for at := 0; at < len(payload); {
		var r record
		number, wire, next, err := r.scan(payload, at)
		if err != nil || depth > maxRawDepth {
			return nil
		}
		var value any
		switch signed := int64(r.value); {
		case r.delimited || wire == protowire.StartGroupType:
			value = rawContent(payload[r.start:r.end], depth)
		case signed > maxExactInt || signed < -maxExactInt:
			value = strconv.FormatInt(signed, 10)
		default:
			value = signed
		}
		key := strconv.Itoa(int(number))
		switch earlier := fields[key].(type) {
		case nil:
			fields[key] = value
		case []any:
			fields[key] = append(earlier, value)
		default:
			fields[key] = []any{earlier, value}
		}
		at = next
	}
	return fields
}

// rawContent guesses: text if it reads as text, else a message if it parses as one, else bytes.
func rawContent(content []byte, depth int) any {
	if utf8.Valid(content) && !bytes.ContainsFunc(content, unicode.IsControl) {
		return string(content)
	}
	if nested := rawMessage(content, depth+1); nested != nil {
		return nested
	}
	return map[string]string{"hex": hex.EncodeToString(content)}
}
