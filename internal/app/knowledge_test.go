package app_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	"github.com/missive/missive/internal/api"
	"github.com/missive/missive/internal/testkit"
)

func TestAnAssistantWithOnlyDataAndPackages(t *testing.T) {
	s := start(t, `mcp.tags=["GameData","Library"]`, "mcp.maxResponseBytes=2000")
	assistant := s.assistant()
	for _, tool := range testkit.Must(assistant.ListTools(t.Context(), nil)).Tools {
		if !strings.Contains(tool.Name, "game-data") && !strings.Contains(tool.Name, "package") || strings.Contains(tool.Name, "galaxy") {
			testkit.Contains(t, "describe-operation watch-events read-logs", tool.Name)
		}
	}
	testkit.Contains(t, assistant.Does("get-game-data-tables", `{}`), `{"name":"spells","rows":3,"columns":{"id":"INTEGER"`)
	testkit.Contains(t, assistant.Does("get-game-data-table", `{"name":"items","search":"CREME brulee"}`), `"rows":[[900203,`)
	testkit.Contains(t, assistant.Does("get-game-data-table", `{"name":"items","limit":2}`), `"next":"2"`)
	assistant.IsRefused("get-game-data-table", `{"name":"item"}`, "did you mean items?")
	assistant.IsRefused("post-game-data-query", `{"sql":"SELECT nope"}`, "no such column: nope")
	big := assistant.Call("post-game-data-query", `{"sql":"WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT i FROM n"}`)
	testkit.Contains(t, big.Text, `"rows":[[1],[2],`)
	testkit.Contains(t, big.Notice, "LIMIT")
	assistant.Does("post-package", packageBody("p", "main.js", ""))
	s.plays(`{"package":"p"}`)
	testkit.Lacks(t, assistant.Does("watch-events", `{"after":"0","wait":0}`), "demo")
}

func TestEachGroupHasAWorkingAction(t *testing.T) {
	index := serveText(t, `{"packages":[]}`)
	assistant := start(t, "galaxy.index=http://"+index, "downloads.allowedHosts="+index).assistant()
	calls := map[string]string{
		"get-accounts": "", "get-bots": "", "get-config": "", "watch-events": `"wait":0`, "get-fight-profiles": "", "get-galaxy-packages": "",
		"get-game-data-tables": "", "get-game-versions": "", "get-packages": "", "read-logs": "", "get-proxies": "", "get-runtime": "", "get-manual": "",
	}
	working := map[string]bool{}
	for _, action := range api.Actions() {
		if arguments, listed := calls[action.Name]; listed {
			assistant.Does(action.Name, "{"+arguments+"}")
			working[action.Operation.Tags[0]] = true
		}
	}
	if len(working) != 13 {
		t.Errorf("the groups are %v", working)
	}
}

func TestNamesStandBesideIDs(t *testing.T) {
	s := start(t)
	look := func(names bool) string {
		return s.does("POST /api/bots/demo/message", fmt.Sprintf(
			`{"name":"MapInformationRequest","expect":["MapComplementaryInformationEvent"],"names":%v}`, names), `"map_id":"154010882"`)
	}
	testkit.Lacks(t, look(false), "Practice Field")
	testkit.Contains(t, look(true), `"map_id":"Practice Field"`, `.main_creature.gid":"Straw Dummy"`)
	s.does("POST /api/game-data/tables/maps/import", "mapId;name\n154010882;Elsewhere\n", `"rows":1`)
	s.does("GET /api/events?after=0&names=true&message=MapCurrentEvent", "", `"names":{"map_id":"Elsewhere"}`)
	s.does("GET /api/events?after=0&kinds=download", "", `"done":true`)
	s.expect(http.StatusUnprocessableEntity, "POST /api/game-data/tables/maps/import", "[", "cut short")
}

func TestNotesAndRepliesSeenOutliveAPatch(t *testing.T) {
	options := withProtocol(testkit.Shared(t, "dofus/definitions/2024-08"))
	options.Data = t.TempDir()
	s := startWith(t, options)
	assistant := s.assistant()
	testkit.Lacks(t, assistant.Does("get-game-messages", `{"search":"zaap shortcut"}`), "MapChangeOrientationRequest")
	assistant.Does("put-note", `{"name":"map_change_orientation_request","note":"The zaap shortcut."}`)
	assistant.IsRefused("put-note", `{"name":"PingRequst","note":"x"}`, "PingRequest")
	for range 2 {
		s.does("POST /api/bots/demo/message", `{"name":"MapChangeOrientationRequest","expect":["MapChangeOrientationEvent"]}`)
	}
	for _, patch := range []string{"", "2024-11"} {
		if patch != "" {
			s.stop()
			options.Protocol = testkit.Shared(t, "dofus/definitions/"+patch)
			s = startWith(t, options)
		}
		s.does("GET /api/game/messages?search=zaap+shortcuts&limit=1", "", `"note":"The zaap shortcut."`)
		s.does("GET /api/game/messages?name=MapChangeOrientationRequest", "", `"about":"`, `"seen":{"sent":2,"replies":{"MapChangeOrientationEvent":2}}`)
	}
	s.does("DELETE /api/notes/MapChangeOrientationRequest", "")
	s.does("GET /api/notes", "", `"notes":[]`)
}

func TestTheManual(t *testing.T) {
	assistant := start(t).assistant()
	testkit.Contains(t, assistant.Does("get-manual", `{}`), `{"page":"scripts","title":"Scripts"}`)
	testkit.Contains(t, assistant.Does("get-manual", `{"search":"Publish packages","limit":1}`), `"page":"scripts"`, "missive package index")
	testkit.Contains(t, assistant.Does("get-manual", `{"search":"How to import CSV?","limit":1}`), `"section":"Importing"`)
	assistant.IsRefused("get-manual", `{"page":"script"}`, "did you mean scripts?")
}

func TestBoardShowsDataNamesNotesAndTheManual(t *testing.T) {
	s := start(t)
	b := browse(t, s.url, "data")
	b.fill("textarea", "SELECT '<b>', 9007199254740993")
	b.click("button", "Run")
	b.sees("td", "<b>")
	b.sees("td", "9007199254740993")
	b.click("a", "items")
	b.fill("input[type=search]", "brulee")
	b.sees("tbody:has(> tr:only-child)", "Crème Brûlée")

	b.goTo("decode")
	b.sees("h1", "Decode")
	b.fill("textarea", testkit.Parse[map[string]any](s.does("POST /api/game/validate", `{"name":"MapMovementRequest","fields":{"key_cells":[1,2],"map_id":154010882}}`))["frameHex"].(string))
	b.sees("pre", `"154010882",Practice Field`)

	b.goTo("catalogue/MapInformationRequest")
	b.sees("td", "MapComplementaryInformationEvent")
	b.click("button", "Add a note")
	b.fill("dialog input", "Looks around.\r")
	b.sees(".note", "Looks around.")

	b.goTo("manual")
	b.sees("h1", "Manual")
	b.fill("input[type=search]", "nearest-enemy")
	b.click("a", "Bots: Fighting")
	b.click(".manual a", "script")
	b.sees("h1", "Scripts")
}
