package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/mcp"
)

// Stdio offers the service's MCP endpoint on standard input and output.
// Whenever no service runs at a local address, it starts one, which then lives
// as long as this does.
func (c *Client) Stdio(ctx context.Context) error {
	if err := c.checkFlagsHold(); err != nil {
		return err
	}
	ctx, stop := context.WithCancel(ctx)
	h := &host{client: c}
	err := mcp.Relay(ctx, c.endpoint(), &sdk.StdioTransport{}, func() error { return h.ensure(ctx) })
	stop()
	h.running.Wait()
	if errors.Is(err, context.Canceled) {
		err = nil
	}
	return errors.Join(err, h.err)
}

type host struct {
	client  *Client
	mu      sync.Mutex
	running sync.WaitGroup
	err     error
}

func (h *host) ensure(ctx context.Context) error {
	// Two assistants may start at once. The one that loses the folder waits for the other.
	const tries, pause = 30, 100 * time.Millisecond
	h.mu.Lock()
	defer h.mu.Unlock()
	address := h.client.server.Host
	for try := 1; h.client.isLocal() && h.client.server.Port() != "" && !app.IsListening(address); try++ {
		options := h.client.options
		options.Set = append([]string{config.Listen.Key + "=" + address}, options.Set...)
		service, err := app.Start(ctx, options)
		if err == nil {
			h.running.Wait()
			h.running.Go(func() { h.err = service.Wait() })
			return nil
		}
		if !errors.Is(err, store.ErrInUse) || try == tries {
			return err
		}
		time.Sleep(pause)
	}
	return nil
}

// checkFlagsHold refuses flags that a running service would pass over, lest the
// operator believe that they limit the assistant.
func (c *Client) checkFlagsHold() error {
	if c.isLocal() && !app.IsListening(c.server.Host) {
		return nil
	}
	running := app.FindRunning(c.options.Data)
	if running == nil {
		running = &app.Running{}
	}
	const advice = "a service is already running at %s without %s; stop it, or leave the flag out"
	if c.options.IsGiven() && fmt.Sprint(c.options.Portable()) != fmt.Sprint(running.Choice) {
		return fmt.Errorf(advice, c.server, "these definitions")
	}
	for _, pair := range c.options.Set {
		// The server.* settings also say how to reach a service.
		if key, _, _ := strings.Cut(pair, "="); !slices.Contains(running.Set, pair) && !strings.HasPrefix(key, "server.") {
			return fmt.Errorf(advice, c.server, "--set "+key)
		}
	}
	return nil
}
