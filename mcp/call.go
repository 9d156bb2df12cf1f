package mcp

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strconv"

	"github.com/go-json-experiment/json"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// call runs an action. A refusal is a result for the assistant to read.
func (e *Endpoint) call(ctx context.Context, a *Action, arguments []byte) *sdk.CallToolResult {
	request, err := a.NewRequest(ctx, "http://localhost", a.withoutBlanks(arguments, a.input))
	if err != nil {
		return e.failure("422 Unprocessable Entity: " + err.Error())
	}
	fit := fitter{limit: e.options.MaxResponseBytes, narrow: a.Traits.Narrow, changed: !a.Traits.ReadOnly}
	for {
		status, answer := e.serve(request)
		switch {
		case status >= http.StatusMultipleChoices:
			return e.failure(Refusal(status, answer))
		case len(answer) == 0:
			return texts(`{"done":true}`)
		}
		// A cut would leave a page's cursor past entries that were never
		// delivered, so a paged read is repeated with a smaller limit.
		fewer := 0
		if fit.cursor = a.cursorArgument(); fit.cursor != "" {
			fewer = fit.shrinkPage(answer)
		}
		if asked, err := strconv.Atoi(request.URL.Query().Get("limit")); fewer == 0 || err == nil && fewer >= asked {
			return fit.result(answer)
		}
		request.URL.RawQuery = repeatQuery(request.URL.Query(), fit.cursor, answer, fewer)
	}
}

// cursorArgument returns the argument that takes the "next" of a paged read, or "".
func (a *Action) cursorArgument() string {
	for _, name := range []string{"cursor", "after"} {
		if a.Operation.Method == http.MethodGet && a.parameter("limit") != nil && a.parameter(name) != nil {
			return name
		}
	}
	return ""
}

// repeatQuery asks for the same page with fewer entries. A read that began
// "from now" must say where that was, under the name of its cursor argument.
func repeatQuery(query url.Values, cursor string, answer []byte, limit int) string {
	query.Set("limit", strconv.Itoa(limit))
	top, _ := members(answer)
	for _, m := range top {
		var start string
		if m.name == cursor && json.Unmarshal(m.value, &start) == nil {
			query.Set(cursor, start)
		}
	}
	return query.Encode()
}

func (e *Endpoint) serve(request *http.Request) (status int, body []byte) {
	response := &recorder{header: http.Header{}, status: http.StatusOK}
	e.api.ServeHTTP(response, request.WithContext(request.Context()))
	return response.status, bytes.TrimSpace(response.Bytes())
}

// recorder keeps a response in memory.
type recorder struct {
	bytes.Buffer
	header http.Header
	status int
}

func (r *recorder) Header() http.Header    { return r.header }
func (r *recorder) WriteHeader(status int) { r.status = status }
