package api

import (
	"context"

	"github.com/missive/missive/internal/fleet"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/secret"
)

// ProxyLogin is what a proxy may ask for.
type ProxyLogin struct {
	Username *string `json:"username,omitempty" maxLength:"255"`
	Password *string `json:"password,omitempty" writeOnly:"true" maxLength:"255" doc:"It is never shown again."`
}

func (l ProxyLogin) change(address *string) fleet.ProxyChange {
	change := fleet.ProxyChange{Address: address, Username: l.Username}
	if l.Password != nil {
		change.Password = new(secret.New(*l.Password))
	}
	return change
}

type newProxy struct {
	Name    string `json:"name"`
	Address string `json:"address" doc:"The SOCKS5 proxy's host:port."`
	ProxyLogin
}

type proxyChange struct {
	Address *string `json:"address,omitempty" doc:"A new address clears the password."`
	ProxyLogin
}

type proxyInfo struct {
	Name        string `json:"name"`
	Address     string `json:"address"`
	Username    string `json:"username,omitempty"`
	HasPassword bool   `json:"hasPassword"`
}

func showProxy(p store.Proxy) proxyInfo {
	return proxyInfo{p.Name, p.Address, p.Username, p.Password.IsSet()}
}

type proxyList struct {
	Proxies []proxyInfo `json:"proxies"`
	Next    string      `json:"next,omitempty"`
}

func (s *server) addProxies() {
	add(s, operation{
		id: "get-proxies", route: "GET /proxies", groups: in(ProxyManager), about: "List the proxies, without their passwords.",
	}, func(_ context.Context, q *paging) (proxyList, error) {
		proxies, next := page(s.Fleet.Proxies(), q, func(p store.Proxy) string { return p.Name })
		return proxyList{each(proxies, showProxy), next}, nil
	})

	add(s, operation{
		id: "post-proxy", route: "POST /proxies", groups: in(ProxyManager),
		about: "Add a SOCKS5 proxy. A bot that has one never connects directly.",
	}, func(_ context.Context, in *struct{ Body newProxy }) (proxyInfo, error) {
		proxy, err := s.Fleet.AddProxy(in.Body.Name, in.Body.change(&in.Body.Address))
		return showProxy(proxy), err
	})

	add(s, operation{
		id: "put-proxy", route: "PUT /proxies/{name}", groups: in(ProxyManager), Traits: mcp.Traits{Destructive: true},
		about: "Change the given parts of a proxy. Only the operator changes one that an account goes through.",
	}, func(ctx context.Context, in *namedWith[proxyChange]) (proxyInfo, error) {
		proxy, err := s.Fleet.ChangeProxy(in.Name, in.Body.change(in.Body.Address), actorOf(ctx))
		return showProxy(proxy), err
	})

	add(s, operation{
		id: "delete-proxy", route: "DELETE /proxies/{name}", groups: in(ProxyManager), about: "Remove a proxy that nothing uses.",
	}, func(_ context.Context, in *named) (deleted, error) {
		return deleted{in.Name}, s.Fleet.DeleteProxy(in.Name)
	})
}
