package app_test

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/store"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestRecordsAreChecked(t *testing.T) {
	s := start(t)
	for _, c := range []struct {
		status             int
		route, body, words string
	}{
		{409, "POST /api/bots", `{"name":"demo","address":"sandbox"}`, "already exists"},
		{422, "POST /api/bots", `{"name":"a"}`, "either an address or an account"},
		{422, "POST /api/bots", `{"name":"a","address":"sandbox","account":"demo"}`, "not both"},
		{422, "POST /api/bots", `{"name":"a","account":"nope"}`, "no account"},
		{422, "POST /api/bots", `{"name":"a","address":"sandbox","proxy":"nope"}`, "no proxy"},
		{422, "POST /api/bots", `{"name":"../a","address":"sandbox"}`, "a name has"},
		{422, "POST /api/bots", `{"NAME":"a","address":"sandbox"}`, "did you mean name?"},
		{422, "POST /api/bots", `{"name":"a","address":"http://host:1"}`, "host:port"},
		{422, "POST /api/bots", `{"name":"a","address":"5555"}`, "host:port"},
		{200, "POST /api/bots", `{"name":"Éli","address":" localhost "}`, `"localhost:5555"`},
		{200, "GET /api/bots?limit=1", "", `"next":"demo"`},
		{200, "GET /api/bots?cursor=demo", "", `{"bots":[{"name":"Éli"`},
		{200, "PUT /api/accounts/demo", `{"address":"Sandbox","character":"X"}`, `"hasToken":true`},
		{409, "DELETE /api/accounts/demo", "", "the bot demo uses this account"},
		{200, "DELETE /api/bots/demo", "", ""},
		{200, "DELETE /api/accounts/demo", "", ""},
		{404, "DELETE /api/accounts/demo", "", "account not found"},
	} {
		s.expect(c.status, c.route, c.body, c.words)
	}
}

func TestARestartKeepsWhatWasStored(t *testing.T) {
	options := app.Options{Data: filepath.Join(t.TempDir(), "a folder?with#odd%names"), Console: io.Discard}
	s := startWith(t, options)
	s.does("POST /api/bots", `{"name":"on","address":"sandbox"}`)
	s.connect("on")
	s.does("POST /api/bots/demo/disconnect", "")
	position := s.Events.Now()
	if _, err := app.Start(t.Context(), options); !errors.Is(err, store.ErrInUse) {
		t.Errorf("a second server: %v", err)
	}
	for _, file := range testkit.Must(os.ReadDir(options.Data)) {
		if mode := testkit.Must(file.Info()).Mode().Perm(); mode&0o077 != 0 && runtime.GOOS != "windows" {
			t.Errorf("%s has the mode %v", file.Name(), mode)
		}
	}
	s.stop()

	s = startWith(t, options)
	testkit.Eventually(t, "the bot is back", func() bool { return strings.Contains(s.does("GET /api/bots/on", ""), `"connected"`) })
	s.does("GET /api/bots/demo", "", `"offline"`)
	s.does("GET /api/events?after="+position, "", `"restarted":true`, `"bot":"on"`)
}

func TestAFolderOfFormat1Opens(t *testing.T) {
	folder := t.TempDir()
	testkit.Must(0, os.CopyFS(folder, os.DirFS(testkit.Path("testdata/stored/1"))))
	s := startWith(t, app.Options{Data: folder})
	s.does("GET /api/proxies", "", `{"name":"home","address":"127.0.0.1:1080","username":"ann","hasPassword":true}`)
	s.does("GET /api/accounts", "", `{"name":"main","address":"127.0.0.1:5555","hasToken":true,"server":3,"character":"Éli","clientVersion":"3.0.1","proxy":"home"}`)
	s.does("GET /api/bots", "", `{"name":"farmer","account":"main","proxy":"home","state":"offline"}`, `{"name":"probe","address":"sandbox","state":"offline"}`)
	testkit.Eventually(t, "demo is in the game", func() bool { return strings.Contains(s.does("GET /api/bots/demo", ""), "in-game") })
	s.does("GET /api/config", "", `"value":20,"source":"file"`)
}

func TestAFolderOfFormat5Opens(t *testing.T) {
	folder := t.TempDir()
	testkit.Must(0, os.CopyFS(folder, os.DirFS(testkit.Path("testdata/stored/5"))))
	s := startWith(t, app.Options{Data: folder})
	s.does("GET /api/saved-messages", "", `{"title":"Hello","name":"PingRequest","fields":{"quiet":true}}`)
	s.does("GET /api/game/versions", "", `{"name":"tiny","messages":1`)
	s.does("GET /api/fight-profiles", "", `{"name":"duel","spells":[{"spell":2,"target":"self","mostPerTurn":1},{"spell":1,"target":"weakest-enemy","mostPerTurn":3}]}`)
	s.does("GET /api/bots/demo", "", `"profile":"duel"`)
	s.does("GET /api/packages/hello", "", `"main.js":"log('hello');\n"`)
	s.does("GET /api/game/messages?name=IdentificationRequest", "", `"note":"Shows the ticket."`, `"AuthenticationTicketAcceptedEvent":`)
	s.does("POST /api/game-data/query", `{"sql":"SELECT * FROM npcs"}`, `[["9007199254740993","Éli"]]`)
}

func TestShutdownEndsEveryWait(t *testing.T) {
	s := start(t, "mcp.allowOperations=delete-runtime")
	a, after := s.assistant(), s.Events.Now()
	var waiting sync.WaitGroup
	waiting.Go(func() { testkit.Contains(t, a.Does("watch-events", `{"kinds":["config"]}`), `"events":[]`) })
	waiting.Go(func() { s.does("GET /api/events/stream?kinds=config", "", ": alive") })
	waiting.Go(func() {
		s.does("POST /api/bots/demo/message", `{"name":"PingRequest","expect":["ChatErrorEvent"],"timeout":30}`, "the bot was disconnected")
	})
	s.does("GET /api/events?message=PongEvent&after="+after, "")
	time.Sleep(500 * time.Millisecond) // nothing tells that the other two have begun to wait
	a.Does("delete-runtime", "{}")
	s.stop() // drops what has not answered within its grace, which fails the calls above
	waiting.Wait()
}

func TestEventStream(t *testing.T) {
	s := start(t)
	request := testkit.Must(http.NewRequestWithContext(within(t), http.MethodGet, s.url+"/api/events/stream?message=ChatChannelMessageEvent", nil))
	request.Header.Set("Last-Event-ID", "before-7")
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Fatal(err)
	}
	defer response.Body.Close()
	s.does("POST /api/bots/demo/message", `{"name":"ChatChannelMessageRequest","fields":{"content":"two\n\nlines"}}`)
	var text string
	for lines := bufio.NewScanner(response.Body); !strings.Contains(text, "lines") && lines.Scan(); {
		text += lines.Text() + "\n"
	}
	testkit.Contains(t, text, "event: gap\ndata: {\"missed\":0,\"restarted\":true}\n\n", "\ndata: {\"position\":", `"content":"two\n\nlines"`)
}

func TestAFloodCostsOnlyItsOwnBot(t *testing.T) {
	const frames = 3000 // of 100 KB
	s, game := start(t), testkit.Listen(t)
	s.does("POST /api/bots", fmt.Sprintf(`{"name":"flooded","address":"%s"}`, game.Addr()))
	s.connect("flooded")
	socket, after := testkit.Accept(t, game), s.Events.Now()
	frame := testkit.Must(protocol.Starter().Game.AppendFrame(nil,
		protocol.Frame{Kind: protocol.Event, WireName: "abc", Payload: bytes.Repeat([]byte{0}, 100_000)}))
	for i := range frames {
		if testkit.Must(socket.Write(frame)); i%500 == 0 {
			s.does("POST /api/bots/demo/message", `{"name":"PingRequest","expect":["PongEvent"]}`, `"reply"`)
		}
	}
	socket.Close()
	s.does("GET /api/events?kinds=bot.state&after="+after, "", "the server closed the connection")
	var memory runtime.MemStats
	runtime.GC()
	runtime.ReadMemStats(&memory)
	page := testkit.Parse[eventPage](s.does("GET /api/events?bot=flooded&limit=1&after="+after, ""))
	if memory.HeapAlloc > 100<<20 || page.Missed < frames-200 {
		t.Errorf("%d MB are held, and %d frames were evicted", memory.HeapAlloc>>20, page.Missed)
	}
	s.does("GET /api/events?bot=demo&after=0", "", `"missed":0`)
}
