package validate

import (
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/protocol"
)

// ruleLinter finds the mistakes that JSON Schema passes over in silence, each of
// which would leave a rule that never refuses: a misspelt keyword, field or enum
// value, or a keyword for another type.
type ruleLinter struct{ catalogue *catalogue.Catalogue }

// keywords leads from each keyword to the JSON type that it is for, or to "".
var keywords = func() (names catalogue.Names[string]) {
	for _, group := range [][2]string{
		{"number", "minimum maximum exclusiveMinimum exclusiveMaximum multipleOf"},
		{"text", "minLength maxLength pattern format"},
		{"list", "items prefixItems contains minContains maxContains minItems maxItems uniqueItems unevaluatedItems"},
		{"object", "properties required additionalProperties patternProperties propertyNames minProperties maxProperties " +
			"dependentRequired dependentSchemas unevaluatedProperties"},
		{"", "type enum const allOf anyOf oneOf not if then else $schema $id $ref $defs $anchor $comment title description default examples"},
	} {
		for keyword := range strings.FieldsSeq(group[1]) {
			names.Add(keyword, group[0])
		}
	}
	return names
}()

// lint checks a schema for f, or for one entry of f when that is a list.
func (l ruleLinter) lint(schema any, f *protocol.Field, entry bool) error {
	if list, ok := schema.([]any); ok {
		for _, schema := range list {
			if err := l.lint(schema, f, entry); err != nil {
				return err
			}
		}
	}
	if f.Message != nil && f.Message.Form != protocol.ObjectForm {
		return nil
	}
	object, _ := schema.(map[string]any)
	for _, keyword := range slices.Sorted(maps.Keys(object)) {
		if !slices.Contains(keywords.All(), keyword) {
			return fmt.Errorf("has the unknown keyword %s; %s", catalogue.Quote(keyword), keywords.Advise(keyword))
		}
		if isFor, is := keywords.Find(keyword)[0], jsonType(f, entry); isFor != "" && isFor != is {
			return fmt.Errorf("has %s on %s, where it does nothing: it is for the type %s, not %s", keyword, f.Name, isFor, is)
		}
		if err := l.lintKeyword(keyword, object[keyword], f, entry); err != nil {
			return err
		}
	}
	return nil
}

func (l ruleLinter) lintKeyword(keyword string, value any, f *protocol.Field, entry bool) error {
	list, _ := value.([]any)
	switch keyword {
	case "allOf", "anyOf", "oneOf", "not", "if", "then", "else":
		return l.lint(value, f, entry)
	case "items", "prefixItems", "contains":
		return l.lint(value, f, true)
	case "const":
		return l.lintValues([]any{value}, f, entry)
	case "enum":
		return l.lintValues(list, f, entry)
	case "required":
		properties := map[string]any{}
		for _, name := range list {
			properties[fmt.Sprint(name)] = true
		}
		return l.lintProperties(properties, f)
	case "properties":
		properties, _ := value.(map[string]any)
		return l.lintProperties(properties, f)
	default:
		return nil
	}
}

func (l ruleLinter) lintProperties(properties map[string]any, f *protocol.Field) error {
	for _, name := range slices.Sorted(maps.Keys(properties)) {
		inner := memberOf(f, name)
		if inner == nil {
			return fmt.Errorf("names the field %s, which %s lacks; %s", catalogue.Quote(name), f.Message.Name, l.catalogue.Fields(f.Message).Advise(name))
		}
		if err := l.lint(properties[name], inner, false); err != nil {
			return err
		}
	}
	return nil
}

func (l ruleLinter) lintValues(values []any, f *protocol.Field, entry bool) error {
	for _, value := range values {
		name, isText := value.(string)
		_, isNumber := value.(json.Number)
		switch is := jsonType(f, entry); {
		case is == "number" && !isNumber:
			return fmt.Errorf("compares %s with %v; in a rule every integer is a number, without quotes", f.Name, value)
		case is == "text" && f.Enum == nil && !isText:
			return fmt.Errorf("compares the text %s with %v; put that in quotes", f.Name, value)
		case is == "text" && f.Enum != nil && !slices.ContainsFunc(f.Enum.Values, func(v protocol.EnumValue) bool { return f.Enum.NameOf(v.Number) == name }):
			return fmt.Errorf("compares %s with %v, which is not the name of a %s; %s", f.Name, value, f.Enum.Name, l.catalogue.Values(f.Enum).Advise(name))
		}
	}
	return nil
}

func jsonType(f *protocol.Field, entry bool) string {
	switch word := scalarWords[f.Type.String()]; {
	case f.List && !entry:
		return "list"
	case f.Message != nil:
		return "object"
	case f.Enum != nil || strings.HasSuffix(word, "text"):
		return "text"
	case f.Type.String() == "bool":
		return "boolean"
	default:
		return "number"
	}
}
