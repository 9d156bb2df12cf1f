package catalogue

import (
	"fmt"
	"slices"
	"strings"

	"github.com/missive/missive/protocol"
)

// Difference is what changed between two builds, by top-level type.
type Difference struct {
	Added   []TypeChange `json:"added"`
	Removed []TypeChange `json:"removed"`
	Changed []TypeChange `json:"changed"`
	Note    string       `json:"note,omitempty"`
}

// TypeChange is a top-level message that was added, removed or changed, or a
// top-level enum that was changed.
type TypeChange struct {
	Name     string `json:"name"`
	FullName string `json:"fullName"`
	Kind     string `json:"kind"`
	Login    bool   `json:"login,omitzero"`
	// Breaking is set when something that could be sent before no longer can, or goes otherwise on the wire.
	Breaking bool     `json:"breaking,omitzero"`
	Changes  []Change `json:"changes,omitempty"`
}

// Change is one change inside a type.
type Change struct {
	// Path is a field or an enum value, after the names of the nested types that it is in.
	Path     string `json:"path"`
	What     string `json:"what" enum:"added,removed,renamed,renumbered,retyped"`
	Old      string `json:"old,omitempty"`
	New      string `json:"new,omitempty"`
	Breaking bool   `json:"breaking,omitzero"`
}

func (c Change) String() string {
	if c.Old != "" && c.New != "" {
		return fmt.Sprintf("%s %s: %s → %s", c.Path, c.What, c.Old, c.New)
	}
	return fmt.Sprintf("%s %s: %s", c.Path, c.What, c.Old+c.New)
}

// item is a message or an enum, reduced to what a diff compares.
type item struct {
	*protocol.Naming
	kind    string
	login   bool
	sent    bool // a sender can come across it
	members []itemMember
}

type itemMember struct {
	name        string
	number      int32
	declaration string
	required    bool
	// typeName is the full name of its message or enum, where packages are compared.
	typeName string
}

// Diff compares two builds by clear name, down to fields, numbers, types and enum values.
func Diff(old, next *protocol.Build) Difference {
	// A mapping may give no packages, and then names are compared without them.
	byLocalName := lacksPackages(old) != lacksPackages(next)
	before, beforeKeys := itemsOf(old, byLocalName)
	after, afterKeys := itemsOf(next, byLocalName)
	var d Difference
	changed := map[*protocol.Naming]int{}
	for _, key := range beforeKeys {
		was, is := before[key], after[key]
		if is == nil {
			if was.TopLevel() && was.kind != enumKind {
				d.Removed = append(d.Removed, was.heading(protocol.Kind(was.kind).Sendable()))
			}
			continue
		}
		owner := after[keyOf(outermost(is.Naming), is.login, byLocalName)]
		for _, change := range compareMembers(was, is) {
			if owner == nil { // it was left out as broken
				owner = is
			}
			if _, listed := changed[owner.Naming]; !listed {
				changed[owner.Naming], d.Changed = len(d.Changed), append(d.Changed, owner.heading(false))
			}
			change.Path = strings.TrimPrefix(strings.TrimPrefix(is.FullName, owner.FullName)+"."+change.Path, ".")
			change.Breaking = change.Breaking && was.sent
			entry := &d.Changed[changed[owner.Naming]]
			entry.Changes, entry.Breaking = append(entry.Changes, change), entry.Breaking || change.Breaking
		}
	}
	for _, key := range afterKeys {
		if is := after[key]; before[key] == nil && is.TopLevel() && is.kind != enumKind {
			d.Added = append(d.Added, is.heading(false))
		}
	}
	if unmapped := Unmapped(old) + Unmapped(next); unmapped > 0 {
		d.Note = fmt.Sprintf("%d messages have no clear name, and are compared by wire names, which mean nothing from one build to the next. Map them first.", unmapped)
	}
	return d
}

const enumKind = "enum"

// Unmapped counts the top-level messages that have no clear name.
func Unmapped(b *protocol.Build) (n int) {
	for _, m := range b.Messages {
		if m.TopLevel() && m.Obfuscated() && !m.InEnvelope {
			n++
		}
	}
	return n
}

func lacksPackages(b *protocol.Build) bool {
	return !slices.ContainsFunc(b.Messages, func(m *protocol.Message) bool { return m.Package != "" && m.Form == protocol.ObjectForm })
}

func outermost(n *protocol.Naming) *protocol.Naming {
	for n.Parent != nil {
		n = &n.Parent.Naming
	}
	return n
}

func localName(n *protocol.Naming) string {
	if n.Parent == nil {
		return n.ShortName
	}
	return localName(&n.Parent.Naming) + "." + n.ShortName
}

func keyOf(n *protocol.Naming, login, byLocalName bool) string {
	if byLocalName {
		return fmt.Sprint(login, localName(n))
	}
	return n.FullName
}

func (i *item) heading(breaking bool) TypeChange {
	return TypeChange{Name: i.Name, FullName: i.FullName, Kind: i.kind, Login: i.login, Breaking: breaking}
}

func itemsOf(b *protocol.Build, byLocalName bool) (items map[string]*item, keys []string) {
	items = map[string]*item{}
	sent := sendersNeed(b)
	add := func(i *item) {
		key := keyOf(i.Naming, i.login, byLocalName)
		if items[key] != nil {
			key = i.FullName
		}
		if i.Package != "google.protobuf" {
			i.sent, items[key], keys = sent[i.Naming], i, append(keys, key)
		}
	}
	for _, m := range b.Messages {
		i := &item{Naming: &m.Naming, kind: string(m.Kind), login: m.Login}
		for j := range m.Fields {
			f := &m.Fields[j]
			member := itemMember{name: f.Name, number: int32(f.Number), declaration: declare(f, f.Value().Type.String()), required: f.Required}
			// Not the type's shortest name, which changes when another type takes it.
			if named := f.Value().TypeNaming(); named != nil {
				member.declaration, member.typeName = declare(f, localName(named)), keyOf(named, false, byLocalName)
			}
			i.members = append(i.members, member)
		}
		add(i)
	}
	for _, e := range b.Enums {
		i := &item{Naming: &e.Naming, kind: enumKind, login: e.Parent != nil && e.Parent.Login}
		for _, value := range e.Values {
			i.members = append(i.members, itemMember{name: value.Name, number: value.Number})
		}
		add(i)
	}
	return items, keys
}

func sendersNeed(b *protocol.Build) map[*protocol.Naming]bool {
	needed := map[*protocol.Naming]bool{}
	for _, m := range b.Messages {
		if !m.Kind.Sendable() && !m.InEnvelope {
			continue
		}
		messages, enums := needs(m)
		for _, m := range messages {
			needed[&m.Naming] = true
		}
		for _, e := range enums {
			needed[&e.Naming] = true
		}
	}
	return needed
}

func compareMembers(was, is *item) (changes []Change) {
	find := func(in *item, matches func(itemMember) bool) (itemMember, bool) {
		i := slices.IndexFunc(in.members, matches)
		if i < 0 {
			return itemMember{}, false
		}
		return in.members[i], true
	}
	has := func(in *item, name string) bool {
		_, ok := find(in, func(m itemMember) bool { return m.name == name })
		return ok
	}
	describe := func(m itemMember) string { return strings.TrimSpace(fmt.Sprintf("%s = %d", m.declaration, m.number)) }
	renamed := map[string]bool{}
	for _, old := range was.members {
		if next, ok := find(is, func(m itemMember) bool { return m.name == old.name }); ok {
			if next.number != old.number {
				changes = append(changes, Change{old.name, "renumbered", fmt.Sprint(old.number), fmt.Sprint(next.number), true})
			}
			if next.declaration != old.declaration {
				changes = append(changes, Change{old.name, "retyped", old.declaration, next.declaration, true})
			} else if next.typeName != old.typeName {
				changes = append(changes, Change{old.name, "retyped", old.typeName, next.typeName, true})
			}
		} else if next, ok := find(is, func(m itemMember) bool {
			return m.number == old.number && m.declaration == old.declaration && !has(was, m.name)
		}); ok {
			renamed[next.name], changes = true, append(changes, Change{old.name, "renamed", old.name, next.name, true})
		} else {
			changes = append(changes, Change{Path: old.name, What: "removed", Old: describe(old), Breaking: true})
		}
	}
	for _, next := range is.members {
		if !has(was, next.name) && !renamed[next.name] {
			changes = append(changes, Change{Path: next.name, What: "added", New: describe(next), Breaking: next.required})
		}
	}
	return changes
}
