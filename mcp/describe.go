package mcp

import (
	"context"
	"fmt"
	"slices"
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

// Offer says whether an action or a borrowed tool is offered.
type Offer struct {
	Name        string   `json:"name"`
	Description string   `json:"description"`
	Groups      []string `json:"groups,omitempty"`
	Hidden      string   `json:"hidden,omitempty" doc:"Why it is not offered."`
}

// Offers lists every action and borrowed tool.
func (e *Endpoint) Offers() []Offer {
	var offers []Offer
	for _, d := range e.descriptions() {
		offers = append(offers, d.Offer)
	}
	return offers
}

type description struct {
	Offer
	Method    string             `json:"method,omitempty"`
	Route     string             `json:"route,omitempty"`
	Arguments any                `json:"arguments"`
	Answers   map[string]*schema `json:"answers,omitempty"`
}

func (e *Endpoint) describe(_ context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
	var arguments struct {
		Name string `json:"name"`
	}
	if json.Unmarshal(call.Params.Arguments, &arguments) != nil || arguments.Name == "" {
		return failed("422 Unprocessable Entity: the argument name is required"), nil //nolint:nilerr // a refusal is a result
	}
	all := e.descriptions()
	found := slices.IndexFunc(all, func(d description) bool { return fold(d.Name) == fold(arguments.Name) })
	if found < 0 {
		return e.failure(fmt.Sprintf("404 Not Found: no action is named %q; the tools are %s", clip(arguments.Name, 80), strings.Join(e.tools, ", "))), nil
	}
	text, err := json.Marshal(all[found], json.Deterministic(true), jsontext.AllowInvalidUTF8(true))
	if err != nil {
		return nil, err
	}
	return (&fitter{limit: e.options.MaxResponseBytes}).result(text), nil
}

func (e *Endpoint) descriptions() []description {
	all := []description{{Offer: Offer{Name: describeTool.Name, Description: describeTool.Description}, Arguments: describeTool.InputSchema}}
	if e.options.Filter.denies(describeTool.Name) {
		all[0].Hidden = deniedReason
	}
	for _, a := range e.actions {
		all = append(all, a.describe(e.options.Filter))
	}
	for _, l := range e.lenders {
		for _, tool := range l.tools {
			all = append(all, description{Offer: Offer{tool.Name, tool.Description, []string{l.remote.Name}, l.hidden[tool]}, Arguments: tool.InputSchema})
		}
	}
	return all
}

func (a *Action) describe(filter Filter) description {
	d := description{
		Offer:  Offer{a.Name, a.Description(), a.Operation.Tags, filter.WhyHidden(a)},
		Method: a.Operation.Method, Route: a.Route, Arguments: a.input, Answers: map[string]*schema{},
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
