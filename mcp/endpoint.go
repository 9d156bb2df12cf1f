// Package mcp offers the operations of any huma API to assistants, as MCP tools.
//
// A tool call is the very HTTP request that any other client would send, served
// by the same handler. Around that, [New] filters the tools, cuts big answers,
// and adds the tools of other MCP servers.
package mcp

import (
	"context"
	"fmt"
	"net/http"
	"strings"

	"github.com/danielgtaylor/huma/v2"
	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"
)

const (
	defaultMaxResponseBytes = 100_000
	maxRequestBytes         = 8 << 20
	// Claude Code cuts descriptions and instructions here.
	maxInstructions = 2048
)

// Options configure an endpoint. The zero value offers every operation.
type Options struct {
	Filter Filter
	// MaxResponseBytes is the largest answer returned whole. The default is 100,000.
	MaxResponseBytes int
	Instructions     string
	Resources        []Resource
	// Borrow lists other MCP servers whose tools are offered too.
	Borrow []Remote
	// Scrub, if set, takes secrets out of what those servers answer.
	Scrub func(string) string
	// Invalid, when set, turns the endpoint off with this reason.
	Invalid error
	Log     *zap.Logger
}

// Endpoint serves MCP over streamable HTTP, without sessions. It does not check
// Host, Origin or credentials: put it behind the API's own guard.
type Endpoint struct {
	options Options
	api     http.Handler
	actions []*Action
	lenders []*lender
	server  *sdk.Server
	handler http.Handler
	taken   map[string]bool // tool names, folded
	tools   []string
	err     error
}

// New makes the endpoint of an API that handler serves. It never fails: an
// endpoint that cannot serve answers every call with the reason.
func New(ctx context.Context, api huma.API, handler http.Handler, options Options) *Endpoint {
	if options.Log == nil {
		options.Log = zap.NewNop()
	}
	if options.Scrub == nil {
		options.Scrub = func(text string) string { return text }
	}
	if options.MaxResponseBytes == 0 {
		options.MaxResponseBytes = defaultMaxResponseBytes
	}
	e := &Endpoint{options: options, api: handler, actions: Actions(api), taken: map[string]bool{}, err: options.Invalid}
	if e.err == nil {
		e.err = CheckDeny(options.Filter.Deny, e.actions, options.Borrow)
	}
	info := &sdk.Implementation{Name: strings.ToLower(api.OpenAPI().Info.Title), Version: api.OpenAPI().Info.Version}
	if e.err != nil {
		options.Log.Error("MCP disabled", zap.Error(e.err))
		e.server = refusingServer(info, fmt.Errorf("MCP unavailable: %w", e.err))
	} else {
		e.offer(ctx, info)
	}
	e.handler = sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return e.server }, &sdk.StreamableHTTPOptions{
		Stateless: true, JSONResponse: true, DisableLocalhostProtection: true, MaxRequestBodyBytes: maxRequestBytes,
	})
	return e
}

func (e *Endpoint) offer(ctx context.Context, info *sdk.Implementation) {
	log, filter := e.options.Log, e.options.Filter
	filter.warnOfUnknown(log, e.actions, e.options.Borrow)
	var offered []*Action
	var skipped []string
	for _, action := range e.actions {
		e.taken[fold(action.Name)] = true // hidden ones too: a borrowed tool must not pass for one
		switch {
		case filter.WhyHidden(action) != "":
		case action.Err != nil:
			log.Warn("MCP skipped an operation", zap.String("operation", action.Name), zap.Error(action.Err))
			skipped = append(skipped, action.Name)
		default:
			offered = append(offered, action)
		}
	}
	resources := resourcesOf(e.options.Resources, offered)
	e.server = sdk.NewServer(info, &sdk.ServerOptions{
		Instructions:      instructions(e.options.Instructions, skipped),
		Capabilities:      resources.capabilities(),
		CompletionHandler: resources.complete,
	})
	e.server.AddReceivingMiddleware(e.guard)
	for _, action := range offered {
		e.addTool(action.tool(), func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return e.call(ctx, action, call.Params.Arguments), nil
		})
	}
	if !filter.denies(describeTool.Name) {
		e.addTool(describeTool, e.describe)
	}
	resources.addTo(e)
	e.borrow(ctx)
	log.Info("MCP ready", zap.Int("tools", len(e.tools)), zap.Int("skipped", len(skipped)))
}

func (e *Endpoint) addTool(tool *sdk.Tool, handler sdk.ToolHandler) {
	e.server.AddTool(tool, handler)
	e.taken[fold(tool.Name)], e.tools = true, append(e.tools, tool.Name)
}

func instructions(own string, skipped []string) string {
	if len(skipped) > 0 {
		own += "\n\nThese actions could not become tools: " + strings.Join(skipped, ", ") + "."
	}
	return clip(strings.TrimSpace(own), maxInstructions)
}

// Tools returns the names of the tools on offer.
func (e *Endpoint) Tools() []string { return e.tools }

// Err returns why the endpoint is off, or nil.
func (e *Endpoint) Err() error { return e.err }

// Close ends the sessions with the servers that tools are borrowed from.
func (e *Endpoint) Close() {
	for _, l := range e.lenders {
		l.close()
	}
}

type requestKey struct{}

func (e *Endpoint) ServeHTTP(w http.ResponseWriter, r *http.Request) {
	e.handler.ServeHTTP(w, r.WithContext(context.WithValue(r.Context(), requestKey{}, r.Context())))
}

// guard makes up for two things that the SDK leaves out: it cancels a handler
// whose client has hung up, and keeps a panic from ending the process.
func (e *Endpoint) guard(next sdk.MethodHandler) sdk.MethodHandler {
	return func(ctx context.Context, method string, request sdk.Request) (result sdk.Result, err error) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		if httpContext, ok := ctx.Value(requestKey{}).(context.Context); ok {
			defer context.AfterFunc(httpContext, cancel)()
		}
		defer func() {
			if cause := recover(); cause != nil {
				e.options.Log.Error("MCP call panicked", zap.String("method", method), zap.Any("panic", cause), zap.Stack("stack"))
				result, err = nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: "internal error; see the log"}
			}
		}()
		result, err = next(context.WithValue(ctx, filterKey{}, e.options.Filter), method, request)
		return plain(request, result), err
	}
}

// refusingServer answers every call, the handshake too, with a JSON-RPC error:
// clients lose the text of an HTTP error.
func refusingServer(info *sdk.Implementation, reason error) *sdk.Server {
	server := sdk.NewServer(info, nil)
	server.AddReceivingMiddleware(func(sdk.MethodHandler) sdk.MethodHandler {
		return func(context.Context, string, sdk.Request) (sdk.Result, error) {
			return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: reason.Error()}
		}
	})
	return server
}
