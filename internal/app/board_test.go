package app_test

import (
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/testkit"
)

func TestBoardFindsMendsAndSendsAMessage(t *testing.T) {
	s := startReal(t)
	b := browse(t, s.url, "bots")
	b.click("td a", "demo")
	b.fill("[role=combobox]", "move"+kb.Enter)
	b.click("[aria-label='Add to key_cells']", "")
	b.do(chromedp.KeyEvent("4396x"))
	b.sees("[data-field=key_cells] .problem", `expected a whole number (int32), found the text "4396x"`)
	b.do(chromedp.KeyEvent(kb.Backspace))
	b.fill("[aria-label=map_id]", "9007199254740993")
	b.sees(".status", "Valid")
	b.do(chromedp.KeyEvent(kb.Enter, chromedp.KeyModifiers(chromedp.ModifierCtrl)))
	b.sees(".outcome", "MapMovementEvent")
	testkit.Contains(t, s.history(), `"key_cells":[4396],"map_id":"9007199254740993"`)

	// The JSON view goes to the server as it is typed, and the form follows it.
	b.click("[role=tab]", "JSON")
	b.fill(".json", `{"MapId": 9007199254740993}`)
	b.sees(".status", "the number 9007199254740993 is too large")
	b.fill(".json", `{"MapId": 7}`)
	b.sees(".status", "Valid")
	b.click("[role=tab]", "Bytes")
	b.sees("pre", "10 07")
	b.click("[role=tab]", "Form")
	b.sees("[aria-label=map_id]", "7")

	b.click("button", "Save…")
	b.fill("dialog input", "A walk"+kb.Enter)
	b.sees(".shelf", "A walk")
	testkit.Contains(t, s.assistant().Does("get-saved-messages", "{}"), `"title":"A walk","name":"MapMovementRequest"`)
	b.click(".shelf button", "9007199254740993")
	b.sees("[aria-label=map_id]", "9007199254740993")
}

func TestBoardFormGivesBackEveryExample(t *testing.T) {
	for path, least := range map[string]int{testkit.Shared(t, "dofus/definitions/2024-08"): 420, testkit.Path("testdata/types"): 6} {
		b := browse(t, startWith(t, withProtocol(path)).url, "bots")
		got := testkit.Parse[struct {
			Count int      `json:"count"`
			Wrong []string `json:"wrong"`
		}](b.run(`
			const { fieldsForm } = await import('/board/parts/fields-form.js');
			const { get } = await import('/board/lib/api.js');
			const sorted = (value) => JSON.stringify(value, (_, v) => v?.constructor === Object ? Object.fromEntries(Object.entries(v).sort()) : v);
			const { messages } = await get(['game', 'messages']);
			const wrong = [];
			for (const { name } of messages) {
				const [entry] = (await get(['game', 'messages'], { name })).messages;
				const form = fieldsForm(entry, entry.example);
				document.body.append(form.element);
				const back = sorted(form.read('', new Map()));
				const fellBack = !name.startsWith('Known') && form.element.querySelector('[placeholder=JSON]');
				const unlabelled = form.element.querySelector(':is(input, select, textarea, button):not([aria-label])');
				if (back !== sorted(entry.example) || fellBack || unlabelled) wrong.push(name + back);
				form.element.remove();
			}
			return JSON.stringify({ count: messages.length, wrong })`))
		if t.Logf("%d forms", got.Count); got.Count < least || len(got.Wrong) > 0 {
			t.Errorf("%+v", got)
		}
	}
}

func TestBoardWorksBehindBasicAuth(t *testing.T) {
	s := start(t, "server.basicAuth=ann:the-password")
	s.expect(http.StatusUnauthorized, "GET /", "")
	s.expect(http.StatusUnauthorized, "GET /board/main.js", "")
	b := browse(t, strings.Replace(s.url, "://", "://ann:the-password@", 1), "config")
	b.fill("[id='mcp.maxResponseBytes']", "lots"+kb.Enter)
	b.sees(".failure", "must be a whole number")
	b.fill("[id='mcp.maxResponseBytes']", "5000"+kb.Enter)
	b.sees(".badge", "waits for a restart")
	b.goTo("console")
	b.sees(".log", "Setting changed key=mcp.maxResponseBytes")
	b.goTo("assistants")
	b.sees("tr", "hidden unless mcp.allowOperations")
	b.goTo("bots/demo/traffic")
	b.click("summary", "MapCurrentEvent")
	b.sees(".meaning", "Practice Field")
}

func TestBoardRunsBots(t *testing.T) {
	s := start(t)
	b := browse(t, s.url, "accounts")
	b.click("button", "New account")
	b.fill("dialog [name=name]", "main\tsandbox\ta-token"+kb.Enter)
	b.sees("td", "main")
	b.goTo("bots")
	b.click("button", "Add a bot")
	b.fill("dialog [name=name]", "scout"+kb.Enter)
	b.sees("dialog .failure", "either an address or an account")
	b.do(chromedp.KeyEvent("\tmain"))
	b.click("dialog button", "Add")
	b.click("td button", "Connect")
	b.sees("tbody tr:last-child", "in-game")
	b.goTo("bots/scout/map")
	b.click("[data-cell='120']", "")
	b.sees("p", "stands on cell 120")
	b.sees(".pieces .other", "")
	b.goTo("catalogue/ObjectItem")
	b.click(".links a", "ObjectItemInventory")
	b.click(".links a", "ChatChannelMessageRequest")
	b.click("button", "Send from a bot")
	b.click("dialog button", "Open")
	b.sees(".composer h2", "ChatChannelMessageRequest")
}

func TestBoardKeepsTextAsText(t *testing.T) {
	const markup = `<img src=x onerror=alert(1)><b>it's "$HOME" \ ` + "`id`"
	definitions := t.TempDir()
	testkit.Must(0, os.CopyFS(definitions, os.DirFS(testkit.Path("protocol/starter"))))
	testkit.Must(0, os.WriteFile(filepath.Join(definitions, "odd.proto"),
		[]byte("syntax = \"proto3\";\n// "+markup+"\nmessage OddRequest {\n  int32 a = 1; // "+markup+"\n}"), 0o600))
	s := startWith(t, withProtocol(definitions))
	b := browse(t, s.url, "catalogue/OddRequest")
	noMarkup := func(selector, text string) {
		t.Helper()
		if b.sees(selector, text); b.count("main :is(img, b)") > 0 {
			t.Errorf("text became markup near %s", selector)
		}
	}
	noMarkup("td", markup)
	if got := b.run(`try { document.body.innerHTML = '<b>' } catch (error) { return error.name }`); got != "TypeError" {
		t.Error("the policy lets a script write markup")
	}
	testkit.Eventually(t, "the browser has noted that", func() bool { return strings.Contains(b.console.String(), "TrustedHTML") })
	b.console.Reset()

	b.goTo("bots/demo/send/ChatChannelMessageRequest")
	b.fill("[aria-label=content]", markup)
	b.click("[role=tab]", "Copy")
	command := b.sees("[aria-label=curl]", "`id`")
	output := testkit.Must(exec.Command("sh", "-c", command+" --silent").Output())
	if sent := testkit.Parse[struct {
		Fields map[string]any `json:"fields"`
	}](output); sent.Fields["content"] != markup {
		t.Errorf("%s gave %s", command, output)
	}
	b.click("[role=tab]", "Traffic")
	b.click("summary", "ChatChannelMessageEvent")
	noMarkup("details pre", "<img src=x")
}

func TestBoardTrafficKeepsUpAndRecovers(t *testing.T) {
	options := app.Options{Data: t.TempDir(), Set: []string{"server.listen=" + testkit.ClosedAddress(t)}}
	s := startWith(t, options)
	b := browse(t, s.url, "bots/demo/traffic")
	say := func(text string) {
		s.does("POST /api/bots/demo/message", `{"name":"ChatChannelMessageRequest","fields":{"content":"`+text+`"}}`)
	}
	s.does("POST /api/bots/demo/message", `{"name":"PingRequest","expect":["PongEvent"]}`)
	say("first")
	testkit.Lacks(t, b.sees(".traffic", "first"), "Ping")
	b.click("summary", "ChatChannelMessageRequest")
	b.click("button", "Send again")
	testkit.Eventually(t, "it is sent again", func() bool { return strings.Count(s.history(), `"content":"first"`) == 4 })

	b.click("button", "Pause")
	say("while paused")
	time.Sleep(300 * time.Millisecond)
	testkit.Lacks(t, b.sees(".traffic", "first"), "while paused")
	b.click("button", "Resume")
	b.sees(".traffic", "while paused")

	// A thousand messages a second, for three seconds.
	b.run(`window.gaps = []; let last = performance.now(); (function frame(now) { gaps.push(now - last); last = now; requestAnimationFrame(frame) })(last)`)
	for i := range 60 {
		line := fmt.Sprintf(`{"name":"ChatChannelMessageRequest","fields":{"content":"batch %d"}}`, i)
		s.does("POST /api/bots/demo/batch", `{"messages":[`+strings.Repeat(line+",", 24)+line+`]}`)
		time.Sleep(50 * time.Millisecond)
	}
	b.sees(".traffic", "batch 59")
	t.Log(b.run(`gaps.sort((a, b) => a - b); return gaps.length + ' frames: median ' + gaps[gaps.length >> 1].toFixed() + ' ms, longest ' + gaps.at(-1).toFixed()`))
	if rows := b.count(".traffic > *"); rows != 200 {
		t.Errorf("the page holds %d rows", rows)
	}

	s.stop()
	b.sees(".toasts", "connection to Missive is lost")
	// The page is kept waiting, so that it misses some events for certain.
	b.run(`window.Real = EventSource; window.EventSource = function () { return new Real('nowhere') }`)
	s = startWith(t, options)
	line := `{"name":"MapMovementConfirmRequest"}`
	s.does("POST /api/bots/demo/batch", `{"messages":[`+strings.Repeat(line+",", 999)+line+`]}`)
	say("after the restart")
	s.does("GET /api/events?after=0&message=ChatChannelMessageEvent", "")
	b.run(`window.EventSource = Real`)
	b.sees(".traffic", "after the restart")
	b.sees(".notice", "Missive has restarted.")
	b.sees(".notice", "events were gone before this page could read them")
}

func TestSavedMessages(t *testing.T) {
	s := start(t)
	const route = "POST /api/saved-messages"
	s.does(route, `{"title":"a/b","name":"pingrequest"}`, `{"title":"a/b","name":"PingRequest","fields":{"quiet":false}}`)
	s.expect(http.StatusConflict, route, `{"title":"a/b","name":"PingRequest","fields":{"quiet":true}}`)
	s.does(route, `{"title":"a/b","name":"PingRequest","fields":{"quiet":true},"replace":true}`)
	s.expect(http.StatusUnprocessableEntity, route, `{"title":"c","name":"PingRequest","fields":{"loud":true}}`, "body.fields.loud")
	s.expect(http.StatusUnprocessableEntity, route, `{"title":"c","name":"IdentificationRequest","fields":{"ticket_key":"k"}}`, "a ticket")
	s.does("GET /api/saved-messages", "", `{"saved":[{"title":"a/b","name":"PingRequest","fields":{"quiet":true}}]}`)
	s.does("DELETE /api/saved-messages?title=a/b", "")
	s.expect(http.StatusNotFound, "DELETE /api/saved-messages?title=a/b", "")
}

func TestBoardPlaysAPackageAndKeepsAProfile(t *testing.T) {
	s := start(t)
	b := browse(t, s.url, "packages")
	b.click("button", "New package")
	b.fill("dialog input", "mine\r")
	b.sees("textarea", "PingRequest")
	b.fill("textarea", "log(")
	b.click("button", "Run")
	b.sees(".failure", "main.js:1: SyntaxError")
	b.fill("textarea", "log('<b>' + bot.state.name)")
	b.click("button", "Run")
	b.sees(".play-log", "<b>demo")
	b.sees(".play-log", "finished")

	b.goTo("profiles")
	b.click("button", "New fight profile")
	b.fill("dialog input[name=name]", "duel")
	b.fill(".spell input", "900002\r")
	b.sees("td", "1 × 900002 on nearest enemy")

	b.goTo("bots/demo/play")
	b.click("button", "Run")
	b.click("dialog button", "Play")
	b.sees(".play-log", "Waiting for private messages")
	b.click("button", "Stop")
	b.sees(".play-log", "stopped")
}
