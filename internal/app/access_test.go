package app_test

import (
	"encoding/base64"
	"encoding/hex"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/armon/go-socks5"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
)

const listTools = `{"jsonrpc":"2.0","id":1,"method":"tools/list"}`

func (s *service) expectEverywhere(status int, headers ...string) {
	s.t.Helper()
	for _, route := range []string{"GET /api/bots", "GET /api/openapi.json", "POST /mcp"} {
		if got, answer := s.request(route, listTools, headers...); got != status {
			s.t.Errorf("%s with %q: got %d, want %d: %.200s", route, headers, got, status, answer)
		}
	}
}

func TestOtherSitesAreKeptOut(t *testing.T) {
	s := start(t, "server.allowedHosts=missive.example")
	s.expectEverywhere(http.StatusOK, "Origin", s.url)
	s.expectEverywhere(http.StatusOK, "Host", "localhost:7337")
	s.expectEverywhere(http.StatusOK, "Host", "Missive.example", "Origin", "https://missive.example")
	s.expectEverywhere(http.StatusForbidden, "Host", "rebound.example")
	s.expectEverywhere(http.StatusForbidden, "Host", "localhost.example:7337", "Origin", "http://localhost.example:7337")
	s.expectEverywhere(http.StatusForbidden, "Sec-Fetch-Site", "cross-site")
	for _, origin := range []string{"https://other.example", "null", "http://127.0.0.1:1"} {
		s.expectEverywhere(http.StatusForbidden, "Origin", origin)
	}
}

func TestEitherCredentialCoversEverything(t *testing.T) {
	basic := func(pair string) string { return "Basic " + base64.StdEncoding.EncodeToString([]byte(pair)) }
	s := start(t, "server.basicAuth=ann:pass:word", "server.token=the-token")
	for _, right := range []string{basic("ann:pass:word"), "Bearer the-token", basic("anyone:the-token")} {
		s.expectEverywhere(http.StatusOK, "Authorization", right)
	}
	for _, wrong := range []string{"", basic("ann:pass"), basic(":"), "Bearer ", "Bearer the-toke", "the-token"} {
		s.expectEverywhere(http.StatusUnauthorized, "Authorization", wrong)
	}
	_, settings := s.request("GET /api/config", "", "Authorization", "Bearer the-token")
	testkit.Contains(t, settings, `"value":"[hidden]"`)
	testkit.Lacks(t, settings, "the-token", "pass:word")
	start(t, "server.token=the-token").expectEverywhere(http.StatusUnauthorized, "Authorization", basic(":"))
}

func TestAnOpenAddressIsWarnedOf(t *testing.T) {
	const warning = "The MCP is reachable from the network without authentication"
	open := start(t, "server.listen=0.0.0.0:0")
	open.expectEverywhere(http.StatusOK)
	open.stop()
	testkit.Contains(t, open.log.String(), warning)
	testkit.Lacks(t, start(t, "server.listen=0.0.0.0:0", "server.token=the-token").log.String()+start(t).log.String(), warning)
}

type countingListener struct {
	net.Listener
	accepted atomic.Int32
}

func (l *countingListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err == nil {
		l.accepted.Add(1)
	}
	return conn, err
}

func newProxy(t *testing.T, password string) *countingListener {
	listener := &countingListener{Listener: testkit.Listen(t)}
	server := testkit.Must(socks5.New(&socks5.Config{Credentials: socks5.StaticCredentials{"ann": password}, Logger: log.New(io.Discard, "", 0)}))
	go server.Serve(listener) //nolint:errcheck // it ends with its listener
	return listener
}

func TestABotWithAProxyNeverConnectsDirectly(t *testing.T) {
	s, proxy, game := start(t), newProxy(t, "right"), &countingListener{Listener: testkit.Listen(t)}
	go game.Accept() //nolint:errcheck // only counted
	s.does("POST /api/proxies", fmt.Sprintf(`{"name":"p","address":"socks5://%s","username":"ann","password":"wrong"}`, proxy.Addr()))
	s.does("POST /api/bots", fmt.Sprintf(`{"name":"plain","address":"%s","proxy":"p"}`, game.Addr()))
	testkit.Contains(t, s.connect("plain").Error, "authentication failed")

	s.does("PUT /api/proxies/p", `{"password":"right"}`)
	s.does("POST /api/accounts", `{"name":"a","address":"sandbox","token":"a-token"}`)
	s.does("POST /api/bots", `{"name":"player","account":"a","proxy":"p"}`)
	if got := s.connect("player"); got.State != "in-game" || proxy.accepted.Load() != 3 {
		t.Errorf("%+v, after %d connections to the proxy", got, proxy.accepted.Load())
	}

	s.does("PUT /api/proxies/p", `{"address":"`+testkit.ClosedAddress(t)+`"}`, `"hasPassword":false`)
	if got := s.connect("plain"); got.State != "offline" || game.accepted.Load() != 0 {
		t.Errorf("%+v, after %d connections to the game", got, game.accepted.Load())
	}
}

func TestMarkedSecretsShowNowhere(t *testing.T) {
	const token, password, ticket = "MARKED-token", "MARKED-password", "MARKED-ticket"
	s, proxy, game := start(t), newProxy(t, password), testkit.Listen(t)
	var seen strings.Builder
	call := func(route, body string) {
		_, answer := s.request(route, body)
		seen.WriteString(answer)
	}
	call("POST /api/proxies", fmt.Sprintf(`{"name":"p","address":"%s","username":"ann","password":"%s"}`, proxy.Addr(), password))
	call("POST /api/accounts", `{"name":"a","address":"sandbox","token":"`+token+`","proxy":"p"}`)
	call("POST /api/bots", `{"name":"player","account":"a"}`)
	s.connect("player")

	// Refusals of bodies that hold a secret, new ones too.
	call("POST /api/accounts", `{"name":"a","address":"sandbox","token":"MARKED-other"}`)
	call("POST /api/accounts", `{"name":5,"token":"MARKED-other","x":1}`)
	call("POST /api/accounts", `{"token":"MARKED-other"`)
	call("POST /api/proxies", `{"name":"q","address":"ann:MARKED-other@host:1"}`)
	call("PUT /api/config/server.basicAuth", `{"value":"MARKED-other"}`)
	call("PUT /api/config/server.token", `{"value":"MARKED-other"}`)
	call("POST /api/game/validate", `{"name":"PingRequest","fields":{"quiet":"`+token+`"}}`)

	// A ticket goes to the server whole, and the server repeats it where it can.
	call("POST /api/bots", fmt.Sprintf(`{"name":"plain","address":"%s"}`, game.Addr()))
	s.connect("plain")
	socket := testkit.Accept(t, game)
	call("POST /api/bots/plain/message", `{"name":"IdentificationRequest","fields":{"ticket_key":"`+ticket+`"}}`)
	testkit.Contains(t, string(testkit.Must(protocol.NewFrameReader(socket).Next())), ticket)
	unknown := protocol.Frame{Kind: protocol.Event, WireName: "abc", Payload: []byte("\x0a\x0d" + ticket)}
	testkit.Must(socket.Write(append(testkit.Must(protocol.Starter().Game.AppendFrame(nil, unknown)), "\x0d"+ticket...)))
	call("POST /api/bots/player/message", `{"name":"ChatChannelMessageRequest","fields":{"content":"`+token+" "+password+`"},"expect":["ChatChannelMessageEvent"]}`)
	call("POST /api/game/validate", `{"name":"ChatChannelMessageRequest","fields":{"content":"`+ticket+`"}}`)
	testkit.Eventually(t, "the garbage has come", func() bool { return strings.Contains(s.history(), "unreadable") })

	for path := range strings.FieldsSeq("accounts proxies bots bots/player bots/player/traffic bots/plain/traffic config runtime logs") {
		call("GET /api/"+path, "")
	}
	all := seen.String() + s.history() + s.log.String()
	testkit.Contains(t, all, `"token":"************"`, `"ticket_key":"**************************"`, `"payloadHex":"0a0d2a2a`)
	testkit.Lacks(t, all, "MARKED", hex.EncodeToString([]byte("MARKED")))
}
