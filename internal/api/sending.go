package api

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/bots/grid"
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/mcp"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

const (
	maxBatch    = 1000
	maxExpected = 100
)

// Message is a message as it was understood.
type Message struct {
	Name   string         `json:"name"`
	Kind   protocol.Kind  `json:"kind"`
	UID    *int32         `json:"uid,omitempty"`
	Fields jsontext.Value `json:"fields"`
}

func understood(frame protocol.Frame) Message {
	d := frame.Decode()
	return Message{d.Name, d.Kind, d.UID, d.Fields}
}

type sendRequest struct {
	validate.Draft
	Expect  []string `json:"expect,omitempty" doc:"The replies to wait for, success and error alike. The first to come is in the answer."`
	Timeout float64  `json:"timeout,omitempty" minimum:"0" maximum:"30" doc:"How many seconds to wait for it."`
	Names   bool     `json:"names,omitempty" doc:"Add what the reply's ids mean."`
}

type sent struct {
	Message
	Watching
	Reply    *namedMessage  `json:"reply,omitempty"`
	TimedOut bool           `json:"timedOut,omitzero"`
	Note     string         `json:"note,omitempty" doc:"Why there is no reply, and whether the message went out."`
	Arrived  map[string]int `json:"arrived,omitempty" doc:"With no reply: how many of each other message came."`
}

type batchRequest struct {
	Messages []validate.Draft `json:"messages"`
}

type batchSent struct {
	Sent int `json:"sent"`
	Watching
}

type moveRequest struct {
	Cell grid.Cell `json:"cell" minimum:"0" maximum:"559"`
}

type moving struct {
	Path []grid.Cell `json:"path"`
	Watching
}

// onBot is the input of an operation that gives a bot a body.
type onBot[T any] struct {
	Name string `path:"name" doc:"The bot's name."`
	Body T
}

func (s *server) addSending() {
	// What a message does in the game may not be undone.
	sends := mcp.Traits{Destructive: true}
	add(s, operation{
		id: "post-bot-message", route: "POST /bots/{name}/message", groups: in(BotManager), Traits: sends, holdsFields: true,
		about: "Check a message and send it from a bot. If anything is wrong, nothing is sent and every problem is listed. " +
			"Give expect, from the replies that get-game-messages lists, to get the server's reply in the same call.",
	}, s.send)

	add(s, operation{
		id: "post-bot-batch", route: "POST /bots/{name}/batch", groups: in(BotManager), Traits: sends, holdsFields: true,
		about: "Check up to 1,000 messages, and send them in order. If one is wrong, none is sent.",
	}, s.sendBatch)

	add(s, operation{
		id: "post-bot-move", route: "POST /bots/{name}/move", groups: in(BotManager),
		about: "Walk a bot to a cell of its map, around the obstacles that it knows. It sends the path, and confirms once the server accepts it.",
	}, func(_ context.Context, in *onBot[moveRequest]) (out moving, _ error) {
		bot, _, err := s.Fleet.Bot(in.Name)
		if err != nil {
			return out, err
		}
		out.Watching = s.watching(events.BotMessage)
		out.Path, _, err = bot.Move(in.Body.Cell)
		return out, err
	})
}

func (s *server) send(ctx context.Context, in *onBot[sendRequest]) (out sent, _ error) {
	bot, _, err := s.Fleet.Bot(in.Name)
	if err != nil {
		return out, err
	}
	gate := cmp.Or(bot.Gate(), s.Gate())
	var problems messageProblems
	checked := problems.check(gate, "body", in.Body.Draft)
	replies := problems.expected(gate.Catalogue(), in.Body)
	if err := problems.err(); err != nil {
		return out, err
	}
	out.Message, out.Watching = understood(s.Secrets.Blank(checked.Frame())), s.watching(events.BotMessage)
	if len(replies) == 0 {
		return out, bot.Send(checked)
	}
	patience := seconds(cmp.Or(in.Body.Timeout, float64(config.ReplyTimeout.Of(s.Config.Current()))))
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	outcome, err := bot.Ask(ctx, checked, replies...)
	if outcome.Reply != nil {
		out.Reply = s.decode(*outcome.Reply, in.Body.Names)
	} else {
		out.TimedOut, out.Note, out.Arrived = errors.Is(outcome.Err, context.DeadlineExceeded), outcome.Explain(patience), outcome.Arrived
	}
	return out, err
}

func (s *server) sendBatch(_ context.Context, in *onBot[batchRequest]) (out batchSent, _ error) {
	bot, _, err := s.Fleet.Bot(in.Name)
	if err != nil {
		return out, err
	}
	drafts := in.Body.Messages
	if len(drafts) == 0 || len(drafts) > maxBatch {
		return out, invalid("body.messages", fmt.Sprintf("a batch has from 1 to %d messages, not %d", maxBatch, len(drafts)))
	}
	var problems messageProblems
	gate, batch := cmp.Or(bot.Gate(), s.Gate()), make([]validate.Checked, len(drafts))
	for i := 0; i < len(drafts) && len(problems.details) < validate.MaxProblems; i++ {
		batch[i] = problems.check(gate, fmt.Sprintf("body.messages[%d]", i), drafts[i])
	}
	if err := problems.err(); err != nil {
		return out, err
	}
	return batchSent{len(batch), s.watching(events.BotMessage)}, bot.Send(batch...)
}

func (p *messageProblems) check(gate *validate.Gate, at string, draft validate.Draft) validate.Checked {
	checked, err := gate.Check(draft)
	if bad, ok := errors.AsType[*validate.Error](err); ok {
		p.add(at, bad)
	}
	return checked
}

// expected resolves the replies that a send waits for.
func (p *messageProblems) expected(c *catalogue.Catalogue, request sendRequest) (replies []*protocol.Message) {
	if request.Timeout < 0 || seconds(request.Timeout) > maxWait {
		p.note("body.timeout", fmt.Sprintf("a reply is awaited for at most %v", maxWait))
	}
	if len(request.Expect) > maxExpected {
		p.note("body.expect", fmt.Sprintf("at most %d replies can be expected", maxExpected))
		return nil
	}
	for i, name := range request.Expect {
		m, err := c.LookupReceived(name)
		if err != nil {
			p.note(fmt.Sprintf("body.expect[%d]", i), err.Error())
		}
		replies = append(replies, m)
	}
	return replies
}

// seconds does not overflow: no wait is longer than an hour.
func seconds(n float64) time.Duration { return time.Duration(min(n, 3600) * float64(time.Second)) }
