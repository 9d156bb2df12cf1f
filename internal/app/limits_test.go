package app_test

import (
	"fmt"
	"io"
	"math"
	"net/http"
	"strings"
	"sync"
	"testing"

	"github.com/missive/missive/internal/testkit"
)

func numbered(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestPastALimitTheRefusalIsShortAndNamesIt(t *testing.T) {
	s := start(t)
	for _, c := range []struct{ route, body, says string }{
		{"POST /api/game/validate", `{"name":"` + strings.Repeat("x", 4<<20) + `"}`, "limit=4194304"},
		{"POST /api/bots/demo/batch", `{"messages":[{}` + strings.Repeat(",{}", 1000) + `]}`, "from 1 to 1000"},
		{"POST /api/fight-profiles", `{"name":"f","spells":[{}` + strings.Repeat(",{}", 5000) + `]}`, "length <= 50"},
		{"POST /api/bots", `{` + numbered(`"k%d":1,`, 5000) + `"name":"b"}`, "no such argument"},
		{"PUT /api/notes/PingRequest", `{"note":"` + strings.Repeat("x", 2001) + `"}`, "1 to 2000"},
		{"POST /api/packages", `{"name":"p","files":{` + numbered(`"%d.js":"",`, 200) + `"main.js":""}}`, "at most 200 files"},
		{"POST /api/game/versions/v/upload", strings.Repeat("message M {}\n", 400_000), "larger than 4 MiB"},
		{"POST /api/game/versions/v/upload", numbered("/* c */ message M%d {}", 5000), "line longer than 64 KiB"},
		{"POST /api/game-data/query", `{"sql":"SELECT 1` + strings.Repeat(" ", 32<<10) + `"}`, "at most 32 KiB"},
		{"POST /api/game-data/tables/t/import", "id,name\n1," + strings.Repeat("x", 1<<20+1), "larger than 1 MiB"},
		{"POST /api/game-data/tables/t/import", numbered("c%d,", 256) + "c\n" + strings.Repeat("1,", 256) + "1", "at most 256 columns"},
	} {
		status, answer := s.request(c.route, c.body)
		if testkit.Contains(t, answer, c.says); status/100 != 4 || len(answer) > 10_000 {
			t.Errorf("%s: %d, in %d bytes", c.route, status, len(answer))
		}
	}
}

func TestAnArgumentThatCannotBeReadIsNotPassedOver(t *testing.T) {
	s := start(t)
	s.does("PUT /api/config/bots.rateLimit", `{"value":7}`)
	for _, query := range []string{"key=bots.replyTimeout;", "key=100%", "key=bots.replyTimeout" + strings.Repeat("&", 10_000)} {
		s.expect(http.StatusBadRequest, "DELETE /api/config?"+query, "", "the query cannot be read")
	}
	s.does("GET /api/config", "", `"value":7`)
}

func TestAMinifiedFileLoadsWithoutItsPlaces(t *testing.T) {
	s := start(t)
	s.does("POST /api/game/versions/v/upload", `syntax = "proto3";`+numbered("message M%d { int32 a = 1; }", 15_000)+"message Broken { X x = 1; }",
		`"messages":15000`, "definitions.proto: the field x has the unknown type X")
}

func TestTheLargestLimitIsTaken(t *testing.T) {
	s := start(t)
	for _, list := range []string{"events?after=0&", "bots?", "logs?", "game/messages?", "manual?search=bot&"} {
		s.does(fmt.Sprintf("GET /api/%slimit=%d", list, math.MaxInt64), "")
	}
}

func TestABotsNameIsFreeOnlyOnceItHasGone(t *testing.T) {
	s, listener := start(t), testkit.Listen(t)
	bot := `{"name":"b","address":"` + listener.Addr().String() + `"}`
	s.does("POST /api/bots", bot)
	s.connect("b")
	server := testkit.Accept(t, listener)
	// After this much, a bot that leaves waits for the server to hang up.
	s.does("POST /api/bots/b/message", `{"name":"ChatChannelMessageRequest","fields":{"content":"`+strings.Repeat("x", 50_000)+`"}}`)
	var deleting sync.WaitGroup
	deleting.Go(func() { s.request("DELETE /api/bots/b", "") })
	testkit.Must(io.ReadAll(server))
	s.expect(http.StatusConflict, "POST /api/bots", bot)
	server.Close()
	deleting.Wait()
	s.does("POST /api/bots", bot)
}
