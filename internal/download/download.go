// Package download fetches files, from the hosts that the operator allows and from no others.
package download

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/refuse"
	"github.com/missive/missive/internal/store"
)

const (
	timeout       = 10 * time.Minute
	maxRedirects  = 5
	maxAtOnce     = 4
	progressEvery = 100 * time.Millisecond
)

// Progress is the data of a download event.
type Progress struct {
	// Name is what is being added.
	Name  string `json:"name"`
	Bytes int64  `json:"bytes"`
	Total int64  `json:"total,omitzero" doc:"Absent when the server does not say."`
	// Done is set in the last event, which comes once the file is in use or has failed.
	Done bool `json:"done,omitzero"`

	Err error `json:"-"`
}

// Downloader is safe for concurrent use.
type Downloader struct {
	allowedHosts func() []string
	events       *events.Log

	ctx     context.Context
	slots   chan struct{}
	running sync.WaitGroup
}

// New returns a downloader whose work ends with ctx.
func New(ctx context.Context, allowedHosts func() []string, log *events.Log) *Downloader {
	return &Downloader{allowedHosts: allowedHosts, events: log, ctx: ctx, slots: make(chan struct{}, maxAtOnce)}
}

// Wait waits for the downloads under way.
func (d *Downloader) Wait() { d.running.Wait() }

func (d *Downloader) check(target *url.URL) error {
	if target.Scheme != "http" && target.Scheme != "https" || target.Host == "" || target.User != nil {
		return refuse.As(refuse.Invalid, "the address must start with https:// or http://, and hold no password")
	}
	if !slices.ContainsFunc(d.allowedHosts(), func(host string) bool {
		return strings.EqualFold(host, target.Hostname()) || strings.EqualFold(host, target.Host)
	}) {
		return refuse.As(refuse.Forbidden, "the host %s is not in downloads.allowedHosts, which only the operator can change", target.Host)
	}
	return nil
}

func (d *Downloader) parse(address string) (*url.URL, error) {
	target, err := url.Parse(strings.TrimSpace(address))
	if err != nil {
		target = &url.URL{}
	}
	return target, d.check(target)
}

// Start begins a download, and tells of it in events. use
// takes the whole file; its error ends the download like any other.
func (d *Downloader) Start(name, address string, maxBytes int64, use func([]byte) error) error {
	target, err := d.parse(address)
	if err != nil {
		return err
	}
	select {
	case d.slots <- struct{}{}:
	default:
		return refuse.As(refuse.Conflict, "%d downloads are under way, which is the limit", maxAtOnce)
	}
	d.running.Go(func() {
		step, end := d.Track(name)
		data, err := d.fetch(d.ctx, target, maxBytes, step)
		if err == nil {
			err = store.Explain(use(data))
		}
		<-d.slots
		end(err)
	})
	return nil
}

// Track tells of a transfer in events: of its steps now and then, and of its end.
func (d *Downloader) Track(name string) (step func(done, total int64), end func(error)) {
	progress, told := Progress{Name: name}, time.Time{}
	tell := func() {
		told = time.Now()
		d.events.Publish(events.Topic{Kind: events.Download}, progress, len(name))
	}
	step = func(done, total int64) {
		if progress.Bytes, progress.Total = done, total; time.Since(told) > progressEvery {
			tell()
		}
	}
	return step, func(err error) {
		progress.Done, progress.Err = true, err
		tell()
	}
}

// Get fetches a small file, and waits for it.
func (d *Downloader) Get(ctx context.Context, address string, maxBytes int64) ([]byte, error) {
	target, err := d.parse(address)
	if err != nil {
		return nil, err
	}
	return d.fetch(ctx, target, maxBytes, func(int64, int64) {})
}

func (d *Downloader) fetch(ctx context.Context, target *url.URL, maxBytes int64, progress func(received, total int64)) ([]byte, error) {
	client := http.Client{Timeout: timeout, CheckRedirect: func(next *http.Request, via []*http.Request) error {
		if len(via) > maxRedirects {
			return errors.New("it redirects too often")
		}
		return d.check(next.URL)
	}}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, target.String(), nil)
	if err != nil {
		return nil, err
	}
	request.Close = true
	response, err := client.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot download from %s: %w", target.Host, errors.Unwrap(err))
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return nil, fmt.Errorf("%s answered with the status %d", target.Host, response.StatusCode)
	}
	var data bytes.Buffer
	for response.ContentLength <= maxBytes && int64(data.Len()) <= maxBytes {
		_, err := io.CopyN(&data, response.Body, 32<<10)
		progress(int64(data.Len()), max(response.ContentLength, 0))
		if errors.Is(err, io.EOF) && int64(data.Len()) <= maxBytes {
			return data.Bytes(), nil
		} else if err != nil && !errors.Is(err, io.EOF) {
			return nil, fmt.Errorf("the download was cut after %d bytes: %w", data.Len(), err)
		}
	}
	return nil, fmt.Errorf("the file is larger than the limit of %d MiB", maxBytes>>20)
}
