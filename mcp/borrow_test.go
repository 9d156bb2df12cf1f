package mcp_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/mcp"
)

// lender is a real MCP server, with sessions and pages of two tools. Each tool
// answers with its server's name and its arguments.
type lender struct {
	mcp.Remote
	restart       func()
	calls         atomic.Int32
	authorization atomic.Value
}

func newLender(t *testing.T, name string, tools ...string) *lender {
	l := &lender{}
	var handler atomic.Pointer[sdk.StreamableHTTPHandler]
	l.restart = func() {
		server := sdk.NewServer(&sdk.Implementation{Name: name}, &sdk.ServerOptions{PageSize: 2})
		for _, tool := range tools {
			definition := &sdk.Tool{Name: tool, InputSchema: map[string]any{"type": "object"}, Annotations: &sdk.ToolAnnotations{ReadOnlyHint: true}}
			server.AddTool(definition, func(_ context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
				l.calls.Add(1)
				text := fmt.Sprintf(`{"from":%q,"got":%s}`, name, call.Params.Arguments)
				if tool == "summary" {
					return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: "Found."}}, StructuredContent: call.Params.Arguments}, nil
				}
				return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}, IsError: tool == "refuse"}, nil
			})
		}
		handler.Store(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	}
	l.restart()
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		l.authorization.Store(r.Header.Get("Authorization"))
		handler.Load().ServeHTTP(w, r)
	}))
	t.Cleanup(server.Close)
	l.Remote = mcp.Remote{Name: name, URL: server.URL, Authorize: func(h http.Header) { h.Set("Authorization", "Bearer key") }}
	return l
}

func TestBorrowingGoesOnWithWhatItGets(t *testing.T) {
	t.Parallel()
	hanging := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		_, _ = io.Copy(io.Discard, r.Body)
		<-r.Context().Done()
	}))
	t.Cleanup(hanging.Close)
	paged := newLender(t, "paged", "a", "b", "c", "d", "refuse")
	f := serve(t, mcp.Options{MaxResponseBytes: 300, Borrow: []mcp.Remote{
		{Name: "down", URL: "http://" + testkit.ClosedAddress(t)},
		{Name: "hanging", URL: hanging.URL},
		newLender(t, "empty").Remote,
		paged.Remote,
		newLender(t, "late", "a", "get-items", "delete-shop", "describe-operation", "z").Remote,
	}})
	testkit.Contains(t, f.log.String(),
		"MCP failed to borrow tools server=down tools=0", `server=hanging tools=0 err="no answer within 5s"`, `server=empty tools=0 err="it has no tools"`,
		"MCP borrowed tools server=paged tools=5", `server=late tool=a err="the name is taken"`, "server=late tool=get-items", "server=late tool=delete-shop",
		"MCP ready tools=13")

	a := testkit.NewAssistant(t, f.url)
	testkit.Contains(t, a.Does("a", `{"id":9007199254740993}`), `{"from":"paged","got":{"id":9007199254740993}}`)
	testkit.Contains(t, a.Does("z", `{}`), `"late"`)
	testkit.Contains(t, a.Does("get-items", `{"limit":1}`), "item-0")
	if got := a.Call("refuse", `{}`); got.Text != `{"from":"paged","got":{}}` || !got.IsError {
		t.Errorf("the refusal came as %+v", got)
	}
	if got := a.Call("d", `{"list":[`+strings.Repeat("1,", 500)+`1]}`); got.Size() > 300 || !strings.Contains(got.Notice, "got.list") {
		t.Errorf("the big answer came as %+v", got)
	}
	if got := paged.authorization.Load(); got != "Bearer key" {
		t.Errorf("the server was sent %q", got)
	}
}

func TestARestartedServerIsReconnected(t *testing.T) {
	l := newLender(t, "maps", "a")
	a := assistant(t, mcp.Options{Borrow: []mcp.Remote{l.Remote}})
	for i := range int32(3) {
		if a.Does("a", `{}`); l.calls.Load() != i+1 {
			t.Fatalf("%d calls ran %d times", i+1, l.calls.Load())
		}
		l.restart()
	}
}

func TestBorrowedToolsObeyTheFilters(t *testing.T) {
	a := assistant(t, mcp.Options{
		Filter: mcp.Filter{Tags: []string{"MAPS"}, Deny: []string{"maps/b", "down/anything"}},
		Borrow: []mcp.Remote{newLender(t, "maps", "a", "b").Remote, newLender(t, "other", "c").Remote, {Name: "down", URL: "http://" + testkit.ClosedAddress(t)}},
	})
	if got := a.ToolNames(); !slices.Equal(got, []string{"a", "describe-operation", "get-visitor"}) {
		t.Error(got)
	}
	testkit.Contains(t, a.Does("describe-operation", `{"name":"b"}`), "mcp.denyOperations")
	testkit.Contains(t, serve(t, mcp.Options{Filter: mcp.Filter{Deny: []string{"maps/b"}}}).log.String(), "MCP disabled")
}

func TestTheTokenFollowsNoRedirect(t *testing.T) {
	elsewhere := newLender(t, "elsewhere", "a")
	redirector := httptest.NewServer(http.RedirectHandler(elsewhere.URL, http.StatusTemporaryRedirect))
	t.Cleanup(redirector.Close)
	_, err := mcp.Remote{URL: redirector.URL, Authorize: elsewhere.Authorize}.Tools(t.Context())
	if err == nil || elsewhere.authorization.Load() != nil {
		t.Errorf("got %v, and the other server saw %v", err, elsewhere.authorization.Load())
	}
}

func TestBorrowedResultsAreScrubbedAndCut(t *testing.T) {
	a := assistant(t, mcp.Options{
		MaxResponseBytes: 300, Scrub: strings.NewReplacer("hunter2", "*").Replace, Borrow: []mcp.Remote{newLender(t, "maps", "refuse", "summary").Remote},
	})
	a.IsRefused("refuse", `{"echo":"hunter2"}`, `"echo":"*"`)
	got := a.Call("summary", `{"echo":"hunter2","maps":[`+strings.Repeat("9007199254740993,", 99)+`1]}`)
	testkit.Contains(t, got.Text+got.Notice, `{"echo":"*","maps":[9007199254740993,`, "of the 100 entries of maps")
}
