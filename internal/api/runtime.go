package api

import (
	"context"
	"runtime/debug"
	"time"

	"github.com/missive/missive/mcp"
)

// RuntimeInfo describes the running service.
type RuntimeInfo struct {
	Version     string    `json:"version"`
	Started     time.Time `json:"started"`
	URL         string    `json:"url"`
	Data        string    `json:"data" doc:"The data folder."`
	GameVersion string    `json:"gameVersion" doc:"The active version of the definitions."`
	Messages    int       `json:"messages"`
	Bots        int       `json:"bots"`
	Sandbox     Sandbox   `json:"sandbox" doc:"The practice server's addresses."`
	MCP         MCPStatus `json:"mcp"`
}

// Sandbox holds the practice server's addresses.
type Sandbox struct {
	Game  string `json:"game"`
	Login string `json:"login"`
}

// MCPStatus describes the assistants' endpoint.
type MCPStatus struct {
	Tools int    `json:"tools"`
	Error string `json:"error,omitempty" doc:"Why it is off."`
}

type toolList struct {
	Tools []mcp.Offer `json:"tools"`
}

type stopping struct {
	Stopping bool `json:"stopping"`
}

func (s *server) addRuntime() {
	add(s, operation{
		id: "get-runtime", route: "GET /runtime", groups: in(Runtime), about: "Show the service's version, definitions and addresses.",
	}, func(context.Context, *nothing) (RuntimeInfo, error) { return s.Runtime(), nil })

	add(s, operation{
		id: "get-tools", route: "GET /runtime/tools", groups: in(Runtime),
		about: "List every action and borrowed tool, and why assistants are not offered some.",
	}, func(context.Context, *nothing) (toolList, error) { return toolList{s.Tools()}, nil })

	add(s, operation{
		id: "delete-runtime", route: "DELETE /runtime", groups: in(Runtime), Traits: mcp.Traits{Hidden: true},
		about: "Disconnect every bot and shut Missive down.",
	}, func(context.Context, *nothing) (stopping, error) {
		s.Shutdown()
		return stopping{true}, nil
	})
}

// Version returns the version that the binary was built as.
func Version() string {
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "dev"
}
