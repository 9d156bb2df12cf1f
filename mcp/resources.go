package mcp

import (
	"context"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// The protocol's limit on one answer.
const maxCompletions = 100

// Resource offers the answers of a read-only action as MCP resources. It is
// there only while the action is.
type Resource struct {
	Name, Description string
	// Prefix starts each URI. The rest of it is the value of Argument.
	Prefix, Action, Argument string
	// Complete returns the values that some typed text may stand for, best first.
	Complete func(typed string) []string

	action *Action
}

func (r Resource) template() string { return r.Prefix + "{" + r.Argument + "}" }

type resources []Resource

func resourcesOf(all []Resource, offered []*Action) resources {
	var list resources
	for _, r := range all {
		if r.action = Find(offered, r.Action); r.action != nil {
			list = append(list, r)
		}
	}
	return list
}

// capabilities promises no notifications: the lists never change while the endpoint runs.
func (list resources) capabilities() *sdk.ServerCapabilities {
	capabilities := &sdk.ServerCapabilities{Tools: &sdk.ToolCapabilities{}, Completions: &sdk.CompletionCapabilities{}}
	if len(list) > 0 {
		capabilities.Resources = &sdk.ResourceCapabilities{}
	}
	return capabilities
}

func (list resources) addTo(e *Endpoint) {
	for _, r := range list {
		template := &sdk.ResourceTemplate{Name: r.Name, Description: r.Description, URITemplate: r.template(), MIMEType: jsonType}
		e.server.AddResourceTemplate(template, func(ctx context.Context, read *sdk.ReadResourceRequest) (*sdk.ReadResourceResult, error) {
			return r.read(ctx, e, read.Params.URI)
		})
	}
}

func (r Resource) read(ctx context.Context, e *Endpoint, uri string) (*sdk.ReadResourceResult, error) {
	value, err := url.PathUnescape(strings.TrimPrefix(uri, r.Prefix))
	if err != nil || value == "" {
		return nil, sdk.ResourceNotFoundError(uri)
	}
	arguments, err := json.Marshal(map[string]string{r.Argument: value})
	if err != nil {
		return nil, sdk.ResourceNotFoundError(uri)
	}
	answer, result := e.call(ctx, r.action, arguments), &sdk.ReadResourceResult{}
	for i, block := range answer.Content {
		contents := &sdk.ResourceContents{URI: uri, MIMEType: jsonType, Text: block.(*sdk.TextContent).Text}
		if answer.IsError {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidParams, Message: contents.Text}
		}
		if i > 0 { // the notice of a cut
			contents.MIMEType = "text/plain"
		}
		result.Contents = append(result.Contents, contents)
	}
	return result, nil
}

func (list resources) complete(_ context.Context, request *sdk.CompleteRequest) (*sdk.CompleteResult, error) {
	values := []string{}
	for _, r := range list {
		if ref := request.Params.Ref; ref != nil && ref.URI == r.template() && r.Complete != nil {
			values = append(values, r.Complete(request.Params.Argument.Value)...)
		}
	}
	return &sdk.CompleteResult{Completion: sdk.CompletionResultDetails{
		Values: values[:min(len(values), maxCompletions)], Total: len(values), HasMore: len(values) > maxCompletions,
	}}, nil
}
