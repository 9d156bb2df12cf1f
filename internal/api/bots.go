package api

import (
	"context"
	"strconv"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/bots/grid"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/store"
)

// BotRoute is a bot's name and where it connects.
type BotRoute struct {
	Name    string `json:"name"`
	Address string `json:"address,omitempty" doc:"A game server's host:port, or sandbox. The bot then sends nothing of its own."`
	Account string `json:"account,omitempty" doc:"An account to log in with, in place of an address."`
	Proxy   string `json:"proxy,omitempty" doc:"A proxy to go through. With an account, it becomes the account's."`
}

type botInfo struct {
	BotRoute
	State       bots.State   `json:"state" enum:"offline,connecting,connected,in-game"`
	Character   string       `json:"character,omitempty"`
	CharacterID string       `json:"characterId,omitempty"`
	Map         string       `json:"map,omitempty"`
	Cell        *grid.Cell   `json:"cell,omitempty"`
	Actors      []bots.Actor `json:"actors,omitempty" doc:"The others on the map."`
	Obstacles   []grid.Cell  `json:"obstacles,omitempty"`
	Fighting    bool         `json:"fighting,omitzero"`
	Profile     string       `json:"profile,omitempty"`
	Playing     string       `json:"playing,omitempty" doc:"The package that it plays."`
	LastError   string       `json:"lastError,omitempty"`
}

type botList struct {
	Bots []botInfo `json:"bots"`
	Next string    `json:"next,omitempty"`
}

// Watching tells where an action's outcome will show.
type Watching struct {
	Watch watch `json:"watch" doc:"Pass these to watch-events, as kinds and after, to see the outcome."`
}

type watch struct {
	Kind  string `json:"kind"`
	After string `json:"after"`
}

// watching must be called before the action begins.
func (s *server) watching(kind string) Watching { return Watching{watch{kind, s.Events.Now()}} }

func (s *server) addBots() {
	add(s, operation{
		id: "get-bots", route: "GET /bots", groups: in(BotManager), about: "List the bots and their states.",
	}, func(_ context.Context, q *paging) (list botList, _ error) {
		var records []store.Bot
		records, list.Next = page(s.Fleet.Bots(), q, func(b store.Bot) string { return b.Name })
		for _, record := range records {
			if info, err := s.botInfo(record.Name); err == nil { // unless it was just deleted
				info.Actors, info.Obstacles = nil, nil
				list.Bots = append(list.Bots, info)
			}
		}
		return list, nil
	})

	add(s, operation{
		id: "post-bot", route: "POST /bots", groups: in(BotManager),
		about: "Add a bot, with an address or an account. It is offline until post-bot-connect.",
	}, func(ctx context.Context, in *struct{ Body BotRoute }) (botInfo, error) {
		b := in.Body
		if err := s.Fleet.AddBot(store.Bot{Name: b.Name, Address: b.Address, Account: b.Account, Proxy: b.Proxy}, actorOf(ctx)); err != nil {
			return botInfo{}, err
		}
		return s.botInfo(b.Name)
	})

	add(s, operation{
		id: "get-bot", route: "GET /bots/{name}", groups: in(BotManager),
		about: "Show a bot: its state, character, map and cell, the actors around it, and its last error.",
	}, func(_ context.Context, in *named) (botInfo, error) { return s.botInfo(in.Name) })

	add(s, operation{
		id: "delete-bot", route: "DELETE /bots/{name}", groups: in(BotManager), about: "Disconnect a bot and remove it.",
	}, func(_ context.Context, in *named) (deleted, error) {
		return deleted{in.Name}, s.Fleet.DeleteBot(in.Name, func() { s.Stage.Stop(in.Name) })
	})

	add(s, operation{
		id: "post-bot-connect", route: "POST /bots/{name}/connect", groups: in(BotManager),
		about: "Connect a bot, now and at each start. It answers at once; the bot goes from connecting to connected or in-game, or back to offline with an error.",
	}, func(_ context.Context, in *named) (Watching, error) {
		return s.watching(events.BotState), s.Fleet.Connect(in.Name)
	})

	add(s, operation{
		id: "post-bot-disconnect", route: "POST /bots/{name}/disconnect", groups: in(BotManager),
		about: "Disconnect a bot.",
	}, func(_ context.Context, in *named) (Watching, error) {
		return s.watching(events.BotState), s.Fleet.Disconnect(in.Name)
	})
}

func (s *server) botInfo(name string) (botInfo, error) {
	bot, record, err := s.Fleet.Bot(name)
	if err != nil {
		return botInfo{}, err
	}
	status := bot.Status()
	info := botInfo{
		BotRoute: BotRoute{record.Name, record.Address, record.Account, record.Proxy},
		State:    status.State, Character: status.Character.Name, CharacterID: idText(status.Character.ID), Map: idText(status.Map),
		Actors: status.Actors, Obstacles: status.Obstacles, LastError: errorText(status.LastErr),
		Fighting: status.Fighting, Profile: record.Profile, Playing: s.Stage.Playing(name),
	}
	if status.Placed {
		info.Cell = &status.Character.Cell
	}
	return info, nil
}

func idText(id int64) string {
	if id == 0 {
		return ""
	}
	return strconv.FormatInt(id, 10)
}

func errorText(err error) string {
	if err == nil {
		return ""
	}
	return err.Error()
}
