package client

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/secret"
)

// Check is the result of one of preflight's checks.
type Check struct {
	Name   string `json:"check"`
	OK     bool   `json:"ok"`
	Detail string `json:"detail"`
}

// Preflight checks the settings, the store, the definitions, the endpoint and
// each borrowed server. Unless ownData is set, it checks the data folder and
// the definitions of the service that answers on this machine, if one does.
func Preflight(ctx context.Context, server string, options app.Options, ownData bool) (checks []Check, _ error) {
	var secrets secret.Keeper
	note := func(name, detail string, err error) {
		if err != nil {
			detail = strings.ReplaceAll(err.Error(), "\n", "; ")
		}
		checks = append(checks, Check{name, err == nil, secrets.Scrub(detail)})
	}
	c, err := New(server, options)
	if c == nil {
		return nil, err
	}
	if data := c.runtime(ctx).Data; data != "" && c.isLocal() && !ownData {
		options.Data = data
	}
	settings, err := loadSettings(options)
	entries := config.BorrowServers.Of(settings)
	if running := app.FindRunning(options.Data); running != nil {
		if !options.IsGiven() {
			options.Choice = running.Choice
		}
		if len(entries) == 0 {
			entries = running.Borrowed
		}
	}
	borrowed, tokenErr := app.Borrowed(settings, entries, &secrets)
	note("settings", "read from "+options.Data, errors.Join(err, tokenErr, mcp.CheckDeny(config.MCPDeny.Of(settings), api.Actions(), borrowed)))

	summary, err := store.Check(options.Data)
	note("store", summary, err)
	summary, err = checkDefinitions(options, settings)
	note("definitions", summary, err)

	for i, remote := range append([]mcp.Remote{c.endpoint()}, borrowed...) {
		name := "borrowed " + remote.Name
		if i == 0 {
			name = "endpoint"
		}
		tools, err := remote.Tools(ctx)
		if err != nil {
			if i == 0 && c.isLocal() && !app.IsListening(c.server.Host) {
				err = errors.New("nothing listens there; is missive serve running?")
			}
			err = fmt.Errorf("0 tools at %s: %w", remote.URL, err)
		}
		note(name, fmt.Sprintf("%d tools at %s", len(tools), remote.URL), err)
	}
	return checks, nil
}

// loadSettings returns what could be read, even on error.
func loadSettings(options app.Options) (config.Values, error) {
	loaded, err := options.Settings()
	if loaded == nil {
		return nil, err
	}
	return loaded.Started, errors.Join(err, loaded.MCPErr, loaded.BorrowErr)
}

// runtime returns what the service says of itself, or nothing when it does not answer.
func (c *Client) runtime(ctx context.Context) (info api.RuntimeInfo) {
	ctx, cancel := context.WithTimeout(ctx, 3*time.Second)
	defer cancel()
	if answer, err := c.Call(ctx, "get-runtime", nil); err != nil || json.Unmarshal(answer, &info) != nil {
		return api.RuntimeInfo{}
	}
	return info
}

func checkDefinitions(options app.Options, settings config.Values) (string, error) {
	c, err := options.Catalogue()
	if err != nil {
		return "", err
	}
	_, noEnvelope := c.Build().Envelope(false)
	return fmt.Sprintf("%d messages, %d warnings", len(c.Build().Messages), len(c.Build().Warnings())), errors.Join(noEnvelope, app.RuleMistakes(c, settings))
}
