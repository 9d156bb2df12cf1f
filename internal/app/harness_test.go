package app_test

import (
	"context"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"

	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/script"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/internal/versions"
)

// service is the whole of Missive, running in the test's process.
type service struct {
	*app.App
	t    *testing.T
	url  string
	log  *testkit.Buffer
	stop func()
}

func start(t *testing.T, set ...string) *service {
	t.Helper()
	return startWith(t, app.Options{Set: set})
}

func startReal(t *testing.T, set ...string) *service {
	t.Helper()
	return startWith(t, withProtocol(testkit.Shared(t, "dofus/definitions/2024-08"), set...))
}

func withProtocol(path string, set ...string) app.Options {
	return app.Options{Choice: versions.Choice{Protocol: path}, Set: set}
}

func startWith(t *testing.T, options app.Options) *service {
	t.Helper()
	s := &service{t: t, log: new(testkit.Buffer)}
	if options.Data == "" {
		options.Data = t.TempDir()
	}
	options.Console, options.Set = s.log, append([]string{"server.listen=127.0.0.1:0"}, options.Set...)
	s.App = testkit.Must(app.Start(t.Context(), options))
	s.url = s.Runtime().URL
	s.stop = sync.OnceFunc(func() {
		http.DefaultClient.CloseIdleConnections()
		s.Shutdown()
		if err := s.Wait(); err != nil {
			t.Error(err)
		}
	})
	t.Cleanup(s.stop)
	return s
}

func (s *service) assistant() testkit.Assistant { return testkit.NewAssistant(s.t, s.url+"/mcp") }

// request sends "METHOD /path" with a body, and headers as name, value pairs.
func (s *service) request(route, body string, headers ...string) (status int, answer string) {
	method, path, _ := strings.Cut(route, " ")
	request := testkit.Must(http.NewRequest(method, s.url+path, strings.NewReader(body)))
	request.Header = http.Header{"Content-Type": {"application/json"}, "Accept": {"application/json, text/event-stream"}}
	for i := 0; i < len(headers); i += 2 {
		request.Header.Set(headers[i], headers[i+1])
	}
	request.Host = request.Header.Get("Host")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		s.t.Fatal(err)
	}
	defer response.Body.Close()
	return response.StatusCode, string(testkit.Must(io.ReadAll(response.Body)))
}

// expect makes a request as the operator, and checks its status and some words of its answer.
func (s *service) expect(status int, route, body string, words ...string) string {
	s.t.Helper()
	got, answer := s.request(route, body)
	if got != status {
		s.t.Fatalf("%s %.200s: got %d, want %d: %s", route, body, got, status, answer)
	}
	testkit.Contains(s.t, answer, words...)
	return answer
}

func (s *service) does(route, body string, words ...string) string {
	s.t.Helper()
	return s.expect(http.StatusOK, route, body, words...)
}

// connect connects a bot, follows its watch until it has settled, and returns that event.
func (s *service) connect(bot string) event {
	s.t.Helper()
	after := watchOf(s.does("POST /api/bots/"+bot+"/connect", ""))
	for {
		page := testkit.Parse[eventPage](s.does("GET /api/events?limit=1&kinds=bot.state&bot="+bot+"&after="+after, ""))
		if after = page.Next; page.Events[0].State != "connecting" {
			return page.Events[0]
		}
	}
}

// history returns every event since the start.
func (s *service) history() string {
	return s.does("GET /api/events?limit=5000&wait=0&after=0", "")
}

type event struct {
	Kind    string      `json:"kind"`
	State   string      `json:"state"`
	Error   string      `json:"error"`
	Play    script.Step `json:"play"`
	Message struct {
		Fields map[string]any `json:"fields"`
	} `json:"message"`
}

type eventPage struct {
	Events []event `json:"events"`
	Next   string  `json:"next"`
	Missed int     `json:"missed"`
}

func watchOf(answer string) string {
	return testkit.Parse[struct {
		Watch map[string]string `json:"watch"`
	}](answer).Watch["after"]
}

func within(t *testing.T) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), testkit.Patience)
	t.Cleanup(cancel)
	return ctx
}

// serveText serves one text on loopback, and returns the host and port.
func serveText(t *testing.T, text string) string {
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, text) }))
	t.Cleanup(server.Close)
	return server.Listener.Addr().String()
}
