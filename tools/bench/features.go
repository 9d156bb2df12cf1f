package main

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"strings"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/tools/rig"
)

// A feature is an operation, and what prepares its arguments for an input of some size.
type feature struct {
	title, operation string
	usual            int
	prepare          func(s *rig.Server, n int) (arguments string)
}

var operations = []feature{
	{"send %d items", "post-bot-message", 9, func(_ *rig.Server, n int) string {
		return `{"name":"quiet","body":{"name":"ChatChannelMessageRequest","fields":{"object":` + list(n, item) + `}}}`
	}},
	{"send and get back %d items", "post-bot-message", 9, func(_ *rig.Server, n int) string {
		return `{"name":"demo","body":{"name":"ChatChannelMessageRequest","fields":{"object":` + list(n, item) + `},"expect":["ChatChannelMessageEvent"],"names":true}}`
	}},
	{"send a batch of %d", "post-bot-batch", 20, func(_ *rig.Server, n int) string {
		return `{"name":"quiet","messages":` + list(n, func(int) string { return chatLine }) + `}`
	}},
	{"decode %d frames", "post-game-decode", 10, func(_ *rig.Server, n int) string {
		return fmt.Sprintf(`{"hex":"%x"}`, bytes.Join(rig.Frames()[:n], nil))
	}},
	{"read %d events", "watch-events", 40, func(_ *rig.Server, n int) string {
		return fmt.Sprintf(`{"after":"0","bot":"quiet","limit":%d}`, n)
	}},
	{"search again for %d messages", "get-game-messages", 8, func(_ *rig.Server, n int) string {
		return fmt.Sprintf(`{"search":"guild chest rank","limit":%d}`, n)
	}},
	{"search the manual for %d words", "get-manual", 2, func(_ *rig.Server, n int) string {
		return fmt.Sprintf(`{"search":%q}`, strings.Repeat("proxy token ", n/2))
	}},
	{"list %d bots", "get-bots", 20, func(s *rig.Server, n int) string { addBots(s, n); return fmt.Sprintf(`{"limit":%d}`, n) }},
	{"save a script of %d lines", "post-package", 200, func(_ *rig.Server, n int) string { return longScript(n) }},
	{"list %d packages", "get-packages", 20, func(s *rig.Server, n int) string { addPackages(s, n); return fmt.Sprintf(`{"limit":%d}`, n) }},
	{"search a table of %d rows", "get-game-data-table", 20_000, func(s *rig.Server, n int) string {
		addTable(s, n)
		return `{"name":"things","search":"epee 19999"}`
	}},
	{"select %d rows", "post-game-data-query", 100, func(_ *rig.Server, n int) string {
		return fmt.Sprintf(`{"sql":"SELECT * FROM things LIMIT %d"}`, n)
	}},
}

// features times each operation through each interface, on a usual input and on ten times that.
func features() {
	s := rig.Serve()
	defer s.Stop()
	go io.Copy(io.Discard, s.Connect("quiet")) //nolint:errcheck // it ends with the service

	row("An operation", "REST", "MCP", "CLI", "REST at 10x", "MCP at 10x")
	for _, f := range operations {
		var cells []any
		for _, n := range []int{f.usual, 10 * f.usual} {
			arguments := f.prepare(s, n)
			runners := []func(){s.Succeeds(f.operation, arguments), s.Tool(f.operation, arguments)}
			if n == f.usual {
				runners = append(runners, func() { run(os.DevNull, rig.Missive, "call", "--data", s.Data, f.operation, arguments) })
			}
			for _, took := range race(3, runners...) {
				cells = append(cells, took)
			}
		}
		row("  "+fmt.Sprintf(f.title, f.usual), cells...)
	}
	fmt.Println()

	row("A longer job, through REST", "usual", "at 10x")
	for _, job := range jobs {
		times := race(3, job.prepare(s, job.usual), job.prepare(s, 10*job.usual))
		row("  "+fmt.Sprintf(job.title, job.usual), times[0], times[1])
	}
	fmt.Println()
}

var jobs = []struct {
	title   string
	usual   int
	prepare func(s *rig.Server, n int) func()
}{
	{"make %d new searches", 10, func(s *rig.Server, n int) func() {
		return func() {
			for range n {
				s.Does("get-game-messages", `{"search":"guild chest rnak %d"}`, rand.Int())
			}
		}
	}},
	{"import a CSV of %d rows", 20_000, func(s *rig.Server, n int) func() {
		text := things(n)
		return func() { s.Upload("/game-data/tables/things/import", text) }
	}},
	{"a script sends %d messages", 100, script("quiet", `bot.send('PingRequest', {quiet: true})`)},
	{"a script asks %d times", 100, script("demo", `await bot.ask('PingRequest', {quiet: true})`)},
	{"a script makes %d queries", 100, script("demo", `await gameData.query('SELECT * FROM things WHERE id = ?', i)`)},
	{"add a build of %d messages", 1400, func(s *rig.Server, n int) func() {
		source := []byte(invented(n))
		return func() {
			s.Upload("/game/versions/added/upload", source)
			s.Does("delete-game-version", `{"name":"added"}`)
		}
	}},
	{"compare two of %d", 1400, func(s *rig.Server, n int) func() {
		s.Upload(fmt.Sprintf("/game/versions/old%d/upload", n), []byte(invented(n)))
		s.Upload(fmt.Sprintf("/game/versions/new%d/upload", n), []byte(invented(n+n/20)))
		return s.Succeeds("get-game-diff", fmt.Sprintf(`{"old":"old%d","new":"new%[1]d"}`, n))
	}},
	{"match two of %d", 1400, func(s *rig.Server, n int) func() {
		known := testkit.Must(testkit.Must(protocol.ReadBytes([]byte(invented(n)))).Compile(protocol.Options{}))
		source, _ := testkit.Obfuscate(known, testkit.Obfuscation{})
		s.Upload(fmt.Sprintf("/game/versions/hidden%d/upload", n), source)
		return s.Succeeds("post-game-match", fmt.Sprintf(`{"known":"old%d","new":"hidden%[1]d"}`, n))
	}},
}

// script plays a statement n times, from the call to the last event.
func script(bot, statement string) func(*rig.Server, int) func() {
	return func(s *rig.Server, n int) func() {
		name := fmt.Sprintf("loop-%d-%d", len(statement), n)
		s.Does("post-package", `{"name":%q,"files":{"main.js":"for (let i = 0; i < %d; i++) %s"}}`, name, n, statement)
		return func() {
			type answer struct {
				Watch map[string]string `json:"watch"`
			}
			after := testkit.Parse[answer](s.Does("post-bot-play", `{"name":%q,"package":%q}`, bot, name)).Watch["after"]
			for {
				page := s.Does("watch-events", `{"kinds":"bot.play","after":%q}`, after)
				if bytes.Contains(page, []byte(`"failed"`)) {
					panic(string(page))
				}
				if bytes.Contains(page, []byte(`"finished"`)) {
					return
				}
				after = testkit.Parse[map[string]any](page)["next"].(string)
			}
		}
	}
}
