package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/internal/versions"
)

const chatLine = `{"name":"ChatChannelMessageRequest","fields":{"content":"Selling ten wheat, whisper me","channel":"SALES"}}`

// service times whole calls to a running Missive beside a tool of the stock SDK.
// One plain HTTP client makes both, one call at a time.
func service(definitions string) {
	data := testkit.Must(os.MkdirTemp("", "missive-bench"))
	options := app.Options{Data: data, Choice: versions.Choice{Protocol: definitions}, Set: []string{"server.listen=127.0.0.1:0"}, Console: io.Discard}
	running := testkit.Must(app.Start(context.Background(), options))
	url := running.Runtime().URL
	post(url+"/api/packages", `{"name":"big","files":{"main.js":"//`+strings.Repeat("x", 99_000)+`"}}`)

	stock := httptest.NewServer(stockServer(strings.Repeat("x", 99_000)))
	idle := tool(stock.URL, "nothing", `{}`)
	batch := `{"name":"demo","messages":[` + chatLine + strings.Repeat(","+chatLine, 19) + `]}`
	fmt.Printf("%-36s %12s %12s %7s\n", "A call", "Missive", "stock SDK", "ratio")
	for _, row := range []struct {
		name         string
		ours, theirs func()
	}{
		{"a checked send, MCP", tool(url+"/mcp", "post-bot-message", `{"name":"demo","body":`+chatLine+`}`), idle},
		{"a checked send, REST", func() { post(url+"/api/bots/demo/message", chatLine) }, idle},
		{"a batch of 20, MCP", tool(url+"/mcp", "post-bot-batch", batch), idle},
		{"a search, MCP", tool(url+"/mcp", "get-game-messages", `{"search":"private message"}`), idle},
		{"a SQL query, MCP", tool(url+"/mcp", "post-game-data-query", `{"sql":"SELECT * FROM spells"}`), idle},
		{"a 100 KB answer, MCP", tool(url+"/mcp", "get-package", `{"name":"big"}`), tool(stock.URL, "large", `{}`)},
	} {
		a, b := race(row.ours, row.theirs)
		fmt.Printf("  %-34s %12v %12v %6.2fx\n", row.name, a.Round(time.Microsecond), b.Round(time.Microsecond), float64(b)/float64(a))
	}
	fmt.Println()
	stock.Close()
	running.Shutdown()
	testkit.Must(0, running.Wait())
	testkit.Must(0, os.RemoveAll(data))
}

func stockServer(large string) http.Handler {
	server := sdk.NewServer(&sdk.Implementation{Name: "stock", Version: "1"}, nil)
	for name, text := range map[string]string{"nothing": "", "large": large} {
		server.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, func(context.Context, *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: text}}}, nil
		})
	}
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return server }, &sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}

func tool(url, name, arguments string) func() {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)
	return func() { post(url, body) }
}

func post(url, body string) {
	request := testkit.Must(http.NewRequest(http.MethodPost, url, strings.NewReader(body)))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}, "Mcp-Protocol-Version": {"2025-06-18"}}
	response, err := http.DefaultClient.Do(request)
	testkit.Must(0, err)
	defer response.Body.Close()
	answer := testkit.Must(io.ReadAll(response.Body))
	if response.StatusCode != http.StatusOK || bytes.Contains(answer, []byte(`"isError":true`)) || bytes.Contains(answer, []byte(`"error":{`)) {
		panic(string(answer))
	}
}
