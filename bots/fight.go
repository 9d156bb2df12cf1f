package bots

import (
	"cmp"
	"maps"
	"slices"

	"github.com/missive/missive/bots/grid"
)

// lifePoints is the id of a fighter's characteristic.
const lifePoints = 0

// fight is what a bot knows of the one that it is in.
type fight struct {
	fighters map[id]*fighter // those alive
	// turn changes whenever a turn begins or ends. played is the last that the bot has taken up.
	turn, played int
	// player is the fighter whose turn it is, or 0.
	player id
}

type fighter struct {
	id   id
	team enum
	cell grid.Cell
	life id
}

type fighterNews struct {
	Spawn struct {
		Team  enum `json:"team"`
		Alive bool `json:"alive"`
	} `json:"spawn_information"`
	Stats struct {
		Characteristics []struct {
			ID    id `json:"characteristic_id"`
			Value struct {
				Total id `json:"total"`
			} `json:"value"`
			Detailed struct {
				Base id `json:"base"`
			} `json:"detailed"`
		} `json:"characteristics"`
	} `json:"stats"`
}

type effect struct {
	Target id `json:"target_id"`
	Loss   id `json:"loss"`
	Gain   id `json:"delta"`
}

type fightNews struct {
	Fighters []actorNews `json:"fighters"`
	Lost     effect      `json:"life_points_lost"`
	Gained   effect      `json:"life_points_gain"`
	Death    effect      `json:"death"`
	Kill     effect      `json:"kill"`
}

func inFight(update func(*fight, *news)) func(*world, *news) {
	return func(w *world, n *news) {
		if w.fight != nil {
			update(w.fight, n)
		}
	}
}

func (f *fight) synchronize(n *news) {
	clear(f.fighters)
	for _, a := range n.Fighters[:min(len(n.Fighters), maxActors)] {
		about := a.Information.Fighter
		if !about.Spawn.Alive || !a.Disposition.Cell.Valid() {
			continue
		}
		f.fighters[a.ID] = &fighter{id: a.ID, team: about.Spawn.Team, cell: a.Disposition.Cell}
		for _, figure := range about.Stats.Characteristics {
			if figure.ID == lifePoints {
				f.fighters[a.ID].life = figure.Value.Total + figure.Detailed.Base
			}
		}
	}
}

func (f *fight) suffer(n *news) {
	if target := f.fighters[cmp.Or(n.Lost.Target, n.Gained.Target)]; target != nil {
		target.life += n.Gained.Gain - n.Lost.Loss
	}
	delete(f.fighters, cmp.Or(n.Death.Target, n.Kill.Target))
}

// aim returns whom the playing fighter means by a target. ok is false once it or all its enemies are dead.
func (f *fight) aim(target Target) (_ id, ok bool) {
	self := f.fighters[f.player]
	if self == nil {
		return 0, false
	}
	enemies := slices.DeleteFunc(slices.Collect(maps.Values(f.fighters)), func(other *fighter) bool { return other.team == self.team })
	if len(enemies) == 0 || target == Self {
		return self.id, len(enemies) > 0
	}
	return slices.MinFunc(enemies, func(x, y *fighter) int {
		nearer, weaker := self.cell.Distance(x.cell)-self.cell.Distance(y.cell), cmp.Compare(x.life, y.life)
		if target == WeakestEnemy {
			return cmp.Or(weaker, nearer, cmp.Compare(x.id, y.id))
		}
		return cmp.Or(nearer, weaker, cmp.Compare(x.id, y.id))
	}).id, true
}
