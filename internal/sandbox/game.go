package sandbox

import (
	"fmt"

	"github.com/missive/missive/bots/grid"
)

var gameHandlers = map[string]handler{
	"PingRequest":                 handle(func(c *client, ping fields) { c.send("PongEvent", fields{"quiet": ping["quiet"]}) }),
	"IdentificationRequest":       handle((*client).showTicket),
	"CharacterListRequest":        handle((*client).listCharacters),
	"CharacterSelectionRequest":   handle((*client).selectCharacter),
	"ContextCreationRequest":      playing((*client).createContext),
	"MapInformationRequest":       playing((*client).describeMap),
	"MapMovementRequest":          playing((*client).walk),
	"MapChangeOrientationRequest": playing((*client).turn),
	"MapChangeRequest":            playing((*client).changeMap),
	"ChatChannelMessageRequest":   playing((*client).say),
	"ChatPrivateMessageRequest":   playing((*client).whisper),

	"AttackMonsterRequest":               playing((*client).attack),
	"FightReadyRequest":                  playing((*client).getReady),
	"GameActionFightCastOnTargetRequest": playing((*client).cast),
	"FightTurnFinishRequest":             playing((*client).finishTurn),
	"FightTurnReadyRequest":              playing((*client).passTurn),
}

// playing is handle for requests that need a character.
func playing[T any](answer func(*client, T)) handler {
	return handle(func(c *client, request T) {
		if c.player != nil {
			answer(c, request)
		}
	})
}

type player struct {
	id    int64
	name  string
	place *place
	cell  grid.Cell
	// visible is set once the player has entered the world.
	visible bool
	fight   *fight
}

func newPlayer(id int64, name string) *player {
	return &player{id: id, name: name, place: &places[0], cell: startCell}
}

func (p *player) character() fields {
	return fields{"id": p.id, "character_basic_information": fields{"name": p.name, "level": 1}}
}

func (c *client) showTicket(request fields) {
	ticket := fmt.Sprint(request["ticket_key"])
	account, valid := c.server.tickets[ticket]
	if !valid {
		c.send("AuthenticationTicketRefusedEvent", nil)
		return
	}
	delete(c.server.tickets, ticket)
	c.leaveMap()
	c.account, c.player = &account, nil
	c.send("AuthenticationTicketAcceptedEvent", nil)
}

func (c *client) characters() []*player {
	if c.account == nil {
		return []*player{c.player}
	}
	return c.account.characters()
}

func (c *client) listCharacters(struct{}) {
	var list []fields
	for _, p := range c.characters() {
		list = append(list, p.character())
	}
	c.send("CharacterListEvent", fields{"characters": list})
}

func (c *client) selectCharacter(request fields) {
	for _, p := range c.characters() {
		if isNumber(request["character_id"], p.id) {
			c.leaveMap()
			c.player = p
			c.send("CharacterSelectionEvent", fields{"success": fields{"character": p.character()}})
			c.send("CharacterLoadingCompleteEvent", nil)
			return
		}
	}
	c.send("CharacterSelectionEvent", fields{"error": fields{}})
}

func (c *client) createContext(struct{}) {
	c.send("ContextCreationEvent", fields{"context": "ROLE_PLAY"})
	c.enterMap(c.player.place, c.player.cell)
}
