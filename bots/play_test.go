package bots_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"go.uber.org/zap"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/bots/grid"
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/sandbox"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

func (b testBot) walk(to grid.Cell) []grid.Cell {
	b.t.Helper()
	path, done, err := b.Move(to)
	if err == nil {
		err = <-done
	}
	if err != nil {
		b.t.Fatal(err)
	}
	return path
}

func TestTwoBotsPlayAndOutliveARestart(t *testing.T) {
	for name, load := range map[string]func(*testing.T) *protocol.Build{
		"starter": func(*testing.T) *protocol.Build { return protocol.Starter() },
		"2024-08": func(t *testing.T) *protocol.Build { return testkit.Real(t) },
		"2024-11": func(t *testing.T) *protocol.Build {
			return testkit.Must(protocol.Load(testkit.Shared(t, "dofus/definitions/2024-11")))
		},
	} {
		t.Run(name, func(t *testing.T) {
			gate := validate.New(catalogue.New(load(t)))
			p := newPractice(t, gate)
			p.game.Set(testkit.Split)
			ann, bob := connect(t, gate, p.route("ann")).reaches(bots.InGame), connect(t, gate, p.route("bob")).reaches(bots.InGame)
			bobSees := func(cell grid.Cell) {
				t.Helper()
				want := []bots.Actor{{ID: ann.Status().Character.ID, Name: ann.Status().Character.Name, Cell: cell}}
				testkit.Eventually(t, fmt.Sprint("bob sees ", want), func() bool { return slices.Equal(playersAround(bob.Status()), want) })
			}

			path, obstacles := ann.walk(146), ann.Status().Obstacles
			if len(obstacles) == 0 || slices.ContainsFunc(path, func(c grid.Cell) bool { return slices.Contains(obstacles, c) }) {
				t.Errorf("the path %v meets the obstacles %v", path, obstacles)
			}
			bobSees(146)
			testkit.Eventually(t, "the move is confirmed", func() bool { return len(ann.named("MapMovementConfirmRequest")) == 1 })

			replies := []string{"ChatPrivateCopyMessageEvent", "ChatErrorEvent"}
			testkit.Contains(t, ann.ask("ChatPrivateMessageRequest", `{"content":"psst","name":"`+bob.Status().Character.Name+`"}`, replies...), "CopyMessageEvent", "psst")
			testkit.Contains(t, ann.ask("ChatPrivateMessageRequest", `{"name":"Nobody"}`, replies...), "RECEIVER_NOT_FOUND")
			ann.ask("ChatChannelMessageRequest", `{"content":"hello"}`, "ChatChannelMessageEvent")
			testkit.Eventually(t, "bob hears both", func() bool { return len(bob.named("ChatChannelMessageEvent")) == 2 })

			p.Close()
			ann.reaches(bots.Connecting)
			bob.reaches(bots.Connecting)
			t.Cleanup(testkit.Must(sandbox.Listen(gate.Catalogue, p.GameAddress(), p.LoginAddress(), zap.NewNop())).Close)
			ann.reaches(bots.InGame)
			bobSees(300)
			if sent := ann.named("ChatChannelMessageRequest"); len(sent) != 1 {
				t.Errorf("the chat line went out %d times", len(sent))
			}
		})
	}
}

func TestChangingMaps(t *testing.T) {
	p := newPractice(t, starter)
	ann, bob := connect(t, starter, p.route("ann")).reaches(bots.InGame), connect(t, starter, p.route("bob")).reaches(bots.InGame)
	const east = `{"map_id":154011394}`
	testkit.Contains(t, ann.ask("MapChangeRequest", east, "MapCurrentEvent", "MapMovementRefusedEvent"), "Refused")
	ann.walk(307)
	ann.ask("MapChangeRequest", east, "MapComplementaryInformationEvent") // which the bot asks for by itself
	testkit.Eventually(t, "ann has looked around, and bob is alone", func() bool {
		status := ann.Status()
		return status.Placed && status.Map == 154011394 && status.Character.Cell == 294 && len(status.Actors)+len(playersAround(bob.Status())) == 0
	})
	ann.walk(294 + grid.Width)
	ann.walk(294)
	ann.ask("MapChangeRequest", `{"map_id":154010882}`, "MapComplementaryInformationEvent")
	ann.ask("MapChangeRequest", east, "MapComplementaryInformationEvent")
	if err := ann.Status().LastErr; err != nil {
		t.Error(err)
	}
	for cell, why := range map[grid.Cell]string{301: "an obstacle stands there", 294: "there already", 560: "from 0 to 559"} {
		if _, _, err := ann.Move(cell); !errors.Is(err, bots.ErrCannotMove) || !strings.Contains(err.Error(), why) {
			t.Errorf("to %d: %v", cell, err)
		}
	}
	testkit.Contains(t, ann.ask("MapMovementRequest", `{"key_cells":[294,305]}`, "MapMovementEvent", "MapMovementRefusedEvent"), "Refused")
}

func TestEachFailureSaysWhy(t *testing.T) {
	t.Parallel()
	denying, _ := starter.With(validate.Rules{Deny: []string{"CharacterListRequest"}})
	for want, spoil := range map[string]func(practice, *bots.Route){
		"cannot reach the login server":                  func(p practice, _ *bots.Route) { p.login.Close() },
		"cannot reach the game server":                   func(p practice, _ *bots.Route) { p.game.Close() },
		"refused the account's token: WRONG_CREDENTIALS": func(p practice, r *bots.Route) { *r = p.route("wrong-token") },
		"the account has no token":                       func(p practice, r *bots.Route) { *r = p.route("") },
		`no character named "Nobody"; it has ["Scout-`:   func(_ practice, r *bots.Route) { r.Account.Character = "Nobody" },
		"no game server 7; the login server lists [1]":   func(_ practice, r *bots.Route) { r.Account.Server = 7 },
		"timed out: no reply to IdentificationRequest":   func(p practice, _ *bots.Route) { p.login.Set(testkit.Stall) },
		"the server closed the connection":               func(p practice, _ *bots.Route) { p.game.Set(testkit.Drop) },
		"the frame's length prefix is broken":            func(p practice, _ *bots.Route) { p.game.Set(testkit.Corrupt) },
		"does not allow CharacterListRequest to be sent": func(practice, *bots.Route) {},
	} {
		t.Run(want, func(t *testing.T) {
			t.Parallel()
			p := newPractice(t, starter)
			route, gate := p.route("ann"), starter
			if spoil(p, &route); strings.Contains(want, "not allow") {
				gate = denying
			}
			b := connect(t, gate, route).reaches(bots.Offline)
			testkit.Contains(t, b.states.String(), "connecting <nil>\noffline ", want)
			testkit.Contains(t, fmt.Sprint(b.Status().LastErr), want)
		})
	}
}

func TestKeepAlive(t *testing.T) {
	t.Parallel()
	b := connect(t, starter, newPractice(t, starter).route("ann")).reaches(bots.InGame)
	testkit.Eventually(t, "a ping is answered", func() bool { return len(b.named("PongEvent")) > 0 })
	testkit.Contains(t, string(b.named("PingRequest")[0].Frame.Decode().Fields), `"quiet":true`)
}

func playersAround(status bots.Status) []bots.Actor {
	return slices.DeleteFunc(status.Actors, func(a bots.Actor) bool { return a.Monster != 0 })
}

func TestACrowdIsSplitAmongCopiesOfTheWorld(t *testing.T) {
	gate := validate.New(catalogue.New(protocol.Starter()))
	p := newPractice(t, gate)
	for i := range 53 {
		b := connect(t, gate, p.route(fmt.Sprint("player-", i))).reaches(bots.InGame)
		if around := len(playersAround(b.Status())); around != i%50 {
			t.Fatalf("player %d meets %d others", i, around)
		}
	}
}

func TestTheLoginServersMessageDoesNotPassForTheGameServers(t *testing.T) {
	lacking := testkit.Must(testkit.Must(protocol.ReadStarter()).Compile(protocol.Options{Mapping: protocol.Mapping{
		testkit.Must(starter.Catalogue().Lookup("IdentificationRequest")).FullName: {Name: "OtherRequest"},
	}}))
	b := connect(t, validate.New(catalogue.New(lacking)), newPractice(t, starter).route("ann")).reaches(bots.Offline)
	testkit.Contains(t, fmt.Sprint(b.Status().LastErr), "cannot send IdentificationRequest", "only for the login server")
}
