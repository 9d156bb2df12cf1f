// Package client does the work of the commands that talk to a running service:
// call, stdio and preflight.
package client

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/url"
	"strings"

	"github.com/go-json-experiment/json"
	"github.com/go-json-experiment/json/jsontext"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/config"
	"github.com/missive/missive/mcp"
)

// ErrWrongCall is wrapped by the errors that lie in the command's own arguments.
var ErrWrongCall = errors.New("wrong call")

// Client calls one service, as its operator.
type Client struct {
	server        *url.URL
	authorization string
	options       app.Options
	http          *http.Client
}

// New returns a client of the service at a URL or, when that is empty, of the
// data folder's. Credentials from that folder go only to this machine or to that
// service. The client is usable even when the settings have an error.
func New(server string, options app.Options) (*Client, error) {
	var settings config.Values
	loaded, settingsErr := options.Settings()
	if loaded != nil {
		settings = loaded.Started
	}
	isGiven := func(d *config.Declaration) bool {
		return settings.Source(d) == config.FromEnvironment || settings.Source(d) == config.FromFlag
	}
	saved := app.Running{URL: app.LocalURL(config.Listen.Of(settings)), Token: config.Token.Of(settings).Reveal(), BasicAuth: config.BasicAuth.Of(settings).Reveal()}
	own := *cmp.Or(app.FindRunning(options.Data), &saved)
	if server = cmp.Or(server, own.URL); !strings.Contains(server, "://") {
		server = "http://" + server
	}
	parsed, err := url.Parse(strings.TrimSuffix(strings.TrimSuffix(server, "/"), app.MCPPath))
	if err != nil || parsed.Host == "" {
		return nil, fmt.Errorf("%w: --server takes a URL such as %s", ErrWrongCall, own.URL)
	}
	c := &Client{server: parsed, options: options, http: http.DefaultClient}
	switch {
	case parsed.User != nil:
		password, _ := parsed.User.Password()
		c.authorization, parsed.User = credential("", parsed.User.Username()+":"+password), nil
	case isGiven(config.Token.Declaration):
		c.authorization = credential(saved.Token, "")
	case isGiven(config.BasicAuth.Declaration):
		c.authorization = credential("", saved.BasicAuth)
	case c.isLocal() || server == own.URL:
		c.authorization = credential(own.Token, own.BasicAuth)
	}
	return c, settingsErr
}

func credential(token, basicAuth string) string {
	switch {
	case token != "":
		return "Bearer " + token
	case basicAuth != "":
		return "Basic " + base64.StdEncoding.EncodeToString([]byte(basicAuth))
	default:
		return ""
	}
}

func (c *Client) isLocal() bool {
	return c.server.Hostname() == "localhost" || net.ParseIP(c.server.Hostname()).IsLoopback()
}

func (c *Client) authorize(header http.Header) {
	if c.authorization != "" {
		header.Set("Authorization", c.authorization)
	}
}

func (c *Client) endpoint() mcp.Remote {
	return mcp.Remote{Name: "missive", URL: c.server.String() + app.MCPPath, Authorize: c.authorize}
}

// Call runs an operation with the flat arguments that its tool takes, and
// returns the answer. A refusal is an error in the server's words.
func (c *Client) Call(ctx context.Context, operation string, arguments []byte) ([]byte, error) {
	actions := api.Actions()
	action := mcp.Find(actions, operation)
	if action == nil {
		return nil, unknownOperation(actions, operation)
	}
	request, err := action.NewRequest(ctx, c.server.String(), arguments)
	if err != nil {
		if !jsontext.Value(arguments).IsValid(jsontext.AllowDuplicateNames(true)) && len(arguments) > 0 {
			err = fmt.Errorf("%w; if the shell drops its quotes, give - and pipe it in", err)
		}
		return nil, fmt.Errorf("%w: %w", ErrWrongCall, err)
	}
	return c.do(request)
}

func (c *Client) do(request *http.Request) ([]byte, error) {
	c.authorize(request.Header)
	response, err := c.http.Do(request)
	if err != nil {
		return nil, fmt.Errorf("cannot reach Missive at %s (is missive serve running?): %w", c.server, errors.Unwrap(err))
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err == nil && response.StatusCode >= http.StatusMultipleChoices {
		err = errors.New(mcp.Refusal(response.StatusCode, answer))
	}
	return answer, err
}

func unknownOperation(actions []*mcp.Action, typed string) error {
	var names catalogue.Names[bool]
	for _, action := range actions {
		names.Add(action.Name, true)
	}
	return fmt.Errorf("%w: there is no operation %q; %s", ErrWrongCall, typed, names.Advise(typed))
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
