// Package grid is the geometry of a map: 560 diamond-shaped cells, in 40
// staggered rows of 14.
package grid

import "slices"

const (
	// Cells is how many cells a map has. They are numbered from 0, row by row.
	Cells = 560
	// Width is how many cells a row has.
	Width = 14

	directionShift = 12
)

// Cell is a cell's number.
type Cell int

// Direction is one of the game's eight, clockwise from 0, east. The odd ones
// cross a cell's side, and the even ones its corner.
type Direction int

// steps are the directions in coordinates whose axes run along the cells' sides.
var steps = [8]struct{ x, y int }{{1, 1}, {1, 0}, {1, -1}, {0, -1}, {-1, -1}, {-1, 0}, {-1, 1}, {0, 1}}

// Valid reports whether c is on the map.
func (c Cell) Valid() bool { return 0 <= c && c < Cells }

// XY returns the cell's coordinates.
func (c Cell) XY() (x, y int) {
	row, column := int(c)/Width, int(c)%Width
	return column + (row+1)/2, column - row/2
}

// Distance counts the steps to another cell in a fight, where there are no diagonals.
func (c Cell) Distance(to Cell) int {
	x, y := c.XY()
	toX, toY := to.XY()
	return max(x-toX, toX-x) + max(y-toY, toY-y)
}

// Step returns the neighbour in a direction. ok is false at the map's edge.
func (c Cell) Step(d Direction) (next Cell, ok bool) {
	x, y := c.XY()
	x, y = x+steps[d].x, y+steps[d].y
	row := x - y
	column := y + row/2
	next = Cell(row*Width + column)
	return next, row >= 0 && column >= 0 && column < Width && next.Valid()
}

// Line returns the cells after from, up to and with to, if they lie in one direction.
func Line(from, to Cell) (cells []Cell, d Direction, ok bool) {
	for d := range Direction(len(steps)) {
		cells = cells[:0]
		for at, ok := from.Step(d); ok; at, ok = at.Step(d) {
			if cells = append(cells, at); at == to {
				return cells, d, true
			}
		}
	}
	return nil, 0, false
}

// Path returns a shortest way between two cells, both included, or nil when
// there is none. It cuts no corner of a blocked cell.
func Path(from, to Cell, blocked func(Cell) bool) []Cell {
	const sideCost, cornerCost = 2, 3
	var previous [Cells]Cell
	var cost [Cells]int // 0 until a cell is reached
	// Costs are small integers, so a list for each serves as the priority queue.
	byCost := map[int][]Cell{1: {from}}
	cost[from] = 1
	for now := 1; len(byCost) > 0; now++ {
		for _, at := range byCost[now] {
			for d := range Direction(len(steps)) {
				next, ok := at.Step(d)
				total := now + sideCost
				if d%2 == 0 {
					total, ok = now+cornerCost, ok && !cornerBlocked(at, d, blocked)
				}
				if ok && !blocked(next) && (cost[next] == 0 || total < cost[next]) {
					cost[next], previous[next] = total, at
					byCost[total] = append(byCost[total], next)
				}
			}
		}
		delete(byCost, now)
	}
	if cost[to] == 0 {
		return nil
	}
	path := []Cell{to}
	for at := to; at != from; at = previous[at] {
		path = append(path, previous[at])
	}
	slices.Reverse(path)
	return path
}

func cornerBlocked(at Cell, d Direction, blocked func(Cell) bool) bool {
	left, hasLeft := at.Step((d + 7) % 8)
	right, hasRight := at.Step(d + 1)
	return hasLeft && blocked(left) || hasRight && blocked(right)
}

// KeyCells packs a path as a movement request has it: its start, each turn and
// its end, as cell | direction << 12.
func KeyCells(path []Cell) []int {
	var keys []int
	heading := Direction(-1)
	for i, at := range path[:len(path)-1] {
		if _, d, _ := Line(at, path[i+1]); d != heading {
			heading, keys = d, append(keys, int(at)|int(d)<<directionShift)
		}
	}
	return append(keys, int(path[len(path)-1])|int(max(heading, 0))<<directionShift)
}

// Unpack returns the whole path of some key cells, and the way that it ends
// facing. ok is false unless each lies straight from the one before.
func Unpack(keys []int) (path []Cell, facing Direction, ok bool) {
	for _, key := range keys {
		at := Cell(key & (1<<directionShift - 1))
		if facing = Direction(key >> directionShift); !at.Valid() || facing < 0 || int(facing) >= len(steps) {
			return nil, 0, false
		}
		leg := []Cell{at}
		if len(path) > 0 {
			if leg, _, ok = Line(path[len(path)-1], at); !ok {
				return nil, 0, false
			}
		}
		path = append(path, leg...)
	}
	return path, facing, len(path) > 0
}
