package mcp_test

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/mcp"
)

var revisions = []string{"2025-06-18", "2025-11-25", "2026-07-28"}

func TestFilters(t *testing.T) {
	for _, c := range []struct {
		why        string
		filter     mcp.Filter
		tools, log string
	}{
		{"files and hidden actions are left out", mcp.Filter{}, "get-items get-visitor post-crash post-item-copy post-order post-query", "MCP ready tools=7 skipped=0"},
		{"one listed group is enough, in any case", mcp.Filter{Tags: []string{"sALES"}}, "get-items get-visitor post-order", ""},
		{"an unknown group matches nothing", mcp.Filter{Tags: []string{"Nope"}}, "get-visitor", "unknown group, which matches nothing group=Nope"},
		{"names match in any spelling", mcp.Filter{Tags: []string{"Door"}, Deny: []string{"PostCrash"}, Allow: []string{"delete_shop"}}, "delete-shop get-visitor", ""},
		{"an unknown allow entry is ignored", mcp.Filter{Tags: []string{"Reports"}, Allow: []string{"nope"}}, "get-visitor post-query", "ignored entry=nope"},
		{"deny beats allow", mcp.Filter{Tags: []string{"Door"}, Deny: []string{"delete-shop"}, Allow: []string{"delete-shop"}}, "get-visitor post-crash", ""},
		{"groups beat allow", mcp.Filter{Tags: []string{"Reports"}, Allow: []string{"delete-shop"}}, "get-visitor post-query", ""},
		{"nothing makes a file a tool", mcp.Filter{Tags: []string{"Stock"}, Allow: []string{"get-export", "post-import", "get-stream"}}, "get-items get-visitor post-item-copy", "skipped=0"},
	} {
		t.Run(c.why, func(t *testing.T) {
			f := serve(t, mcp.Options{Filter: c.filter})
			a := testkit.NewAssistant(t, f.url)
			if got := strings.Join(a.ToolNames(), " "); strings.Replace(got, "describe-operation ", "", 1) != c.tools || got == c.tools {
				t.Errorf("got %s", got)
			}
			testkit.Contains(t, f.log.String(), c.log)
			for _, name := range []string{"delete-shop", "get-export", "post-order"} {
				if _, err := a.CallTool(t.Context(), &sdk.CallToolParams{Name: name}); (err == nil) != strings.Contains(c.tools, name) {
					t.Errorf("calling %s: %v", name, err)
				}
			}
		})
	}
}

func TestUnknownDenyEntryTurnsTheEndpointOff(t *testing.T) {
	f := serve(t, mcp.Options{Filter: mcp.Filter{Deny: []string{"post-ordr"}}})
	testkit.Contains(t, f.log.String(), "MCP disabled err=", "post-ordr")
	testkit.Lacks(t, f.log.String(), "MCP ready")
	for _, revision := range revisions {
		_, err := testkit.Connect(t, &sdk.StreamableClientTransport{Endpoint: f.url}, revision)
		testkit.Contains(t, fmt.Sprint(err), "MCP unavailable: ", "post-ordr")
	}
	for _, method := range []string{"initialize", "tools/list", "tools/call", "ping"} {
		request := testkit.Must(http.NewRequest(http.MethodPost, f.url, strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"`+method+`","params":{"name":"get-items"}}`)))
		request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
		response, err := http.DefaultClient.Do(request)
		if err != nil || response.StatusCode != http.StatusOK {
			t.Fatalf("%s: %v, %v", method, response, err)
		}
		testkit.Contains(t, string(testkit.Must(io.ReadAll(response.Body))), `"message":"MCP unavailable: `)
		response.Body.Close()
	}
}

func TestAnActionThatCannotBeAToolIsSkipped(t *testing.T) {
	f := serve(t, mcp.Options{Instructions: "Buy things."}, func(api huma.API) {
		register(api, "put-tree", "PUT /tree", "Stock", mcp.Traits{}, constant[answer[category]](0))
		register(api, "get-vip", "GET /vip", "Stock", mcp.Traits{}, constant[struct {
			Card string `header:"Card" required:"true"`
		}](0))
	})
	testkit.Contains(t, f.log.String(),
		`MCP skipped an operation operation=put-tree err="the type Category is recursive"`,
		`MCP skipped an operation operation=get-vip err="it needs the header Card"`, "MCP ready tools=7 skipped=2")
	testkit.Contains(t, testkit.NewAssistant(t, f.url).InitializeResult().Instructions, "Buy things.", "get-vip, put-tree")
}

func TestCalls(t *testing.T) {
	f := serve(t, mcp.Options{Filter: mcp.Filter{Tags: []string{"Sales", "Stock", "Reports"}}})
	for _, revision := range revisions {
		a := testkit.Must(testkit.Connect(t, &sdk.StreamableClientTransport{Endpoint: f.url}, revision))
		for _, c := range [][3]string{
			{"post-order", `{"name":"tea","extras":{"id":9007199254740993}}`, `{"name":"tea","extras":{"id":9007199254740993}}`},
			{"post-order", `{"name":"","count":"","extras":null}`, `{"name":""}`},
			{"post-order", `{"name":"7","count":"2","extras":"{\"a\":\"\",\"b\":null,\"c\":\"{}\"}"}`, `{"name":"7","count":2,"extras":{"a":"","b":null,"c":"{}"}}`},
			{"post-item-copy", `{"name":"a/b?c é","body":{"name":"new"}}`, `["a/b?c é","new"]`},
			{"post-item-copy", `{"name":"..","body":"{\"name\":\"new\"}"}`, `["..","new"]`},
			{"post-item-copy", `{"name":"a","body":{"name":"b","count":"","extras":null}}`, `["a","b"]`},
			{"get-items", `{"search":["a&b","c"],"limit":null}`, `{"items":["a&b","c"]}`},
			{"get-visitor", `null`, `{"assistant":true,"seesStock":true}`},
			{"post-item-copy", `{"name":"ghost","body":{"name":"new"}}`, "404 Not Found: item not found"},
			{"post-order", `{"name":"tea","count":-1}`, "422 Unprocessable Entity: validation failed\nbody.count: expected number >= 1"},
			{"get-items", `{"colour":"red"}`, "422 Unprocessable Entity: validation failed\nquery.colour: unknown query parameter"},
			{"post-item-copy", `{"body":{"name":"new"}}`, "422 Unprocessable Entity: the argument name is required"},
			{"post-item-copy", `{"name":"a","count":1}`, `422 Unprocessable Entity: there is no argument "count"; count, extras, name go inside body`},
		} {
			if got := a.Call(c[0], c[1]); got.Text != c[2] || got.IsError != strings.HasPrefix(c[2], "4") {
				t.Errorf("%s %s %s:\ngot  %+v\nwant %s", revision, c[0], c[1], got, c[2])
			}
		}
		if result := testkit.Must(a.CallTool(t.Context(), &sdk.CallToolParams{Name: "get-items"})); result.StructuredContent != nil {
			t.Error("the answer is not text alone")
		}
	}
}

func TestAPanicCostsOneCall(t *testing.T) {
	f := serve(t, mcp.Options{})
	a := testkit.NewAssistant(t, f.url)
	if _, err := a.CallTool(t.Context(), &sdk.CallToolParams{Name: "post-crash"}); err == nil {
		t.Error("the call succeeded")
	}
	a.Does("get-visitor", "{}")
	testkit.Contains(t, f.log.String(), "panic=boom")
}

func TestHangingUpCancelsTheHandler(t *testing.T) {
	ctx, hangUp := context.WithCancel(t.Context())
	cancelled := make(chan error, 1)
	f := serve(t, mcp.Options{}, func(api huma.API) {
		register(api, "get-slow", "GET /slow", "", mcp.Traits{}, func(ctx context.Context, _ *struct{}) (int, error) {
			hangUp()
			ctx, cancel := context.WithTimeout(ctx, testkit.Patience)
			defer cancel()
			<-ctx.Done()
			cancelled <- ctx.Err()
			return 0, nil
		})
	})
	a := testkit.Must(testkit.Connect(t, &sdk.StreamableClientTransport{Endpoint: f.url}, "2025-06-18"))
	_, _ = a.CallTool(ctx, &sdk.CallToolParams{Name: "get-slow"})
	if err := <-cancelled; !errors.Is(err, context.Canceled) {
		t.Error(err)
	}
}

func TestToolsCarryAnnotations(t *testing.T) {
	a := assistant(t, mcp.Options{Filter: mcp.Filter{Allow: []string{"delete-shop"}}})
	hints := map[string]string{}
	for _, tool := range testkit.Must(a.ListTools(t.Context(), nil)).Tools {
		hints[tool.Name] = string(testkit.Must(json.Marshal(tool.Annotations)))
	}
	testkit.Contains(t, hints["get-items"]+hints["post-query"], `"readOnlyHint":true`)
	testkit.Lacks(t, hints["post-query"], `"readOnlyHint":false`)
	testkit.Contains(t, hints["post-order"], `"readOnlyHint":false`, `"destructiveHint":false`)
	testkit.Contains(t, hints["delete-shop"], `"destructiveHint":true`)
}

func TestDescribeOperation(t *testing.T) {
	a := assistant(t, mcp.Options{Filter: mcp.Filter{Tags: []string{"Stock", "Door"}, Deny: []string{"post-crash"}}})
	offered := a.Does("describe-operation", `{"name":"GetItems"}`)
	testkit.Contains(t, offered, `"method":"GET"`, `"route":"/api/items"`, `"cursor":{"type":"integer"}`, `"answers":{"200":{"type":"object","properties":{"items"`)
	testkit.Lacks(t, offered, "hidden")
	for name, why := range map[string]string{
		"post-crash": "mcp.denyOperations", "post-order": "mcp.tags", "delete-shop": "mcp.allowOperations", "get-export": "never tools",
	} {
		testkit.Contains(t, a.Does("describe-operation", `{"name":"`+name+`"}`), `"hidden":"`, why)
	}
	a.IsRefused("describe-operation", `{"name":"nope"}`, "404 Not Found", "get-items")
	a.IsRefused("describe-operation", `{}`, "name is required")
}

func TestResourcesFollowTheirAction(t *testing.T) {
	resources := []mcp.Resource{{
		Name: "item", Prefix: "shop://items/", Action: "get-items", Argument: "search",
		Complete: func(typed string) []string { return []string{typed + "pot"} },
	}}
	completion := &sdk.CompleteParams{
		Ref: &sdk.CompleteReference{Type: "ref/resource", URI: "shop://items/{search}"}, Argument: sdk.CompleteParamsArgument{Name: "search", Value: "tea"},
	}
	read := &sdk.ReadResourceParams{URI: "shop://items/green%20tea"}

	a := assistant(t, mcp.Options{Resources: resources})
	if got := testkit.Must(a.ReadResource(t.Context(), read)).Contents[0].Text; got != `{"items":["green tea"]}` {
		t.Error(got)
	}
	if got := testkit.Must(a.Complete(t.Context(), completion)).Completion.Values; len(got) != 1 || got[0] != "teapot" {
		t.Error(got)
	}

	a = assistant(t, mcp.Options{Resources: resources, Filter: mcp.Filter{Deny: []string{"get-items"}}})
	if _, err := a.ReadResource(t.Context(), read); err == nil || len(testkit.Must(a.Complete(t.Context(), completion)).Completion.Values) > 0 {
		t.Error("a denied action is still there as a resource")
	}
}

func Example() {
	api, mux := newShop() // any huma API, and the handler that serves it
	endpoint := mcp.New(context.Background(), api, mux, mcp.Options{Filter: mcp.Filter{Tags: []string{"Sales"}}})
	mux.Handle("/mcp", endpoint)
	fmt.Println(endpoint.Tools())
	// Output: [get-items get-visitor post-order describe-operation]
}

func TestAResultHasWhatItsRevisionRequires(t *testing.T) {
	url := serve(t, mcp.Options{}).url
	for _, revision := range revisions {
		a := testkit.Must(testkit.Connect(t, &sdk.StreamableClientTransport{Endpoint: url}, revision))
		for _, tool := range []string{"get-visitor", "post-item-copy"} { // an answer, and a refusal
			text := string(testkit.Must(testkit.Must(a.CallTool(t.Context(), &sdk.CallToolParams{Name: tool})).MarshalJSON()))
			for _, part := range []string{`"resultType":"complete"`, sdk.MetaKeyServerInfo} {
				if strings.Contains(text, part) != (revision == "2026-07-28") {
					t.Errorf("%s, and %s in %s", revision, part, text)
				}
			}
		}
	}
}
