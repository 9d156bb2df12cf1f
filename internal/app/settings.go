package app

import (
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"go.uber.org/zap"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/secret"
	"github.com/missive/missive/validate"
)

// applySettings makes the settings take effect, now and whenever they change.
func (a *App) applySettings(c *catalogue.Catalogue) error {
	gate, unmatched, err := RuledGate(c, a.Config.Started)
	if err != nil {
		return err
	}
	for _, err := range unmatched {
		a.log.Named(api.Config).Warn("A send rule names no message of these definitions", zap.Error(err))
	}
	a.gate.Store(gate)
	holdSecrets(a.Secrets, a.Config.Started)

	a.Config.Apply = func(next config.Values, changed []*config.Declaration) (func(), error) {
		if slices.Contains(changed, config.MCPDeny.Declaration) || slices.Contains(changed, config.BorrowServers.Declaration) {
			if err := mcp.CheckDeny(config.MCPDeny.Of(next), a.actions, remotes(config.BorrowServers.Of(next))); err != nil {
				return nil, err
			}
		}
		gate, stillUnmatched, err := RuledGate(c, next)
		if err != nil {
			return nil, err
		}
		// A name that was there before may be meant for other definitions. A new one is a typo.
		for name, err := range stillUnmatched {
			if unmatched[name] == nil {
				return nil, err
			}
		}
		return func() {
			a.gate.Store(gate)
			holdSecrets(a.Secrets, next)
		}, nil
	}
	return nil
}

// RuledGate returns the gate with the operator's rules, and what is wrong with
// each name in them that means no message. The default deny list is exempt: the
// starter lacks its messages.
func RuledGate(c *catalogue.Catalogue, settings config.Values) (*validate.Gate, map[string]error, error) {
	gate, names, err := validate.New(c).With(validate.Rules{Deny: config.DenyMessages.Of(settings), Schemas: config.Rules.Of(settings)})
	if err != nil {
		return nil, nil, fmt.Errorf("%s: %w", config.Rules.Key, err)
	}
	unmatched := map[string]error{}
	for _, name := range names {
		if !slices.Contains(config.DenyMessages.Of(nil), name) {
			_, unmatched[name] = c.Lookup(name)
		}
	}
	return gate, unmatched, nil
}

func holdSecrets(keeper *secret.Keeper, settings config.Values) {
	_, password, _ := strings.Cut(config.BasicAuth.Of(settings).Reveal(), ":")
	keeper.Hold(secret.New(password))
	keeper.Hold(config.Token.Of(settings))
	keeper.Hold(config.BorrowToken.Of(settings))
	holdKeysInURLs(keeper, config.BorrowServers.Of(settings))
}

// holdKeysInURLs is for the servers that take their key in the query.
func holdKeysInURLs(keeper *secret.Keeper, entries []string) {
	const shortestKey = 12
	for _, entry := range entries {
		_, query, _ := strings.Cut(entry, "?")
		for pair := range strings.SplitSeq(query, "&") {
			if _, value, _ := strings.Cut(pair, "="); len(value) >= shortestKey {
				keeper.Hold(secret.New(value))
			}
		}
	}
}

func remotes(entries []string) []mcp.Remote {
	list := make([]mcp.Remote, len(entries))
	for i, entry := range entries {
		list[i].Name, list[i].URL = config.SplitServer(entry)
	}
	return list
}

// Borrowed returns the servers of some name=url entries, with the token of the settings.
func Borrowed(settings config.Values, entries []string, keeper *secret.Keeper) ([]mcp.Remote, error) {
	holdKeysInURLs(keeper, entries)
	token := config.BorrowToken.Of(settings)
	if path := config.BorrowTokenFile.Of(settings); path != "" && !token.IsSet() && len(entries) > 0 {
		text, err := os.ReadFile(path)
		if err != nil {
			return remotes(entries), fmt.Errorf("%s: %w", config.BorrowTokenFile.Key, err)
		}
		token = secret.New(strings.Trim(string(text), "\uFEFF \t\r\n"))
	}
	keeper.Hold(token)
	list := remotes(entries)
	for i := range list {
		if token.IsSet() {
			list[i].Authorize = func(h http.Header) { h.Set("Authorization", "Bearer "+token.Reveal()) }
		}
	}
	return list, nil
}
