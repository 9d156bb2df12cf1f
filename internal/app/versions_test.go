package app_test

import (
	"encoding/hex"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/offline"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

var patchDay = testkit.Obfuscation{Shuffle: true, Renumber: true, Decoys: 0.5, Values: true, Seed: 1}

func (s *service) addVersion(name string, source []byte, mapping protocol.Mapping) {
	s.t.Helper()
	s.does("POST /api/game/versions/"+name+"/upload", string(source))
	s.does("PUT /api/game/versions/"+name, `{"mapping":`+string(testkit.Must(json.Marshal(mapping)))+`}`)
}

func wireName(truth protocol.Mapping, name string) string {
	for wire, entry := range truth {
		if entry.Name == name && !strings.HasSuffix(entry.Package, "connection.protocol") {
			return wire
		}
	}
	panic(name)
}

func TestABotPlaysAnObfuscatedBuildByClearNames(t *testing.T) {
	options := app.Options{Data: t.TempDir()}
	s := startWith(t, options)
	source, truth := testkit.Obfuscate(protocol.Starter(), patchDay)
	s.addVersion("patch", source, truth)
	s.does("POST /api/game/versions/patch/activate", "", `"active":true`)
	s.does("GET /api/events?after=0&kinds=game.version", "", `"version":"patch"`)
	if layout := s.Gate().Catalogue().Build().Game.Layout(); layout == protocol.Starter().Game.Layout() {
		t.Fatal("the envelope has the same layout")
	}
	const chat = `{"name":"ChatChannelMessageRequest","fields":{"content":"hi","channel":"GUILD"},"expect":["ChatChannelMessageEvent"]}`
	wire := hex.EncodeToString([]byte("type.ankama.com/" + wireName(truth, "ChatChannelMessageRequest")))

	// It keeps the starter until it reconnects.
	s.does("POST /api/bots/demo/message", chat, `"reply"`)
	testkit.Lacks(t, s.does("GET /api/bots/demo/traffic", ""), wire)
	s.stop()

	s = startWith(t, options)
	s.does("POST /api/bots/demo/message", chat, `"reply":{"name":"ChatChannelMessageEvent"`, `"channel":"GUILD"`)
	after := watchOf(s.does("POST /api/bots/demo/move", `{"cell":120}`))
	s.does("GET /api/events?message=MapMovementConfirmRequest&after="+after, "")
	s.does("GET /api/bots/demo", "", `"cell":120`)
	s.expect(http.StatusUnprocessableEntity, "POST /api/game/validate", `{"name":"`+wireName(truth, "PingRequest")+`","fields":{"quite":true}}`, "PingRequest has no such field; did you mean quiet?")

	exported := s.does("GET /api/bots/demo/traffic", "", wire)
	var decoded strings.Builder
	testkit.Must(0, offline.Decode(s.Gate().Catalogue(), offline.Decoding{}, strings.NewReader(exported), offline.Output{To: &decoded}))
	testkit.Contains(t, decoded.String(), `"token":"********`, `"ticket_key":"********`, "request ChatChannelMessageRequest")
	s.expect(http.StatusConflict, "DELETE /api/game/versions/patch", "", "active")
}

func TestRulesAndSecretsHoldUnderEitherName(t *testing.T) {
	s, listener := start(t, "bots.denyMessages=ChatChannelMessageRequest,MapChangeRequest"), testkit.Listen(t)
	source, truth := testkit.Obfuscate(protocol.Starter(), patchDay)
	chat, ticket, ping := wireName(truth, "ChatChannelMessageRequest"), wireName(truth, "IdentificationRequest"), wireName(truth, "PingRequest")
	s.addVersion("patch", source, protocol.Mapping{chat: {Name: "ChatChannelMessageRequest"}, ticket: {Name: "IdentificationRequest"}})
	s.does("POST /api/game/versions/patch/activate", "", "name MapChangeRequest, which no message is mapped to", "is assumed to carry requests")
	s.does("POST /api/bots", fmt.Sprintf(`{"name":"wire","address":"%s"}`, listener.Addr()))
	s.connect("wire")

	const send = "POST /api/bots/wire/message"
	s.expect(http.StatusForbidden, send, `{"name":"`+ping+`"}`, "could be MapChangeRequest", "bots.allowUnmapped")
	s.does("POST /api/game/validate", `{"name":"`+ping+`"}`, "would not be sent")
	s.does("PUT /api/config/bots.allowUnmapped", `{"value":true}`)
	s.does(send, `{"name":"`+ping+`"}`)
	s.expect(http.StatusForbidden, send, `{"name":"type.ankama.com/`+chat+`"}`, "does not allow ChatChannelMessageRequest")
	for field, name := range truth[ticket].Fields {
		if name == "ticket_key" {
			testkit.Lacks(t, s.does(send, `{"name":"`+ticket+`","fields":{"`+field+`":"MARKED-ticket"}}`, "*************")+s.history(), "MARKED")
		}
	}

	a := s.assistant()
	a.IsRefused("post-game-version-activate", `{"name":"starter"}`, "403")
	a.IsRefused("put-game-version", `{"name":"patch","mapping":{}}`, "403")
	a.IsRefused("post-game-match", `{"known":"starter","new":"patch","apply":true}`, "403")
	a.IsRefused("post-game-version", `{"name":"patch","url":"http://127.0.0.1:1"}`, "already exists")
}

func TestATypoInTheRulesStopsTheStart(t *testing.T) {
	_, err := app.Start(t.Context(), app.Options{Data: t.TempDir(), Console: new(testkit.Buffer), Set: []string{"bots.denyMessages=ChatChanelMessageRequest"}})
	testkit.Contains(t, fmt.Sprint(err), "did you mean ChatChannelMessageRequest?")
}

// downloaded follows a download to its last event.
func (s *service) downloaded(answer string) string {
	for after := watchOf(answer); ; {
		page := s.does("GET /api/events?kinds=download&after="+after, "")
		if after = testkit.Parse[eventPage](page).Next; strings.Contains(page, `"done":true`) {
			return page
		}
	}
}

func TestDownloadsGoOnlyToAllowedHosts(t *testing.T) {
	archive := testkit.Must(testkit.Must(protocol.ReadStarter()).Zip())
	other := httptest.NewServer(http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("the other host was asked") }))
	t.Cleanup(other.Close)
	mux := http.NewServeMux()
	mux.Handle("/away", http.RedirectHandler(other.URL, http.StatusFound))
	mux.Handle("/moved", http.RedirectHandler("/dump.zip", http.StatusFound))
	mux.HandleFunc("/dump.zip", func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(archive) })
	mux.HandleFunc("/page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") })
	mux.HandleFunc("/claims/{length}", func(w http.ResponseWriter, r *http.Request) { w.Header().Set("Content-Length", r.PathValue("length")) })
	host := httptest.NewServer(mux)
	t.Cleanup(host.Close)

	s := start(t, "downloads.allowedHosts="+host.Listener.Addr().String())
	add := func(url string) string { return `{"name":"new","url":"` + url + `"}` }
	s.expect(http.StatusForbidden, "POST /api/game/versions", add(other.URL), "downloads.allowedHosts")
	s.expect(http.StatusUnprocessableEntity, "POST /api/game/versions", add("file://"+testkit.Path("go.mod")), "https://")
	for path, want := range map[string]string{
		"/away": "downloads.allowedHosts", "/nothing": "status 404", "/page": "syntax error", "/claims/100": "was cut", "/claims/99999999999": "limit of 64 MiB",
	} {
		testkit.Contains(t, s.downloaded(s.does("POST /api/game/versions", add(host.URL+path))), want)
	}
	testkit.Lacks(t, s.downloaded(s.does("POST /api/game/versions", add(host.URL+"/moved"))), "error")
	s.does("GET /api/game/versions", "", `{"name":"new","messages":100}`)
	s.does("DELETE /api/game/versions/new", "")
}

func TestBoardOnPatchDay(t *testing.T) {
	s := start(t)
	s.does("POST /api/saved-messages", `{"title":"Hello","name":"ChatChannelMessageRequest","fields":{"content":"hi"}}`)
	source, _ := testkit.Obfuscate(protocol.Starter(), testkit.Obfuscation{})
	path := filepath.Join(t.TempDir(), "dump.proto")
	testkit.Must(0, os.WriteFile(path, source, 0o600))

	b := browse(t, s.url, "versions")
	b.click("button", "Add a version")
	b.fill("dialog [name=name]", "patch")
	b.do(chromedp.SetUploadFiles(chromedp.CSS("dialog [type=file]"), []string{path}))
	b.click("dialog .primary", "Add")
	b.sees("td", "patch")
	b.click("button", "Show what changed")
	b.sees("tr", "Hello")
	b.click("button", "Match names")
	b.click("button", "Give patch these names")
	b.sees(".toasts", "patch has its names")
	b.click("td button", "Activate")
	b.sees("tbody tr:last-child", "active")
	if unmapped := catalogue.Unmapped(s.Gate().Catalogue().Build()); unmapped > 10 {
		t.Errorf("%d messages are unmapped", unmapped)
	}

	b.goTo("decode")
	b.fill("textarea", testkit.Parse[map[string]any](s.does("POST /api/game/validate", `{"name":"ChatChannelMessageRequest","fields":{"content":"hi"}}`))["frameHex"].(string))
	b.sees("section", `"content": "hi"`)
}
