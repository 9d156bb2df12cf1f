package fleet

import (
	"context"
	"fmt"
	"net"

	"golang.org/x/net/proxy"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/internal/store"
)

// route reads how a bot connects, as its records stand now.
func (f *Fleet) route(name string) (bots.Route, error) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	record := f.withProxy(f.records.Bots[name])
	route, sandbox := bots.Route{Address: record.Address, Gate: f.options.Gate()}, f.options.SandboxGame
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
	route.Dialer = socksDialer(f.records.Proxies[record.Proxy])
	return route, nil
}

type socksDialer store.Proxy

// DialContext returns the TCP connection itself, which can be half closed. The
// library's own DialContext hides it.
func (p socksDialer) DialContext(ctx context.Context, network, address string) (net.Conn, error) {
	var auth *proxy.Auth
	if p.Username != "" {
		auth = &proxy.Auth{User: p.Username, Password: p.Password.Reveal()}
	}
	client, err := proxy.SOCKS5(network, p.Address, auth, nil)
	if err != nil {
		return nil, err
	}
	conn, err := new(net.Dialer).DialContext(ctx, network, p.Address)
	if err != nil {
		return nil, fmt.Errorf("the proxy %s: %w", p.Name, err)
	}
	type handshaker interface {
		DialWithConn(ctx context.Context, conn net.Conn, network, address string) (net.Addr, error)
	}
	if _, err := client.(handshaker).DialWithConn(ctx, conn, network, address); err != nil {
		conn.Close()
		return nil, err
	}
	return conn, nil
}
