// Package versions keeps the builds of the game, and knows which one is active.
package versions

import (
	"cmp"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

const (
	// Starter names the built-in version.
	Starter = "starter"
	// CommandLine names the one that flags gave for this run.
	CommandLine = "command-line"

	maxVersions = 50
)

var errNoVersion = refuse.As(refuse.NotFound, "version not found")

// Version is a compiled build. A change to it makes a new Version, so that a
// connected bot can keep the old one.
type Version struct {
	Name string
	Source
	Catalogue *catalogue.Catalogue

	rules *atomic.Pointer[validate.Rules]
	ruled atomic.Pointer[ruledGate]
}

type ruledGate struct {
	rules *validate.Rules
	gate  *validate.Gate
}

// Gate returns the version's gate, with the rules as they are now.
func (v *Version) Gate() *validate.Gate {
	rules := v.rules.Load()
	if ruled := v.ruled.Load(); ruled != nil && ruled.rules == rules {
		return ruled.gate
	}
	gate, _ := validate.New(v.Catalogue).With(*rules)
	v.ruled.Store(&ruledGate{rules, gate})
	return gate
}

// Manager is safe for concurrent use.
type Manager struct {
	// Activated, if set, hears of each new active version.
	Activated func(*Version)

	store  *store.Store
	rules  atomic.Pointer[validate.Rules]
	active atomic.Pointer[Version]

	mu       sync.Mutex
	compiled map[string]*Version
}

// Open activates the given source for this run or, when that is nil, the stored choice.
func Open(stored *store.Store, given *Source) (*Manager, error) {
	m := &Manager{store: stored, compiled: map[string]*Version{}}
	m.rules.Store(&validate.Rules{})
	_, name, err := stored.VersionNames()
	if given != nil && err == nil {
		name = CommandLine
		m.compiled[name], err = m.compile(name, *given)
	}
	if err != nil {
		return nil, err
	}
	active, err := m.Get(cmp.Or(name, Starter))
	m.active.Store(active)
	return m, err
}

// SetRules gives every version's gate new rules.
func (m *Manager) SetRules(rules validate.Rules) { m.rules.Store(&rules) }

// Active returns the version that new connections use.
func (m *Manager) Active() *Version { return m.active.Load() }

func (m *Manager) compile(name string, source Source) (*Version, error) {
	c, err := source.Compile()
	if err != nil {
		return nil, refuse.As(refuse.Invalid, "%v", err)
	}
	return &Version{Name: name, Source: source, Catalogue: c, rules: &m.rules}, nil
}

// Names lists the versions.
func (m *Manager) Names() ([]string, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.names()
}

func (m *Manager) names() ([]string, error) {
	stored, _, err := m.store.VersionNames()
	names := []string{Starter}
	if m.compiled[CommandLine] != nil {
		names = append(names, CommandLine)
	}
	return append(names, stored...), err
}

// Get returns a version by its name.
func (m *Manager) Get(name string) (*Version, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.get(name)
}

func (m *Manager) get(name string) (*Version, error) {
	if m.compiled[name] == nil {
		source, err := readStored(m.store, name)
		if err != nil {
			return nil, err
		}
		version, err := m.compile(name, source)
		if err != nil {
			return nil, err
		}
		m.compiled[name] = version
	}
	return m.compiled[name], nil
}

// CheckNew says why no version can be added under a name.
func (m *Manager) CheckNew(name string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.checkNew(name)
}

func (m *Manager) checkNew(name string) error {
	names, err := m.names()
	if err != nil {
		return err
	}
	return refuse.BadNewName("version", name, name == CommandLine || slices.Contains(names, name), len(names), maxVersions)
}

// Add stores a dump, in any form that [protocol.ReadBytes] takes.
func (m *Manager) Add(name string, data []byte, options protocol.Options) (*Version, error) {
	dump, err := protocol.ReadBytes(data)
	if err != nil {
		return nil, refuse.As(refuse.Invalid, "cannot read the definitions: %v", err)
	}
	m.mu.Lock()
	defer m.mu.Unlock()
	if err := m.checkNew(name); err != nil {
		return nil, err
	}
	return m.save(name, Source{dump, options})
}

// Change compiles a stored version again, with other options.
func (m *Manager) Change(name string, change func(*protocol.Options)) (*Version, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	old, err := m.getStored(name)
	if err != nil {
		return nil, err
	}
	source := old.Source
	change(&source.Options)
	version, err := m.save(name, source)
	if err == nil && m.Active() == old {
		m.activate(version)
	}
	return version, err
}

func (m *Manager) getStored(name string) (*Version, error) {
	if name == Starter || name == CommandLine {
		return nil, refuse.As(refuse.Conflict, "%s is not a stored version, so it cannot be changed or removed", name)
	}
	return m.get(name)
}

func (m *Manager) save(name string, source Source) (*Version, error) {
	version, err := m.compile(name, source)
	if err != nil {
		return nil, err
	}
	dump, err := source.Dump.Zip()
	if err != nil {
		return nil, err
	}
	mapping, err := json.Marshal(source.Mapping)
	if err != nil {
		return nil, err
	}
	if err := m.store.Save(store.Version{Name: name, Dump: dump, Mapping: string(mapping), Request: source.Request}.Put()); err != nil {
		return nil, err
	}
	m.compiled[name] = version
	return version, nil
}

// Activate makes a version the one for new connections, now and at the next start.
func (m *Manager) Activate(name string) (*Version, error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	version, err := m.get(name)
	if err == nil && name != CommandLine {
		err = m.store.Save(store.Version{Name: name}.Activate())
	}
	if err == nil {
		m.activate(version)
	}
	return version, err
}

func (m *Manager) activate(version *Version) {
	if m.active.Store(version); m.Activated != nil {
		m.Activated(version)
	}
}

// Remove removes a version that is not the active one.
func (m *Manager) Remove(name string) error {
	m.mu.Lock()
	defer m.mu.Unlock()
	if _, err := m.getStored(name); err != nil {
		return err
	}
	_, atNextStart, err := m.store.VersionNames()
	if name == atNextStart || name == m.Active().Name {
		return refuse.As(refuse.Conflict, "%s is the active version; activate another first", name)
	}
	if err == nil {
		err = m.store.Save(store.Version{Name: name}.Delete())
	}
	if err == nil {
		delete(m.compiled, name)
	}
	return err
}
