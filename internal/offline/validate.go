package offline

import (
	"bytes"
	"encoding/hex"
	"errors"
	"fmt"
	"io"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/validate"
)

type verdict struct {
	Line       int                `json:"line"`
	Name       string             `json:"name"`
	Valid      bool               `json:"valid"`
	PayloadHex *string            `json:"payloadHex,omitzero"`
	Problems   []validate.Problem `json:"problems,omitzero"`
}

type validator struct {
	*printer
	gate *validate.Gate
}

// Validate checks one message, a list of them, or JSON Lines. JSON Lines are
// read one at a time, and a broken one does not stop the rest.
func Validate(gate *validate.Gate, in io.Reader, out Output) error {
	p, input := out.printer(), newInput(in)
	var start block
	var err error
	if isLines(input, &start) {
		err = input.eachLine(start, p, func(p *printer, number int, line []byte) { validator{p, gate}.line(line, number) })
	} else {
		for len(start.text) <= maxInputBytes && input.extend(&start) {
			continue
		}
		err = errors.Join(input.err(), validator{p, gate}.document(start.text))
	}
	return p.finish(err, "there is no message in the input")
}

// isLines reads as far as it takes to tell JSON Lines, whose first may be broken, from a document.
func isLines(in *input, start *block) bool {
	seen := 0
	for read := 0; in.extend(start); read = len(start.text) {
		for _, line := range (block{text: start.text[read:]}).lines() {
			if seen++; !bytes.HasPrefix(bytes.TrimSpace(line), []byte("{")) {
				return false
			}
			if seen == 2 || jsontext.Value(line).IsValid(anyContent...) {
				return true
			}
		}
	}
	return false
}

// anyContent leaves repeated keys and broken text for the gate to report.
var anyContent = []jsontext.Options{jsontext.AllowDuplicateNames(true), jsontext.AllowInvalidUTF8(true)}

// document checks the messages of a text: objects, or lists of them.
func (v validator) document(text []byte) error {
	if len(text) > maxInputBytes {
		return fmt.Errorf("the JSON is larger than %d MiB; write it as JSON Lines, which may be of any length", maxInputBytes>>20)
	}
	tokens := jsontext.NewDecoder(bytes.NewBuffer(text), anyContent...)
	for line, counted := 1, 0; ; {
		var value jsontext.Value
		var err error
		if kind := tokens.PeekKind(); kind == '[' && tokens.StackDepth() == 0 || kind == ']' {
			_, err = tokens.ReadToken()
		} else {
			value, err = tokens.ReadValue()
		}
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			v.report(verdict{Line: line, Problems: []validate.Problem{{Message: validate.Explain(text, err)}}})
			return nil
		}
		start := int(tokens.InputOffset()) - len(value)
		if line, counted = line+bytes.Count(text[counted:start], []byte("\n")), start; value != nil {
			v.line(value, line)
		}
	}
}

func (v validator) line(text []byte, number int) {
	var draft validate.Draft
	if err := validate.Unmarshal(text, &draft); err != nil {
		v.report(verdict{Line: number, Name: draft.Name, Problems: []validate.Problem{{Message: err.Error()}}})
		return
	}
	checked, err := v.gate.Check(draft)
	if bad, ok := errors.AsType[*validate.Error](err); ok {
		v.report(verdict{Line: number, Name: bad.Name, Problems: bad.Problems})
		return
	}
	frame := checked.Frame()
	v.report(verdict{Line: number, Name: frame.Name(), Valid: true, PayloadHex: new(hex.EncodeToString(frame.Payload))})
}

func (v validator) report(result verdict) {
	v.result(result.Valid, &result, func() {
		if result.Valid {
			fmt.Fprintln(v, "ok  ", result.Name, *result.PayloadHex)
			return
		}
		fmt.Fprintf(v, "FAIL line %d %q\n", result.Line, result.Name)
		for _, problem := range result.Problems {
			fmt.Fprintln(v, "    ", problem)
		}
	})
}
