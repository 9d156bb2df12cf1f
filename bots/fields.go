package bots

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/protocol"
)

// read fills a struct from a frame's fields, by their JSON names.
func read[T any](frame protocol.Frame) (value T, err error) {
	text, err := frame.Message.AppendJSON(nil, frame.Payload)
	if err == nil {
		err = json.Unmarshal(text, &value)
	}
	if err != nil {
		err = fmt.Errorf("cannot read the server's %s: %w", frame.Name(), err)
	}
	return value, err
}

// id is an integer that one build may declare with 32 bits and another with 64,
// so that it comes bare or in quotes.
type id int64

func (n *id) UnmarshalJSON(text []byte) error {
	parsed, err := strconv.ParseInt(strings.Trim(string(text), `"`), 10, 64)
	*n = id(parsed)
	return err
}

func (n id) MarshalText() ([]byte, error) { return strconv.AppendInt(nil, int64(n), 10), nil }

// idField returns an integer field of a frame, or 0.
func idField(frame protocol.Frame, name string) int64 {
	var n id
	if values, err := read[map[string]jsontext.Value](frame); err != nil || n.UnmarshalJSON(values[name]) != nil {
		return 0
	}
	return int64(n)
}

// enum is an enum's value: its name, or its number when the build has no name for it.
type enum string

func (e *enum) UnmarshalJSON(text []byte) error {
	*e = enum(strings.Trim(string(text), `"`))
	return nil
}

// ids is one id, or a list of them.
type ids []id

func (list *ids) UnmarshalJSON(text []byte) error {
	if text[0] != '[' {
		text = fmt.Appendf(nil, "[%s]", text)
	}
	return json.Unmarshal(text, (*[]id)(list))
}
