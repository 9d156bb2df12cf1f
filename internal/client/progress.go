package client

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/download"
)

type downloadEvents struct {
	Events []struct {
		Download download.Progress `json:"download"`
		Error    string            `json:"error"`
	} `json:"events"`
	Next string `json:"next"`
}

// download calls an operation that downloads something, and follows it to its end.
func (c *Client) download(ctx context.Context, operation string, arguments map[string]any, bar io.Writer) error {
	started, err := Ask[api.Watching](ctx, c, operation, arguments)
	if err != nil {
		return err
	}
	return c.follow(ctx, started.Watch.After, arguments["name"], bar)
}

// follow draws the bar of a download until it ends.
func (c *Client) follow(ctx context.Context, after string, name any, bar io.Writer) (err error) {
	for err == nil {
		var page downloadEvents
		page, err = Ask[downloadEvents](ctx, c, "watch-events", map[string]any{"kinds": "download", "after": after})
		for _, e := range page.Events {
			if e.Download.Name != name {
				continue
			}
			if drawBar(bar, e.Download); e.Error != "" {
				return errors.New(e.Error)
			} else if e.Download.Done {
				return nil
			}
		}
		after = page.Next
	}
	return err
}

func drawBar(w io.Writer, p download.Progress) {
	const width = 30
	filled := 0
	if p.Total > 0 {
		filled = int(min(p.Bytes, p.Total) * width / p.Total)
	}
	fmt.Fprintf(w, "\r[%-*s] %d KB", width, strings.Repeat("#", filled), p.Bytes>>10)
	if p.Done {
		fmt.Fprintln(w)
	}
}
