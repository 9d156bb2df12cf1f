package match

import (
	"slices"

	"github.com/missive/missive/protocol"
)

// fits reports whether n could be k, given the pairs so far and the obfuscator's habits.
func (m *matcher) fits(k, n *node) bool {
	switch {
	case k.partner != nil || n.partner != nil:
		return k.partner == n
	case k.class() != n.class() || len(n.fields) < len(k.fields) || m.exact && len(n.fields) != len(k.fields):
		return false
	case k.parent != nil && n.parent != nil && (k.parent.partner != nil || n.parent.partner != nil) && k.parent.partner != n.parent:
		return false
	case k.enum != nil:
		return m.enumFits(k, n)
	case !m.shapesFit(k, n):
		return false
	case !slices.ContainsFunc(k.fields, func(f field) bool { return f.target != nil }):
		return true
	}
	key := [2]*node{k, n}
	if verdict, known := m.verdicts[key]; known {
		return verdict
	}
	if m.verdicts == nil {
		m.verdicts = map[[2]*node]bool{}
	}
	m.verdicts[key] = true // for a type that holds itself
	m.verdicts[key] = m.fieldsFit(k, n)
	return m.verdicts[key]
}

// shapesFit is the quick part of fits, which looks no deeper than the fields.
func (m *matcher) shapesFit(k, n *node) bool {
	count := func(in *node, shape int) (count int) {
		for _, f := range in.fields {
			if f.shape == shape {
				count++
			}
		}
		return count
	}
	return !slices.ContainsFunc(k.fields, func(f field) bool {
		return m.numbered && n.fieldLike(f) == nil || !m.numbered && count(n, f.shape) < count(k, f.shape)
	})
}

func (m *matcher) fieldFits(f, other field) bool {
	return f.shape == other.shape && (!m.numbered || f.Number == other.Number) &&
		(f.target == nil || other.target != nil && m.fits(f.target, other.target))
}

// fieldsFit looks for a different field of n for each field of k, by augmenting paths.
func (m *matcher) fieldsFit(k, n *node) bool {
	takenBy := make([]*field, len(n.fields))
	var place func(f *field, tried []bool) bool
	place = func(f *field, tried []bool) bool {
		for i := range n.fields {
			if tried[i] || !m.fieldFits(*f, n.fields[i]) {
				continue
			}
			if tried[i] = true; takenBy[i] == nil || place(takenBy[i], tried) {
				takenBy[i] = f
				return true
			}
		}
		return false
	}
	for i := range k.fields {
		if !place(&k.fields[i], make([]bool, len(n.fields))) {
			return false
		}
	}
	return true
}

// enumFits goes by the values' names where they survive, and allows for an update
// that added or removed a few. Otherwise it goes by their numbers.
func (m *matcher) enumFits(k, n *node) bool {
	const leastOverlap = 0.6
	byName, shared := !n.hasObfuscatedValues(), 0
	for _, value := range k.enum.Values {
		if slices.ContainsFunc(n.enum.Values, func(v protocol.EnumValue) bool {
			return byName && v.Name == value.Name || !byName && v.Number == value.Number
		}) {
			shared++
		}
	}
	if byName {
		return float64(shared) >= leastOverlap*float64(max(len(k.enum.Values), len(n.enum.Values)))
	}
	return shared == len(k.enum.Values) && (!m.exact || shared == len(n.enum.Values))
}

// pairFields returns the fields of two paired messages that can only be each other.
func (m *matcher) pairFields(k, n *node) (pairs [][2]field) {
	// Where nothing was added or removed, a number is enough.
	if m.numbered && len(k.fields) == len(n.fields) && m.shapesFit(k, n) {
		for i, f := range k.fields {
			if other := n.fields[i]; f.target == nil || other.target != nil && (m.fits(f.target, other.target) || m.resembles(f.target, other.target)) {
				pairs = append(pairs, [2]field{f, other})
			}
		}
		return pairs
	}
	alike := func(f, other field) bool {
		return f.shape == other.shape && (f.target == nil || other.target != nil && m.fits(f.target, other.target))
	}
	// Fields that an update put in may have shifted the numbers of those after them.
	unshifted := m.numbered && m.shapesFit(k, n) && (!m.exact || addedAtEnd(k, n))
	for _, f := range k.fields {
		found := slices.DeleteFunc(slices.Clone(n.fields), func(other field) bool { return !alike(f, other) || unshifted && f.Number != other.Number })
		if len(found) != 1 {
			continue
		}
		rivals := slices.ContainsFunc(k.fields, func(rival field) bool { return rival.Field != f.Field && alike(rival, found[0]) })
		if unshifted || !rivals {
			pairs = append(pairs, [2]field{f, found[0]})
		}
	}
	return pairs
}

// addedAtEnd reports whether n's extra fields could not have been put among k's instead.
func addedAtEnd(k, n *node) bool {
	return len(k.fields) == 0 || !slices.ContainsFunc(n.fields[len(k.fields):], func(extra field) bool {
		return extra.shape == k.fields[len(k.fields)-1].shape
	})
}

// resembles is for a type that an update has changed, and whose place says which it is.
func (m *matcher) resembles(k, n *node) bool {
	if k.partner != nil || n.partner != nil || k.class() != n.class() {
		return false
	}
	if k.enum != nil {
		return m.enumFits(k, n)
	}
	shared := 0
	for _, f := range k.fields {
		if n.fieldLike(f) != nil {
			shared++
		}
	}
	return shared > 0 && 2*shared >= max(len(k.fields), len(n.fields))
}
