package api

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/danielgtaylor/huma/v2"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/catalogue/match"
	"github.com/missive/missive/internal/versions"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/protocol"
)

type diffQuery struct {
	Old      string `query:"old" required:"true" doc:"A version's name."`
	New      string `query:"new" required:"true"`
	Breaking bool   `query:"breaking" doc:"Only what breaks a sender."`
}

type matchRequest struct {
	Known string `json:"known" doc:"A version with clear names."`
	New   string `json:"new" doc:"An obfuscated version."`
	Apply bool   `json:"apply,omitempty" doc:"Add the proposal to the new version's mapping. Only the operator can."`
}

type proposal struct {
	Messages int            `json:"messages" doc:"How many are named."`
	Ties     []match.Tie    `json:"ties"`
	Pairs    []proposedPair `json:"pairs"`
}

type proposedPair struct {
	Wire     string `json:"wire"`
	Name     string `json:"name"`
	Evidence string `json:"evidence"`
}

func (s *server) addComparisons() {
	both := func(first, second string) (x, y *versions.Version, err error) {
		if x, err = s.Versions.Get(first); err == nil {
			y, err = s.Versions.Get(second)
		}
		return x, y, err
	}

	add(s, operation{
		id: "get-game-diff", route: "GET /game/diff", groups: in(GameManager), Traits: mcp.Traits{Narrow: "breaking"},
		about: "Compare two versions: messages added, removed and changed, and what that breaks.",
	}, func(ctx context.Context, q *diffQuery) (impact versions.Impact, _ error) {
		old, next, err := both(q.Old, q.New)
		if err != nil {
			return impact, err
		}
		saved, err := s.Store.SavedMessages()
		if err != nil {
			return impact, err
		}
		impact, err = versions.Compare(old.Catalogue, next.Catalogue, saved, s.Library)
		if !shows(ctx, BotManager) {
			impact.SavedMessages = nil
		}
		if !shows(ctx, Library) {
			impact.Packages = nil
		}
		if q.Breaking {
			harmless := func(c catalogue.TypeChange) bool { return !c.Breaking }
			impact.Added, impact.Removed, impact.Changed = nil, slices.DeleteFunc(impact.Removed, harmless), slices.DeleteFunc(impact.Changed, harmless)
		}
		return impact, err
	})

	add(s, operation{
		id: "post-game-match", route: "POST /game/match", groups: in(GameManager),
		about: "Propose clear names for an obfuscated version, with the evidence for each. Ties are left unmatched.",
	}, func(ctx context.Context, in *struct{ Body matchRequest }) (p proposal, _ error) {
		known, next, err := both(in.Body.Known, in.Body.New)
		if in.Body.Apply {
			err = cmp.Or(operatorOnly(ctx, "change a version's mapping"), err)
		}
		if err != nil {
			return p, err
		}
		result, err := match.Propose(known.Catalogue.Build(), next.Catalogue.Build())
		if err != nil {
			return p, huma.Error422UnprocessableEntity(err.Error())
		}
		p.Messages, p.Ties = result.Messages, result.Ties
		for _, wire := range slices.Sorted(maps.Keys(result.Mapping)) {
			p.Pairs = append(p.Pairs, proposedPair{wire, result.Mapping[wire].Name, result.Mapping[wire].Evidence})
		}
		if in.Body.Apply {
			_, err = s.Versions.Change(next.Name, func(options *protocol.Options) {
				maps.Copy(result.Mapping, options.Mapping) // what the operator wrote stands
				options.Mapping = result.Mapping
			})
		}
		return p, err
	})
}
