package validate

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/protocol"
)

// MaxProblems is how many problems one check reports.
const MaxProblems = 50

// Problem is one mistake in a message.
type Problem struct {
	// Path leads to the field as its sender spelt it, such as object[1].item.gid.
	// It is empty for a problem with the message as a whole.
	Path string `json:"path"`
	// Message says what was found, what fits, and the likely fix.
	Message string `json:"message"`
}

func (p Problem) String() string {
	if p.Path == "" {
		return p.Message
	}
	return p.Path + ": " + p.Message
}

// Error lists the problems of a message, in the order of its text.
type Error struct {
	Name     string
	Problems []Problem
	Fault    Fault
}

// Fault says what kind of change would mend a message.
type Fault int

// The faults.
const (
	BadFields Fault = iota
	BadName         // it names no message that can be sent
	Denied          // the operator forbids it, whatever its fields
)

func (e *Error) Error() string {
	lines := make([]string, len(e.Problems))
	for i, problem := range e.Problems {
		lines[i] = problem.String()
	}
	return strings.Join(lines, "\n")
}

func refusal(fault Fault, name, why string) *Error {
	return &Error{name, []Problem{{Message: why}}, fault}
}

// report notes a problem at the value being read. Its path is filled in on the
// way out, by [encoder.locate], so that a good message pays nothing for paths.
func (e *encoder) report(format string, args ...any) {
	if e.stopped {
		return
	}
	e.problems = append(e.problems, Problem{Message: fmt.Sprintf(format, args...)})
	e.stopped = len(e.problems) == MaxProblems
}

// locate puts a step in front of the paths of the problems from first on.
func (e *encoder) locate(first int, step string) {
	for i := first; i < len(e.problems); i++ {
		p := &e.problems[i]
		if p.Path == "" || p.Path[0] == '[' {
			p.Path = step + p.Path
		} else {
			p.Path = step + "." + p.Path
		}
	}
}

func indexStep(i int) string { return "[" + strconv.Itoa(i) + "]" }

// keyStep writes a key as a step of a path: bare, unless it could be misread.
func keyStep(key []byte) string {
	quoted := catalogue.Quote(string(key))
	if len(key) == 0 || quoted != `"`+string(key)+`"` || strings.ContainsAny(quoted, ".[]") {
		return "[" + quoted + "]"
	}
	return string(key)
}

// mismatch reports a value of the wrong JSON type.
func (e *encoder) mismatch(found jsontext.Value, f *protocol.Field) {
	e.report("expected %s, found %s%s", e.expectation(f), describe(found), hint(found, f))
}

// expectation says what one value of a field looks like.
func (e *encoder) expectation(f *protocol.Field) string {
	switch {
	case f.Enum != nil:
		return fmt.Sprintf("a %s (%s)", f.Enum.Name, catalogue.Alternatives(e.catalogue.Values(f.Enum).All()))
	case f.Message != nil:
		return "an object with the fields of " + f.Message.Name
	}
	if bits, _ := f.IntegerRange(); bits > 0 {
		return fmt.Sprintf("a whole number (%s)", f.Type)
	}
	return scalarWords[f.Type.String()]
}

var scalarWords = map[string]string{
	"string": "text",
	"bytes":  "base64 text",
	"bool":   "true or false",
	"float":  "a number (float)",
	"double": "a number (double)",
}

func hint(found jsontext.Value, f *protocol.Field) string {
	text := strings.ToLower(string(found))
	switch kind := found.Kind(); {
	case kind == 'n':
		return "; leave it out"
	case kind == '[' && !f.List:
		return "; this field takes one value"
	case f.Type.String() == "string" && kind != '{' && kind != '[':
		return "; put it in quotes"
	case f.Type.String() == "bool" && (text == `"true"` || text == `"false"`):
		return "; leave out the quotes"
	default:
		return ""
	}
}

// describe says what a JSON value is.
func describe(value jsontext.Value) string {
	const longestNumber = 40
	switch value.Kind() {
	case '{':
		return "an object"
	case '[':
		return "a list"
	case '"':
		text, _ := jsontext.AppendUnquote(nil, value) // at worst it has U+FFFD in it
		return "the text " + catalogue.Quote(string(text))
	case '0':
		if len(value) > longestNumber {
			return fmt.Sprintf("the number %s…", value[:longestNumber])
		}
		return "the number " + string(value)
	default:
		return string(value)
	}
}
