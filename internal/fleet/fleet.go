// Package fleet keeps the service's bots, with their accounts and proxies: in
// memory for use, and in the store before any change is acknowledged.
package fleet

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"go.uber.org/zap"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/secret"
	"github.com/missive/missive/validate"
)

// Options are what a fleet needs.
type Options struct {
	Store *store.Store
	// Gate returns the source of gates for the build that is active now.
	Gate      func() func() *validate.Gate
	RateLimit func() int
	Secrets   *secret.Keeper
	Events    *events.Log
	Log       *zap.Logger
	// Follower returns what else takes a bot's traffic.
	Follower func() func(bots.Traffic)
	// SandboxGame and SandboxLogin are what the address "sandbox" stands for.
	SandboxGame, SandboxLogin string
}

// Fleet is safe for concurrent use.
type Fleet struct {
	options Options

	// changing lets one change at a time reach the disk. mu is held only to
	// touch the maps, so that sending never waits for a write.
	changing sync.Mutex
	mu       sync.RWMutex
	records  store.Records
	bots     map[string]*Bot
}

// Bot is a running bot.
type Bot struct {
	*bots.Bot

	// control keeps what is stored of a bot in step with what it was told last.
	control sync.Mutex
	gone    bool
}

// Open loads the stored bots, and connects those that were online.
func Open(options Options) (*Fleet, error) {
	records, err := options.Store.Load()
	if err != nil {
		return nil, fmt.Errorf("cannot read the store: %w", err)
	}
	f := &Fleet{options: options, records: records, bots: map[string]*Bot{}}
	for _, account := range records.Accounts {
		options.Secrets.Hold(account.Token)
	}
	for _, proxy := range records.Proxies {
		options.Secrets.Hold(proxy.Password)
	}
	for name := range records.Bots {
		f.bots[name] = f.newBot(name)
	}
	for name, bot := range f.bots {
		if records.Bots[name].Online {
			bot.Resume()
		}
	}
	return f, nil
}

func (f *Fleet) newBot(name string) *Bot {
	return &Bot{Bot: bots.New(name, bots.Options{
		RateLimit: f.options.RateLimit, Secrets: f.options.Secrets,
		Sink:    sink{f.options.Events, f.options.Log, f.options.Follower()},
		Route:   func() (bots.Route, error) { return f.route(name) },
		Profile: func() []bots.Spell { return f.spellsOf(name) },
	})}
}

// Close disconnects every bot. Those that were online connect at the next start.
func (f *Fleet) Close() {
	var closing sync.WaitGroup
	f.mu.RLock()
	for _, bot := range f.bots {
		closing.Go(func() {
			bot.control.Lock()
			defer bot.control.Unlock()
			if bot.gone = true; bot.Status().State != bots.Offline {
				bot.Disconnect()
			}
		})
	}
	f.mu.RUnlock()
	closing.Wait()
}

// commit saves changes and then makes them in memory. The caller holds f.changing.
func (f *Fleet) commit(apply func(), writes ...store.Write) error {
	if err := f.options.Store.Save(writes...); err != nil {
		return fmt.Errorf("cannot save the change: %w", err)
	}
	f.mu.Lock()
	defer f.mu.Unlock()
	apply()
	return nil
}

// remove deletes a record, unless user names what still uses it.
func remove[T interface{ Delete() store.Write }](f *Fleet, records map[string]T, kind, name string, user func() string) error {
	f.changing.Lock()
	defer f.changing.Unlock()
	record, exists := records[name]
	if !exists {
		return notFound(kind)
	}
	if by := user(); by != "" {
		return refuse.As(refuse.Conflict, "%s uses this %s; change or delete that first", by, kind)
	}
	return f.commit(func() { delete(records, name) }, record.Delete())
}

func (f *Fleet) botWith(holds func(store.Bot) bool) string {
	for _, bot := range f.records.Bots {
		if holds(bot) {
			return "the bot " + bot.Name
		}
	}
	return ""
}

func sorted[T any](f *Fleet, records map[string]T) []T {
	f.mu.RLock()
	defer f.mu.RUnlock()
	list := make([]T, 0, len(records))
	for _, name := range slices.Sorted(maps.Keys(records)) {
		list = append(list, records[name])
	}
	return list
}
