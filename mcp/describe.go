package mcp

import (
	"context"
	"fmt"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

var describeTool = &sdk.Tool{
	Name:        "describe-operation",
	Description: "Describe an action: its arguments, the shapes of its answers, its HTTP route, and why it is hidden if it is.",
	InputSchema: &schema{
		Type:       huma.TypeObject,
		Properties: map[string]*schema{"name": {Type: huma.TypeString, Description: "The action's name."}},
		Required:   []string{"name"},
	},
	Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true, IdempotentHint: true},
}

type description struct {
	Name        string             `json:"name"`
	Description string             `json:"description"`
	Method      string             `json:"method,omitempty"`
	Route       string             `json:"route,omitempty"`
	Groups      []string           `json:"groups,omitempty"`
	Hidden      string             `json:"hidden,omitempty"`
	Arguments   any                `json:"arguments"`
	Answers     map[string]*schema `json:"answers,omitempty"`
}

func (e *Endpoint) describe(_ context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	var arguments struct {
		Name string `json:"name"`
	}
	if json.Unmarshal(call.Params.Arguments, &arguments) != nil || arguments.Name == "" {
		return failed("422 Unprocessable Entity: the argument name is required"), nil //nolint:nilerr // a refusal is a result
	}
	found := e.description(arguments.Name)
	if found == nil {
		return e.failure(fmt.Sprintf("404 Not Found: no action is named %q; the tools are %s", clip(arguments.Name, 80), strings.Join(e.tools, ", "))), nil
	}
	text, err := json.Marshal(found, json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return (&fitter{limit: e.options.MaxResponseBytes}).result(text), nil
}

func (e *Endpoint) description(name string) *description {
	if fold(name) == fold(describeTool.Name) {
		return &description{Name: describeTool.Name, Description: describeTool.Description, Arguments: describeTool.InputSchema}
	}
	if a := Find(e.actions, name); a != nil {
		return a.describe(e.options.Filter)
	}
	for _, l := range e.lenders {
		for _, tool := range l.tools {
			if fold(tool.Name) == fold(name) {
				return &description{
					Name: tool.Name, Description: tool.Description, Groups: []string{l.remote.Name},
					Hidden: e.whyNotBorrowed(l, tool), Arguments: tool.InputSchema,
				}
			}
		}
	}
	return nil
}

func (a *Action) describe(filter Filter) *description {
	d := &description{
		Name: a.Name, Description: a.Description(), Method: a.Operation.Method, Route: a.Route, Groups: a.Operation.Tags,
		Hidden: filter.WhyHidden(a), Arguments: a.input, Answers: map[string]*schema{},
	}
	if d.Hidden == "" && a.Err != nil {
		d.Hidden = "it could not become a tool: " + a.Err.Error()
	}
	for status, response := range a.Operation.Responses {
		if media := response.Content[jsonType]; media != nil {
			d.Answers[status], _ = inline(a.registry, media.Schema, nil) // a recursive answer is shown as far as it goes
		}
	}
	return d
}
