package app

import (
	"errors"
	"fmt"
	"net/http"
	"os"
	"slices"
	"strings"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/secret"
	"github.com/missive/missive/validate"
)

// followSettings makes the settings take effect, now and whenever they change.
func (a *App) followSettings() {
	apply := func(settings config.Values) {
		a.Versions.SetRules(rulesOf(settings))
		holdSecrets(a.Secrets, settings)
	}
	apply(a.Config.Started)
	a.RuleWarnings = func(c *catalogue.Catalogue) []string { return ruleWarnings(c, a.Config.Current()) }
	a.Config.Apply = func(next config.Values, changed []*config.Declaration) (commit func(), err error) {
		if slices.Contains(changed, config.MCPDeny.Declaration) || slices.Contains(changed, config.BorrowServers.Declaration) {
			err = mcp.CheckDeny(config.MCPDeny.Of(next), a.actions, remotes(config.BorrowServers.Of(next)))
		}
		if slices.Contains(changed, config.DenyMessages.Declaration) || slices.Contains(changed, config.Rules.Declaration) {
			err = errors.Join(err, RuleMistakes(a.Versions.Active().Catalogue, next))
		}
		return func() { apply(next) }, err
	}
}

func rulesOf(settings config.Values) validate.Rules {
	return validate.Rules{Deny: config.DenyMessages.Of(settings), Schemas: config.Rules.Of(settings), AllowUnmapped: config.AllowUnmapped.Of(settings)}
}

// RuleMistakes returns what is plainly wrong in the send rules, such as a typo,
// which would leave open what the rule was meant to close.
func RuleMistakes(c *catalogue.Catalogue, settings config.Values) (err error) {
	_, findings := validate.New(c).With(rulesOf(settings))
	for _, finding := range findings {
		if finding.Mistake && !slices.Contains(config.DenyMessages.Of(nil), finding.Name) {
			err = errors.Join(err, fmt.Errorf("in the send rules: %w", finding.Err))
		}
	}
	return err
}

// ruleWarnings is silent about the default deny list where nothing could slip
// past it, as with the starter, which lacks those messages.
func ruleWarnings(c *catalogue.Catalogue, settings config.Values) (warnings []string) {
	_, findings := validate.New(c).With(rulesOf(settings))
	hasUnmapped := catalogue.Unmapped(c.Build()) > 0
	for _, finding := range findings {
		_, namesNothing := errors.AsType[*catalogue.NameError](finding.Err)
		switch {
		case !namesNothing:
			warnings = append(warnings, finding.Err.Error()+"; the message is denied meanwhile")
		case hasUnmapped && !config.AllowUnmapped.Of(settings):
			warnings = append(warnings, fmt.Sprintf("the send rules name %s, which no message is mapped to, so no unmapped message is sent; see bots.allowUnmapped", finding.Name))
		case hasUnmapped || !slices.Contains(config.DenyMessages.Of(nil), finding.Name):
			warnings = append(warnings, fmt.Sprintf("the send rules name %s, which these definitions lack", finding.Name))
		}
	}
	return warnings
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
