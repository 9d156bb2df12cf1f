package mcp

import (
	"strings"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
)

// texts makes a result of text alone: some clients drop the text when there is
// structured content, and others throw on it.
func texts(blocks ...string) *sdk.CallToolResult {
	result := &sdk.CallToolResult{}
	for _, block := range blocks {
		result.Content = append(result.Content, &sdk.TextContent{Text: block})
	}
	return result
}

func (e *Endpoint) failure(text string) *sdk.CallToolResult {
	return failed(clip(e.options.Scrub(text), e.options.MaxResponseBytes))
}

func failed(text string) *sdk.CallToolResult {
	result := texts(text)
	result.IsError = true
	return result
}

func clip(text string, limit int) string {
	const mark = " … (cut)"
	if len(text) <= limit {
		return text
	}
	return strings.ToValidUTF8(text[:max(limit-len(mark), 0)], "") + mark
}

// plainResult is a result of text alone, without the marshalling methods of the
// SDK's own types, each of which has the whole text scanned once more.
type plainResult struct {
	sdk.ResultBase
	Content    []plainBlock `json:"content"`
	IsError    bool         `json:"isError,omitempty"`
	ResultType string       `json:"resultType,omitempty"`
}

type plainBlock struct {
	Type string `json:"type"`
	Text string `json:"text"`
}

// typedSince is the revision from which a result must say that it is complete.
const typedSince = "2026-07-28"

// plain returns a tool's result as a [plainResult], if it is one.
func plain(request sdk.Request, result sdk.Result) sdk.Result {
	call, isCall := request.(*sdk.CallToolRequest)
	full, _ := result.(*sdk.CallToolResult)
	if !isCall || full == nil || full.StructuredContent != nil {
		return result
	}
	p := &plainResult{Content: make([]plainBlock, len(full.Content)), IsError: full.IsError}
	for i, block := range full.Content {
		text, isText := block.(*sdk.TextContent)
		if !isText || text.Meta != nil || text.Annotations != nil {
			return result
		}
		p.Content[i] = plainBlock{"text", text.Text}
	}
	if call.ProtocolVersion() >= typedSince {
		p.ResultType = "complete"
	}
	return p
}
