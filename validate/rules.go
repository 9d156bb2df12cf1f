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

	"github.com/missive/missive/catalogue"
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
	// AllowUnmapped lets messages without a clear name be sent even when a rule
	// could not be applied, and so might be meant for one of them.
	AllowUnmapped bool
}

type rule struct {
	denial string // why the message is never sent
	text   jsontext.Value
	schema *jsonschema.Schema
}

// Finding is an entry of the rules that could not be applied as it stands.
type Finding struct {
	// Name is the message's, as the rules give it.
	Name string
	Err  error
	// Mistake is set when the entry is wrong, and not just meant for other definitions.
	Mistake bool
}

// With returns a gate that enforces rules, in place of any that g has. Where it
// has findings, the gate errs on the safe side: a message whose schema cannot be
// applied is denied, and a name that means nothing holds back every unmapped message.
func (g *Gate) With(rules Rules) (*Gate, []Finding) {
	ruled := &Gate{catalogue: g.catalogue, rules: map[*protocol.Message]*rule{}}
	var findings []Finding
	find := func(name string) []*protocol.Message {
		found := g.catalogue.Find(name)
		for _, m := range found {
			ruled.rules[m] = cmp.Or(ruled.rules[m], &rule{})
		}
		if len(found) == 0 {
			_, err := g.catalogue.Lookup(name)
			unknown, _ := errors.AsType[*catalogue.NameError](err)
			findings = append(findings, Finding{name, err, unknown.Misspelt})
			if !rules.AllowUnmapped {
				ruled.unmatched = append(ruled.unmatched, name)
			}
		}
		return found
	}
	for _, name := range rules.Deny {
		for _, m := range find(name) {
			ruled.rules[m].denial = "the operator does not allow " + m.Name + " to be sent"
		}
	}
	for _, name := range slices.Sorted(maps.Keys(rules.Schemas)) {
		for _, m := range find(name) {
			if err := ruled.rules[m].compile(g, m, rules.Schemas[name]); err != nil {
				err = fmt.Errorf("the rule for %s %w", m.Name, err)
				ruled.rules[m].denial = err.Error()
				// A mapping may just not have named the field yet.
				findings = append(findings, Finding{name, err, !m.Mapped})
			}
		}
	}
	return ruled, findings
}

// HoldsBack says why a message is not sent until the operator allows unmapped
// ones, or returns "".
func (g *Gate) HoldsBack(m *protocol.Message) string {
	if len(g.unmatched) == 0 || !m.Obfuscated() {
		return ""
	}
	return fmt.Sprintf("%s has no clear name, and could be %s, which the send rules name and the mapping does not; "+
		"the operator can map those, or set bots.allowUnmapped", m.Name, catalogue.Alternatives(g.unmatched))
}

// Preview returns a gate that holds nothing back for being unmapped, to check
// messages that will not be sent. No socket takes what it passes.
func (g *Gate) Preview() *Gate { return &Gate{catalogue: g.catalogue, rules: g.rules, preview: true} }

// Rule returns whether a message is denied, and its schema if it has one.
func (g *Gate) Rule(m *protocol.Message) (denied bool, schema jsontext.Value) {
	if r := g.rules[m]; r != nil {
		return r.denial != "", r.text
	}
	return false, nil
}

func (r *rule) compile(g *Gate, m *protocol.Message, text jsontext.Value) error {
	switch {
	case r.schema != nil:
		return errors.New("is given twice")
	case !m.Kind.Sendable():
		return fmt.Errorf("would never apply: it is of the kind %s; name a request", m.Kind)
	}
	schema, err := CompileSchema(text)
	if err != nil {
		return err
	}
	document, _ := jsonschema.UnmarshalJSON(bytes.NewReader(text)) // it has just compiled
	r.schema, r.text = schema, text.Clone()
	return ruleLinter{g.catalogue}.lint(document, &protocol.Field{Name: m.Name, Message: m}, false)
}

// CompileSchema compiles a JSON Schema that a user wrote. A $ref in it reads no file and no URL.
func CompileSchema(text jsontext.Value) (schema *jsonschema.Schema, _ error) {
	const url = "missive:///schema"
	compiler := jsonschema.NewCompiler()
	compiler.UseLoader(jsonschema.SchemeURLLoader{})
	compiler.AssertFormat()
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(text))
	if err == nil {
		err = compiler.AddResource(url, document)
	}
	if err == nil {
		schema, err = compiler.Compile(url)
	}
	if err != nil {
		return nil, fmt.Errorf("is not a JSON Schema: %w", err)
	}
	return schema, nil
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
