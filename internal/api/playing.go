package api

import (
	"context"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/script"
	"github.com/missive/missive/mcp"
)

type playRequest struct {
	Package  string         `json:"package"`
	Settings jsontext.Value `json:"settings,omitempty" doc:"As the package's manifest describes them."`
}

type stopQuery struct {
	Bot string `query:"bot" doc:"Without it, every bot."`
}

type stopped struct {
	Stopped []string `json:"stopped" doc:"The bots that were playing."`
}

func (s *server) addPlaying() {
	add(s, operation{
		id: "post-bot-play", route: "POST /bots/{name}/play", groups: in(BotManager), Traits: mcp.Traits{Destructive: true},
		about: "Have a connected bot play a package. It answers at once; bot.play events tell the output, and the end or the error with its file and line.",
	}, s.play)

	add(s, operation{
		id: "post-play-stop", route: "POST /plays/stop", groups: in(BotManager), about: "Stop the package that a bot plays, or all.",
	}, func(_ context.Context, q *stopQuery) (stopped, error) {
		if q.Bot != "" {
			if _, _, err := s.Fleet.Bot(q.Bot); err != nil {
				return stopped{}, err
			}
		}
		return stopped{s.Stage.Stop(q.Bot)}, nil
	})
}

func (s *server) play(_ context.Context, in *onBot[playRequest]) (Watching, error) {
	bot, _, err := s.Fleet.Bot(in.Name)
	if err != nil {
		return Watching{}, err
	}
	stored, err := s.Library.Read(in.Body.Package)
	if err == nil {
		err = stored.Files.Check() // it may have been edited by hand
	}
	if err != nil {
		return Watching{}, err
	}
	settings, err := stored.Files.Settings(in.Body.Settings)
	if err != nil {
		return Watching{}, invalid("body.settings", err)
	}
	return s.watching(events.BotPlay), s.Stage.Start(script.Play{
		Package: in.Body.Package, BotName: in.Name, Bot: bot.Bot, Files: stored.Files, Settings: settings,
		State: func() any { return s.scriptsView(in.Name) }, Data: s.GameData, Gate: s.Gate, ReplyTimeout: seconds(float64(config.ReplyTimeout.Of(s.Config.Current()))),
	})
}

// scriptsView leaves out how the bot connects, which is no business of a package.
func (s *server) scriptsView(name string) botInfo {
	info, _ := s.botInfo(name) // the play of a deleted bot is ending
	info.BotRoute, info.Playing, info.LastError = BotRoute{Name: name}, "", ""
	return info
}
