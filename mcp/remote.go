package mcp

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"sync"
	"time"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

const (
	handshakeTimeout = 5 * time.Second
	maxRemoteTools   = 1000
)

// Remote is an MCP server to be reached over streamable HTTP.
type Remote struct {
	Name, URL string
	// Authorize, if set, adds credentials to each request. Redirects are not
	// followed to another host or port, so they go nowhere else.
	Authorize func(http.Header)
}

// Tools makes a handshake of its own and lists every page of the server's
// tools. Having none is an error.
func (r Remote) Tools(ctx context.Context) ([]*sdk.Tool, error) {
	c := &connection{remote: r}
	defer c.close()
	return c.listTools(ctx)
}

// roundTrip adds the credentials to a request.
func (r Remote) roundTrip(request *http.Request) (*http.Response, error) {
	if r.Authorize != nil {
		request = request.Clone(request.Context())
		r.Authorize(request.Header)
	}
	return http.DefaultTransport.RoundTrip(request)
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func sameOriginOnly(next *http.Request, via []*http.Request) error {
	const maxRedirects = 5
	if first := via[0].URL; next.URL.Scheme != first.Scheme || next.URL.Host != first.Host || len(via) > maxRedirects {
		return fmt.Errorf("the server redirects to %s, which is not followed", next.URL.Host)
	}
	return nil
}

// connection is a session with a remote that is made again when it breaks.
type connection struct {
	remote  Remote
	mu      sync.Mutex
	session *sdk.ClientSession
}

func (c *connection) open(ctx context.Context) (*sdk.ClientSession, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.session != nil {
		return c.session, nil
	}
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	session, err := sdk.NewClient(&sdk.Implementation{Name: "missive", Version: "1"}, nil).Connect(ctx, &sdk.StreamableClientTransport{
		Endpoint:             c.remote.URL,
		HTTPClient:           &http.Client{Transport: roundTripper(c.remote.roundTrip), CheckRedirect: sameOriginOnly},
		DisableStandaloneSSE: true,
		MaxRetries:           -1,
	}, nil)
	c.session = session
	return session, explainTimeout(ctx, err)
}

func explainTimeout(ctx context.Context, err error) error {
	if err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded) {
		return fmt.Errorf("no answer within %v", handshakeTimeout)
	}
	return err
}

// use runs a call on the session. It is repeated, on a new session, only when
// the server cannot have run it: because it no longer knows the session.
func use[T any](ctx context.Context, c *connection, call func(*sdk.ClientSession) (T, error)) (result T, err error) {
	for range 2 {
		var session *sdk.ClientSession
		if session, err = c.open(ctx); err != nil {
			return result, err
		}
		if result, err = call(session); err == nil || ctx.Err() != nil || refusalOf(err) != nil {
			break
		}
		c.drop(session)
		if !errors.Is(err, sdk.ErrSessionMissing) {
			break
		}
	}
	return result, err
}

func (c *connection) drop(session *sdk.ClientSession) {
	c.mu.Lock()
	if c.session == session {
		c.session = nil
	}
	c.mu.Unlock()
	// Closing waits for the session's other calls, and for a server that may hang.
	go session.Close() //nolint:errcheck // the session is given up either way
}

func (c *connection) close() {
	c.mu.Lock()
	session := c.session
	c.mu.Unlock()
	if session != nil {
		c.drop(session)
	}
}

func (c *connection) listTools(ctx context.Context) ([]*sdk.Tool, error) {
	ctx, cancel := context.WithTimeout(ctx, handshakeTimeout)
	defer cancel()
	tools, err := use(ctx, c, func(session *sdk.ClientSession) (tools []*sdk.Tool, _ error) {
		for tool, err := range session.Tools(ctx, nil) {
			if err != nil {
				return nil, err
			}
			if tools = append(tools, tool); len(tools) > maxRemoteTools {
				return nil, fmt.Errorf("it has more than %d tools", maxRemoteTools)
			}
		}
		return tools, nil
	})
	if err == nil && len(tools) == 0 {
		err = errors.New("it has no tools")
	}
	return tools, explainTimeout(ctx, err)
}

// refusalOf returns the JSON-RPC error that a server answered with, or nil when
// the call failed on its way.
func refusalOf(err error) *jsonrpc.Error {
	refusal, ok := errors.Unwrap(err).(*jsonrpc.Error) //nolint:errorlint // the SDK wraps its own errors deeper
	if !ok {
		return nil
	}
	return refusal
}
