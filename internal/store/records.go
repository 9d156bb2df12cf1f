package store

import (
	"database/sql"
	"errors"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/secret"
)

// Proxy is a SOCKS5 proxy.
type Proxy struct {
	Name, Address, Username string
	Password                secret.Text
}

// Account is a game account. Its token crosses its Proxy, for every bot that uses it.
type Account struct {
	Name, Address            string
	Token                    secret.Text
	Server                   int
	Character, ClientVersion string
	Proxy                    string
}

// Bot has an Address, and perhaps a Proxy, or else an Account.
type Bot struct {
	Name, Address, Account, Proxy string
	// Online says that it was last told to connect.
	Online bool
	// Profile names its fight profile, if it has one.
	Profile string
}

// Profile is a fight profile.
type Profile struct {
	Name   string
	Spells []bots.Spell
}

// Records is all that is stored, each by its name.
type Records struct {
	Proxies  map[string]Proxy
	Accounts map[string]Account
	Bots     map[string]Bot
	Profiles map[string]Profile
}

// Load reads every record.
func (s *Store) Load() (Records, error) {
	r := Records{map[string]Proxy{}, map[string]Account{}, map[string]Bot{}, map[string]Profile{}}
	var p Proxy
	var a Account
	var b Bot
	var profile, hidden string
	var spell bots.Spell
	return r, errors.Join(
		s.each(`SELECT name, address, username, password FROM proxies`,
			[]any{&p.Name, &p.Address, &p.Username, &hidden},
			func() { p.Password = secret.New(hidden); r.Proxies[p.Name] = p }),
		s.each(`SELECT name, address, token, server, character, client_version, ifnull(proxy, '') FROM accounts`,
			[]any{&a.Name, &a.Address, &hidden, &a.Server, &a.Character, &a.ClientVersion, &a.Proxy},
			func() { a.Token = secret.New(hidden); r.Accounts[a.Name] = a }),
		s.each(`SELECT name, ifnull(address, ''), ifnull(account, ''), ifnull(proxy, ''), online, ifnull(profile, '') FROM bots`,
			[]any{&b.Name, &b.Address, &b.Account, &b.Proxy, &b.Online, &b.Profile},
			func() { r.Bots[b.Name] = b }),
		s.each(`SELECT name, value->>'spell', value->>'target', value->>'mostPerTurn' FROM profiles, json_each(spells) ORDER BY name, key`,
			[]any{&profile, &spell.ID, &spell.Target, &spell.MostPerTurn},
			func() { r.Profiles[profile] = Profile{profile, append(r.Profiles[profile].Spells, spell)} }),
	)
}

func (s *Store) each(query string, columns []any, take func()) error {
	rows, err := s.db.Query(query)
	if err != nil {
		return err
	}
	for rows.Next() {
		if err := rows.Scan(columns...); err != nil {
			return errors.Join(err, rows.Close())
		}
		take()
	}
	return rows.Err()
}

// Write is one change, for [Store.Save].
type Write struct {
	query string
	args  []any
}

// Put adds or replaces the proxy.
func (p Proxy) Put() Write {
	return Write{
		`REPLACE INTO proxies (name, address, username, password) VALUES (?, ?, ?, ?)`,
		[]any{p.Name, p.Address, p.Username, p.Password.Reveal()},
	}
}

// Put adds or replaces the account.
func (a Account) Put() Write {
	return Write{
		`REPLACE INTO accounts (name, address, token, server, character, client_version, proxy) VALUES (?, ?, ?, ?, ?, ?, nullif(?, ''))`,
		[]any{a.Name, a.Address, a.Token.Reveal(), a.Server, a.Character, a.ClientVersion, a.Proxy},
	}
}

// Put adds or replaces the bot.
func (b Bot) Put() Write {
	return Write{
		`REPLACE INTO bots (name, address, account, proxy, online, profile) VALUES (?, nullif(?, ''), nullif(?, ''), nullif(?, ''), ?, nullif(?, ''))`,
		[]any{b.Name, b.Address, b.Account, b.Proxy, b.Online, b.Profile},
	}
}

// Put adds or replaces the profile.
func (p Profile) Put() Write {
	spells, _ := json.Marshal(p.Spells) // numbers and known words
	return Write{`REPLACE INTO profiles (name, spells) VALUES (?, ?)`, []any{p.Name, string(spells)}}
}

// Delete removes the profile.
func (p Profile) Delete() Write { return Write{`DELETE FROM profiles WHERE name = ?`, []any{p.Name}} }

// Delete removes the proxy.
func (p Proxy) Delete() Write { return Write{`DELETE FROM proxies WHERE name = ?`, []any{p.Name}} }

// Delete removes the account.
func (a Account) Delete() Write { return Write{`DELETE FROM accounts WHERE name = ?`, []any{a.Name}} }

// Delete removes the bot.
func (b Bot) Delete() Write { return Write{`DELETE FROM bots WHERE name = ?`, []any{b.Name}} }

// Save makes all the changes or none.
func (s *Store) Save(writes ...Write) error {
	tx, err := s.db.Begin()
	if err != nil {
		return err
	}
	for _, w := range writes {
		if _, err := tx.Exec(w.query, w.args...); err != nil {
			if undo := tx.Rollback(); !errors.Is(undo, sql.ErrTxDone) {
				err = errors.Join(err, undo)
			}
			return err
		}
	}
	return tx.Commit()
}
