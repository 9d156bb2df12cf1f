package mcp

import (
	"context"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Relay offers a remote endpoint on another transport, such as standard input
// and output, until the client leaves. It calls prepare before each request,
// which may start the remote.
func Relay(ctx context.Context, remote Remote, transport sdk.Transport, prepare func() error) error {
	c := &connection{remote: remote}
	defer c.close()
	if err := prepare(); err != nil {
		return err
	}
	session, err := c.open(ctx)
	if err != nil {
		if refusal := refusalOf(err); refusal != nil {
			err = refusal
		}
		return refusingServer(&sdk.Implementation{Name: remote.Name}, err).Run(ctx, transport)
	}
	hello := session.InitializeResult()
	server := sdk.NewServer(hello.ServerInfo, &sdk.ServerOptions{Instructions: hello.Instructions, Capabilities: hello.Capabilities})
	server.AddReceivingMiddleware(func(next sdk.MethodHandler) sdk.MethodHandler {
		return func(ctx context.Context, method string, request sdk.Request) (sdk.Result, error) {
			forward := forwarder(ctx, c, request)
			if forward == nil {
				return next(ctx, method, request)
			}
			if err := prepare(); err != nil {
				return nil, err
			}
			result, err := forward()
			if refusal := refusalOf(err); refusal != nil {
				return nil, refusal
			}
			if err != nil {
				return nil, &jsonrpc.Error{Code: jsonrpc.CodeInternalError, Message: err.Error()}
			}
			return result, nil
		}
	})
	return server.Run(ctx, transport)
}

// forwarder returns the remote call that stands for a request, or nil for the
// requests that belong to the session. Parameters are copied without their
// metadata, since the two sides may speak different revisions.
func forwarder(ctx context.Context, c *connection, request sdk.Request) func() (sdk.Result, error) {
	remotely := func(call func(*sdk.ClientSession) (sdk.Result, error)) func() (sdk.Result, error) {
		return func() (sdk.Result, error) { return use(ctx, c, call) }
	}
	switch r := request.(type) {
	case *sdk.CallToolRequest:
		return func() (sdk.Result, error) { return c.callTool(ctx, r.Params) }
	case *sdk.ListToolsRequest:
		params := &sdk.ListToolsParams{}
		if r.Params != nil {
			params.Cursor = r.Params.Cursor
		}
		return remotely(func(s *sdk.ClientSession) (sdk.Result, error) { return s.ListTools(ctx, params) })
	case *sdk.ListResourceTemplatesRequest:
		return remotely(func(s *sdk.ClientSession) (sdk.Result, error) { return s.ListResourceTemplates(ctx, nil) })
	case *sdk.ReadResourceRequest:
		return remotely(func(s *sdk.ClientSession) (sdk.Result, error) {
			return s.ReadResource(ctx, &sdk.ReadResourceParams{URI: r.Params.URI})
		})
	case *sdk.CompleteRequest:
		return remotely(func(s *sdk.ClientSession) (sdk.Result, error) {
			return s.Complete(ctx, &sdk.CompleteParams{Ref: r.Params.Ref, Argument: r.Params.Argument})
		})
	default:
		return nil
	}
}
