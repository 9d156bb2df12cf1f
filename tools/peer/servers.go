package main

import (
	"context"
	"encoding/json"
	"net/http"

	mcpgo "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// stockSDK has a tool that does nothing, and one that answers with the text that a third was last given.
func stockSDK() http.Handler {
	s, kept := sdk.NewServer(&sdk.Implementation{Name: "peer", Version: "1"}, nil), ""
	add := func(name string, answer func(arguments []byte) string) {
		s.AddTool(&sdk.Tool{Name: name, InputSchema: json.RawMessage(`{"type":"object"}`)}, func(_ context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
			return &sdk.CallToolResult{Content: []sdk.Content{&sdk.TextContent{Text: answer(call.Params.Arguments)}}}, nil
		})
	}
	add("nothing", func([]byte) string { return "" })
	add("keep", func(arguments []byte) string { kept = string(arguments); return "" })
	add("kept", func([]byte) string { return kept })
	return sdk.NewStreamableHTTPHandler(func(*http.Request) *sdk.Server { return s }, &sdk.StreamableHTTPOptions{Stateless: true, JSONResponse: true})
}

func mcpGo() http.Handler {
	s := server.NewMCPServer("peer", "1")
	s.AddTool(mcpgo.NewTool("nothing"), func(context.Context, mcpgo.CallToolRequest) (*mcpgo.CallToolResult, error) {
		return mcpgo.NewToolResultText(""), nil
	})
	return server.NewStreamableHTTPServer(s, server.WithStateLess(true))
}
