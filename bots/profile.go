package bots

import (
	"context"
	"fmt"
	"time"

	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

// castTimeout is how long a cast may take before it counts as refused.
const castTimeout = 2 * time.Second

// Target is whom a spell is cast on.
type Target string

// The targets. Each is chosen anew for each cast.
const (
	Self         Target = "self"
	NearestEnemy Target = "nearest-enemy"
	WeakestEnemy Target = "weakest-enemy"
)

// Spell is a line of a fight profile. A turn goes through them in order.
type Spell struct {
	ID          int32  `json:"spell"`
	Target      Target `json:"target"`
	MostPerTurn int    `json:"mostPerTurn"`
}

// reflexes are what a bot with a profile does on some events. They run in the reader, so none waits.
var reflexes = map[string]func(*link, []Spell){
	"FightStartingEvent": func(l *link, _ []Spell) {
		l.say("FightReadyRequest", fields{"is_ready": true})
	},
	"FightIsTurnReadyEvent": func(l *link, _ []Spell) {
		l.say("FightTurnReadyRequest", fields{"is_ready": true})
	},
	"FightTurnStartPlayingEvent": (*link).beginTurn,
}

func (b *Bot) react(l *link, frame protocol.Frame) {
	if reflex := reflexes[frame.Name()]; reflex != nil && b.options.Profile != nil {
		if spells := b.options.Profile(); len(spells) > 0 {
			reflex(l, spells)
		}
	}
}

// say sends one of the bot's own messages of a fight, and tells if it cannot.
func (l *link) say(name string, values fields) {
	message, err := l.compose(name, values)
	if err == nil {
		err = l.enqueue([]validate.Checked{message}, nil)
	}
	if err != nil {
		l.bot.report(l, fmt.Errorf("in the fight: %w", err))
	}
}

// turn is one turn of one fight.
type turn struct {
	*link
	fight  *fight
	number int
}

func (l *link) beginTurn(spells []Spell) {
	b := l.bot
	b.mu.Lock()
	defer b.mu.Unlock()
	if f := b.world.fight; f != nil && f.player != 0 && f.played != f.turn {
		f.played = f.turn
		t := turn{l, f, f.turn}
		b.running.Go(func() { t.play(spells) })
	}
}

// aim is not ok once the turn is over.
func (t turn) aim(target Target) (caster, at id, ok bool) {
	t.bot.mu.Lock()
	defer t.bot.mu.Unlock()
	at, ok = t.fight.aim(target)
	return t.fight.player, at, ok && t.bot.world.fight == t.fight && t.fight.turn == t.number
}

func (t turn) play(spells []Spell) {
	for _, spell := range spells {
		for range spell.MostPerTurn {
			caster, target, ok := t.aim(spell.Target)
			if !ok {
				return
			}
			if err := t.cast(caster, spell.ID, target); err != nil {
				t.bot.report(t.link, fmt.Errorf("the spell %d was not cast: %w", spell.ID, err))
				break
			}
		}
	}
	if _, _, ok := t.aim(Self); ok {
		t.say("FightTurnFinishRequest", nil)
	}
}

func (t turn) cast(caster id, spell int32, target id) error {
	request, err := t.compose("GameActionFightCastOnTargetRequest", fields{"spell_id": spell, "target_id": target})
	if err != nil {
		return err
	}
	expect := t.expecting(request, "SequenceEndEvent")
	expect.accepts = func(end protocol.Frame) bool { return idField(end, "author_id") == int64(caster) }
	end, err := t.exchange(context.Background(), castTimeout, request, expect)
	if err == nil {
		t.say("GameActionAcknowledgementRequest", fields{"valid": true, "action_id": idField(end, "action_id")})
	}
	return err
}
