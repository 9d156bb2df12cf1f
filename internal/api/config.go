package api

import (
	"context"
	"fmt"

	"github.com/danielgtaylor/huma/v2"
	"github.com/go-json-experiment/json/jsontext"
	"go.uber.org/zap"

	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/fleet"
	"github.com/missive/missive/mcp"
)

type settingList struct {
	Settings []config.State `json:"settings"`
}

type settingInput struct {
	Key  string `path:"key" doc:"The setting, such as bots.replyTimeout."`
	Body struct {
		Value anyJSON `json:"value" doc:"The new value, as JSON or as plain text."`
	}
}

// anyJSON is a value of any type, kept as it was written.
type anyJSON struct{ jsontext.Value }

func (anyJSON) Schema(huma.Registry) *huma.Schema { return &huma.Schema{} }

type resetQuery struct {
	Key string `query:"key" doc:"Only this setting."`
}

type resetDone struct {
	Reset []string `json:"reset"`
	Kept  []string `json:"kept,omitempty"`
	Note  string   `json:"note,omitempty"`
}

// settingChanged is the data of a config event: the key. A value may be secret.
type settingChanged string

func (s *server) addConfig() {
	add(s, operation{
		id: "get-config", route: "GET /config", groups: in(Config), about: "List the settings, with their values and what they are for.",
	}, func(context.Context, *nothing) (settingList, error) {
		return settingList{each(config.Declarations(), s.settingState)}, nil
	})

	add(s, operation{
		id: "put-config", route: "PUT /config/{key}", groups: in(Config),
		about: "Change a setting. Those marked operatorOnly cannot be changed by an assistant.",
	}, s.putConfig)

	add(s, operation{
		id: "delete-config", route: "DELETE /config", groups: in(Config), Traits: mcp.Traits{Hidden: true},
		about: "Reset every saved setting to its default. For an assistant, those marked operatorOnly stay.",
	}, s.resetConfig)
}

func (s *server) putConfig(ctx context.Context, in *settingInput) (config.State, error) {
	d, err := config.Find(in.Key)
	if err != nil {
		return config.State{}, err
	}
	if !mayChange(ctx, d) {
		return config.State{}, huma.Error403Forbidden(fmt.Sprintf("only the operator can change %s", d.Key))
	}
	if err := s.Config.Set(d, in.Body.Value.Value); err != nil {
		return config.State{}, err
	}
	s.announce(d)
	return s.settingState(d), nil
}

func (s *server) resetConfig(ctx context.Context, q *resetQuery) (done resetDone, err error) {
	var only *config.Declaration
	if q.Key != "" {
		if only, err = config.Find(q.Key); err != nil {
			return done, err
		}
	}
	reset, err := s.Config.Reset(func(d *config.Declaration) bool {
		chosen := only == nil || d == only
		if chosen && !mayChange(ctx, d) {
			done.Kept, done.Note = append(done.Kept, d.Key), "The settings that only the operator can change were kept."
		}
		return chosen && mayChange(ctx, d)
	})
	if err != nil {
		return done, err
	}
	for _, d := range reset {
		done.Reset = append(done.Reset, d.Key)
		s.announce(d)
	}
	return done, nil
}

// settingState blanks the keys that URLs in a list may hold.
func (s *server) settingState(d *config.Declaration) config.State {
	state := s.Config.State(d)
	if list, ok := state.Value.([]string); ok {
		state.Value = each(list, s.Secrets.Scrub)
	}
	return state
}

func mayChange(ctx context.Context, d *config.Declaration) bool {
	return !d.OperatorOnly || actorOf(ctx) == fleet.Operator
}

func (s *server) announce(d *config.Declaration) {
	s.Events.Publish(events.Topic{Kind: events.Config}, settingChanged(d.Key), len(d.Key))
	s.Console.Logger().Named(Config).Info("Setting changed", zap.String("key", d.Key))
}
