package fleet

import (
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/secret"
)

var errNoAccount = notFound("account")

// AccountChange holds the parts of an account to set. The others stay.
type AccountChange struct {
	Address, Character, ClientVersion, Proxy *string
	Token                                    *secret.Text
	Server                                   *int
}

// Accounts returns all accounts, by name.
func (f *Fleet) Accounts() []store.Account { return sorted(f, f.records.Accounts) }

// AddAccount adds an account.
func (f *Fleet) AddAccount(name string, change AccountChange, by Actor) (store.Account, error) {
	f.changing.Lock()
	defer f.changing.Unlock()
	if err := checkNew("account", name, f.records.Accounts); err != nil {
		return store.Account{}, err
	}
	return f.putAccount(store.Account{Name: name}, change, by)
}

// ChangeAccount changes an account, for its bots' next connections. A new
// address clears the token, which would otherwise be sent there.
func (f *Fleet) ChangeAccount(name string, change AccountChange, by Actor) (store.Account, error) {
	f.changing.Lock()
	defer f.changing.Unlock()
	account, exists := f.records.Accounts[name]
	if !exists {
		return account, errNoAccount
	}
	return f.putAccount(account, change, by)
}

func (f *Fleet) putAccount(old store.Account, change AccountChange, by Actor) (account store.Account, err error) {
	account = old
	if account.Address, err = gameAddress(valueOr(change.Address, old.Address)); err != nil {
		return old, err
	}
	if account.Address != old.Address {
		account.Token = secret.Text{}
	}
	account.Token = valueOr(change.Token, account.Token)
	account.Server = valueOr(change.Server, old.Server)
	account.Character = valueOr(change.Character, old.Character)
	account.ClientVersion = valueOr(change.ClientVersion, old.ClientVersion)
	if account.Proxy = valueOr(change.Proxy, old.Proxy); account.Proxy != old.Proxy && by != Operator {
		return old, errOperatorsProxy
	}
	if err := f.checkProxyExists(account.Proxy); err != nil {
		return old, err
	}
	f.options.Secrets.Hold(account.Token)
	return account, f.commit(func() { f.records.Accounts[account.Name] = account }, account.Put())
}

// DeleteAccount removes an account that no bot uses.
func (f *Fleet) DeleteAccount(name string) error {
	return remove(f, f.records.Accounts, "account", name, func() string { return f.botWith(func(b store.Bot) bool { return b.Account == name }) })
}
