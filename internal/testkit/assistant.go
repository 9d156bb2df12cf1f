package testkit

import (
	"encoding/json"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// Assistant is the MCP SDK's own client.
type Assistant struct {
	*sdk.ClientSession
	t testing.TB
}

// Connect makes a handshake in a revision of the protocol, or the newest for "".
func Connect(t testing.TB, transport sdk.Transport, revision string) (Assistant, error) {
	t.Helper()
	client := sdk.NewClient(&sdk.Implementation{Name: "test", Version: "1"}, nil)
	session, err := client.Connect(t.Context(), transport, &sdk.ClientSessionOptions{ProtocolVersion: revision})
	if err == nil {
		t.Cleanup(func() { _ = session.Close() })
	}
	return Assistant{session, t}, err
}

// NewAssistant connects to an endpoint that must be up.
func NewAssistant(t testing.TB, url string) Assistant {
	t.Helper()
	return Must(Connect(t, &sdk.StreamableClientTransport{Endpoint: url}, ""))
}

// Answer is the result of a tool call.
type Answer struct {
	Text, Notice string
	IsError      bool
}

// Size is how many bytes the assistant has to read.
func (a Answer) Size() int { return len(a.Text) + len(a.Notice) }

// Call calls a tool that must exist.
func (a Assistant) Call(tool, arguments string) Answer {
	a.t.Helper()
	result, err := a.CallTool(a.t.Context(), &sdk.CallToolParams{Name: tool, Arguments: json.RawMessage(arguments)})
	if err != nil {
		a.t.Fatalf("%s %s: %v", tool, arguments, err)
	}
	answer := Answer{Text: result.Content[0].(*sdk.TextContent).Text, IsError: result.IsError}
	if len(result.Content) > 1 {
		answer.Notice = result.Content[1].(*sdk.TextContent).Text
	}
	return answer
}

// Does calls a tool that must succeed, and returns its text.
func (a Assistant) Does(tool, arguments string) string {
	a.t.Helper()
	answer := a.Call(tool, arguments)
	if answer.IsError {
		a.t.Fatalf("%s %s: %s", tool, arguments, answer.Text)
	}
	return answer.Text
}

// IsRefused calls a tool that must refuse, with certain words.
func (a Assistant) IsRefused(tool, arguments string, words ...string) {
	a.t.Helper()
	answer := a.Call(tool, arguments)
	if !answer.IsError {
		a.t.Fatalf("%s %s was accepted: %s", tool, arguments, answer.Text)
	}
	Contains(a.t, answer.Text, words...)
}

// ToolNames lists the tools on offer.
func (a Assistant) ToolNames() []string {
	var names []string
	for _, tool := range Must(a.ListTools(a.t.Context(), nil)).Tools {
		names = append(names, tool.Name)
	}
	return names
}

// Contains fails a test unless a text has all of some parts.
func Contains(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if !strings.Contains(text, part) {
			t.Errorf("%q is missing from:\n%.3000s", part, text)
		}
	}
}

// Lacks fails a test if a text has any of some parts.
func Lacks(t testing.TB, text string, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if strings.Contains(text, part) {
			t.Errorf("%q should not be in:\n%.3000s", part, text)
		}
	}
}
