package bots

import (
	"context"
	"slices"

	"github.com/missive/missive/protocol"
)

type listener struct {
	hear func(protocol.Frame)
	end  context.CancelCauseFunc
}

// Listen passes on each frame that the bot receives, in order and with its
// secrets blanked. hear must not block or call the bot. The listening outlives a
// reconnection. It lasts as long as the context returned, which ends with ctx
// or when the bot goes offline.
func (b *Bot) Listen(ctx context.Context, hear func(protocol.Frame)) (context.Context, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if err := b.ready(); err != nil {
		return nil, err
	}
	ctx, end := context.WithCancelCause(ctx)
	added := &listener{hear, end}
	b.listeners = append(slices.Clip(b.listeners), added)
	context.AfterFunc(ctx, func() {
		b.mu.Lock()
		defer b.mu.Unlock()
		b.listeners = slices.DeleteFunc(slices.Clone(b.listeners), func(l *listener) bool { return l == added })
	})
	return ctx, nil
}

func (b *Bot) pass(frame protocol.Frame) {
	b.mu.Lock()
	listeners := b.listeners
	b.mu.Unlock()
	for _, listener := range listeners {
		listener.hear(frame)
	}
}
