package sandbox

import (
	"fmt"
	"slices"

	"github.com/missive/missive/bots/grid"
)

const (
	startCell = 300
	// Each player on a map hears of all the others, so a crowd is split into copies of the world.
	playersInAWorld = 50
)

// place is a map. Its exits are its west and east edges.
type place struct {
	id, west, east int64
	obstacles      []grid.Cell
}

var places = []place{
	{id: 154010882, west: 154010370, east: 154011394, obstacles: []grid.Cell{172, 173, 174, 175, 176, 186, 187, 188, 189}},
	{id: 154011394, west: 154010882, obstacles: []grid.Cell{231, 245, 259, 273, 287, 301, 315, 329, 343}},
	{id: 154010370, east: 154010882},
}

func (p *player) actor() fields {
	return fields{
		"actor_id":          p.id,
		"disposition":       fields{"cell_id": p.cell, "direction": "DIRECTION_SOUTH_EAST"},
		"actor_information": fields{"role_play_actor": fields{"named_actor": fields{"name": p.name}}},
	}
}

// admit gives a new client the first world that has room.
func (s *Server) admit(c *client) {
	if c.world = slices.IndexFunc(s.populations, func(n int) bool { return n < playersInAWorld }); c.world < 0 {
		c.world, s.populations = len(s.populations), append(s.populations, 0)
	}
	s.populations[c.world]++
	s.guests++
	// A guest can chat and walk without logging in.
	c.player = newPlayer(s.guests, fmt.Sprintf("Guest-%d", s.guests))
}

func (c *client) sharesMap(other *client) bool {
	return other == c || other.world == c.world && other.player.place == c.player.place && other.player.fight == nil
}

func (c *client) isNeighbour(other *client) bool { return other != c && c.sharesMap(other) }

func (c *client) enterMap(to *place, cell grid.Cell) {
	c.leaveMap()
	c.player.place, c.player.cell, c.player.visible, c.player.fight = to, cell, true, nil
	c.send("MapCurrentEvent", fields{"map_id": to.id})
	c.broadcast(c.isNeighbour, "GameRolePlayShowActorsEvent", fields{"actors": []fields{c.player.actor()}})
}

func (c *client) leaveMap() {
	if c.player != nil && c.player.visible && !c.server.closed {
		c.player.visible = false
		c.broadcast(c.isNeighbour, "ContextRemoveElementEvent", fields{"element_id": c.player.id})
	}
}

func (c *client) describeMap(struct{}) {
	var actors, obstacles []fields
	for other := range c.server.clients {
		if other.player != nil && other.player.visible && c.sharesMap(other) {
			actors = append(actors, other.player.actor())
		}
	}
	if c.player.place == &places[0] {
		actors = append(actors, monsterActor)
	}
	for _, cell := range c.player.place.obstacles {
		obstacles = append(obstacles, fields{"cell_id": cell, "state": "OBSTACLE_CLOSED"})
	}
	c.send("MapComplementaryInformationEvent", fields{"map_id": c.player.place.id, "actors": actors, "obstacles": obstacles})
}

type movement struct {
	KeyCells []int `json:"key_cells"`
	Cautious bool  `json:"cautious"`
}

// walk takes any straight-legged path clear of obstacles. It lets a path start
// anywhere, so that a message written by hand gets its answer.
func (c *client) walk(request movement) {
	path, facing, ok := grid.Unpack(request.KeyCells)
	if !ok || c.player.fight != nil || len(path) > grid.Cells || slices.ContainsFunc(path, func(cell grid.Cell) bool { return slices.Contains(c.player.place.obstacles, cell) }) {
		c.refuseMove()
		return
	}
	c.player.cell = path[len(path)-1]
	c.broadcast(c.sharesMap, "MapMovementEvent", fields{"cells": path, "direction": facing, "character_id": c.player.id, "cautious": request.Cautious})
}

func (c *client) refuseMove() {
	x, y := c.player.cell.XY()
	c.send("MapMovementRefusedEvent", fields{"cell_x": x, "cell_y": y})
}

func (c *client) turn(request fields) {
	c.broadcast(c.sharesMap, "MapChangeOrientationEvent", fields{"actor_id": c.player.id, "direction": request["direction"]})
}

// changeMap leads across an edge, to the same row on the far side of the next map.
func (c *client) changeMap(request fields) {
	const across = grid.Width - 1
	here, cell := c.player.place, c.player.cell
	for i := range places {
		switch to := &places[i]; {
		case c.player.fight != nil || !isNumber(request["map_id"], to.id):
		case to.id == here.east && cell%grid.Width == across:
			c.enterMap(to, cell-across)
			return
		case to.id == here.west && cell%grid.Width == 0:
			c.enterMap(to, cell+across)
			return
		}
	}
	c.refuseMove()
}
