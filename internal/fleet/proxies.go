package fleet

import (
	"cmp"

	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/secret"
)

var (
	errNoProxy        = notFound("proxy")
	errOperatorsProxy = refuse.As(refuse.Forbidden, "only the operator chooses or changes the proxy that an account's token crosses")
)

// ProxyChange holds the parts of a proxy to set. The others stay.
type ProxyChange struct {
	Address, Username *string
	Password          *secret.Text
}

// Proxies returns all proxies, by name.
func (f *Fleet) Proxies() []store.Proxy { return sorted(f, f.records.Proxies) }

// AddProxy adds a proxy.
func (f *Fleet) AddProxy(name string, change ProxyChange) (store.Proxy, error) {
	f.changing.Lock()
	defer f.changing.Unlock()
	if err := checkNew("proxy", name, f.records.Proxies); err != nil {
		return store.Proxy{}, err
	}
	return f.putProxy(store.Proxy{Name: name}, change)
}

// ChangeProxy changes a proxy, for its bots' next connections. A new address
// clears the password, which would otherwise be sent there.
func (f *Fleet) ChangeProxy(name string, change ProxyChange, by Actor) (store.Proxy, error) {
	f.changing.Lock()
	defer f.changing.Unlock()
	proxy, exists := f.records.Proxies[name]
	switch {
	case !exists:
		return proxy, errNoProxy
	case by != Operator && f.accountUsing(name) != "":
		return proxy, errOperatorsProxy
	}
	return f.putProxy(proxy, change)
}

func (f *Fleet) putProxy(old store.Proxy, change ProxyChange) (proxy store.Proxy, err error) {
	proxy = old
	if proxy.Address, err = proxyAddress(valueOr(change.Address, old.Address)); err != nil {
		return old, err
	}
	if proxy.Address != old.Address {
		proxy.Password = secret.Text{}
	}
	proxy.Password, proxy.Username = valueOr(change.Password, proxy.Password), valueOr(change.Username, old.Username)
	if proxy.Password.IsSet() && proxy.Username == "" {
		return old, refuse.As(refuse.Invalid, "a password needs a username")
	}
	f.options.Secrets.Hold(proxy.Password)
	return proxy, f.commit(func() { f.records.Proxies[proxy.Name] = proxy }, proxy.Put())
}

// DeleteProxy removes a proxy that nothing uses. No bot is ever left to connect directly.
func (f *Fleet) DeleteProxy(name string) error {
	return remove(f, f.records.Proxies, "proxy", name, func() string {
		return cmp.Or(f.accountUsing(name), f.botWith(func(b store.Bot) bool { return b.Proxy == name }))
	})
}

// accountUsing names an account that goes through a proxy, for a refusal, or returns "".
func (f *Fleet) accountUsing(proxy string) string {
	for _, account := range f.records.Accounts {
		if account.Proxy == proxy {
			return "the account " + account.Name
		}
	}
	return ""
}

func (f *Fleet) checkProxyExists(name string) error {
	if _, exists := f.records.Proxies[name]; name != "" && !exists {
		return refuse.As(refuse.Invalid, "there is no proxy %q", name)
	}
	return nil
}
