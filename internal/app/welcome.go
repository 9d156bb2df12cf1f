package app

import (
	"cmp"
	"fmt"
	"io"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/config"
)

// Welcome prints where the service is, and how to add it to an assistant.
func (a *App) Welcome(w io.Writer) {
	info := a.runtime()
	fmt.Fprintf(w, "\nMissive is running.\n\n")
	fmt.Fprintf(w, "  Board            %s\n", info.URL)
	fmt.Fprintf(w, "  API              %s%s/openapi.json\n", info.URL, api.Prefix)
	fmt.Fprintf(w, "  MCP              %s\n", cmp.Or(info.MCP.Error, info.URL+MCPPath))
	fmt.Fprintf(w, "  Practice server  %s (game), %s (login)\n", info.Sandbox.Game, info.Sandbox.Login)
	fmt.Fprintf(w, "  Definitions      %s, %d messages\n", info.GameVersion, info.Messages)
	fmt.Fprintf(w, "  Data             %s\n\n", info.Data)
	if info.MCP.Error != "" {
		return
	}
	header := ""
	if config.Token.Of(a.Config.Started).IsSet() {
		header = ` --header "Authorization: Bearer YOUR_TOKEN"`
	} else if a.needsCredentials() {
		header = ` --header "Authorization: Basic BASE64_OF_USER:PASSWORD"`
	}
	fmt.Fprintf(w, "Add it to Claude Code:\n\n  claude mcp add --transport http missive %s%s%s\n\n", info.URL, MCPPath, header)
}
