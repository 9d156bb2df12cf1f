package mcp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"
	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"go.uber.org/zap"
)

const borrowedCallTimeout = 5 * time.Minute

// lender is a server that tools are borrowed from.
type lender struct {
	connection
	tools  []*sdk.Tool
	hidden map[*sdk.Tool]string // why each tool that is not offered is not
	err    error
}

// borrow asks all servers at once, and offers their tools in the order configured.
func (e *Endpoint) borrow(ctx context.Context) {
	var asked sync.WaitGroup
	for _, remote := range e.options.Borrow {
		l := &lender{connection: connection{remote: remote}, hidden: map[*sdk.Tool]string{}}
		e.lenders = append(e.lenders, l)
		asked.Go(func() { l.tools, l.err = l.listTools(ctx) })
	}
	asked.Wait()
	for _, l := range e.lenders {
		log := e.options.Log.With(zap.String("server", l.remote.Name))
		if l.err != nil {
			log.Error("MCP failed to borrow tools", zap.Int("tools", 0), zap.Error(l.err))
			continue
		}
		log.Info("MCP borrowed tools", zap.Int("tools", len(l.tools)))
		for _, tool := range l.tools {
			if l.hidden[tool] = e.whyNotBorrowed(l, tool); l.hidden[tool] != "" {
				continue
			}
			if err := e.lend(l, tool); err != nil {
				l.hidden[tool] = err.Error()
				log.Warn("MCP refused a borrowed tool", zap.String("tool", tool.Name), zap.Error(err))
			}
		}
	}
}

func (e *Endpoint) whyNotBorrowed(l *lender, tool *sdk.Tool) string {
	switch filter := e.options.Filter; {
	case filter.denies(l.remote.Name + "/" + tool.Name):
		return deniedReason
	case !filter.Offers(l.remote.Name):
		return fmt.Sprintf("mcp.tags does not list its group (%s)", l.remote.Name)
	default:
		return ""
	}
}

func (e *Endpoint) lend(l *lender, tool *sdk.Tool) (err error) {
	if e.taken[fold(tool.Name)] || fold(tool.Name) == fold(describeTool.Name) {
		return errors.New("the name is taken")
	}
	defer func() {
		if cause := recover(); cause != nil { // how the SDK refuses a schema
			err = fmt.Errorf("%v", cause)
		}
	}()
	offered := *tool
	offered.OutputSchema = nil // a cut answer could not keep its promise
	e.addTool(&offered, func(ctx context.Context, call *sdk.CallToolRequest) (*sdk.CallToolResult, error) {
		ctx, cancel := context.WithTimeout(ctx, borrowedCallTimeout)
		defer cancel()
		result, err := l.callTool(ctx, call.Params)
		if refusal := refusalOf(err); refusal != nil {
			return e.failure(refusal.Message), nil
		}
		if err != nil {
			return e.failure(fmt.Sprintf("502 Bad Gateway: the server %s did not answer: %v", l.remote.Name, err)), nil
		}
		return e.fitBorrowed(tool, result), nil
	})
	return nil
}

func (c *connection) callTool(ctx context.Context, call *sdk.CallToolParamsRaw) (*sdk.CallToolResult, error) {
	params := &sdk.CallToolParams{Name: call.Name}
	if len(call.Arguments) > 0 && string(call.Arguments) != "null" {
		params.Arguments = call.Arguments
	}
	result, err := use(ctx, c, func(session *sdk.ClientSession) (*sdk.CallToolResult, error) { return session.CallTool(ctx, params) })
	if err != nil {
		return nil, err
	}
	return &sdk.CallToolResult{Content: result.Content, StructuredContent: result.StructuredContent, IsError: result.IsError}, nil
}

// fitBorrowed passes a result on unchanged, but for secrets, if it fits.
// Otherwise only its largest piece of JSON is passed on, cut as any answer is.
func (e *Endpoint) fitBorrowed(tool *sdk.Tool, result *sdk.CallToolResult) *sdk.CallToolResult {
	var pieces []string
	size := 0
	for _, block := range result.Content {
		if text, ok := block.(*sdk.TextContent); ok {
			text.Text = e.options.Scrub(text.Text)
			pieces, size = append(pieces, text.Text), size+len(text.Text)
		} else {
			size += len(toJSON(block))
		}
	}
	if result.StructuredContent != nil {
		text := e.options.Scrub(toJSON(result.StructuredContent))
		result.StructuredContent, pieces, size = json.RawMessage(text), append(pieces, text), size+len(text)
	}
	limit := e.options.MaxResponseBytes
	if size <= limit {
		return result
	}
	if result.IsError {
		return e.failure(strings.Join(pieces, "\n"))
	}
	const partial = "The result was too large, so its other parts are left out."
	fit := fitter{limit: limit, changed: tool.Annotations == nil || !tool.Annotations.ReadOnlyHint}
	pieces = slices.DeleteFunc(pieces, func(piece string) bool { return !jsontext.Value(piece).IsValid(asGiven) })
	if len(pieces) == 0 {
		return failed(fit.tooLarge(size))
	}
	largest := slices.MaxFunc(pieces, func(x, y string) int { return len(x) - len(y) })
	if len(largest) == size {
		return fit.result([]byte(largest))
	}
	fit.limit -= len(partial)
	cut := fit.result([]byte(largest))
	cut.Content = append(cut.Content, &sdk.TextContent{Text: partial})
	return cut
}

// toJSON uses the SDK's own JSON library, which knows the numbers that it decoded.
func toJSON(value any) string {
	text, _ := json.Marshal(value) // it came as JSON
	return string(text)
}
