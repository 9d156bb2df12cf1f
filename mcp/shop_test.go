package mcp_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"testing"

	"github.com/danielgtaylor/huma/v2"
	"github.com/danielgtaylor/huma/v2/adapters/humago"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/internal/logs"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/mcp"
)

// The tests run on a small shop's API, which has nothing to do with the game.

type answer[T any] struct{ Body T }

type shelf struct {
	Items []string `json:"items"`
	Next  string   `json:"next,omitempty"`
}

type rawObject struct{ jsontext.Value }

func (rawObject) Schema(huma.Registry) *huma.Schema { return &huma.Schema{Type: huma.TypeObject} }

type order struct {
	Name   string    `json:"name"`
	Count  int       `json:"count,omitempty" minimum:"1"`
	Extras rawObject `json:"extras,omitzero"`
}

type category struct {
	Children []category `json:"children"`
}

func register[In, Out any](api huma.API, id, route, group string, traits mcp.Traits, handle func(context.Context, *In) (Out, error)) {
	method, path, _ := strings.Cut(route, " ")
	huma.Register(api, huma.Operation{
		OperationID: id, Method: method, Path: path, Tags: strings.Fields(group), Summary: "About " + id + ".", Metadata: traits.Metadata(),
	}, func(ctx context.Context, in *In) (*answer[Out], error) {
		out, err := handle(ctx, in)
		return &answer[Out]{out}, err
	})
}

func constant[In, Out any](out Out) func(context.Context, *In) (Out, error) {
	return func(context.Context, *In) (Out, error) { return out, nil }
}

func newShop() (huma.API, *http.ServeMux) {
	mux := http.NewServeMux()
	settings := huma.DefaultConfig("Shop", "1")
	settings.CreateHooks, settings.RejectUnknownQueryParameters = nil, true
	api := humago.NewWithPrefix(mux, "/api", settings)
	type none = struct{}

	register(api, "get-items", "GET /items", "Stock Sales", mcp.Traits{Narrow: "search"}, func(_ context.Context, q *struct {
		Cursor int      `query:"cursor"`
		Limit  int      `query:"limit" default:"300"`
		Search []string `query:"search"`
	},
	) (s shelf, _ error) {
		for i := q.Cursor; i < 300 && len(q.Search) == 0; i++ {
			if len(s.Items) == q.Limit {
				s.Next = strconv.Itoa(i)
				break
			}
			s.Items = append(s.Items, fmt.Sprint("item-", i))
		}
		s.Items = append(s.Items, q.Search...)
		return s, nil
	})
	register(api, "post-order", "POST /orders", "Sales", mcp.Traits{}, func(_ context.Context, in *answer[order]) (order, error) {
		return in.Body, nil
	})
	register(api, "post-item-copy", "POST /items/{name}/copy", "Stock", mcp.Traits{}, func(_ context.Context, in *struct {
		Name string `path:"name"`
		Body order
	},
	) ([]string, error) {
		if in.Name == "ghost" {
			return nil, huma.Error404NotFound("item not found")
		}
		return []string{in.Name, in.Body.Name}, nil
	})
	register(api, "post-query", "POST /query", "Reports", mcp.Traits{ReadOnly: true, Narrow: "LIMIT"}, func(_ context.Context, in *answer[rawObject]) (rawObject, error) {
		return in.Body, nil
	})
	register(api, "get-visitor", "GET /visitor", "Door", mcp.Traits{Always: true}, func(ctx context.Context, _ *none) (map[string]bool, error) {
		filter, isAssistant := mcp.FilterOf(ctx)
		return map[string]bool{"assistant": isAssistant, "seesStock": filter.Offers("Stock")}, nil
	})
	register(api, "delete-shop", "DELETE /shop", "Door", mcp.Traits{Hidden: true}, constant[none](none{}))
	register(api, "post-crash", "POST /crash", "Door", mcp.Traits{}, func(context.Context, *none) (none, error) { panic("boom") })
	register(api, "get-export", "GET /export", "Stock", mcp.Traits{}, constant[none]([]byte("PK")))
	register(api, "post-import", "POST /import", "Stock", mcp.Traits{}, constant[struct{ RawBody []byte }](none{}))
	huma.Register(api, huma.Operation{OperationID: "get-stream", Method: http.MethodGet, Path: "/stream"},
		func(context.Context, *none) (*huma.StreamResponse, error) { return nil, nil })
	return api, mux
}

type fixture struct {
	url string
	log *testkit.Buffer
}

func serve(t *testing.T, options mcp.Options, more ...func(huma.API)) fixture {
	t.Helper()
	api, mux := newShop()
	for _, add := range more {
		add(api)
	}
	f := fixture{log: new(testkit.Buffer)}
	options.Log = logs.New(f.log, func(text string) string { return text }).Logger()
	endpoint := mcp.New(t.Context(), api, mux, options)
	server := httptest.NewServer(endpoint)
	t.Cleanup(server.Close)
	t.Cleanup(endpoint.Close)
	f.url = server.URL
	return f
}

func assistant(t *testing.T, options mcp.Options) testkit.Assistant {
	t.Helper()
	return testkit.NewAssistant(t, serve(t, options).url)
}
