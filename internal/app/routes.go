package app

import (
	"errors"
	"net/http"

	"go.uber.org/zap"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/board"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/mcp"
)

// MCPPath is where assistants connect.
const MCPPath = "/mcp"

func (a *App) routes() http.Handler {
	mux := http.NewServeMux()
	board.Register(mux)
	operations := api.Register(mux, a.Services)
	a.actions = mcp.Actions(operations)

	settings := a.Config.Started
	if !config.MCPEnabled.Of(settings) {
		a.info.MCP.Error = "MCP disabled by configuration"
		a.log.Info(a.info.MCP.Error)
		return mux
	}
	borrowed, err := Borrowed(settings, config.BorrowServers.Of(settings), a.Secrets)
	if err = errors.Join(a.Config.BorrowErr, err); err != nil {
		a.log.Error("MCP failed to borrow tools", zap.Error(err))
	}
	endpoint := mcp.New(a.stopping, operations, mux, mcp.Options{
		Filter:           mcp.Filter{Tags: config.MCPTags.Of(settings), Deny: config.MCPDeny.Of(settings), Allow: config.MCPAllow.Of(settings)},
		MaxResponseBytes: config.MCPMaxResponseBytes.Of(settings),
		Instructions:     api.Instructions,
		Resources:        api.Resources(a.Gate),
		Borrow:           borrowed,
		Invalid:          a.Config.MCPErr,
		Scrub:            a.Secrets.Scrub,
		Log:              a.log,
	})
	a.endpoint = endpoint
	a.onClose(endpoint.Close)
	a.info.MCP = api.MCPStatus{Tools: len(endpoint.Tools())}
	if err := endpoint.Err(); err != nil {
		a.info.MCP.Error = err.Error()
	}
	mux.Handle(MCPPath, endpoint)
	return mux
}

func (a *App) offers() []mcp.Offer {
	if a.info.MCP.Error != "" {
		return nil
	}
	return a.endpoint.Offers()
}
