package api

import (
	"context"
	"strings"

	"github.com/missive/missive/internal/fleet"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/secret"
)

// AccountOptions are the parts of an account that may be left out.
type AccountOptions struct {
	Token         *string `json:"token,omitempty" writeOnly:"true" maxLength:"4096" doc:"The login token. It is never shown again."`
	Server        *int    `json:"server,omitempty" minimum:"0" maximum:"2147483647" doc:"The game server's id. 0 means the first that is online."`
	Character     *string `json:"character,omitempty" maxLength:"256" doc:"The character's name. By default the first."`
	ClientVersion *string `json:"clientVersion,omitempty" maxLength:"256" doc:"The client version to tell the login server."`
	Proxy         *string `json:"proxy,omitempty" doc:"A proxy for all of this account's bots. Only the operator sets it."`
}

func (o AccountOptions) change(address *string) fleet.AccountChange {
	change := fleet.AccountChange{Address: address, Server: o.Server, Character: o.Character, ClientVersion: o.ClientVersion, Proxy: o.Proxy}
	if o.Token != nil {
		change.Token = new(secret.New(strings.TrimSpace(*o.Token))) // pasted tokens bring line ends
	}
	return change
}

type newAccount struct {
	Name    string `json:"name"`
	Address string `json:"address" doc:"The login server's host:port, or sandbox."`
	AccountOptions
}

type accountChange struct {
	Address *string `json:"address,omitempty" doc:"A new address clears the token."`
	AccountOptions
}

type accountInfo struct {
	Name          string `json:"name"`
	Address       string `json:"address"`
	HasToken      bool   `json:"hasToken"`
	Server        int    `json:"server,omitzero"`
	Character     string `json:"character,omitempty"`
	ClientVersion string `json:"clientVersion,omitempty"`
	Proxy         string `json:"proxy,omitempty"`
}

func showAccount(a store.Account) accountInfo {
	return accountInfo{a.Name, a.Address, a.Token.IsSet(), a.Server, a.Character, a.ClientVersion, a.Proxy}
}

type accountList struct {
	Accounts []accountInfo `json:"accounts"`
	Next     string        `json:"next,omitempty"`
}

func (s *server) addAccounts() {
	add(s, operation{
		id: "get-accounts", route: "GET /accounts", groups: in(AccountManager), about: "List the accounts, without their tokens.",
	}, func(_ context.Context, q *paging) (accountList, error) {
		accounts, next := page(s.Fleet.Accounts(), q, func(a store.Account) string { return a.Name })
		return accountList{each(accounts, showAccount), next}, nil
	})

	add(s, operation{
		id: "post-account", route: "POST /accounts", groups: in(AccountManager), about: "Add an account for bots to log in with.",
	}, func(ctx context.Context, in *struct{ Body newAccount }) (accountInfo, error) {
		account, err := s.Fleet.AddAccount(in.Body.Name, in.Body.change(&in.Body.Address), actorOf(ctx))
		return showAccount(account), err
	})

	add(s, operation{
		id: "put-account", route: "PUT /accounts/{name}", groups: in(AccountManager), Traits: mcp.Traits{Destructive: true},
		about: "Change the given parts of an account. Its bots use them when they next connect.",
	}, func(ctx context.Context, in *namedWith[accountChange]) (accountInfo, error) {
		account, err := s.Fleet.ChangeAccount(in.Name, in.Body.change(in.Body.Address), actorOf(ctx))
		return showAccount(account), err
	})

	add(s, operation{
		id: "delete-account", route: "DELETE /accounts/{name}", groups: in(AccountManager), about: "Remove an account that no bot uses.",
	}, func(_ context.Context, in *named) (deleted, error) {
		return deleted{in.Name}, s.Fleet.DeleteAccount(in.Name)
	})
}
