package app_test

import (
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/missive/missive/internal/testkit"
)

func TestFromAFewWordsToTheReplyInTwoCalls(t *testing.T) {
	for name, begin := range map[string]func(*testing.T, ...string) *service{"starter": start, "real": startReal} {
		t.Run(name, func(t *testing.T) {
			a := begin(t).assistant()
			found := a.Does("get-game-messages", `{"search":"say something in chat channel"}`)
			testkit.Contains(t, found, `{"messages":[{"name":"ChatChannelMessageRequest"`, `"replies":["ChatChannelMessageEvent","ChatErrorEvent"]`)
			const send = `{"name":"demo","body":{"name":"ChatChannelMessageRequest","fields":%s,"expect":["ChatChannelMessageEvent","ChatErrorEvent"]}}`
			reply := a.Does("post-bot-message", fmt.Sprintf(send, `{"content":"hello"}`))
			testkit.Contains(t, reply, `"reply":{"name":"ChatChannelMessageEvent","kind":"event","fields":{"content":"hello"`)
			if t.Logf("%d bytes", len(found)+len(reply)); len(found)+len(reply) > 4000 {
				t.Error("that is too much to read")
			}
			a.IsRefused("post-bot-message", fmt.Sprintf(send, `{"contnet":"a","channel":"GILD"}`),
				"body.fields.contnet: ChatChannelMessageRequest has no such field; did you mean content?", "body.fields.channel: ", "did you mean GUILD?")
		})
	}
}

func TestOnlyGoodMessagesReachTheSocket(t *testing.T) {
	s, listener := startReal(t, `bots.rules={"MapChangeRequest":{"properties":{"map_id":{"maximum":5}}}}`), testkit.Listen(t)
	a := s.assistant()
	a.Does("post-bot", `{"name":"wire","address":"`+listener.Addr().String()+`"}`)
	a.IsRefused("post-bot-message", `{"name":"wire","body":{"name":"PingRequest"}}`, "409 Conflict", "wire is offline")
	s.connect("wire")
	socket := testkit.Accept(t, listener)

	for body, words := range map[string]string{
		`{"name":"PingRequest","fields":{"quiet":"yes"}}`:                                 "body.fields.quiet: ",
		`{"name":"PingRequest","fields":{"quiet":true,"quiet":false}}`:                    "body.fields.quiet: quiet is given twice",
		`{"name":"ChatChannelMessageRequest","fields":{"content":"\ud83d"}}`:              "body.fields.content: ",
		`{"name":"CharacterSelectionRequest","fields":{"character_id":9007199254740993}}`: "as a string",
		`{"name":"PingRequest","quiet":true}`:                                             `go inside "fields"`,
		`{"name":"PingRequest","expect":["PongEvnt"]}`:                                    "body.expect[0]: ",
		`{"name":"PingRequest","expect":["PongEvent"],"timeout":31}`:                      "at most 30s",
		`{"name":"PongEvent"}`:                               "body.name: PongEvent is sent by the server",
		`{"name":"SelectServerRequest"}`:                     "is for the login server",
		`{"name":"objectdeleterequest"}`:                     "403 Forbidden",
		`{"name":"MapChangeRequest","fields":{"mapId":"6"}}`: "body.fields.map_id: the operator's rule",
	} {
		a.IsRefused("post-bot-message", `{"name":"wire","body":`+body+`}`, words)
	}
	a.IsRefused("post-bot-batch", `{"name":"wire","messages":[{"name":"PingRequest"},{"name":"PingRequest","fields":{"x":1}},{"name":"Nope"}]}`,
		"body.messages[1].fields.x: ", "body.messages[2].name: ")
	a.IsRefused("post-bot-batch", `{"name":"wire","messages":[{"name":"PingRequest"},{"name":"SelectServerRequest"}]}`, "login server")

	a.Does("post-bot-message", `{"name":"wire","body":{"name":"PingRequest","fields":{"quiet":true}}}`)
	a.Does("post-bot-batch", `{"name":"wire","messages":[{"name":"PingRequest","uid":1},{"name":"PingRequest","uid":2}]}`)
	a.Does("post-bot-disconnect", `{"name":"wire"}`)
	typeURL := "0a4c" + hex.EncodeToString([]byte("type.ankama.com/com.ankama.dofus.server.game.protocol.connection.PingRequest"))
	want := "610a5f08ffffffffffffffffff011252" + typeURL + "12020801" + "540a520801124e" + typeURL + "540a520802124e" + typeURL
	if got := hex.EncodeToString(testkit.Must(io.ReadAll(socket))); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAToolIsAnsweredInTheBoardsWords(t *testing.T) {
	s := start(t)
	const message = `{"name":"PingRequest","fields":{"quite":true}}`
	const words = "PingRequest has no such field; did you mean quiet?"
	s.expect(http.StatusUnprocessableEntity, "POST /api/bots/demo/message", message, `{"message":"`+words+`","location":"body.fields.quite"}`)
	a := s.assistant()
	a.IsRefused("post-bot-message", `{"name":"demo","body":`+message+`}`, words)
	a.IsRefused("post-bot", `{"name":"a","addrses":"b"}`, "did you mean address?")
	a.IsRefused("get-game-messages", `{"serach":"b"}`, "did you mean search?")
	if got := a.Call("post-bot-move", `{"name":"nobody","cell":1}`); got.Text != "404 Not Found: bot not found" || !got.IsError {
		t.Errorf("%+v", got)
	}
}

func TestATimeOutSaysThatTheMessageWasSent(t *testing.T) {
	start(t).does("POST /api/bots/demo/message", `{"name":"PingRequest","expect":["ChatErrorEvent"],"timeout":0.5}`,
		`"timedOut":true`, "The message was sent", `"arrived":{"PongEvent":1}`)
}

func TestAWatchCannotMissTheOutcome(t *testing.T) {
	s := start(t)
	s.does("POST /api/bots", `{"name":"guest","address":"sandbox"}`, `"state":"offline"`)
	for range 2 { // the second time it is connected already
		if got := s.connect("guest").State; got != "connected" {
			t.Error(got)
		}
	}
	after := watchOf(s.does("POST /api/bots/demo/move", `{"cell":120}`))
	s.does("GET /api/events?bot=guest&message=map_movement_event&after="+after, "", `"direction":"in"`, ",120]")
	s.does("GET /api/events?bot=demo&message=MapMovementConfirmRequest&after="+after, "", `"direction":"out"`)
	s.does("GET /api/bots/demo", "", `"cell":120`, `"map":"154010882"`, `"character":"Scout-`)
	s.expect(http.StatusConflict, "POST /api/bots/guest/move", `{"cell":1}`, "does not know where it stands")
	s.does("DELETE /api/bots/guest", "")
	testkit.Lacks(t, s.does("GET /api/bots", "", "demo"), "guest")
}

func TestCataloguePages(t *testing.T) {
	s := startReal(t, `bots.rules={"PingRequest":{"required":["quiet"]}}`)
	for _, words := range []string{"move", "guild", "information", "fight result", "request", "character stats", "map"} {
		if page := s.does("GET /api/game/messages?search="+url.QueryEscape(words), "", `"next"`); len(page) > 2000 {
			t.Errorf("a page for %q takes %d bytes", words, len(page))
		}
	}
	all := s.does("GET /api/game/messages", "", `{"name":"ConsoleCommand","kind":"unknown","fields":{"content":"string"`)
	testkit.Lacks(t, all, `"next"`, `"kind":"event"`)
	if got := strings.Count(all, `"kind":"request"`); got != 409+8 {
		t.Errorf("%d requests are listed", got)
	}
	s.does("GET /api/game/messages?kind=event&limit=2&cursor=2", "", `"next":"4"`)
	s.does("GET /api/game/messages?name=pingrequest&schema=true", "", `"rule":{"required":["quiet"]}`, `"$schema"`, `"example":{"quiet":true}`)
	s.does("GET /api/game/messages?name=MountReleaseRequest", "", `"denied":true`)
	s.expect(http.StatusNotFound, "GET /api/game/messages?name=PingRequets", "", "did you mean PingRequest?")

	a := s.assistant()
	completion := testkit.Must(a.Complete(t.Context(), &sdk.CompleteParams{
		Ref: &sdk.CompleteReference{Type: "ref/resource", URI: "missive://messages/{name}"}, Argument: sdk.CompleteParamsArgument{Name: "name", Value: "pingr"},
	}))
	read := testkit.Must(a.ReadResource(t.Context(), &sdk.ReadResourceParams{URI: "missive://messages/" + completion.Completion.Values[0]}))
	testkit.Contains(t, read.Contents[0].Text, `"replies":["PongEvent"]`)
}

func TestValidateAndDecode(t *testing.T) {
	s := start(t)
	checked := testkit.Parse[map[string]any](s.does("POST /api/game/validate", "\uFEFF"+`{"name":"mapchangerequest","fields":{"MapId":1e3}}`,
		`"fields":{"map_id":1000,"auto_pilot":false}`, `"payloadHex":"08e807"`))
	frame := checked["frameHex"].(string)
	if got := s.does("POST /api/game/decode", `{"hex":"`+frame+" "+strings.ToUpper(frame)+`"}`); strings.Count(got, `"map_id":1000`) != 2 {
		t.Error(got)
	}
	s.expect(http.StatusUnprocessableEntity, "POST /api/game/decode", `{"hex":"`+frame+frame[:20]+`"}`, "frame 2: the frame is cut")
	s.expect(http.StatusUnprocessableEntity, "POST /api/game/validate", "{\n\"name\": }", "line 2, column 9")
	s.expect(http.StatusUnprocessableEntity, "POST /api/game/validate", `{"name":"PingRequest","fields":`+strings.Repeat("[", 50_000), "exceeded max depth")
	s.expect(http.StatusRequestEntityTooLarge, "POST /api/game/validate", strings.Repeat(" ", 4<<20+1))
}
