package bots

import (
	"context"
	"errors"
	"fmt"
	"time"

	"golang.org/x/time/rate"

	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

// The errors of sending. With any of them, nothing was sent.
var (
	ErrNotConnected = errors.New("the bot is not connected")
	ErrQueueFull    = errors.New("the bot's queue is full")
	ErrTooFast      = errors.New("the bot is over its rate limit")
	ErrWrongServer  = errors.New("the message is not for this socket")
)

// Send queues messages, all or none, to go out in order. It never waits for the
// socket. Each is then sent once, or told to the sink as not sent.
func (b *Bot) Send(messages ...validate.Checked) error {
	_, err := b.admit(messages, nil)
	return err
}

// Ask sends a message and waits, until ctx ends, for one of some replies. An
// error means that nothing was sent; having no reply is an [Outcome].
func (b *Bot) Ask(ctx context.Context, message validate.Checked, replies ...*protocol.Message) (Outcome, error) {
	expect := newExpectation(message.Frame(), replies)
	l, err := b.admit([]validate.Checked{message}, expect)
	if err != nil {
		return Outcome{}, err
	}
	outcome := l.await(ctx, expect)
	outcome.raw = protocol.Frame{}
	return outcome, nil
}

// AskThen is Ask that returns at once. Unless it fails, then is called once. A
// reply reaches it in order with what [Bot.Listen] hears, so it must not block
// or call the bot.
func (b *Bot) AskThen(ctx context.Context, message validate.Checked, replies []*protocol.Message, then func(Outcome)) error {
	expect := newExpectation(message.Frame(), replies)
	expect.heard = then
	l, err := b.admit([]validate.Checked{message}, expect)
	if err == nil {
		go func() {
			if outcome := l.await(ctx, expect); outcome.Reply == nil {
				then(outcome)
			}
		}()
	}
	return err
}

func (b *Bot) admit(messages []validate.Checked, expect *expectation) (*link, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.ready(); err != nil {
		return nil, err
	}
	perSecond := 0
	if b.options.RateLimit != nil {
		perSecond = b.options.RateLimit()
	}
	if perSecond == 0 {
		return b.link, b.link.enqueue(messages, expect)
	}
	if b.limiter == nil || b.limiter.Burst() != perSecond {
		b.limiter = rate.NewLimiter(rate.Limit(perSecond), perSecond)
	}
	if !b.limiter.AllowN(time.Now(), len(messages)) {
		return nil, fmt.Errorf("%w of %d messages a second; nothing was sent", ErrTooFast, perSecond)
	}
	return b.link, b.link.enqueue(messages, expect)
}

// ready says why the bot takes no messages. The caller holds b.mu.
func (b *Bot) ready() error {
	switch {
	case b.link != nil:
		return nil
	case b.state == Offline:
		return fmt.Errorf("%w: %s is offline; connect it first", ErrNotConnected, b.name)
	default:
		return fmt.Errorf("%w: %s is still connecting; wait for its bot.state event", ErrNotConnected, b.name)
	}
}
