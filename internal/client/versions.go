package client

import (
	"bytes"
	"context"
	"io"
	"net/url"
	"strings"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/versions"
)

// AddVersion adds the definitions at a URL, with a progress bar, or at a path on this machine.
func (c *Client) AddVersion(ctx context.Context, name string, choice versions.Choice, bar io.Writer) error {
	mapping, err := versions.ReadMappings(choice.Mappings)
	if err != nil {
		return err
	}
	arguments := map[string]any{"name": name, "mapping": mapping, "request": choice.Request}
	if strings.Contains(choice.Protocol, "://") {
		arguments["url"] = choice.Protocol
		return c.download(ctx, "post-game-version", arguments, bar)
	}
	source, err := choice.Source(c.options.Data)
	if err == nil {
		arguments["mapping"], arguments["request"] = source.Mapping, source.Request
		_, err = source.Compile() // so that nothing is added if the options are wrong
	}
	if err != nil {
		return err
	}
	archive, err := source.Dump.Zip()
	if err == nil {
		_, err = c.upload(ctx, "/game/versions/"+url.PathEscape(name)+"/upload", bytes.NewReader(archive))
	}
	if err == nil {
		_, err = Ask[api.VersionInfo](ctx, c, "put-game-version", arguments)
	}
	return err
}
