package bots

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"
	"time"

	"github.com/missive/missive/protocol"
)

// maxArrivedNames bounds what an outcome lists.
const maxArrivedNames = 20

// Outcome is what came of a message that expected a reply.
type Outcome struct {
	// Reply has its secrets blanked. It is nil when none came, and Err then says why.
	Reply *protocol.Frame
	Err   error
	// Written is false while the message is still queued, or if it never went out.
	Written bool
	// Arrived counts, by name, the other messages that came after it.
	Arrived map[string]int

	raw protocol.Frame // the reply with its secrets, for logging in
}

// Explain says why there is no reply, and whether the message went out.
func (o Outcome) Explain(patience time.Duration) string {
	switch timedOut := errors.Is(o.Err, context.DeadlineExceeded); {
	case o.Written && timedOut:
		return fmt.Sprintf("The message was sent, but no expected reply came within %v. Do not send it again without looking at what arrived.", patience)
	case o.Written:
		return fmt.Sprintf("The message was sent, but before a reply came, %v.", o.Err)
	case timedOut:
		return "The message is still queued, because the server is not reading. A bot.message event will say whether it was sent."
	default:
		return fmt.Sprintf("The message was not sent: %v.", o.Err)
	}
}

type expectation struct {
	request protocol.Frame
	replies []*protocol.Message
	own     bool // the bot sent it by itself
	// accepts, if set, passes over a reply that is not yet the end.
	accepts func(protocol.Frame) bool
	// heard, if set, takes the reply in the reader.
	heard func(Outcome)

	answered chan struct{}
	unsent   atomic.Bool
	// Guarded by the link's lock.
	outcome   Outcome
	abandoned bool
}

func newExpectation(request protocol.Frame, replies []*protocol.Message) *expectation {
	return &expectation{request: request, replies: replies, answered: make(chan struct{})}
}

// echoes are the events that everyone nearby causes too, each with the request
// that causes it and the field that says whose it is.
var echoes = map[string]struct{ request, actorField string }{
	"MapMovementEvent":          {"MapMovementRequest", "character_id"},
	"MapChangeOrientationEvent": {"MapChangeOrientationRequest", "actor_id"},
	"ChatChannelMessageEvent":   {"ChatChannelMessageRequest", "sender_character_id"},
	"EmotePlayEvent":            {"EmotePlayRequest", "actor_id"},
}

// matches reports whether a frame is the reply. self is the bot's character, or 0.
func (e *expectation) matches(frame protocol.Frame, self int64) bool {
	if frame.Kind == protocol.Response && e.request.UID != protocol.NoUID && !e.request.Message.Login {
		return frame.UID == e.request.UID
	}
	if !slices.Contains(e.replies, frame.Message) {
		return false
	}
	if echo := echoes[frame.Name()]; self != 0 && echo.request == e.request.Name() {
		return idField(frame, echo.actorField) == self
	}
	return e.accepts == nil || e.accepts(frame)
}

func (l *link) arm(e *expectation) {
	if e == nil {
		return
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	if e.outcome.Written = true; !e.abandoned {
		l.awaited = append(l.awaited, e)
	}
}

// deliver gives a frame to the oldest expectation that it answers. When a sender
// awaits what the bot has asked for by itself, both get it.
func (l *link) deliver(raw, shown protocol.Frame, self int64) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var first *expectation
	l.awaited = slices.DeleteFunc(l.awaited, func(e *expectation) bool {
		if first != nil && (e.own == first.own || e.request.Message == first.request.Message) || !e.matches(raw, self) {
			return false
		}
		first = cmp.Or(first, e)
		e.outcome.Reply, e.outcome.raw = new(shown), raw
		if close(e.answered); e.heard != nil {
			e.heard(Outcome{Reply: new(shown), Written: true, Arrived: e.outcome.Arrived})
		}
		return true
	})
	for _, e := range l.awaited {
		if e.outcome.Arrived == nil {
			e.outcome.Arrived = map[string]int{}
		}
		if name := shown.Name(); len(e.outcome.Arrived) < maxArrivedNames || e.outcome.Arrived[name] > 0 {
			e.outcome.Arrived[name]++
		}
	}
}

func (l *link) await(ctx context.Context, e *expectation) Outcome {
	select {
	case <-e.answered:
	case <-l.written:
	case <-ctx.Done():
	}
	l.mu.Lock()
	defer l.mu.Unlock()
	e.abandoned = true
	l.awaited = slices.DeleteFunc(l.awaited, func(other *expectation) bool { return other == e })
	outcome := e.outcome
	outcome.Written = outcome.Written && !e.unsent.Load()
	if outcome.Reply == nil {
		if outcome.Err = l.cause; l.cause == nil {
			outcome.Err = ctx.Err()
		}
	}
	return outcome
}
