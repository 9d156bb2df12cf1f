package grid_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/bots/grid"
	"github.com/missive/missive/internal/testkit"
)

// Most walks list every cell. Monsters' walks, and a few others, skip along straight lines.
func TestRealWalksFollowTheGrid(t *testing.T) {
	steps, neighbours, directions := 0, 0, map[grid.Direction]bool{}
	for file, name := range map[string]string{"2024-08": "MapMovementEvent", "2025-01-obfuscated": "igg"} {
		for _, frame := range testkit.Lines[struct {
			Type   string         `json:"type"`
			Fields jsontext.Value `json:"fields"`
		}](t, "dofus/frames/"+file+".jsonl") {
			if !strings.HasSuffix(frame.Type, name) {
				continue
			}
			walk := testkit.Parse[struct {
				Cells     []grid.Cell    `json:"cells"`
				Direction grid.Direction `json:"direction"`
			}](strings.NewReplacer("ekom", "cells", "ekon", "direction").Replace(string(frame.Fields)))
			for i := 1; i < len(walk.Cells); i++ {
				line, d, ok := grid.Line(walk.Cells[i-1], walk.Cells[i])
				if !ok {
					t.Errorf("%d and %d are not in line in %s", walk.Cells[i-1], walk.Cells[i], frame.Fields)
				}
				if steps++; len(line) == 1 {
					neighbours++
				}
				if i == len(walk.Cells)-1 && d == walk.Direction {
					directions[d] = true
				}
			}
		}
	}
	if steps != 2054 || neighbours != 2009 || len(directions) != 8 {
		t.Errorf("of %d steps, %d join neighbours; %d directions are confirmed by how a walk ends", steps, neighbours, len(directions))
	}
}

func TestPathsAreWalkableAndPackLosslessly(t *testing.T) {
	r := rand.New(rand.NewPCG(7, 8))
	found := 0
	for range 300 {
		var closed [grid.Cells]bool
		for range r.IntN(250) {
			closed[r.IntN(grid.Cells)] = true
		}
		from, to := grid.Cell(r.IntN(grid.Cells)), grid.Cell(r.IntN(grid.Cells))
		closed[from] = false
		path := grid.Path(from, to, func(c grid.Cell) bool { return closed[c] })
		if path == nil {
			if reachable(from, closed)[to] {
				t.Fatalf("no path from %d to %d was found", from, to)
			}
			continue
		}
		found++
		unpacked, _, ok := grid.Unpack(grid.KeyCells(path))
		if path[0] != from || path[len(path)-1] != to || !ok || !slices.Equal(unpacked, path) || slices.ContainsFunc(path, func(c grid.Cell) bool { return closed[c] }) {
			t.Fatalf("from %d to %d: %v, unpacked %v", from, to, path, unpacked)
		}
	}
	if found < 100 {
		t.Errorf("only %d paths were tried", found)
	}
}

// reachable floods across cells' sides.
func reachable(from grid.Cell, closed [grid.Cells]bool) map[grid.Cell]bool {
	seen := map[grid.Cell]bool{from: true}
	for queue := []grid.Cell{from}; len(queue) > 0; queue = queue[1:] {
		for d := grid.Direction(1); d < 8; d += 2 {
			if next, ok := queue[0].Step(d); ok && !closed[next] && !seen[next] {
				seen[next], queue = true, append(queue, next)
			}
		}
	}
	return seen
}

func TestKeyCells(t *testing.T) {
	if got, want := grid.KeyCells([]grid.Cell{300, 301, 302, 330}), []int{300, 302 | 2<<12, 330 | 2<<12}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
	for _, keys := range [][]int{nil, {560}, {-1}, {8 << 12}, {13, 14}, {1, 1}} {
		if _, _, ok := grid.Unpack(keys); ok {
			t.Errorf("%v is taken as a path", keys)
		}
	}
}
