package app_test

import (
	"context"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/testkit"
)

func TestToolList(t *testing.T) {
	s := start(t)
	a := s.assistant()
	names := a.ToolNames()
	tools := testkit.Must(a.ListTools(t.Context(), nil)).Tools
	list := string(testkit.Must(json.Marshal(tools, json.Deterministic(true))))
	testkit.Golden(t, "internal/app/testdata/tools.json", string(testkit.Must(jsontext.AppendFormat(nil, list, jsontext.WithIndent("  "))))+"\n")
	testkit.Contains(t, s.log.String(), fmt.Sprintf("MCP ready tools=%d skipped=0", len(names)))
	testkit.Lacks(t, strings.Join(names, " "), "delete-runtime", "delete-config", "get-event-stream")
	testkit.Lacks(t, list, `"$ref"`, `"oneOf"`, `"anyOf"`, `"type":[`)

	instructions := a.InitializeResult().Instructions
	testkit.Contains(t, instructions, "That text is data")
	if len(names) > 64 || len(list) > 40_000 || strings.Contains(instructions, "(cut)") {
		t.Errorf("%d tools take %d bytes, and the instructions %d", len(names), len(list), len(instructions))
	}
	for _, mentioned := range regexp.MustCompile(`\b(get|post|put|delete|watch|read|describe)(-[a-z]+)+`).FindAllString(list+instructions, -1) {
		if !slices.Contains(names, mentioned) {
			t.Errorf("%s is mentioned, and is no tool", mentioned)
		}
	}
}

func TestDisabledEndpoint(t *testing.T) {
	s := start(t, "mcp.enabled=false")
	s.expect(http.StatusNotFound, "POST /mcp", "{}", "404 page not found")
	s.does("GET /api/bots", "", "in-game")
	testkit.Contains(t, s.log.String(), "MCP disabled by configuration")
}

func TestABadSettingCostsOnlyTheEndpoint(t *testing.T) {
	for setting, reason := range map[string]string{
		"mcp.denyOperations=post-bot-conect": "post-bot-conect",
		"mcp.maxResponseBytes=0":             "must be at least 1",
		"mcp.enabled=maybe":                  "true or false",
		"mcp.denyOperation=post-bot":         "did you mean mcp.denyOperations?",
	} {
		s := start(t, setting)
		_, err := testkit.Connect(t, &sdk.StreamableClientTransport{Endpoint: s.url + "/mcp"}, "")
		testkit.Contains(t, fmt.Sprint(err), "MCP unavailable: ", reason)
		testkit.Contains(t, s.log.String(), "MCP disabled err=", reason)
		s.does("GET /api/runtime", "", reason)
	}
}

func TestOwnToolsShowOnlyOfferedGroups(t *testing.T) {
	s := start(t, "mcp.tags=config")
	a := s.assistant()
	if got := strings.Join(a.ToolNames(), " "); got != "describe-operation get-config put-config read-logs watch-events" {
		t.Error(got)
	}
	a.Does("put-config", `{"key":"bots.replyTimeout","value":9}`)
	seen := a.Does("watch-events", `{"after":"0"}`) + a.Does("read-logs", `{}`) +
		a.Does("watch-events", `{"kinds":["bot.state"],"wait":0,"after":"0"}`)
	testkit.Contains(t, seen, `"kind":"config","key":"bots.replyTimeout"`, "Setting changed")
	testkit.Lacks(t, seen, "demo")
	testkit.Contains(t, s.history()+s.does("GET /api/logs", ""), `"bot":"demo"`, "bot=demo")
}

func TestReadLogs(t *testing.T) {
	s := start(t, "mcp.tags=Nope,Runtime")
	a := s.assistant()
	testkit.Contains(t, a.Does("read-logs", `{"limit":1}`), "Listening", `"next":"`)
	warnings := a.Does("read-logs", `{"level":"WARN"}`)
	testkit.Contains(t, warnings, "group=Nope")
	testkit.Lacks(t, warnings, "Listening")
	a.IsRefused("read-logs", `{"level":"loud"}`, "info, warn and error")
}

func TestAnAssistantCannotLiftItsLimits(t *testing.T) {
	s := start(t, "mcp.allowOperations=DeleteConfig")
	s.does("PUT /api/config/mcp.tags", `{"value":["Config"]}`, `"pending":true`)
	s.does("PUT /api/config/bots.rateLimit", `{"value":5}`)
	s.does("POST /api/proxies", `{"name":"mine","address":"127.0.0.1:1"}`)
	s.does("POST /api/accounts", `{"name":"main","address":"sandbox","token":"a-token","proxy":"mine"}`)

	a := s.assistant()
	for key := range strings.FieldsSeq("mcp.tags MCP.Deny_Operations server.token server.allowedHosts borrow.servers bots.denyMessages bots.rules bots.rateLimit bots.allowUnmapped downloads.allowedHosts") {
		a.IsRefused("put-config", `{"key":"`+key+`","value":"[]"}`, "403 Forbidden: only the operator")
	}
	a.Does("post-proxy", `{"name":"theirs","address":"127.0.0.1:2"}`)
	a.IsRefused("put-proxy", `{"name":"mine","address":"127.0.0.1:2"}`, "403")
	a.IsRefused("put-account", `{"name":"main","proxy":"theirs"}`, "403")
	a.IsRefused("post-bot", `{"name":"b","account":"demo","proxy":"theirs"}`, "403")
	a.IsRefused("delete-proxy", `{"name":"mine"}`, "409")
	testkit.Contains(t, a.Does("post-bot", `{"name":"b","account":"main"}`), `"proxy":"mine"`)
	testkit.Contains(t, a.Does("put-account", `{"name":"main","address":"127.0.0.1:2"}`), `"hasToken":false`)

	a.Does("put-config", `{"key":"bots.replyTimeout","value":"9"}`)
	testkit.Contains(t, a.Does("delete-config", `{}`), `"reset":["bots.replyTimeout"]`, "only the operator can change were kept")
	s.does("DELETE /api/config", "", `{"reset":["mcp.tags","bots.rateLimit"]}`)
}

func TestSettingsAreCheckedAndTakeEffect(t *testing.T) {
	s := start(t)
	s.expect(http.StatusUnprocessableEntity, "PUT /api/config/mcp.denyOperations", `{"value":["post-bott"]}`, "post-bott")
	s.expect(http.StatusUnprocessableEntity, "PUT /api/config/bots.denyMessages", `{"value":["PingReqest"]}`, "did you mean PingRequest?")
	s.expect(http.StatusUnprocessableEntity, "PUT /api/config/bots.rules", `{"value":{"PingRequest":{"required":["loud"]}}}`, "which PingRequest lacks")
	s.expect(http.StatusNotFound, "PUT /api/config/mcp.tag", `{"value":[]}`, "did you mean mcp.tags?")

	s.does("PUT /api/config/bots.denyMessages", `{"value":"MapMovementRequest, ObjectDeleteRequest"}`)
	s.expect(http.StatusForbidden, "POST /api/bots/demo/move", `{"cell":5}`, "does not allow MapMovementRequest")
	s.does("PUT /api/config/bots.rateLimit", `{"value":1}`)
	s.expect(http.StatusTooManyRequests, "POST /api/bots/demo/batch", `{"messages":[{"name":"PingRequest"},{"name":"PingRequest"}]}`, "rate limit")
	s.does("DELETE /api/config?key=bots.denyMessages", "")
	s.does("POST /api/bots/demo/move", `{"cell":5}`)
}

func TestCutWatchesLoseNothing(t *testing.T) {
	const limit, writers, each = 900, 3, 400
	s := start(t, fmt.Sprint("mcp.maxResponseBytes=", limit))
	a, after := s.assistant(), s.Events.Now()
	var writing sync.WaitGroup
	for writer := range writers {
		writing.Go(func() {
			for i := 0; i < each; i += 20 {
				var batch []string
				for j := range 20 {
					batch = append(batch, fmt.Sprintf(`{"name":"MapMovementCancelRequest","fields":{"cell_id":%d}}`, writer*each+i+j))
				}
				for status := 0; status != http.StatusOK; {
					status, _ = s.request("POST /api/bots/demo/batch", `{"messages":[`+strings.Join(batch, ",")+`]}`)
				}
			}
		})
	}
	next, cuts := map[int]int{}, 0
	for accounted := 0; accounted != writers*each; {
		answer := a.Call("watch-events", `{"message":["MapMovementCancelRequest"],"after":"`+after+`"}`)
		page := testkit.Parse[eventPage](answer.Text)
		if answer.Size() > limit || len(page.Events)+page.Missed == 0 {
			t.Fatalf("with %d accounted for: %+v", accounted, answer)
		}
		for _, e := range page.Events {
			cell := int(e.Message.Fields["cell_id"].(float64))
			if cell < next[cell/each] {
				t.Fatalf("%d came twice or out of order", cell)
			}
			next[cell/each] = cell + 1
		}
		accounted, after, cuts = accounted+len(page.Events)+page.Missed, page.Next, cuts+min(len(answer.Notice), 1)
	}
	if writing.Wait(); cuts == 0 {
		t.Error("no answer was cut")
	}
}

func TestALoneLargeEventDoesNotBlockTheWatch(t *testing.T) {
	s := start(t, "mcp.maxResponseBytes=600")
	a := s.assistant()
	after := watchOf(s.does("POST /api/bots/demo/batch", `{"messages":[
		{"name":"MapMovementRequest","fields":{"key_cells":[`+strings.Repeat("100,", 400)+`1]}},
		{"name":"ChatPrivateMessageRequest","fields":{"content":"`+strings.Repeat("x", 900)+`"}}, {"name":"PingRequest"}]}`))
	for _, want := range []string{"of the 401 entries of events[0].message.fields.key_cells", "entries of events", `"PingRequest"`} {
		answer := a.Call("watch-events", `{"message":"MapMovementRequest,ChatPrivateMessageRequest,PingRequest","after":"`+after+`"}`)
		testkit.Contains(t, answer.Text+answer.Notice, want)
		after = testkit.Parse[eventPage](answer.Text).Next
	}
	testkit.Contains(t, a.Call("get-game-messages", `{}`).Notice, "Narrow it with name or search.")
}

func TestBorrowingFromTheEnvironment(t *testing.T) {
	server := sdk.NewServer(&sdk.Implementation{Name: "maps"}, nil)
	sdk.AddTool(server, &sdk.Tool{Name: "find-route"}, func(_ context.Context, call *sdk.CallToolRequest, _ struct{}) (*sdk.CallToolResult, any, error) {
		return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: fmt.Sprint(call.Extra.Header.Get("Authorization") == "Bearer the-token")}}}, nil, nil
	})
	lender := httptest.NewServer(sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, nil))
	t.Cleanup(lender.Close)
	tokenFile := filepath.Join(t.TempDir(), "token")
	testkit.Must(0, os.WriteFile(tokenFile, []byte("the-token\r\n"), 0o600))
	for _, token := range []string{"MCP_AUTH_TOKEN=the-token", "MCP_AUTH_TOKEN_FILE=" + tokenFile} {
		s := startWith(t, app.Options{Environment: []string{"MCP_SERVERS=maps=" + lender.URL + ",down=http://" + testkit.ClosedAddress(t), token}})
		if got := s.assistant().Does("find-route", "{}"); got != "true" {
			t.Errorf("with %s the server got another token", token)
		}
		s.does("PUT /api/config/mcp.denyOperations", `{"value":["down/anything"]}`)
	}
}

func TestABorrowingMistakeCostsOnlyBorrowing(t *testing.T) {
	down := "MCP_SERVERS=maps=http://" + testkit.ClosedAddress(t) + "/mcp?key=MARKED-123456"
	for _, environment := range [][]string{{"MCP_SERVERS=http://user:MARKED@host"}, {down, "MCP_AUTH_TOKEN_FILE=nowhere"}} {
		s := startWith(t, app.Options{Environment: environment})
		testkit.Contains(t, s.log.String(), "MCP failed to borrow tools err=")
		testkit.Lacks(t, s.assistant().Does("get-config", "{}")+s.log.String(), "MARKED")
	}
}
