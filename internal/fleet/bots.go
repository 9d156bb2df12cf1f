package fleet

import (
	"fmt"

	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/store"
)

var errNoBot = notFound("bot")

// Bots returns the records of all bots, by name.
func (f *Fleet) Bots() []store.Bot {
	list := sorted(f, f.records.Bots)
	f.mu.RLock()
	defer f.mu.RUnlock()
	for i := range list {
		list[i] = f.withProxy(list[i])
	}
	return list
}

// Bot returns a bot and its record.
func (f *Fleet) Bot(name string) (*Bot, store.Bot, error) {
	f.mu.RLock()
	defer f.mu.RUnlock()
	if _, exists := f.records.Bots[name]; !exists {
		return nil, store.Bot{}, errNoBot
	}
	return f.bots[name], f.withProxy(f.records.Bots[name]), nil
}

// withProxy fills in the proxy that a bot has from its account.
func (f *Fleet) withProxy(record store.Bot) store.Bot {
	if record.Account != "" {
		record.Proxy = f.records.Accounts[record.Account].Proxy
	}
	return record
}

// AddBot adds a bot, offline. A proxy given with an account becomes the
// account's, so that its token takes no other way, whichever bot uses it.
func (f *Fleet) AddBot(record store.Bot, by Actor) (err error) {
	f.changing.Lock()
	defer f.changing.Unlock()
	if err := checkNew("bot", record.Name, f.bots); err != nil {
		return err
	}
	if err := f.checkProxyExists(record.Proxy); err != nil {
		return err
	}
	var writes []store.Write
	account, hasAccount := f.records.Accounts[record.Account]
	switch {
	case (record.Address == "") == (record.Account == ""):
		return refuse.As(refuse.Invalid, "a bot needs either an address or an account, and not both")
	case record.Address != "":
		if record.Address, err = gameAddress(record.Address); err != nil {
			return err
		}
	case !hasAccount:
		return refuse.As(refuse.Invalid, "there is no account %q", record.Account)
	case record.Proxy == "" || record.Proxy == account.Proxy:
	case by != Operator:
		return errOperatorsProxy
	case account.Proxy != "":
		return refuse.As(refuse.Conflict, "the account %s goes through the proxy %s; change that on the account", account.Name, account.Proxy)
	default:
		account.Proxy = record.Proxy
		writes = append(writes, account.Put())
	}
	if hasAccount {
		record.Proxy = ""
	}
	return f.commit(func() {
		if f.records.Bots[record.Name], f.bots[record.Name] = record, f.newBot(record.Name); hasAccount {
			f.records.Accounts[account.Name] = account
		}
	}, append(writes, record.Put())...)
}

// Connect connects a bot, now and at the next start.
func (f *Fleet) Connect(name string) error {
	return f.control(name, func(bot *Bot) error {
		err := f.saveOnline(name, true)
		if err == nil {
			bot.Connect()
		}
		return err
	})
}

// Disconnect takes a bot offline, even when that cannot be stored for the next start.
func (f *Fleet) Disconnect(name string) error {
	return f.control(name, func(bot *Bot) error {
		defer bot.Disconnect()
		if err := f.saveOnline(name, false); err != nil {
			return fmt.Errorf("the bot is offline, but will connect at the next start: %w", store.Explain(err))
		}
		return nil
	})
}

func (f *Fleet) saveOnline(name string, online bool) error {
	f.changing.Lock()
	defer f.changing.Unlock()
	record := f.records.Bots[name]
	if record.Online == online {
		return nil
	}
	record.Online = online
	return f.commit(func() { f.records.Bots[name] = record }, record.Put())
}

// DeleteBot removes a bot. Once that is stored, it calls stopPlay, disconnects the bot and drops its events.
func (f *Fleet) DeleteBot(name string, stopPlay func()) error {
	return f.control(name, func(bot *Bot) error {
		f.changing.Lock()
		err := f.commit(func() { delete(f.records.Bots, name) }, store.Bot{Name: name}.Delete())
		f.changing.Unlock()
		if err != nil {
			return err
		}
		bot.gone = true
		stopPlay()
		bot.Disconnect()
		f.options.Events.Forget(name)
		// Only now is the name free, or a new bot would share its events with the old.
		f.changing.Lock()
		defer f.changing.Unlock()
		f.mu.Lock()
		defer f.mu.Unlock()
		delete(f.bots, name)
		return nil
	})
}

func (f *Fleet) control(name string, act func(*Bot) error) error {
	bot, _, err := f.Bot(name)
	if err != nil {
		return err
	}
	bot.control.Lock()
	defer bot.control.Unlock()
	if bot.gone {
		return errNoBot
	}
	return act(bot)
}
