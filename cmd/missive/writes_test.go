package main

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/internal/galaxy"
	"github.com/missive/missive/internal/library"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

type write struct{ route, body string }

// A writer goes round a cycle of writes, on something that no other touches.
type writer struct {
	// shows is the path that shows that thing.
	shows string
	cycle []write
	// before is what an undisturbed service shows before each write of the cycle.
	before       []string
	acknowledged int
}

// everyWriter covers each kind of write. What they download is in site, and at its URL.
func everyWriter(site, url string) []*writer {
	starter := testkit.Must(testkit.Must(protocol.ReadStarter()).Zip())
	testkit.Must(0, os.WriteFile(filepath.Join(site, "starter.zip"), starter, 0o600))
	for _, version := range []string{"1.0.0", "2.0.0"} {
		files := map[string]string{"main.js": "// " + version, "manifest.json": `{"version":"` + version + `"}`}
		layOut(filepath.Join(site, "source", "miner"), files)
		testkit.Must(galaxy.Build(filepath.Join(site, "source"), site))
	}
	post := func(text string) string {
		files := map[string]string{"main.js": "// " + text, "a/b.txt": strings.Repeat(text, 2000), "a/c.txt": text, "d.txt": text}
		return string(testkit.Must(json.Marshal(map[string]any{"name": "p", "files": files})))
	}
	archive := testkit.Must(library.Files{"main.js": []byte("// zipped"), "e/f.txt": []byte("zipped")}.Zip())
	csv := func(text string) string { return "id,name\n" + strings.Repeat("1,"+strings.Repeat(text, 50)+"\n", 300) }
	return []*writer{
		{shows: "/bots/b", cycle: []write{
			{"POST /bots", `{"name":"b","address":"sandbox"}`},
			{"POST /bots/b/connect", ""},
			{"PUT /bots/b/profile", `{"profile":"kept"}`},
			{"POST /bots/b/disconnect", ""},
			{"POST /bots/b/connect", ""},
			{"DELETE /bots/b", ""},
		}},
		{shows: "/accounts", cycle: []write{
			{"POST /accounts", `{"name":"a","address":"sandbox","character":"One"}`},
			{"PUT /accounts/a", `{"token":"a-long-token","character":"Two"}`},
			{"DELETE /accounts/a", ""},
		}},
		{shows: "/proxies", cycle: []write{
			{"POST /proxies", `{"name":"p","address":"127.0.0.1:1"}`},
			{"PUT /proxies/p", `{"username":"u","password":"a-long-password"}`},
			{"DELETE /proxies/p", ""},
		}},
		{shows: "/fight-profiles", cycle: []write{
			{"POST /fight-profiles", `{"name":"f","spells":[{"spell":1,"target":"self"}]}`},
			{"PUT /fight-profiles/f", `{"spells":[{"spell":2,"target":"self"},{"spell":3,"target":"self"}]}`},
			{"DELETE /fight-profiles/f", ""},
		}},
		{shows: "/saved-messages", cycle: []write{
			{"POST /saved-messages", `{"title":"s","name":"PingRequest"}`},
			{"POST /saved-messages", `{"title":"s","name":"PingRequest","fields":{"quiet":true},"replace":true}`},
			{"DELETE /saved-messages?title=s", ""},
		}},
		{shows: "/notes", cycle: []write{
			{"PUT /notes/PingRequest", `{"note":"one"}`},
			{"PUT /notes/PingRequest", `{"note":"two"}`},
			{"DELETE /notes/PingRequest", ""},
		}},
		{shows: "/config", cycle: []write{
			{"PUT /config/bots.replyTimeout", `{"value":7}`},
			{"PUT /config/bots.replyTimeout", `{"value":9}`},
			{"DELETE /config?key=bots.replyTimeout", ""},
		}},
		{shows: "/packages/p", cycle: []write{
			{"POST /packages", post("one")},
			{"POST /packages", post("two")},
			{"POST /packages", `{"name":"p","remove":["a/b.txt","d.txt"]}`},
			{"POST /packages/p/import?replace=true", string(archive)},
			{"POST /packages/hunt/copy", `{"name":"p","replace":true}`},
			{"DELETE /packages/p", ""},
		}},
		{shows: "/galaxy/packages", cycle: []write{
			{"POST /galaxy/install", `{"name":"miner","version":"1.0.0"}`},
			{"POST /galaxy/install", `{"name":"miner"}`},
			{"DELETE /packages/miner", ""},
		}},
		{shows: "/game/versions", cycle: []write{
			{"POST /game/versions/v/upload", string(starter)},
			{"PUT /game/versions/v", `{"mapping":{"hxr":"MapMovementEvent","hxs":"NoSuchEvent"}}`},
			{"POST /game/versions/v/activate", ""},
			{"POST /game/versions/starter/activate", ""},
			{"DELETE /game/versions/v", ""},
			{"POST /game/versions", `{"name":"fetched","url":"` + url + `/starter.zip"}`},
			{"DELETE /game/versions/fetched", ""},
		}},
		{shows: "/game-data/tables/things?limit=1000", cycle: []write{
			{"POST /game-data/tables/things/import", csv("one")},
			{"POST /game-data/tables/things/import", csv("two")},
			{"DELETE /game-data/tables/things", ""},
		}},
	}
}

func layOut(folder string, files map[string]string) {
	for name, text := range files {
		path := filepath.Join(folder, name)
		testkit.Must(0, os.MkdirAll(filepath.Dir(path), 0o700))
		testkit.Must(0, os.WriteFile(path, []byte(text), 0o600))
	}
}

// rehearse readies a service for the writers, and takes each of them once round its cycle.
func rehearse(t *testing.T, s *service) []*writer {
	site := t.TempDir()
	host := httptest.NewServer(http.FileServer(http.Dir(site)))
	t.Cleanup(host.Close)
	testkit.Must(s.call("PUT /config/downloads.allowedHosts", fmt.Sprintf(`{"value":[%q]}`, host.Listener.Addr())))
	testkit.Must(s.call("PUT /config/galaxy.index", fmt.Sprintf(`{"value":%q}`, host.URL+"/index.json")))
	testkit.Must(s.call("POST /fight-profiles", `{"name":"kept","spells":[{"spell":1,"target":"self"}]}`))
	writers := everyWriter(site, host.URL)
	var rehearsing sync.WaitGroup
	for _, w := range writers {
		rehearsing.Go(func() {
			for range w.cycle {
				w.before = append(w.before, w.look(s))
				if err := w.write(s); err != nil || w.look(s) == w.before[len(w.before)-1] {
					t.Errorf("%s changed nothing: %v", w.cycle[len(w.before)-1].route, err)
				}
			}
		})
	}
	if rehearsing.Wait(); t.Failed() {
		t.FailNow()
	}
	return writers
}

func (w *writer) next() write { return w.cycle[w.acknowledged%len(w.cycle)] }

// write makes the next write. A download is acknowledged by its last event.
func (w *writer) write(s *service) error {
	answer, err := s.call(w.next().route, w.next().body)
	if err == nil && strings.Contains(answer, `"kind":"download"`) {
		name := testkit.Parse[map[string]any](w.next().body)["name"].(string)
		err = s.awaitDownload(name, testkit.Parse[map[string]any](answer)["watch"].(map[string]any)["after"].(string))
	}
	if err == nil {
		w.acknowledged++
	}
	return err
}

func (s *service) awaitDownload(name, after string) error {
	type page struct {
		Next   string `json:"next"`
		Events []struct {
			Error    string         `json:"error"`
			Download map[string]any `json:"download"`
		} `json:"events"`
	}
	for {
		answer, err := s.call("GET /events?kinds=download&after="+after, "")
		if err != nil {
			return err
		}
		found := testkit.Parse[page](answer)
		for _, event := range found.Events {
			switch {
			case event.Download["name"] != name || event.Download["done"] == nil:
			case event.Error != "":
				return errors.New("download " + event.Error)
			default:
				return nil
			}
		}
		after = found.Next
	}
}

var actors = regexp.MustCompile(`,"actors":\[.*?]`)

// look leaves out what a bot learns only once it is connected.
func (w *writer) look(s *service) string {
	shown, err := s.call("GET "+w.shows, "")
	if err != nil && strings.HasPrefix(err.Error(), "404") {
		return "nothing" // the advice names what others have written
	}
	return strings.ReplaceAll(actors.ReplaceAllString(shown, ""), `"connecting"`, `"connected"`)
}

// check fails unless the service shows what was acknowledged or, if one went
// unanswered, all of the next write too. It reports whether that one is there.
func (w *writer) check(t *testing.T, s *service, unanswered bool) bool {
	t.Helper()
	shown := w.look(s)
	landed := unanswered && shown == w.before[(w.acknowledged+1)%len(w.cycle)]
	if landed {
		w.acknowledged++
	}
	if want := w.before[w.acknowledged%len(w.cycle)]; shown != want {
		t.Fatalf("before %s, %s shows state %d of its cycle:\n%.600s\nwant\n%.600s", w.next().route, w.shows, slices.Index(w.before, shown), shown, want)
	}
	return landed
}
