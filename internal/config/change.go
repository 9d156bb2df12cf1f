package config

import (
	"fmt"
	"maps"
	"reflect"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/secret"
)

// Set checks a value and saves it.
func (c *Config) Set(d *Declaration, text jsontext.Value) error {
	value, err := d.parse(text)
	if err != nil {
		return refuse.As(refuse.Invalid, "%v", err)
	}
	if source := c.Current().Source(d); source == FromEnvironment || source == FromFlag {
		return refuse.As(refuse.Conflict, "%s is set by the %s that Missive was started with; change it there", d.Key, source)
	}
	if d.Type != "secret" {
		if text, err = json.Marshal(value, json.Deterministic(true)); err != nil {
			return err
		}
	}
	return c.change(func(saved file, next Values) []*Declaration {
		saved[d.Key], next[d] = text, entry{value, FromFile}
		return []*Declaration{d}
	})
}

// Reset removes the chosen settings from the file, and returns those that it held.
func (c *Config) Reset(chosen func(*Declaration) bool) (reset []*Declaration, err error) {
	err = c.change(func(saved file, next Values) []*Declaration {
		for _, d := range declarations {
			if !chosen(d) || saved[d.Key] == nil && next.Source(d) != FromFile {
				continue
			}
			delete(saved, d.Key)
			if reset = append(reset, d); next.Source(d) == FromFile {
				delete(next, d)
			}
		}
		return reset
	})
	return reset, err
}

// change edits the file as it now is on disk, so that an edit by hand is not lost.
func (c *Config) change(edit func(saved file, next Values) (changed []*Declaration)) error {
	c.changing.Lock()
	defer c.changing.Unlock()
	saved, err := readFile(c.path)
	if err != nil {
		return err
	}
	next, commit := maps.Clone(c.Current()), func() {}
	changed := edit(saved, next)
	if c.Apply != nil {
		if commit, err = c.Apply(next, changed); err != nil {
			return refuse.As(refuse.Invalid, "%v", err)
		}
	}
	if err := saved.write(c.path); err != nil {
		return fmt.Errorf("cannot save the settings: %w", err)
	}
	c.current.Store(&next)
	commit()
	return nil
}

func equal(a, b any) bool {
	if text, ok := a.(secret.Text); ok {
		return text.Reveal() == b.(secret.Text).Reveal()
	}
	return reflect.DeepEqual(a, b)
}
