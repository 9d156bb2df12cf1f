package main

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/missive/missive/internal/testkit"
)

// service is missive serve, as a process.
type service struct {
	*exec.Cmd
	output *bufio.Scanner
	log    testkit.Buffer
	url    string
}

// launch starts the service, through another command if one is given.
func launch(t *testing.T, data string, through ...string) *service {
	words := slices.Concat(through, []string{"missive", "serve", "--listen", "127.0.0.1:0", "--data", data})
	s := &service{Cmd: exec.Command(words[0], words[1:]...)}
	s.Stderr, s.output = &s.log, bufio.NewScanner(testkit.Must(s.StdoutPipe()))
	testkit.Must(0, s.Start())
	t.Cleanup(func() {
		s.kill()
		testkit.Lacks(t, s.log.String(), "DATA RACE")
	})
	return s
}

// listens waits until the service listens or has ended.
func (s *service) listens() bool {
	for s.output.Scan() {
		if _, url, found := strings.Cut(s.output.Text(), "claude mcp add --transport http missive "); found {
			s.url = strings.TrimSuffix(url, "/mcp") + "/api"
			return true
		}
	}
	_ = s.Wait() // for the whole log
	return false
}

func serve(t *testing.T, data string, through ...string) *service {
	t.Helper()
	s := launch(t, data, through...)
	if !s.listens() {
		t.Fatal("missive did not start: ", s.log.String())
	}
	return s
}

func (s *service) kill() {
	_, _ = s.Process.Kill(), s.Wait() // it may have ended
}

var errNoAnswer = errors.New("no answer")

// call gives a refusal as an error that starts with its status.
func (s *service) call(route, body string) (string, error) {
	method, path, _ := strings.Cut(route, " ")
	request := testkit.Must(http.NewRequest(method, s.url+path, strings.NewReader(body)))
	request.Header.Set("Content-Type", "application/json")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return "", errNoAnswer
	}
	defer response.Body.Close()
	answer, err := io.ReadAll(response.Body)
	if err != nil {
		return "", errNoAnswer
	}
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%d %s", response.StatusCode, answer)
	}
	return string(answer), err
}

// checkTidy fails for whatever a write has left in the data folder of a service at rest.
func checkTidy(t *testing.T, data string) {
	t.Helper()
	for _, pattern := range []string{".*", "packages/.*", "*.json?*", "*.upload"} {
		if left := testkit.Must(filepath.Glob(filepath.Join(data, pattern))); left != nil {
			t.Fatal("left behind: ", left)
		}
	}
	if log, err := os.Stat(filepath.Join(data, "gamedata.db-wal")); err == nil && log.Size() > 0 {
		t.Fatalf("the game data's log still takes %d bytes", log.Size())
	}
}

// checkNew fails unless the service has all that a new data folder gets.
func (s *service) checkNew(t *testing.T, data string) {
	t.Helper()
	testkit.Must(s.call("GET /bots/demo", ""))
	testkit.Contains(t, testkit.Must(s.call("GET /game-data/tables/maps", "")), "Practice Field, East")
	for _, example := range testkit.Must(os.ReadDir(testkit.Path("internal/library/examples"))) {
		testkit.Must(s.call("POST /packages/"+example.Name()+"/copy", `{"name":"copy","replace":true}`))
	}
	testkit.Contains(t, string(testkit.Must(os.ReadFile(filepath.Join(data, "packages/jsconfig.json")))), `"types"`)
	checkTidy(t, data)
}
