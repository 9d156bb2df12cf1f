package bots_test

import (
	"context"
	"io"
	"net"
	"testing"
	"testing/synctest"
	"time"

	"go.uber.org/zap"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/internal/sandbox"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/secret"
)

// pipes is a listener in memory, since a fake clock stands still for real sockets.
type pipes chan net.Conn

func (p pipes) Addr() net.Addr { return &net.TCPAddr{Port: 1} }
func (p pipes) Close() error   { close(p); return nil }

func (p pipes) Accept() (net.Conn, error) {
	if conn, ok := <-p; ok {
		return conn, nil
	}
	return nil, net.ErrClosed
}

type pipeDialer struct{ game, login pipes }

func (d pipeDialer) DialContext(_ context.Context, _, address string) (net.Conn, error) {
	ours, theirs := net.Pipe()
	switch address {
	case "login":
		d.login <- theirs
	case ":1":
		d.game <- theirs
	default:
		return nil, io.ErrClosedPipe
	}
	return ours, nil
}

func TestASilentServerIsGivenUpAndTriedAgain(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		dialer := pipeDialer{make(pipes), make(pipes)}
		game := &testkit.FaultyListener{Listener: dialer.game}
		t.Cleanup(sandbox.Serve(starter.Catalogue, game, dialer.login, zap.NewNop()).Close)
		b := connect(t, starter, bots.Route{Address: "login", Account: &bots.Account{Token: secret.New("ann")}, Dialer: dialer})

		time.Sleep(10 * time.Minute)
		if states := b.states.String(); states != "connecting <nil>\nin-game <nil>\n" {
			t.Fatalf("while the server answers:\n%s", states)
		}
		game.Set(testkit.Stall)
		time.Sleep(10 * time.Minute)
		testkit.Contains(t, b.states.String(), "connecting the server has said nothing for 30s; trying again in")
		if tries := len(b.named("SelectServerRequest")); tries < 10 || tries > 30 {
			t.Errorf("%d tries in ten minutes is no backoff", tries)
		}
		game.Set(testkit.NoFault)
		time.Sleep(time.Minute)
		if state := b.Status().State; state != bots.InGame {
			t.Errorf("once the server is back, the bot is %s", state)
		}
	})
}
