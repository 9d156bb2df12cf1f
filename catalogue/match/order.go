package match

import (
	"fmt"
	"slices"
)

// maxGap bounds the stretch between two pairs that is aligned.
const maxGap = 200

func topLevelMessages(nodes []*node) []*node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n *node) bool {
		return n.message == nil || !n.TopLevel() || n.Package == standardPackage
	})
}

// gap is the free messages of each build between two pairs that follow each other in both.
type gap struct {
	from, to    *node
	known, next []*node
}

// gaps also counts the places where one pair follows another in the known build.
func (m *matcher) gaps() (gaps []gap, places int) {
	known, next := topLevelMessages(m.known), topLevelMessages(m.next)
	placeOf := map[*node]int{}
	for i, n := range next {
		placeOf[n] = i
	}
	last := -1
	for i, k := range known {
		if k.partner == nil {
			continue
		}
		if last >= 0 {
			places++
			from, to := placeOf[known[last].partner], placeOf[k.partner]
			if from < to && !slices.ContainsFunc(next[from+1:to], func(n *node) bool { return n.partner != nil }) {
				gaps = append(gaps, gap{known[last], k, known[last+1 : i], next[from+1 : to]})
			}
		}
		last = i
	}
	return gaps, places
}

// orderHolds reports whether the obfuscator handed out names in the same order as before.
func (m *matcher) orderHolds() bool {
	gaps, places := m.gaps()
	return places >= fewestSamples && float64(len(gaps))/float64(places) >= trusted
}

func (m *matcher) pairByOrder() {
	if !m.ordered {
		return
	}
	gaps, _ := m.gaps()
	for _, g := range gaps {
		if len(g.known) <= maxGap && len(g.next) <= maxGap {
			for _, pair := range m.align(g) {
				m.pair(pair[0], pair[1], fmt.Sprintf("its shape, and its place between %s and %s", g.from.Name, g.to.Name))
			}
		}
	}
}

func (m *matcher) likeness(k, n *node) int {
	switch {
	case m.fits(k, n):
		return 3
	case m.exact && m.resembles(k, n):
		return 2
	default:
		return 0
	}
}

// align returns the pairs that every best alignment of a gap has.
func (m *matcher) align(g gap) (pairs [][2]*node) {
	rows, columns := len(g.known), len(g.next)
	table := func() [][]int {
		t := make([][]int, rows+1)
		for i := range t {
			t[i] = make([]int, columns+1)
		}
		return t
	}
	// before[i][j] scores the first i and j of each side, and after[i][j] the rest.
	score, before, after := table(), table(), table()
	for i, k := range g.known {
		for j, n := range g.next {
			score[i][j] = m.likeness(k, n)
			before[i+1][j+1] = max(before[i][j+1], before[i+1][j], before[i][j]+score[i][j])
		}
	}
	for i := rows - 1; i >= 0; i-- {
		for j := columns - 1; j >= 0; j-- {
			after[i][j] = max(after[i+1][j], after[i][j+1], after[i+1][j+1]+score[i][j])
		}
	}
	best := after[0][0]
	for i, k := range g.known {
		var options []*node
		canGoUnpaired := false
		for j := range columns + 1 {
			canGoUnpaired = canGoUnpaired || before[i][j]+after[i+1][j] == best
			if j < columns && score[i][j] > 0 && before[i][j]+score[i][j]+after[i+1][j+1] == best {
				options = append(options, g.next[j])
			}
		}
		if len(options) == 1 && !canGoUnpaired {
			pairs = append(pairs, [2]*node{k, options[0]})
		}
	}
	return pairs
}
