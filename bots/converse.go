package bots

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

// fields are those of a message that the bot writes itself.
type fields map[string]any

// compose passes one of the bot's own messages through the gate, like any other.
func (l *link) compose(name string, values fields) (validate.Checked, error) {
	// Without the game server's message, its short name means the login server's.
	if m, err := l.gate().Catalogue().Lookup(name); err == nil && m.Login && !l.envelope.Message.Login {
		return validate.Checked{}, final("cannot send %s: the definitions have it only for the login server; map the game server's", name)
	}
	text, err := json.Marshal(values)
	if err != nil {
		return validate.Checked{}, finalError{err}
	}
	checked, err := l.gate().Check(validate.Draft{Name: name, Fields: text})
	if err != nil {
		return checked, final("cannot send %s: %w", name, err)
	}
	return checked, nil
}

// expecting prepares to wait for those of some replies that the build has.
func (l *link) expecting(request validate.Checked, replies ...string) *expectation {
	expect := newExpectation(request.Frame(), nil)
	expect.own = true
	for _, name := range replies {
		if m, err := l.gate().Catalogue().Lookup(name); err == nil {
			expect.replies = append(expect.replies, m)
		}
	}
	return expect
}

// converse sends one of the bot's own messages, and returns its reply.
func (l *link) converse(ctx context.Context, patience time.Duration, name string, values fields, replies ...string) (protocol.Frame, error) {
	request, err := l.compose(name, values)
	if err != nil {
		return protocol.Frame{}, err
	}
	return l.exchange(ctx, patience, request, l.expecting(request, replies...))
}

func (l *link) exchange(ctx context.Context, patience time.Duration, request validate.Checked, expect *expectation) (protocol.Frame, error) {
	if err := l.enqueue([]validate.Checked{request}, expect); err != nil {
		return protocol.Frame{}, err
	}
	return l.reply(ctx, patience, expect)
}

func (l *link) reply(ctx context.Context, patience time.Duration, expect *expectation) (protocol.Frame, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	outcome, name := l.await(ctx, expect), expect.request.Message.ShortName
	switch {
	case outcome.Err == nil:
		return outcome.raw, nil
	case !errors.Is(outcome.Err, context.DeadlineExceeded):
		return protocol.Frame{}, fmt.Errorf("no reply to %s: %w", name, outcome.Err)
	case len(outcome.Arrived) > 0:
		return protocol.Frame{}, fmt.Errorf("timed out: no reply to %s within %v; what came instead: %s", name, patience, strings.TrimPrefix(fmt.Sprint(outcome.Arrived), "map"))
	default:
		return protocol.Frame{}, fmt.Errorf("timed out: no reply to %s within %v", name, patience)
	}
}
