package bots

import (
	"cmp"
	"slices"

	"github.com/missive/missive/bots/grid"
	"github.com/missive/missive/protocol"
)

// Far above what a map holds; these bound what a broken server can cost.
const (
	maxActors    = 4096
	maxNameBytes = 256
)

// Actor is someone or something on a map.
type Actor struct {
	ID   int64     `json:"id,string"`
	Name string    `json:"name,omitempty"`
	Cell grid.Cell `json:"cell"`
	// Monster is the kind of monster that leads a group.
	Monster int64 `json:"monster,omitzero"`
}

// Surroundings is what a bot has learnt from the server's messages.
type Surroundings struct {
	// Character has ID 0 until one is selected.
	Character Actor
	// Placed is set once the character's Cell is known.
	Placed bool
	Map    int64
	// Actors are the others on the map, by id.
	Actors    []Actor
	Obstacles []grid.Cell
	Fighting  bool
}

type world struct {
	character character
	mapID     id
	actors    map[id]Actor
	closed    [grid.Cells]bool
	fight     *fight // nil outside one
}

type character struct {
	ID     id `json:"id"`
	Basics struct {
		Name string `json:"name"`
	} `json:"character_basic_information"`
}

type selectionEvent struct {
	Success *struct {
		Character character `json:"character"`
	} `json:"success"`
}

type actorNews struct {
	ID          id `json:"actor_id"`
	Disposition struct {
		Cell grid.Cell `json:"cell_id"`
	} `json:"disposition"`
	Information struct {
		RolePlay struct {
			Named struct {
				Name string `json:"name"`
			} `json:"named_actor"`
			Group struct {
				Identification struct {
					Leader struct {
						Kind id `json:"gid"`
					} `json:"main_creature"`
				} `json:"identification"`
			} `json:"monster_group_actor"`
		} `json:"role_play_actor"`
		Fighter fighterNews `json:"fighter"`
	} `json:"actor_information"`
}

// news holds the fields of all the events that change a world.
type news struct {
	selectionEvent
	fightNews
	MapID     id          `json:"map_id"`
	Actors    []actorNews `json:"actors"`
	Obstacles []struct {
		Cell  grid.Cell `json:"cell_id"`
		State enum      `json:"state"`
	} `json:"obstacles"`
	Cells       []grid.Cell `json:"cells"`
	CharacterID id          `json:"character_id"`
	PlayerID    id          `json:"player_id"`
	Cell        grid.Cell   `json:"cell_id"`
	Elements    ids         `json:"element_id"`
}

var updates = map[string]func(*world, *news){
	"CharacterSelectionEvent": func(w *world, n *news) {
		if n.Success != nil && n.Success.Character.ID != 0 {
			w.character = n.Success.Character
		}
	},
	"MapCurrentEvent":                  (*world).enter,
	"MapComplementaryInformationEvent": func(w *world, n *news) { w.enter(n); w.show(n) },
	"GameRolePlayShowActorsEvent":      (*world).show,
	"MapObstacleUpdateEvent":           (*world).show,
	"ContextRemoveElementEvent":        (*world).remove,
	"ContextRemoveElementsEvent":       (*world).remove,
	"MapTeleportOnSameEvent":           func(w *world, n *news) { w.place(n.PlayerID, n.Cell) },
	"MapMovementEvent": func(w *world, n *news) {
		if len(n.Cells) > 0 {
			w.place(n.CharacterID, n.Cells[len(n.Cells)-1])
		}
	},
	"FightStartingEvent":    func(w *world, _ *news) { w.fight = &fight{fighters: map[id]*fighter{}} },
	"FightEndEvent":         func(w *world, _ *news) { w.fight, w.actors = nil, nil }, // the server shows the map anew
	"FightSynchronizeEvent": inFight((*fight).synchronize),
	"GameActionFightEvent":  inFight((*fight).suffer),
	"FightTurnEvent":        inFight(func(f *fight, n *news) { f.turn, f.player = f.turn+1, n.CharacterID }),
	"FightTurnEndEvent":     inFight(func(f *fight, _ *news) { f.turn, f.player = f.turn+1, 0 }),
}

// observe updates the world from a frame, and returns the character's id.
func (b *Bot) observe(l *link, frame protocol.Frame) (self int64) {
	var update func(*world, *news)
	var n news
	if frame.Message != nil && updates[frame.Name()] != nil {
		var err error
		// Names are shown, so they pass the keeper. A broken frame shows in the traffic.
		if n, err = read[news](b.options.Secrets.Mask(frame)); err == nil {
			update = updates[frame.Name()]
		}
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	if update != nil {
		update(&b.world, &n)
	}
	if frame.Name() == "MapCurrentEvent" {
		signal(l.mapChanged)
	}
	return int64(b.world.character.ID)
}

func (w *world) enter(n *news) { *w = world{character: w.character, mapID: n.MapID} }

func (w *world) show(n *news) {
	if w.actors == nil {
		w.actors = map[id]Actor{}
	}
	for _, a := range n.Actors {
		name := a.Information.RolePlay.Named.Name
		if _, known := w.actors[a.ID]; (known || len(w.actors) < maxActors) && a.Disposition.Cell.Valid() && len(name) <= maxNameBytes {
			w.actors[a.ID] = Actor{int64(a.ID), name, a.Disposition.Cell, int64(a.Information.RolePlay.Group.Identification.Leader.Kind)}
		}
	}
	for _, obstacle := range n.Obstacles {
		if obstacle.Cell.Valid() {
			w.closed[obstacle.Cell] = obstacle.State == "OBSTACLE_CLOSED"
		}
	}
}

func (w *world) remove(n *news) {
	for _, gone := range n.Elements {
		delete(w.actors, gone)
	}
}

func (w *world) place(who id, cell grid.Cell) {
	if w.fight != nil && w.fight.fighters[who] != nil && cell.Valid() {
		w.fight.fighters[who].cell = cell
	}
	if actor, known := w.actors[who]; known && cell.Valid() {
		actor.Cell = cell
		w.actors[who] = actor
	}
}

func (w *world) surroundings() Surroundings {
	self, placed := w.actors[w.character.ID]
	s := Surroundings{Character: Actor{ID: int64(w.character.ID), Name: w.character.Basics.Name, Cell: self.Cell}, Placed: placed, Map: int64(w.mapID), Fighting: w.fight != nil}
	for who, actor := range w.actors {
		if who != w.character.ID {
			s.Actors = append(s.Actors, actor)
		}
	}
	slices.SortFunc(s.Actors, func(x, y Actor) int { return cmp.Compare(x.ID, y.ID) })
	for cell, closed := range w.closed {
		if closed {
			s.Obstacles = append(s.Obstacles, grid.Cell(cell))
		}
	}
	return s
}
