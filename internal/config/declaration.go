package config

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/secret"
)

const envPrefix = "MISSIVE_"

// Declaration is what is known of a setting, whatever its value.
type Declaration struct {
	Key          string `json:"key"`
	Type         string `json:"type" enum:"text,secret,boolean,integer,list,object"`
	Description  string `json:"description"`
	Default      any    `json:"default"`
	Env          string `json:"env" doc:"The environment variable that sets it."`
	Restart      bool   `json:"restart,omitzero" doc:"A change takes effect at the next start."`
	OperatorOnly bool   `json:"operatorOnly,omitzero" doc:"An assistant cannot change it."`

	parse func(jsontext.Value) (any, error)
}

// Setting reads one setting with its type.
type Setting[T any] struct{ *Declaration }

// Of returns the setting's value among some values.
func (s Setting[T]) Of(values Values) T { return values.of(s.Declaration).value.(T) }

type flags int

const (
	restart flags = 1 << iota
	operatorOnly
)

var (
	declarations []*Declaration
	byKey, byEnv catalogue.Names[*Declaration]
)

// Declarations returns every setting.
func Declarations() []*Declaration { return slices.Clone(declarations) }

func declare[T any](key string, standard T, is flags, description string, check func(T) error) Setting[T] {
	typeName, expected := describeType(standard)
	d := &Declaration{
		Key: key, Type: typeName, Description: description, Default: standard, Env: envName(key),
		Restart: is&restart != 0, OperatorOnly: is&operatorOnly != 0,
	}
	d.parse = func(text jsontext.Value) (any, error) {
		var value T
		if text.Kind() == 'n' || json.Unmarshal(coerce(text, typeName), &value) != nil {
			return nil, fmt.Errorf("%s must be %s", key, expected)
		}
		if check != nil {
			if err := check(value); err != nil {
				return nil, fmt.Errorf("%s %w", key, err)
			}
		}
		return value, nil
	}
	declarations = append(declarations, d)
	byKey.Add(key, d)
	byEnv.Add(d.Env, d)
	return Setting[T]{d}
}

// withEnv gives a setting a usual name in the environment, beside its own.
func (s Setting[T]) withEnv(name string) Setting[T] {
	s.Env = name
	byEnv.Add(name, s.Declaration)
	return s
}

func describeType(value any) (name, expected string) {
	switch value.(type) {
	case string:
		return "text", "text"
	case secret.Text:
		return "secret", "text"
	case bool:
		return "boolean", "true or false"
	case int:
		return "integer", "a whole number"
	case []string:
		return "list", `a list of texts, as ["a", "b"] or a,b`
	default:
		return "object", "a JSON object"
	}
}

// envName turns mcp.maxResponseBytes into MISSIVE_MCP_MAX_RESPONSE_BYTES.
func envName(key string) string {
	name := []rune(envPrefix)
	for _, r := range strings.ReplaceAll(key, ".", "_") {
		if unicode.IsUpper(r) {
			name = append(name, '_')
		}
		name = append(name, unicode.ToUpper(r))
	}
	return string(name)
}

// coerce reads a value that was given as text, as a flag, the environment and
// some assistants must: it is JSON, or for a list, items between commas.
func coerce(value jsontext.Value, typeName string) jsontext.Value {
	var text string
	if json.Unmarshal(value, &text) != nil || typeName == "text" || typeName == "secret" {
		return value
	}
	switch text = strings.TrimSpace(text); {
	case typeName == "boolean":
		text = strings.ToLower(text)
	case typeName == "list" && !strings.HasPrefix(text, "["):
		items := []string{}
		for item := range strings.SplitSeq(text, ",") {
			if item = strings.TrimSpace(item); item != "" {
				items = append(items, item)
			}
		}
		list, _ := json.Marshal(items) // they came from valid JSON
		return list
	}
	if text == "null" {
		return value
	}
	return jsontext.Value(text)
}

// fromText turns what a flag or a variable holds into a value: a JSON string
// stays as it is, and anything else becomes one.
func fromText(text string) jsontext.Value {
	if value := jsontext.Value(text); value.Kind() == '"' && value.IsValid() {
		return value
	}
	quoted, _ := jsontext.AppendQuote(nil, text)
	return quoted
}

// Find returns the setting with a key, in any letter case.
func Find(key string) (*Declaration, error) { return find(&byKey, strings.TrimSpace(key)) }

func find(names *catalogue.Names[*Declaration], name string) (*Declaration, error) {
	if found := names.Find(name); len(found) == 1 {
		return found[0], nil
	}
	return nil, refuse.As(refuse.NotFound, "there is no setting %s; %s", catalogue.Quote(name), names.Advise(name))
}
