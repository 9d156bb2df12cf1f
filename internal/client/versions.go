package client

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/download"
	"github.com/missive/missive/internal/versions"
)

// WithStore runs some calls on the service at a URL, or on the data folder's.
// When none runs there, it opens the folder itself for as long as they take.
func WithStore(ctx context.Context, server string, options app.Options, calls func(*Client) error) error {
	c, err := New(server, options)
	if err != nil {
		return err
	}
	if server != "" || app.FindRunning(options.Data) != nil {
		return calls(c)
	}
	options.Console = io.Discard
	service, handler, err := app.Maintain(ctx, options)
	if err != nil {
		return err
	}
	c.http = &http.Client{Transport: inProcess{handler}}
	err = calls(c)
	service.Shutdown()
	return errors.Join(err, service.Wait())
}

type inProcess struct{ http.Handler }

func (h inProcess) RoundTrip(request *http.Request) (*http.Response, error) {
	response := httptest.NewRecorder()
	h.ServeHTTP(response, request)
	return response.Result(), nil
}

// Ask calls an operation with some arguments, and reads its answer.
func Ask[Answer any](ctx context.Context, c *Client, operation string, arguments map[string]any) (answer Answer, err error) {
	text, err := json.Marshal(arguments)
	if err == nil {
		text, err = c.Call(ctx, operation, text)
	}
	if err == nil {
		err = json.Unmarshal(text, &answer)
	}
	return answer, err
}

// upload posts a file to a path under the API.
func (c *Client) upload(ctx context.Context, path string, content io.Reader) ([]byte, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.server.String()+api.Prefix+path, content)
	if err != nil {
		return nil, err
	}
	request.Header.Set("Content-Type", "application/octet-stream")
	return c.do(request)
}

// AddVersion adds the definitions at a URL, with a progress bar, or at a path on this machine.
func (c *Client) AddVersion(ctx context.Context, name string, choice versions.Choice, bar io.Writer) error {
	mapping, err := versions.ReadMappings(choice.Mappings)
	if err != nil {
		return err
	}
	arguments := map[string]any{"name": name, "mapping": mapping, "request": choice.Request}
	if strings.Contains(choice.Protocol, "://") {
		arguments["url"] = choice.Protocol
		return c.download(ctx, "post-game-version", arguments, bar)
	}
	source, err := choice.Source(c.options.Data)
	if err == nil {
		arguments["mapping"], arguments["request"] = source.Mapping, source.Request
		_, err = source.Compile() // so that nothing is added if the options are wrong
	}
	if err != nil {
		return err
	}
	archive, err := source.Dump.Zip()
	if err == nil {
		_, err = c.upload(ctx, "/game/versions/"+url.PathEscape(name)+"/upload", bytes.NewReader(archive))
	}
	if err == nil {
		_, err = Ask[api.VersionInfo](ctx, c, "put-game-version", arguments)
	}
	return err
}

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
