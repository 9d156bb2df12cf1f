// Package config holds the settings. Each is declared once, in settings.go, and
// takes its value from the last of these that gives one: its default, the file
// in the data folder, the environment, and --set.
package config

import (
	"errors"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json/jsontext"
)

// DataEnv is the variable that names the data folder.
const DataEnv = envPrefix + "DATA"

// Source is where a setting has its value from.
type Source string

// The sources, weakest first.
const (
	FromDefault     Source = "default"
	FromFile        Source = "file"
	FromEnvironment Source = "environment"
	FromFlag        Source = "flag"
)

type entry struct {
	value  any
	source Source
}

// Values are the settings at one moment. They are read-only.
type Values map[*Declaration]entry

func (v Values) of(d *Declaration) entry {
	if e, ok := v[d]; ok {
		return e
	}
	return entry{value: d.Default, source: FromDefault}
}

// Source returns where a setting has its value from.
func (v Values) Source(d *Declaration) Source { return v.of(d).source }

// Config is the settings of a running service. It is safe for concurrent use.
type Config struct {
	// Started are the values at start, which settings that need a restart keep.
	Started Values
	// MCPErr says what is wrong with an mcp.* setting. That turns the endpoint
	// off, where any other wrong setting stops the start.
	MCPErr error
	// BorrowErr does the same for borrow.*, which turns only borrowing off.
	BorrowErr error
	// Apply, if set, is called with the values that a change would lead to. It
	// refuses them, or returns what to do once they are saved.
	Apply func(next Values, changed []*Declaration) (commit func(), err error)

	path     string
	changing sync.Mutex
	current  atomic.Pointer[Values]
}

// Load reads the settings of a data folder, an environment as os.Environ gives
// it, and KEY=VALUE flags.
func Load(folder string, environment, flags []string) (*Config, error) {
	c := &Config{path: filepath.Join(folder, FileName), Started: Values{}}
	saved, err := readFile(c.path)
	if err != nil {
		return nil, err
	}
	var fatal error
	faults := map[*Declaration]error{}
	take := func(name string, d *Declaration, err error, text jsontext.Value, source Source, where string) {
		var value any
		if err == nil {
			value, err = d.parse(text)
		}
		if d != nil {
			name = d.Key
		}
		section, _, _ := strings.Cut(strings.NewReplacer(envPrefix, "", "_", ".").Replace(name), ".")
		switch section = strings.ToLower(section); {
		case err == nil:
			c.Started[d] = entry{value, source}
			delete(faults, d)
		case section == "mcp":
			faults[d] = errors.Join(faults[d], fmt.Errorf("%s: %w", where, err))
		case section == "borrow":
			c.BorrowErr = errors.Join(c.BorrowErr, fmt.Errorf("%s: %w", where, err))
		default:
			fatal = errors.Join(fatal, fmt.Errorf("%s: %w", where, err))
		}
	}
	for _, key := range slices.Sorted(maps.Keys(saved)) {
		d, err := Find(key)
		take(key, d, err, saved[key], FromFile, c.path)
	}
	for _, pair := range environment {
		name, text, _ := strings.Cut(pair, "=")
		if text != "" && name != DataEnv && (strings.HasPrefix(name, envPrefix) || len(byEnv.Find(name)) > 0) {
			if d, err := find(&byEnv, name); err == nil || len(byEnv.Nearest(name)) > 0 {
				take(name, d, err, fromText(text), FromEnvironment, "the environment")
			}
		}
	}
	for _, pair := range flags {
		key, text, hasValue := strings.Cut(pair, "=")
		d, err := Find(key)
		if err == nil && !hasValue {
			err = fmt.Errorf("write %s=VALUE", d.Key)
		}
		take(key, d, err, fromText(text), FromFlag, "--set")
	}
	for _, d := range append(Declarations(), nil) {
		c.MCPErr = errors.Join(c.MCPErr, faults[d])
	}
	c.current.Store(&c.Started)
	return c, fatal
}

// Current returns the values as last saved.
func (c *Config) Current() Values { return *c.current.Load() }

// State is a setting with its value.
type State struct {
	Declaration
	Value   any    `json:"value" doc:"A secret shows only whether it is set."`
	Source  Source `json:"source" enum:"default,file,environment,flag"`
	Pending bool   `json:"pending,omitzero" doc:"The value waits for a restart."`
}

// State returns how a setting stands.
func (c *Config) State(d *Declaration) State {
	now := c.Current().of(d)
	return State{*d, now.value, now.source, d.Restart && !equal(now.value, c.Started.of(d).value)}
}
