package api

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/download"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/fleet"
	"github.com/missive/missive/internal/script"
	"github.com/missive/missive/mcp"
)

const maxWait = 30 * time.Second

// groupsOfKind says who may see each kind of event.
var groupsOfKind = map[string][]string{
	events.BotState:    {BotManager},
	events.BotMessage:  {BotManager},
	events.BotPlay:     {BotManager},
	events.Config:      {Config},
	events.Download:    {GameManager, Galaxy, GameData},
	events.GameVersion: {GameManager},
}

// VersionActivated is the data of a game.version event: the version's name.
type VersionActivated string

// EventQuery chooses events.
type EventQuery struct {
	After   string   `query:"after" doc:"The after of a watch, or the next of the last call. Without it, from now; 0 is from the start."`
	Kinds   []string `query:"kinds" doc:"Only these: bot.state, bot.message, bot.play, config, download, game.version."`
	Bot     string   `query:"bot" doc:"Only this bot's."`
	Message []string `query:"message" maxItems:"100" doc:"Only traffic with these message names."`
	Except  []string `query:"except" maxItems:"100" doc:"No traffic with these message names, such as PingRequest and PongEvent."`
	Names   bool     `query:"names" doc:"Add what item, spell, monster and map ids mean."`
}

type watchQuery struct {
	EventQuery
	Wait  float64 `query:"wait" minimum:"0" default:"30" doc:"How many seconds to wait for the first event, at most 30."`
	Limit int     `query:"limit" minimum:"1" default:"50"`
}

// eventChoice is an [EventQuery], checked.
type eventChoice struct {
	events.Filter
	withNames bool
}

type eventPage struct {
	Events    []event `json:"events"`
	After     string  `json:"after,omitempty" doc:"Where the page starts, when that was not given."`
	Next      string  `json:"next"`
	Missed    int     `json:"missed" doc:"How many of the events asked for were evicted before this call."`
	Restarted bool    `json:"restarted,omitzero"`
	Note      string  `json:"note,omitempty"`
}

type event struct {
	Position  string             `json:"position"`
	Time      time.Time          `json:"time"`
	Kind      string             `json:"kind"`
	Bot       string             `json:"bot,omitempty"`
	State     bots.State         `json:"state,omitempty"`
	Direction string             `json:"direction,omitempty" enum:"in,out"`
	Message   *namedMessage      `json:"message,omitempty"`
	Play      *script.Step       `json:"play,omitempty"`
	Key       string             `json:"key,omitempty" doc:"The setting that changed."`
	Download  *download.Progress `json:"download,omitempty"`
	Version   string             `json:"version,omitempty" doc:"The version that is now active."`
	Error     string             `json:"error,omitempty"`
}

func (s *server) addEvents() {
	add(s, operation{
		id: "watch-events", route: "GET /events", groups: in(Events), Traits: mcp.Traits{Always: true, Narrow: "kinds, bot or message"},
		about: "Get the events after a position, waiting for the first if there is none. " +
			"They are bots' states, the messages that bots send and receive, what packages do, changes of settings and of the game version, and downloads.",
	}, func(ctx context.Context, q *watchQuery) (eventPage, error) {
		filter, err := s.eventFilter(ctx, q.EventQuery)
		if err != nil {
			return eventPage{}, err
		}
		return s.watch(ctx, q.After, filter, q.Limit, min(seconds(q.Wait), maxWait))
	})
	s.addEventStream()
}

func (s *server) eventFilter(ctx context.Context, q EventQuery) (filter eventChoice, err error) {
	filter.withNames = q.Names
	known := slices.Sorted(maps.Keys(groupsOfKind))
	asked := each(q.Kinds, func(kind string) string { return strings.ToLower(strings.TrimSpace(kind)) })
	for _, kind := range asked {
		if groupsOfKind[kind] == nil {
			return filter, invalid("query.kinds", fmt.Sprintf("there is no kind %s; use %s", catalogue.Quote(kind), catalogue.Alternatives(known)))
		}
	}
	filter.Kinds = slices.DeleteFunc(known, func(kind string) bool {
		return len(asked) > 0 && !slices.Contains(asked, kind) || !shows(ctx, groupsOfKind[kind]...)
	})
	if filter.Bot = q.Bot; q.Bot != "" && shows(ctx, BotManager) {
		if _, _, err := s.Fleet.Bot(q.Bot); err != nil {
			return filter, err
		}
	}
	if filter.Messages, err = s.messageNames("query.message", q.Message); err == nil {
		filter.Except, err = s.messageNames("query.except", q.Except)
	}
	return filter, err
}

func (s *server) messageNames(location string, typed []string) (names []string, _ error) {
	for _, name := range typed {
		m, err := s.Gate().Catalogue().Lookup(name)
		if err != nil {
			return nil, invalid(location, err)
		}
		names = append(names, m.Name)
	}
	return names, nil
}

func (s *server) watch(ctx context.Context, after string, filter eventChoice, limit int, wait time.Duration) (eventPage, error) {
	found, err := s.Events.Watch(ctx, after, filter.Filter, limit, wait)
	show := func(e events.Event) event { return s.showEvent(e, filter.withNames) }
	page := eventPage{Events: each(found.Events, show), Next: found.Next, Missed: found.Missed, Restarted: found.Restarted}
	switch {
	case after == "":
		page.After = found.After
	case found.Restarted:
		page.Note = "The position is from before a restart, whose events are gone. These are from the new start."
	case found.Uncounted:
		page.Note = "The position is so old that more events may have been missed than were counted."
	}
	return page, err
}

func (s *server) showEvent(e events.Event, withNames bool) event {
	shown := event{Position: s.Events.Position(e), Time: e.Time.UTC().Truncate(time.Millisecond), Kind: e.Kind, Bot: e.Bot}
	switch data := e.Data.(type) {
	case fleet.StateChange:
		shown.State, shown.Error = data.State, errorText(data.Cause)
	case fleet.Traffic:
		traffic := data.Unpack()
		shown.Direction, shown.Message, shown.Error = direction(traffic), s.decode(traffic.Frame, withNames), errorText(traffic.Err)
	case script.Step:
		shown.Play, shown.Error = &data, data.Failure
	case download.Progress:
		shown.Download, shown.Error = &data, errorText(data.Err)
	case VersionActivated:
		shown.Version = string(data)
	case settingChanged:
		shown.Key = string(data)
	}
	return shown
}
