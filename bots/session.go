package bots

import (
	"context"
	"errors"
	"fmt"
	"net"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"
)

const (
	// stepTimeout bounds each dial, each write and each step of logging in.
	stepTimeout = 10 * time.Second
	pingEvery   = 5 * time.Second
	// A link is dead when the server has said nothing for this many pings.
	silentPings = 6
	firstRetry  = 250 * time.Millisecond
	lastRetry   = 30 * time.Second
)

// finalError is a failure that trying again would not mend.
type finalError struct{ error }

func (e finalError) Unwrap() error { return e.error }

func final(format string, args ...any) error { return finalError{fmt.Errorf(format, args...)} }

// run connects, and connects again for as long as that makes sense.
func (b *Bot) run(ctx context.Context, persist bool) {
	retry := backoff.NewExponentialBackOff()
	retry.InitialInterval, retry.MaxInterval = firstRetry, lastRetry
	for {
		var entered time.Time
		route, err := b.options.Route()
		switch {
		case err != nil:
			err = finalError{err}
		case route.Account == nil:
			err = finalError{b.stayConnected(ctx, route)}
		default:
			entered, err = b.stayInGame(ctx, route)
		}
		if !entered.IsZero() {
			// A server that takes the bot in and drops it at once gets no faster retries.
			if persist = true; time.Since(entered) > lastRetry {
				retry.Reset()
			}
		}
		if _, isFinal := errors.AsType[finalError](err); ctx.Err() == nil && (isFinal || !persist) {
			b.setState(Offline, nil, err)
			return
		}
		pause := retry.NextBackOff().Round(time.Millisecond)
		if ctx.Err() == nil {
			b.setState(Connecting, nil, fmt.Errorf("%w; trying again in %v", err, pause))
		}
		select {
		case <-time.After(pause):
		case <-ctx.Done():
			b.setState(Offline, nil, nil)
			return
		}
	}
}

func (b *Bot) stayConnected(ctx context.Context, route Route) error {
	l, err := b.dial(ctx, route, route.Address, gameServer)
	if err != nil {
		return err
	}
	defer l.close()
	b.setState(Connected, l, nil)
	return l.wait(ctx)
}

// stayInGame returns when the bot entered the game, if it did, and why it left.
func (b *Bot) stayInGame(ctx context.Context, route Route) (entered time.Time, err error) {
	l, err := b.logIn(ctx, route)
	if err != nil {
		return entered, err
	}
	defer l.close()
	b.setState(InGame, l, nil)
	entered = time.Now()
	ctx, cancel := context.WithCancel(ctx)
	var pinging sync.WaitGroup
	pinging.Go(func() {
		if err := b.keepAlive(ctx, l); err != nil {
			l.end(err)
		}
	})
	defer pinging.Wait()
	defer cancel()
	return entered, b.followMaps(ctx, l)
}

// The servers that a bot dials.
const (
	gameServer  = "game"
	loginServer = "login"
)

func (b *Bot) dial(ctx context.Context, route Route, address, server string) (*link, error) {
	envelope, err := route.Gate().Catalogue().Build().Envelope(server == loginServer)
	if err != nil {
		return nil, finalError{err}
	}
	dialer := route.Dialer
	if dialer == nil {
		dialer = new(net.Dialer)
	}
	ctx, cancel := context.WithTimeout(ctx, stepTimeout)
	defer cancel()
	conn, err := dialer.DialContext(ctx, "tcp", address)
	if err != nil {
		return nil, fmt.Errorf("cannot reach the %s server: %w", server, err)
	}
	return newLink(b, conn, envelope, route.Gate), nil
}

func (b *Bot) keepAlive(ctx context.Context, l *link) error {
	ticker := time.NewTicker(pingEvery)
	defer ticker.Stop()
	for silent, heard := 0, int64(0); silent < silentPings; silent++ {
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return nil
		}
		if now := l.received.Load(); now != heard {
			silent, heard = 0, now
		}
		// Waiting for the pong keeps it from passing for the answer to someone else's ping.
		_, err := l.converse(ctx, pingEvery, "PingRequest", fields{"quiet": true}, "PongEvent")
		if _, refused := errors.AsType[finalError](err); refused {
			return err
		}
	}
	return fmt.Errorf("the server has said nothing for %v", silentPings*pingEvery)
}

// followMaps asks what is on each map that the bot comes to, until the link ends.
func (b *Bot) followMaps(ctx context.Context, l *link) error {
	for {
		select {
		case <-l.mapChanged:
		case <-l.ended:
			return l.err()
		case <-ctx.Done():
			return ctx.Err()
		}
		if err := b.lookAround(ctx, l); err != nil && ctx.Err() == nil {
			b.report(l, err)
		}
	}
}

// report tells a failure that leaves the link as it is. One that ends it is told elsewhere.
func (b *Bot) report(l *link, err error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.link == l && l.err() == nil {
		b.tell(err)
	}
}
