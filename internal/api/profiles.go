package api

import (
	"cmp"
	"context"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/mcp"
)

type spell struct {
	ID          int32       `json:"spell" minimum:"0" doc:"The spell's id."`
	Target      bots.Target `json:"target" enum:"self,nearest-enemy,weakest-enemy"`
	MostPerTurn int         `json:"mostPerTurn,omitempty" minimum:"1" maximum:"20" doc:"By default 1."`
}

// Spells are a fight profile's.
type Spells struct {
	Spells []spell `json:"spells" minItems:"1" maxItems:"50" doc:"In the order of casting."`
}

type profile struct {
	Name string `json:"name"`
	Spells
}

type profileList struct {
	Profiles []profile `json:"profiles"`
	Next     string    `json:"next,omitempty"`
}

type profileChoice struct {
	Profile string `json:"profile,omitempty" doc:"Without it, the bot has none."`
}

func showProfile(p store.Profile) profile {
	return profile{p.Name, Spells{each(p.Spells, func(s bots.Spell) spell { return spell(s) })}}
}

func (s *server) addProfiles() {
	save := func(name string, spells Spells, isNew bool) (profile, error) {
		record := store.Profile{Name: name, Spells: each(spells.Spells, func(s spell) bots.Spell {
			return bots.Spell{ID: s.ID, Target: s.Target, MostPerTurn: cmp.Or(s.MostPerTurn, 1)}
		})}
		return showProfile(record), s.Fleet.SaveProfile(record, isNew)
	}

	add(s, operation{
		id: "get-fight-profiles", route: "GET /fight-profiles", groups: in(FightProfiles), about: "List the fight profiles and their spells.",
	}, func(_ context.Context, q *paging) (profileList, error) {
		records, next := page(s.Fleet.Profiles(), q, func(p store.Profile) string { return p.Name })
		return profileList{each(records, showProfile), next}, nil
	})

	add(s, operation{
		id: "post-fight-profile", route: "POST /fight-profiles", groups: in(FightProfiles), about: "Add a fight profile: the spells to cast each turn.",
	}, func(_ context.Context, in *struct{ Body profile }) (profile, error) {
		return save(in.Body.Name, in.Body.Spells, true)
	})

	add(s, operation{
		id: "put-fight-profile", route: "PUT /fight-profiles/{name}", groups: in(FightProfiles), Traits: mcp.Traits{Destructive: true},
		about: "Replace a fight profile's spells.",
	}, func(_ context.Context, in *namedWith[Spells]) (profile, error) { return save(in.Name, in.Body, false) })

	add(s, operation{
		id: "delete-fight-profile", route: "DELETE /fight-profiles/{name}", groups: in(FightProfiles), about: "Remove a fight profile that no bot has.",
	}, func(_ context.Context, in *named) (deleted, error) {
		return deleted{in.Name}, s.Fleet.DeleteProfile(in.Name)
	})

	add(s, operation{
		id: "put-bot-profile", route: "PUT /bots/{name}/profile", groups: in(BotManager),
		about: "Give a bot a fight profile. In each fight from then on it readies up, casts on its turn and ends it.",
	}, func(_ context.Context, in *onBot[profileChoice]) (botInfo, error) {
		if err := s.Fleet.GiveProfile(in.Name, in.Body.Profile); err != nil {
			return botInfo{}, err
		}
		return s.botInfo(in.Name)
	})
}
