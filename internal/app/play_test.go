package app_test

import (
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/go-json-experiment/json"

	"github.com/missive/missive/internal/app"
	"github.com/missive/missive/internal/testkit"
)

// packageBody takes paths and texts in turn.
func packageBody(name string, pairs ...string) string {
	files := map[string]string{}
	for i := 0; i < len(pairs); i += 2 {
		files[pairs[i]] = pairs[i+1]
	}
	return string(testkit.Must(json.Marshal(map[string]any{"name": name, "files": files})))
}

func (s *service) write(name string, pairs ...string) {
	s.t.Helper()
	s.does("POST /api/packages", packageBody(name, pairs...))
}

// followPlay returns a play's output and its end, a line each. watch answers as watch-events does.
func followPlay(started string, watch func(after string) string) (lines string) {
	for after := watchOf(started); ; {
		page := testkit.Parse[eventPage](watch(after))
		if after = page.Next; len(page.Events) == 0 {
			return lines + "no end"
		}
		for _, e := range page.Events {
			switch e.Play.Step {
			case "started":
			case "output":
				lines += e.Play.Output + "\n"
			default:
				return lines + strings.TrimSpace(e.Play.Step+" "+e.Error)
			}
		}
	}
}

func (s *service) follow(bot, started string) string {
	return followPlay(started, func(after string) string {
		return s.does("GET /api/events?kinds=bot.play&bot="+bot+"&after="+after, "")
	})
}

func (s *service) plays(body string) string {
	s.t.Helper()
	return s.follow("demo", s.does("POST /api/bots/demo/play", body))
}

func (s *service) runs(script string) string {
	s.t.Helper()
	s.write("test", "main.js", script)
	return s.plays(`{"package":"test"}`)
}

func equal(t *testing.T, got, want string) {
	t.Helper()
	if got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestAnAssistantWritesPlaysAndMendsAPackage(t *testing.T) {
	assistant := start(t).assistant()
	play := func(script string) string {
		assistant.Does("post-package", packageBody("hello", "main.js", script))
		return followPlay(assistant.Does("post-bot-play", `{"name":"demo","package":"hello"}`), func(after string) string {
			return assistant.Does("watch-events", fmt.Sprintf(`{"kinds":["bot.play"],"after":%q}`, after))
		})
	}
	script := "log('asking');\nawait sleep(1);\nconst reply = await bot.ask('PingRequest', {quite: true});\nlog(reply.name, reply.fields);"
	testkit.Contains(t, play(script), "asking\nfailed main.js:3: Error: PingRequest was not sent: quite: ", "did you mean quiet?")
	equal(t, play(strings.Replace(script, "quite", "quiet", 1)), "asking\nPongEvent {\"quiet\":true}\nfinished")
}

func TestEverySenderGetsTheSameWords(t *testing.T) {
	s := startReal(t)
	assistant := s.assistant()
	for _, bad := range [][2]string{
		{"MapMovementRequest", `{"key_cells":["x"],"map":1,"cautious":"yes"}`},
		{"MapMovementRequst", `{}`},
		{"CharacterDeletionRequest", `{}`},
	} {
		message := fmt.Sprintf(`{"name":%q,"fields":%s}`, bad[0], bad[1])
		status, answer := s.request("POST /api/bots/demo/message", message)
		var words []string
		for _, problem := range testkit.Parse[struct {
			Errors []map[string]string `json:"errors"`
		}](answer).Errors {
			words = append(words, problem["message"])
		}
		if status < http.StatusBadRequest || words == nil {
			t.Fatalf("%s: %d %s", message, status, answer)
		}
		assistant.IsRefused("post-bot-message", `{"name":"demo","body":`+message+`}`, words...)
		equal(t, s.runs(fmt.Sprintf("try { bot.send(%q, %s) } catch (e) { for (const p of e.problems) log(p.message) }", bad[0], bad[1])),
			strings.Join(words, "\n")+"\nfinished")
	}
	testkit.Lacks(t, s.history(), `"name":"MapMovementRequest"`, `"name":"CharacterDeletionRequest"`)
}

func TestWhatScriptsCanDo(t *testing.T) {
	s := start(t)
	for script, want := range map[string]string{
		`await bot.waitFor('PongEvent', 200)`:                                                            "failed main.js:1: TypeError: the options of bot.waitFor are {timeout, where}",
		`await sleep(settings.typo)`:                                                                     "failed main.js:1: TypeError: sleep takes a number of milliseconds, not undefined",
		`try { await bot.waitFor('PongEvent', {timeout: '5'}) } catch { log('no') }`:                     "no\nfinished",
		`bot.send('PingRequest'); await bot.waitFor('PongEvent', {where: async () => false}).catch(log)`: "TypeError: where cannot be async\nfinished",
		`log('😀'.slice(0, 1), new Set([1n]), {e: new Error('x')})`:                                       "\uFFFD [\"1\"] {\"e\":\"Error: x\"}\nfinished",
		`log(await gameData.query('SELECT name FROM spells WHERE id = ? AND name <> ?', 900001, "'"))`:   `[{"name":"Pebble"}]` + "\nfinished",
		``: "finished",
		`await bot.move(330); log(bot.state.cell, bot.state.state)`:                                         "330 in-game\nfinished",
		`bot.send('ping_request'); log((await bot.waitFor('pong_event')).name)`:                             "PongEvent\nfinished",
		`async function main() { await sleep(5); log('late') } main()`:                                      "late\nfinished",
		`const stop = bot.on('PongEvent', () => { log('heard'); stop() }); bot.send('PingRequest')`:         "heard\nfinished",
		`await bot.waitFor('FightEndEvent', {timeout: 1}).catch((e) => log(e.timedOut, e.message))`:         "true no FightEndEvent came within 1ms\nfinished",
		`log([typeof std, typeof os, typeof fetch, typeof process, typeof require, typeof print].join())`:   strings.Repeat("undefined,", 5) + "undefined\nfinished",
		`const p = Promise.reject(1); await p.catch(() => log('caught'))`:                                   "caught\nfinished",
		`await import('../hunt/main.js').catch(() => log('no'))`:                                            "no\nfinished",
		`await new Promise(() => {})`:                                                                       "failed main.js awaits a promise that nothing can settle",
		"async function main() {\n await sleep(1);\n null.x }\nmain()":                                      "failed main.js:3: TypeError: cannot read property 'x' of null",
		"bot.on('PongEvent', async () => {\n throw new Error('in a listener') });\nbot.send('PingRequest')": "failed main.js:2: Error: in a listener",
		"\nawait bot.waitFor('FightEndEvent', {timeout: 1})":                                                "failed main.js:2: Error: no FightEndEvent came within 1ms",
		`throw 'plain'`: "failed Error: plain",
		`bot.send('PingRequest', {quiet: sleep(1)})`: "failed main.js:1: TypeError: quiet is a promise; await it",
		`bot.on('PingRequest', log)`:                 "failed main.js:1: Error: PingRequest never comes from the game server; expect an event or a response",
		`for (;;) sleep(1e9)`:                        "failed main.js:1: Error: the script already waits for 1000 things at once, which is the limit",
		`for (const quiet of [false, true]) bot.send('PingRequest', {quiet});
		 log((await bot.waitFor('PongEvent', {where: (m) => m.fields.quiet})).fields)`: "{\"quiet\":true}\nfinished",
	} {
		equal(t, s.runs(script), want)
	}
	// JavaScript has rounded this number, or could not make it.
	testkit.Contains(t, s.runs(`bot.send('AttackMonsterRequest', {monster_group_id: 9007199254740993})`), "failed", "as a string")
	testkit.Contains(t, s.runs(`bot.send('MapChangeRequest', {map_id: NaN})`), "failed", "map_id: ")
	equal(t, s.runs(`bot.send('AttackMonsterRequest', {monster_group_id: 9007199254740993n}); await bot.ask('PingRequest')`), "finished")
	testkit.Contains(t, s.history(), `"monster_group_id":"9007199254740993"`)
}

func TestARunawayScriptIsStoppedAlone(t *testing.T) {
	s := start(t)
	// With little room left, memory runs out long before time does, on any machine.
	const nearlyFull = `const held = new ArrayBuffer(63 << 20), a = []; `
	for script, says := range map[string]string{
		`(function again() { again() })()`:                                         "main.js:1: the script's calls nest too deep",
		`JSON.parse('['.repeat(1e6))`:                                              "nest too deep",
		`new ArrayBuffer(1e9)`:                                                     "64 MiB",
		nearlyFull + `for (;;) try { a.push({a: 1}) } catch {}`:                    "64 MiB",
		nearlyFull + `(async () => { await sleep(1); for (;;) a.push({a: 1}) })()`: "64 MiB",
	} {
		testkit.Contains(t, s.runs(script), "failed", says)
	}

	started := map[string]string{}
	for name, script := range map[string]string{
		"loop":     `for (;;) try { for (;;); } catch {}`,
		"promises": `for (;;) await null`,
		"builtin":  `for (;;) (7n ** 30000n).toString()`,
		"regexp":   `/(a+)+$/.test('a'.repeat(99) + 'b')`,
	} {
		s.does("POST /api/bots", fmt.Sprintf(`{"name":%q,"address":"sandbox"}`, name))
		s.connect(name)
		s.write(name, "main.js", script)
		started[name] = s.does("POST /api/bots/"+name+"/play", fmt.Sprintf(`{"package":%q}`, name))
	}
	equal(t, s.runs(`await bot.ask('PingRequest')`), "finished")
	for bot, answer := range started {
		testkit.Contains(t, s.follow(bot, answer), "failed", "without waiting")
	}
}

func TestStopping(t *testing.T) {
	s := start(t)
	s.does("POST /api/bots", `{"name":"guest","address":"sandbox"}`)
	s.expect(http.StatusConflict, "POST /api/bots/guest/play", `{"package":"greeter"}`, "connect it first")
	s.connect("guest")
	s.write("spin", "main.js", "for (;;);")
	greeting := s.does("POST /api/bots/demo/play", `{"package":"greeter","settings":{"answer":"Later."}}`)
	s.expect(http.StatusConflict, "POST /api/bots/demo/play", `{"package":"spin"}`, "is playing greeter")
	demo := testkit.Parse[map[string]any](s.does("GET /api/bots/demo", "", `"playing":"greeter"`))["character"]
	s.does("POST /api/bots/guest/message",
		fmt.Sprintf(`{"name":"ChatPrivateMessageRequest","fields":{"name":%q,"content":"Hi"},"expect":["ChatChannelMessageEvent"]}`, demo), "Later.")

	spinning := s.does("POST /api/bots/guest/play", `{"package":"spin"}`)
	s.does("POST /api/plays/stop?bot=guest", "", `["guest"]`)
	equal(t, s.follow("guest", spinning), "stopped")
	waiting := s.does("POST /api/bots/guest/play", `{"package":"greeter"}`)
	s.does("POST /api/bots/guest/disconnect", "")
	testkit.Contains(t, s.follow("guest", waiting), "failed guest went offline")
	s.does("POST /api/plays/stop", "", `["demo"]`)
	testkit.Contains(t, s.follow("demo", greeting), "Answered Guest-", "stopped")
}

func TestTheExamplesWork(t *testing.T) {
	for _, s := range []*service{start(t), startReal(t)} {
		equal(t, s.plays(`{"package":"patrol","settings":{"pause":0}}`), "Round 1: met no one\nfinished")
		s.expect(http.StatusUnprocessableEntity, "POST /api/bots/demo/play", `{"package":"patrol","settings":{"rounds":"two"}}`, "/rounds", "want integer")
		equal(t, s.plays(`{"package":"hunt"}`), "Won\nfinished")
		testkit.Eventually(t, "the monster is back", func() bool { return strings.Contains(s.does("GET /api/bots/demo", ""), `"monster":900101`) })
		equal(t, s.plays(`{"package":"hunt","settings":{"spell":900001}}`), "Lost\nfinished")
	}
}

func TestTheTypingsFitTheExamplesAndCatchMistakes(t *testing.T) {
	tsc := nodeTool(t, "tsc")
	for _, s := range []*service{start(t), startReal(t)} {
		s.write("wrong", "main.js", "bot.send('PingRequest', {quite: true});\nbot.send('PongEvent');\n(await bot.waitFor('PongEvent')).fields.loud;")
		report, _ := exec.Command(tsc, "-p", filepath.Join(s.Runtime().Data, "packages", "jsconfig.json"), "--skipLibCheck", "false").CombinedOutput()
		places := regexp.MustCompile(`(?m)\w+/[\w.]+\(\d+`).FindAllString(string(report), -1)
		if fmt.Sprint(places) != "[wrong/main.js(1 wrong/main.js(2 wrong/main.js(3]" {
			t.Errorf("tsc says:\n%s", report)
		}
	}
}

func TestABotWithAProfileWinsInItsOrder(t *testing.T) {
	options := withProtocol(testkit.Shared(t, "dofus/definitions/2024-08"))
	options.Data = t.TempDir()
	s := startWith(t, options)
	assistant := s.assistant()
	assistant.IsRefused("post-fight-profile", `{"name":"duel","spells":[{"spell":1,"target":"friend"}]}`, "nearest-enemy")
	assistant.Does("post-fight-profile", `{"name":"duel","spells":[{"spell":1,"target":"self"}]}`)
	assistant.Does("put-bot-profile", `{"name":"demo","profile":"duel"}`)
	assistant.Does("put-fight-profile", `{"name":"duel","spells":[
		{"spell":900003,"target":"self"},{"spell":900001,"target":"nearest-enemy","mostPerTurn":2},{"spell":900002,"target":"weakest-enemy"}]}`)
	assistant.IsRefused("delete-fight-profile", `{"name":"duel"}`, "a bot uses this fight profile")
	s.stop()

	for _, options := range []app.Options{options, {Data: options.Data}} {
		s = startWith(t, options)
		equal(t, s.plays(`{"package":"hunt"}`), "Won\nfinished")
		var sent []string
		for _, e := range testkit.Parse[eventPage](s.does("GET /api/events?after=0&message=GameActionFightCastOnTargetRequest,FightTurnFinishRequest", "")).Events {
			sent = append(sent, fmt.Sprintf("%v@%.1s", e.Message.Fields["spell_id"], e.Message.Fields["target_id"]))
		}
		round := `900003@\d 900001@- 900001@- 900002@- <nil>\S+ `
		if got := strings.Join(sent, " "); !regexp.MustCompile("^" + round + round + `900003@\d 900001@-$`).MatchString(got) {
			t.Errorf("the casts are %s", got)
		}
		s.stop()
	}
}
