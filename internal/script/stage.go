package script

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/gamedata"
	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/validate"
)

// maxText bounds a line of output, and an error.
const maxText = 8 << 10

// Play is a package for a bot to play.
type Play struct {
	Package, BotName string
	Bot              *bots.Bot
	Files            Files
	Settings         jsontext.Value
	Data             *gamedata.Data
	// State returns what the script sees as bot.state.
	State func() any
	// Gate checks messages while the bot has none of its own.
	Gate         func() *validate.Gate
	ReplyTimeout time.Duration
}

// Step is the data of a bot.play event.
type Step struct {
	Package string `json:"package"`
	Step    string `json:"step" enum:"started,output,finished,stopped,failed"`
	Output  string `json:"output,omitempty"`

	Failure string `json:"-"`
}

// Stage runs the plays, at most one a bot. It is safe for concurrent use.
type Stage struct {
	ctx    context.Context
	events *events.Log
	scrub  func(string) string

	mu    sync.Mutex
	plays map[string]*playing
}

type playing struct {
	*run
	ended chan struct{}
}

// NewStage returns a stage whose plays stop when ctx ends. scrub takes secrets out of what they say.
func NewStage(ctx context.Context, log *events.Log, scrub func(string) string) *Stage {
	return &Stage{ctx: ctx, events: log, scrub: scrub, plays: map[string]*playing{}}
}

// Start begins a play, and tells of it in events.
func (s *Stage) Start(play Play) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	if other := s.plays[play.BotName]; other != nil {
		return refuse.As(refuse.Conflict, "%s is playing %s; stop that first", play.BotName, other.Package)
	}
	tell := func(step Step) {
		step.Package, step.Output, step.Failure = play.Package, s.fit(step.Output), s.fit(step.Failure)
		s.events.Publish(events.Topic{Kind: events.BotPlay, Bot: play.BotName}, step, len(step.Output)+len(step.Failure))
	}
	r, err := newRun(s.ctx, play, func(text string) { tell(Step{Step: "output", Output: text}) })
	if err != nil {
		return err
	}
	p := &playing{r, make(chan struct{})}
	s.plays[play.BotName] = p
	tell(Step{Step: "started"})
	go func() {
		defer close(p.ended)
		last := Step{Step: "finished"}
		if err := r.play(); errors.Is(err, context.Canceled) {
			last.Step = "stopped"
		} else if err != nil {
			last.Step, last.Failure = "failed", err.Error()
		}
		// Whoever sees the last event may play again at once.
		s.mu.Lock()
		defer s.mu.Unlock()
		delete(s.plays, play.BotName)
		tell(last)
	}()
	return nil
}

func (s *Stage) fit(text string) string {
	if text = s.scrub(text); len(text) > maxText {
		return strings.ToValidUTF8(text[:maxText], "") + "… (cut)"
	}
	return text
}

// Playing returns the package that a bot plays, if any.
func (s *Stage) Playing(bot string) string {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := s.plays[bot]; p != nil {
		return p.Package
	}
	return ""
}

// Stop ends a bot's play, or with no name all, and returns the bots that were playing.
func (s *Stage) Stop(bot string) []string {
	s.mu.Lock()
	plays := maps.Clone(s.plays)
	s.mu.Unlock()
	maps.DeleteFunc(plays, func(name string, _ *playing) bool { return bot != "" && name != bot })
	for _, p := range plays {
		p.cancel(nil)
	}
	for _, p := range plays {
		<-p.ended
	}
	return slices.Sorted(maps.Keys(plays))
}
