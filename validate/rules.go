package validate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/santhosh-tekuri/jsonschema/v6"
	"golang.org/x/text/language"
	"golang.org/x/text/message"

	"github.com/missive/missive/protocol"
)

// Rules are the operator's limits on what may be sent, beyond what the game's
// types can say. Names match in any spelling.
type Rules struct {
	// Deny names the messages that may not be sent at all.
	Deny []string
	// Schemas gives messages a JSON Schema that their fields must pass. It sees
	// them as understood: under their own names, with default values filled
	// in, enum values by name, and every integer as a number.
	Schemas map[string]jsontext.Value
}

type rule struct {
	denied bool
	text   jsontext.Value
	schema *jsonschema.Schema
}

// With returns a gate that enforces rules, in place of any that g has. It also
// returns the names in the rules that mean no single message of this build.
func (g *Gate) With(rules Rules) (_ *Gate, unmatched []string, _ error) {
	ruled := &Gate{catalogue: g.catalogue, rules: map[*protocol.Message]*rule{}}
	find := func(name string) *protocol.Message {
		m, err := g.catalogue.Lookup(name)
		if err != nil {
			unmatched = append(unmatched, name)
		} else if ruled.rules[m] == nil {
			ruled.rules[m] = &rule{}
		}
		return m
	}
	for _, name := range rules.Deny {
		if m := find(name); m != nil {
			ruled.rules[m].denied = true
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rules.Schemas)) {
		if m := find(name); m != nil {
			if err := ruled.rules[m].compile(g, m, rules.Schemas[name]); err != nil {
				return nil, nil, fmt.Errorf("the rule for %s %w", m.Name, err)
			}
		}
	}
	return ruled, unmatched, nil
}

// Rule returns whether a message is denied, and its schema if it has one.
func (g *Gate) Rule(m *protocol.Message) (denied bool, schema jsontext.Value) {
	if r := g.rules[m]; r != nil {
		return r.denied, r.text
	}
	return false, nil
}

func (r *rule) compile(g *Gate, m *protocol.Message, text jsontext.Value) error {
	const url = "missive:rule"
	switch {
	case r.schema != nil:
		return errors.New("is given twice")
	case !m.Kind.Sendable():
		return fmt.Errorf("would never apply: it is of the kind %s; name a request", m.Kind)
	}
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err == nil {
		compiler := jsonschema.NewCompiler()
		compiler.UseLoader(jsonschema.SchemeURLLoader{}) // a $ref reads no file and no URL
		compiler.AssertFormat()
		if err = compiler.AddResource(url, document); err == nil {
			r.schema, err = compiler.Compile(url)
		}
	}
	if err != nil {
		return fmt.Errorf("is not a JSON Schema: %w", err)
	}
	r.text = text.Clone()
	return ruleLinter{g.catalogue}.lint(document, &protocol.Field{Name: m.Name, Message: m}, false)
}

func (r *rule) check(m *protocol.Message, payload []byte) error {
	if r.schema == nil {
		return nil
	}
	text, err := m.AppendJSON(nil, payload)
	if err != nil {
		return refusal(BadFields, m.Name, err.Error())
	}
	fields, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err != nil {
		return refusal(BadFields, m.Name, err.Error())
	}
	fields = withNumbers(fields, &protocol.Field{Message: m})
	broken, ok := errors.AsType[*jsonschema.ValidationError](r.schema.Validate(fields))
	if !ok {
		return nil
	}
	problems := ruleProblems(nil, broken, fields)
	slices.SortStableFunc(problems, func(x, y Problem) int { return cmp.Compare(x.Path, y.Path) })
	return &Error{Name: m.Name, Problems: problems[:min(len(problems), MaxProblems)]}
}

// withNumbers unquotes 64-bit integers. As text they would slip past "maximum".
func withNumbers(value any, f *protocol.Field) any {
	switch value := value.(type) {
	case []any:
		for i, item := range value {
			value[i] = withNumbers(item, f)
		}
	case map[string]any:
		for key, item := range value {
			if inner := memberOf(f, key); inner != nil {
				value[key] = withNumbers(item, inner)
			}
		}
	case string:
		if f.Message != nil && f.Message.Form == protocol.WrapperForm {
			f = &f.Message.Fields[0]
		}
		if bits, _ := f.IntegerRange(); bits > 0 {
			return json.Number(value)
		}
	}
	return value
}

// memberOf returns the field of a key in the JSON object of f, or nil.
func memberOf(f *protocol.Field, key string) *protocol.Field {
	if f.Map {
		return f.Value()
	}
	if i := slices.IndexFunc(f.Message.Fields, func(f protocol.Field) bool { return f.Name == key }); i >= 0 && f.Message.Form == protocol.ObjectForm {
		return &f.Message.Fields[i]
	}
	return nil
}

var english = message.NewPrinter(language.English)

func ruleProblems(problems []Problem, err *jsonschema.ValidationError, fields any) []Problem {
	for _, cause := range err.Causes {
		problems = ruleProblems(problems, cause, fields)
	}
	if len(err.Causes) > 0 {
		return problems
	}
	path := ""
	for _, step := range err.InstanceLocation {
		if list, ok := fields.([]any); ok {
			i, _ := strconv.Atoi(step)
			path, fields = path+indexStep(i), list[i]
		} else if fields = fields.(map[string]any)[step]; path == "" {
			path = step
		} else {
			path += "." + step
		}
	}
	return append(problems, Problem{path, "the operator's rule refuses this: " + err.ErrorKind.LocalizedString(english)})
}
