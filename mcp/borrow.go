package mcp

import (
	"context"
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/go-json-experiment/json"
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

// fitBorrowed passes a result on unchanged if it fits. Otherwise its first
// block of text is cut as any answer is.
func (e *Endpoint) fitBorrowed(tool *sdk.Tool, result *sdk.CallToolResult) *sdk.CallToolResult {
	var first string
	size := 0
	for _, block := range result.Content {
		if text, ok := block.(*sdk.TextContent); !ok {
			size += jsonSize(block)
		} else if size += len(text.Text); first == "" {
			first = text.Text
		}
	}
	limit := e.options.MaxResponseBytes
	if result.StructuredContent != nil && size+jsonSize(result.StructuredContent) > limit && len(result.Content) > 0 {
		result.StructuredContent = nil // by convention a copy of the text
	} else if result.StructuredContent != nil {
		size += jsonSize(result.StructuredContent)
	}
	fit := fitter{limit: limit, changed: tool.Annotations == nil || !tool.Annotations.ReadOnlyHint}
	switch {
	case size <= limit:
		return result
	case result.IsError:
		return e.failure(first)
	case len(result.Content) == 1 && jsontext.Value(first).IsValid(asGiven):
		return fit.result([]byte(first))
	default:
		return failed(fit.tooLarge(size))
	}
}

func jsonSize(value any) int {
	text, _ := json.Marshal(value, asGiven) // it came as JSON
	return len(text)
}
