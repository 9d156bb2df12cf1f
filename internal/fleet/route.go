package fleet

import (
	"golang.org/x/net/proxy"

	"github.com/missive/missive/bots"
)

// route reads how a bot connects, as its records stand now.
func (f *Fleet) route(name string) (bots.Route, error) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	record := f.withProxy(f.records.Bots[name])
	route, sandbox := bots.Route{Address: record.Address}, f.options.SandboxGame
	if account, ok := f.records.Accounts[record.Account]; ok {
		route.Address, sandbox = account.Address, f.options.SandboxLogin
		route.Account = &bots.Account{Token: account.Token, Server: account.Server, Character: account.Character, ClientVersion: account.ClientVersion}
	}
	if route.Address == Sandbox {
		route.Address = sandbox
	}
	if record.Proxy == "" {
		return route, nil
	}
	through := f.records.Proxies[record.Proxy]
	var auth *proxy.Auth
	if through.Username != "" {
		auth = &proxy.Auth{User: through.Username, Password: through.Password.Reveal()}
	}
	dialer, err := proxy.SOCKS5("tcp", through.Address, auth, nil)
	if err != nil {
		return route, err
	}
	route.Dialer = dialer.(proxy.ContextDialer)
	return route, nil
}
