// Package match proposes clear names for an obfuscated build, from a build whose
// names are known.
//
// A wrong name sends a wrong message, so a pair is proposed only when nothing
// else fits as well, and each comes with its evidence. The steps:
//
//  1. Pair the types that stay alone in fitting each other even if fields were
//     renumbered and decoys added.
//  2. Learn from those pairs what the obfuscator did, and so which stronger
//     evidence can be trusted: exact shapes, field numbers, the order of wire names.
//  3. Apply that evidence, and follow fields from paired types to their types,
//     until nothing more is learnt.
package match

import (
	"fmt"
	"slices"

	"github.com/missive/missive/protocol"
)

const (
	// A habit of the obfuscator is trusted when this share of the first pairs shows it.
	trusted       = 0.75
	fewestSamples = 8
	maxCandidates = 8
	maxCounted    = 100
	// The work can grow with the square of a build's types.
	maxTypes = 20_000
)

// Result is a proposal.
type Result struct {
	Mapping protocol.Mapping
	// Messages counts the top-level messages that the mapping names.
	Messages int
	// Ties are the known messages that were left unmatched.
	Ties []Tie
}

// Tie is a known message that several messages fit, or none.
type Tie struct {
	Name string `json:"name"`
	// Candidates lists the first few, and Count is how many there are, up to 100.
	Candidates []string `json:"candidates"`
	Count      int      `json:"count"`
}

// matcher holds the pairs so far, and what it takes the obfuscator to have done.
type matcher struct {
	known, next []*node
	// outlines are those of next, side by side so that they are quick to go through.
	outlines []outline
	// exact is set when no decoy fields are expected, and numbered when fields keep their numbers.
	exact, numbered, ordered bool
	pairs                    int
	verdicts                 map[[2]*node]bool
}

// Propose names the types of next after those of known. If known has wire names
// of its own, from a mapping, their order is evidence too.
func Propose(known, next *protocol.Build) (Result, error) {
	if types := max(len(known.Messages)+len(known.Enums), len(next.Messages)+len(next.Enums)); types > maxTypes {
		return Result{}, fmt.Errorf("a build has %d types, and at most %d can be matched", types, maxTypes)
	}
	m := &matcher{known: nodesOf(known), next: nodesOf(next)}
	for _, n := range m.next {
		m.outlines = append(m.outlines, n.outline)
	}
	m.pairGiven(known, next)
	m.settle()
	m.learnHabits()
	if m.exact {
		// Step 1 assumed that no field was removed. These pairs are found again, on better grounds.
		m.known, m.next, m.pairs = nodesOf(known), nodesOf(next), 0
		m.pairGiven(known, next)
	}
	m.settle()
	m.ordered = m.orderHolds()
	m.settle()
	return m.result(), nil
}

// pairGiven pairs the types that have the same clear name, and the envelopes.
func (m *matcher) pairGiven(known, next *protocol.Build) {
	byName, byMessage := map[string]*node{}, map[*protocol.Message]*node{}
	for _, n := range m.next {
		if byMessage[n.message] = n; !n.Obfuscated() {
			byName[n.FullName] = n
		}
	}
	for _, k := range m.known {
		switch {
		case byName[k.FullName] != nil:
			m.pair(k, byName[k.FullName], "it has this name already")
		case known.Game != nil && next.Game != nil && k.message == known.Game.Message:
			m.pair(k, byMessage[next.Game.Message], "it has the shape of the game envelope")
		}
	}
}

func (m *matcher) pair(k, n *node, evidence string) {
	if k.partner == nil && n.partner == nil && k.class() == n.class() {
		k.partner, n.partner, n.evidence = n, k, evidence
		m.pairs++
		m.verdicts = nil
	}
}

// settle goes on until no kind of evidence gives another pair, always taking the strongest that does.
func (m *matcher) settle() {
	for before := -1; before != m.pairs; {
		before = m.pairs
		for _, step := range []func(){m.pairByReference, m.pairByShape, m.pairByOrder} {
			if step(); before != m.pairs {
				break
			}
		}
	}
}

func (m *matcher) learnHabits() {
	var samples, sameSize, sameNumbers float64
	for _, k := range m.known {
		if n := k.partner; n != nil && k.message != nil && len(k.fields) >= 2 {
			if samples++; len(k.fields) == len(n.fields) {
				sameSize++
			}
			if !slices.ContainsFunc(k.fields, func(f field) bool { return n.fieldLike(f) == nil }) {
				sameNumbers++
			}
		}
	}
	// A message that grew can take on another's exact shape. Where some did, only their order makes up for that.
	const nearlyAll = 0.98
	m.exact = samples >= fewestSamples && (sameSize/samples >= nearlyAll || sameSize/samples >= trusted && m.orderHolds())
	m.numbered = samples >= fewestSamples && sameNumbers/samples >= trusted
	m.verdicts = nil
}

// candidates returns the first so many of the free types that fit a free known one.
func (m *matcher) candidates(k *node, most int) (found []*node) {
	wanted := k.outline
	for i, offered := range m.outlines {
		if wanted&^offered != 0 || m.exact && wanted != offered {
			continue
		}
		if n := m.next[i]; n.partner == nil && m.fits(k, n) && m.sameUse(k, n) {
			if found = append(found, n); len(found) == most {
				break
			}
		}
	}
	return found
}

// sameUse compares whether two types are fields of others.
func (m *matcher) sameUse(k, n *node) bool { return k.used == n.used || !m.exact && n.used }

// pairByShape pairs a known type with the only one that fits it, unless another
// known type has as good a claim.
func (m *matcher) pairByShape() {
	var only [][2]*node
	claims, alike := map[*node]int{}, map[outline][]*node{}
	for _, k := range m.known {
		if k.partner != nil || !k.TopLevel() && k.parent.partner == nil {
			continue
		}
		if found := m.candidates(k, 2); len(found) == 1 {
			only = append(only, [2]*node{k, found[0]})
			claims[found[0]]++
		} else if m.exact { // with decoys, a small type fits every larger one, which is no claim
			alike[k.outline] = append(alike[k.outline], k)
		}
	}
	only = slices.DeleteFunc(only, func(pair [2]*node) bool {
		n := pair[1]
		return claims[n] > 1 || slices.ContainsFunc(alike[n.outline], func(rival *node) bool { return m.fits(rival, n) && m.sameUse(rival, n) })
	})
	for _, pair := range only {
		m.pair(pair[0], pair[1], pair[0].shapeEvidence(pair[1]))
	}
}

// pairByReference follows the fields of paired messages to their types, and
// from paired types out to the messages that they are declared in.
func (m *matcher) pairByReference() {
	for _, k := range m.known {
		if k.partner == nil {
			continue
		}
		if k.parent != nil && k.partner.parent != nil {
			m.pair(k.parent, k.partner.parent, "it declares "+k.Name)
		}
		for _, pair := range m.pairFields(k, k.partner) {
			if from, to := pair[0].target, pair[1].target; from != nil && !from.isLane() {
				m.pair(from, to, "it is the type of "+k.Name+"."+pair[0].Name)
			}
		}
	}
}

func (m *matcher) result() (r Result) {
	r.Mapping = protocol.Mapping{}
	for _, k := range m.known {
		n, isMessage := k.partner, k.message != nil && k.TopLevel() && k.Package != standardPackage
		if n == nil && isMessage && !k.isLane() {
			found := m.candidates(k, maxCounted)
			tie := Tie{Name: k.Name, Count: len(found)}
			for _, n := range found[:min(len(found), maxCandidates)] {
				tie.Candidates = append(tie.Candidates, n.WireName)
			}
			r.Ties = append(r.Ties, tie)
		}
		if n == nil || k.Obfuscated() || n.WireName == k.FullName {
			continue
		}
		entry := protocol.MappedType{Name: k.ShortName, Fields: m.memberNames(k, n), Evidence: n.evidence}
		if k.TopLevel() {
			entry.Package = k.Package
		}
		if r.Mapping[n.WireName] = entry; isMessage {
			r.Messages++
		}
	}
	return r
}

func (m *matcher) memberNames(k, n *node) map[string]string {
	names := map[string]string{}
	if k.enum != nil && n.hasObfuscatedValues() && (m.numbered || m.exact) && len(k.enum.Values) == len(n.enum.Values) {
		for _, value := range n.enum.Values {
			if name := k.enum.NameOf(value.Number); name != "" {
				names[value.WireName] = name
			}
		}
	}
	for _, pair := range m.pairFields(k, n) {
		if names[pair[1].WireName] = pair[0].Name; pair[0].Oneof != "" && !n.hasField(pair[1].Oneof) {
			names[pair[1].Oneof] = pair[0].Oneof
		}
	}
	return names
}
