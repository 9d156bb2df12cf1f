package fleet

import (
	"github.com/missive/missive/bots"
	"github.com/missive/missive/internal/store"
)

var errNoProfile = notFound("fight profile")

// Profiles returns all fight profiles, by name.
func (f *Fleet) Profiles() []store.Profile { return sorted(f, f.records.Profiles) }

func (f *Fleet) spellsOf(bot string) []bots.Spell {
	f.mu.RLock()
	defer f.mu.RUnlock()
	return f.records.Profiles[f.records.Bots[bot].Profile].Spells
}

// SaveProfile adds a profile, or changes one that exists. Bots follow it from their next turn.
func (f *Fleet) SaveProfile(profile store.Profile, isNew bool) error {
	f.changing.Lock()
	defer f.changing.Unlock()
	if isNew {
		if err := checkNew("fight profile", profile.Name, f.records.Profiles); err != nil {
			return err
		}
	} else if _, exists := f.records.Profiles[profile.Name]; !exists {
		return errNoProfile
	}
	return f.commit(func() { f.records.Profiles[profile.Name] = profile }, profile.Put())
}

// DeleteProfile removes a profile that no bot has.
func (f *Fleet) DeleteProfile(name string) error {
	// An assistant may be offered profiles and not bots, so the bot is not named.
	return remove(f, f.records.Profiles, "fight profile", name, func() string {
		if f.botWith(func(b store.Bot) bool { return b.Profile == name }) != "" {
			return "a bot"
		}
		return ""
	})
}

// GiveProfile sets a bot's profile. An empty name takes it away.
func (f *Fleet) GiveProfile(bot, profile string) error {
	f.changing.Lock()
	defer f.changing.Unlock()
	record, exists := f.records.Bots[bot]
	if !exists {
		return errNoBot
	}
	if _, exists := f.records.Profiles[profile]; !exists && profile != "" {
		return errNoProfile
	}
	record.Profile = profile
	return f.commit(func() { f.records.Bots[bot] = record }, record.Put())
}
