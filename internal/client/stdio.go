package client

import (
	"context"
	"errors"
	"net"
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
func (c *Client) Stdio(ctx context.Context, options app.Options) error {
	ctx, stop := context.WithCancel(ctx)
	h := &host{client: c, options: options}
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
	options app.Options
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
	for try := 1; h.client.isLocal() && h.client.server.Port() != "" && !isListening(address); try++ {
		options := h.options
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

func isListening(address string) bool {
	conn, err := net.DialTimeout("tcp", address, time.Second)
	if err == nil {
		conn.Close()
	}
	return err == nil
}
