package mcp

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"regexp"
	"slices"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Traits say what an operation's definition does not. Set them with [Traits.Metadata].
type Traits struct {
	// ReadOnly marks an operation that changes nothing, though it is no GET.
	ReadOnly bool
	// Destructive marks one that may lose something, though it is no DELETE.
	Destructive bool
	// Hidden keeps it from assistants unless [Filter.Allow] names it.
	Hidden bool
	// Always offers it whatever groups [Filter.Tags] lists.
	Always bool
	// Narrow names what makes its answer smaller, such as "name or search".
	Narrow string
}

const traitsKey = "mcp"

// Metadata returns the value for [huma.Operation.Metadata].
func (t Traits) Metadata() map[string]any { return map[string]any{traitsKey: t} }

// Action is an operation as a tool sees it: one flat object of arguments.
type Action struct {
	Name      string
	Operation *huma.Operation
	Traits    Traits
	// Route is the operation's path, with the API's prefix.
	Route string
	// Err says why the action cannot be called with flat arguments.
	Err error

	registry huma.Registry
	input    *schema
	body     *schema // nil when the operation takes none
	// wrapped is set when the body is one argument, "body", and not spread.
	wrapped bool
}

const (
	bodyArgument = "body"
	jsonType     = "application/json"
)

var toolName = regexp.MustCompile(`^[A-Za-z0-9_-]{1,64}$`)

// Actions returns every operation of an API, by name.
func Actions(api huma.API) []*Action {
	spec, prefix := api.OpenAPI(), ""
	if len(spec.Servers) > 0 && strings.HasPrefix(spec.Servers[0].URL, "/") {
		prefix = spec.Servers[0].URL
	}
	var actions []*Action
	for _, path := range spec.Paths {
		for _, op := range []*huma.Operation{path.Get, path.Post, path.Put, path.Patch, path.Delete} {
			if op == nil {
				continue
			}
			a := &Action{Name: op.OperationID, Operation: op, Route: prefix + op.Path, registry: spec.Components.Schemas}
			a.Traits, _ = op.Metadata[traitsKey].(Traits)
			a.Traits.ReadOnly = a.Traits.ReadOnly || op.Method == http.MethodGet
			a.Traits.Destructive = a.Traits.Destructive || op.Method == http.MethodDelete
			a.Err = a.flatten()
			actions = append(actions, a)
		}
	}
	slices.SortFunc(actions, func(x, y *Action) int { return cmp.Compare(x.Name, y.Name) })
	return actions
}

// Find returns the action with a name in any spelling, or nil.
func Find(actions []*Action, name string) *Action {
	for _, action := range actions {
		if fold(action.Name) == fold(name) {
			return action
		}
	}
	return nil
}

var folder = strings.NewReplacer("-", "", "_", "", " ", "")

func fold(name string) string { return folder.Replace(strings.ToLower(name)) }

func (a *Action) flatten() (err error) {
	a.input = &schema{Type: huma.TypeObject, Properties: map[string]*schema{}}
	if !toolName.MatchString(a.Name) || fold(a.Name) == fold(describeTool.Name) {
		return fmt.Errorf("%q cannot be a tool's name", a.Name)
	}
	for _, param := range a.Operation.Parameters {
		if err := a.addParameter(param); err != nil {
			return err
		}
	}
	if a.transfersFile() {
		return errors.New("it streams or transfers a file")
	}
	body := a.Operation.RequestBody
	if body == nil {
		return nil
	}
	if a.body, err = inline(a.registry, body.Content[jsonType].Schema, nil); err != nil {
		return err
	}
	a.wrapped = len(a.body.Properties) == 0 ||
		slices.ContainsFunc(a.Operation.Parameters, func(p *huma.Param) bool { return a.body.Properties[p.Name] != nil })
	if !a.wrapped {
		maps.Copy(a.input.Properties, a.body.Properties)
		a.input.Required = append(a.input.Required, a.body.Required...)
		return nil
	}
	return a.addArgument(bodyArgument, a.body, body.Required)
}

func (a *Action) addParameter(param *huma.Param) error {
	if param.In != "path" && param.In != "query" {
		if param.Required {
			return fmt.Errorf("it needs the %s %s", param.In, param.Name)
		}
		return nil
	}
	s, err := inline(a.registry, param.Schema, nil)
	if err != nil {
		return err
	}
	s.Description = cmp.Or(param.Description, s.Description)
	return a.addArgument(param.Name, s, param.Required)
}

func (a *Action) addArgument(name string, s *schema, required bool) error {
	if a.input.Properties[name] != nil {
		return fmt.Errorf("two of its arguments are named %s", name)
	}
	a.input.Properties[name] = s
	if required {
		a.input.Required = append(a.input.Required, name)
	}
	return nil
}

// transfersFile reports whether the request or the answer is something other than JSON.
func (a *Action) transfersFile() bool {
	isJSON := func(content map[string]*huma.MediaType) bool {
		media := content[jsonType]
		return media != nil && media.Schema != nil && media.Schema.Type != huma.TypeString
	}
	if body := a.Operation.RequestBody; body != nil && !isJSON(body.Content) {
		return true
	}
	answer := a.Operation.Responses["200"]
	return answer != nil && !isJSON(answer.Content)
}

func (a *Action) parameter(name string) *huma.Param {
	for _, param := range a.Operation.Parameters {
		if param.Name == name && (param.In == "path" || param.In == "query") {
			return param
		}
	}
	return nil
}

// Description says what the action does.
func (a *Action) Description() string {
	return strings.TrimSpace(a.Operation.Summary + " " + a.Operation.Description)
}

// Arguments returns the JSON Schema of the action's arguments, for marshalling.
func (a *Action) Arguments() any { return a.input }

func (a *Action) tool() *sdk.Tool {
	annotations := &sdk.ToolAnnotations{ReadOnlyHint: a.Traits.ReadOnly, IdempotentHint: a.Traits.ReadOnly || a.Operation.Method == http.MethodPut}
	if !a.Traits.ReadOnly {
		annotations.DestructiveHint = new(a.Traits.Destructive)
	}
	return &sdk.Tool{Name: a.Name, Description: a.Description(), InputSchema: a.input, Annotations: annotations}
}
