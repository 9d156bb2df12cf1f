package sandbox

import (
	"cmp"

	"github.com/missive/missive/bots/grid"
)

// The monster of the first map. Each player who attacks it has a fight of their own.
const (
	monsterID    = -20000
	monsterKind  = 900101
	monsterCell  = 356
	monsterSpell = 900001
	monsterLife  = 100
	playerLife   = 60
	usualPower   = 10
)

// powers are what the spells that differ from the usual take from an enemy, or give to their caster.
var powers = map[int]int{900002: 25, 900003: 15}

var monsterActor = fields{
	"actor_id":    monsterID,
	"disposition": fields{"cell_id": monsterCell, "direction": "DIRECTION_SOUTH_WEST"},
	"actor_information": fields{"role_play_actor": fields{"monster_group_actor": fields{
		"identification": fields{"main_creature": fields{"gid": monsterKind, "level": 1}},
	}}},
}

type phase int

const (
	preparing phase = iota
	playersTurn
	betweenTurns
)

type fighter struct {
	id             int64
	team           string
	cell           grid.Cell
	life, mostLife int
}

type fight struct {
	phase           phase
	player, monster fighter
	sequences       int
}

func (f fighter) actor() fields {
	return fields{"actor_id": f.id, "disposition": fields{"cell_id": f.cell}, "actor_information": fields{"fighter": fields{
		"spawn_information": fields{"team": f.team, "alive": f.life > 0},
		"stats":             fields{"characteristics": []fields{{"characteristic_id": 0, "value": fields{"total": f.life}}}},
	}}}
}

func (f fighter) result() fields {
	outcome := "RESULT_LOST"
	if f.life > 0 {
		outcome = "RESULT_VICTORY"
	}
	return fields{"outcome": outcome, "fighter_list_entry": fields{"fighter_id": f.id, "alive": f.life > 0}}
}

// fightIn returns the player's fight if it is in a phase.
func (c *client) fightIn(phase phase) *fight {
	if f := c.player.fight; f != nil && f.phase == phase {
		return f
	}
	return nil
}

func (c *client) attack(request fields) {
	p := c.player
	if p.fight != nil || p.place != &places[0] || !isNumber(request["monster_group_id"], monsterID) {
		return
	}
	c.leaveMap()
	p.fight = &fight{
		player:  fighter{p.id, "TEAM_CHALLENGER", p.cell, playerLife, playerLife},
		monster: fighter{monsterID, "TEAM_DEFENDER", monsterCell, monsterLife, monsterLife},
	}
	c.send("ContextCreationEvent", fields{"context": "FIGHT"})
	c.send("FightStartingEvent", fields{"fight_id": 1, "attacker_id": p.id, "defender_id": monsterID})
}

func (c *client) getReady(request fields) {
	f := c.fightIn(preparing)
	if f == nil {
		return
	}
	c.send("FightHumanReadyStateEvent", fields{"character_id": c.player.id, "is_ready": request["is_ready"]})
	if request["is_ready"] == true {
		c.send("FightStartEvent", nil)
		c.beginTurn(f)
	}
}

func (c *client) beginTurn(f *fight) {
	f.phase = playersTurn
	c.send("FightSynchronizeEvent", fields{"fighters": []fields{f.player.actor(), f.monster.actor()}})
	c.send("FightTurnEvent", fields{"character_id": f.player.id})
	c.send("FightTurnStartPlayingEvent", nil)
}

type casting struct {
	Spell  int `json:"spell_id"`
	Target any `json:"target_id"`
}

func (c *client) cast(request casting) {
	switch f := c.fightIn(playersTurn); {
	case f == nil:
	case isNumber(request.Target, f.monster.id):
		c.resolve(f, &f.player, &f.monster, request.Spell)
	case isNumber(request.Target, f.player.id):
		c.resolve(f, &f.player, &f.player, request.Spell)
	}
}

// resolve plays a spell out. Any spell hurts an enemy and heals its caster.
func (c *client) resolve(f *fight, caster, target *fighter, spell int) {
	tell := func(action string, details fields) {
		details["target_id"] = target.id
		c.send("GameActionFightEvent", fields{"source_id": caster.id, action: details})
	}
	tell("targeted_ability", fields{"spell_cast": fields{"spell_id": spell}})
	if power := cmp.Or(powers[spell], usualPower); target == caster {
		gain := min(power, target.mostLife-target.life)
		target.life += gain
		tell("life_points_gain", fields{"delta": gain})
	} else {
		loss := min(power, target.life)
		target.life -= loss
		tell("life_points_lost", fields{"loss": loss})
	}
	if target.life == 0 {
		tell("death", fields{})
	}
	f.sequences++
	c.send("SequenceEndEvent", fields{"action_id": f.sequences, "author_id": caster.id})
	if target.life == 0 {
		c.send("FightEndEvent", fields{"results": []fields{f.player.result(), f.monster.result()}})
		c.createContext(struct{}{})
	}
}

func (c *client) finishTurn(struct{}) {
	if f := c.fightIn(playersTurn); f != nil {
		f.phase = betweenTurns
		c.send("FightTurnEndEvent", fields{"character_id": f.player.id})
		c.send("FightIsTurnReadyEvent", fields{"character_id": f.player.id})
	}
}

// passTurn lets the monster play.
func (c *client) passTurn(request fields) {
	f := c.fightIn(betweenTurns)
	if f == nil || request["is_ready"] != true {
		return
	}
	c.send("FightTurnEvent", fields{"character_id": f.monster.id})
	if c.resolve(f, &f.monster, &f.player, monsterSpell); f.player.life > 0 {
		c.send("FightTurnEndEvent", fields{"character_id": f.monster.id})
		c.beginTurn(f)
	}
}
