package bots_test

import (
	"context"
	"fmt"
	"net"
	"slices"
	"sync"
	"testing"
	"time"

	"go.uber.org/goleak"
	"go.uber.org/zap"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/sandbox"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/secret"
	"github.com/missive/missive/validate"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

var starter = validate.New(catalogue.New(protocol.Starter()))

// recorder is a sink that keeps what it hears.
type recorder struct {
	states  testkit.Buffer
	mu      sync.Mutex
	traffic []bots.Traffic
}

func (r *recorder) State(_ string, state bots.State, cause error) {
	fmt.Fprintln(&r.states, state, cause)
}

func (r *recorder) Traffic(_ string, traffic bots.Traffic) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.traffic = append(r.traffic, traffic)
}

func (r *recorder) frames(keep func(bots.Traffic) bool) []bots.Traffic {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.DeleteFunc(slices.Clone(r.traffic), func(traffic bots.Traffic) bool { return !keep(traffic) })
}

func (r *recorder) named(name string) []bots.Traffic {
	return r.frames(func(traffic bots.Traffic) bool { return traffic.Frame.Name() == name })
}

type testBot struct {
	*bots.Bot
	*recorder
	t    *testing.T
	gate *validate.Gate
}

func connect(t *testing.T, gate *validate.Gate, route bots.Route, adjust ...func(*bots.Options)) testBot {
	b := testBot{recorder: &recorder{}, t: t, gate: gate}
	route.Gate = func() *validate.Gate { return gate }
	options := bots.Options{Route: func() (bots.Route, error) { return route, nil }, Sink: b.recorder}
	for _, change := range adjust {
		change(&options)
	}
	b.Bot = bots.New("tester", options)
	t.Cleanup(b.Disconnect)
	b.Connect()
	return b
}

func (b testBot) reaches(state bots.State) testBot {
	b.t.Helper()
	testkit.Eventually(b.t, "the bot is "+string(state), func() bool { return b.Status().State == state })
	return b
}

func (b testBot) message(name, fields string) validate.Checked {
	return testkit.Must(b.gate.Check(validate.Draft{Name: name, Fields: []byte(fields)}))
}

func (b testBot) lookUp(names ...string) (messages []*protocol.Message) {
	for _, name := range names {
		messages = append(messages, testkit.Must(b.gate.Catalogue().Lookup(name)))
	}
	return messages
}

// ask returns the reply's name and fields.
func (b testBot) ask(name, fields string, replies ...string) string {
	b.t.Helper()
	outcome := testkit.Must(b.Ask(within(b.t, testkit.Patience), b.message(name, fields), b.lookUp(replies...)...))
	if outcome.Reply == nil {
		b.t.Fatalf("%s: %+v", name, outcome)
	}
	return outcome.Reply.Name() + string(outcome.Reply.Decode().Fields)
}

// onWire connects a bot to a plain socket, whose other end the test holds.
func onWire(t *testing.T, gate *validate.Gate, adjust ...func(*bots.Options)) (testBot, net.Conn) {
	listener := testkit.Listen(t)
	b := connect(t, gate, bots.Route{Address: listener.Addr().String()}, adjust...)
	return b.reaches(bots.Connected), testkit.Accept(t, listener)
}

func serverFrame(gate *validate.Gate, name, fields string, uid int32) []byte {
	c := gate.Catalogue()
	m := testkit.Must(c.Lookup(name))
	frame := protocol.Frame{Kind: m.Kind, UID: uid, Message: m, Payload: testkit.Must(validate.Encode(c, m, []byte(fields)))}
	return testkit.Must(c.Build().Game.AppendFrame(nil, frame))
}

type practice struct {
	*sandbox.Server
	game, login *testkit.FaultyListener
}

func newPractice(t *testing.T, gate *validate.Gate) practice {
	p := practice{game: &testkit.FaultyListener{Listener: testkit.Listen(t)}, login: &testkit.FaultyListener{Listener: testkit.Listen(t)}}
	p.Server = sandbox.Serve(gate.Catalogue, p.game, p.login, zap.NewNop())
	t.Cleanup(p.Close)
	return p
}

func (p practice) route(token string) bots.Route {
	return bots.Route{Address: p.LoginAddress(), Account: &bots.Account{Token: secret.New(token)}}
}

func within(t *testing.T, patience time.Duration) context.Context {
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	return ctx
}
