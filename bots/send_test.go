package bots_test

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/missive/missive/bots"
	"github.com/missive/missive/catalogue"
	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/protocol"
	"github.com/missive/missive/validate"
)

func TestASocketTakesOnlyWhatIsForIt(t *testing.T) {
	b, server := onWire(t, starter)
	ping := b.message("PingRequest", "")
	other := testkit.Must(validate.New(catalogue.New(testkit.Types(t))).Check(validate.Draft{Name: "TreeRequest"}))
	for _, wrong := range []validate.Checked{{}, b.message("Ping", ""), other} {
		if err := b.Send(ping, wrong); !errors.Is(err, bots.ErrWrongServer) {
			t.Errorf("got %v", err)
		}
	}
	testkit.Must(0, b.Send(ping))
	b.Disconnect()
	if got := testkit.Must(io.ReadAll(server)); !bytes.Equal(got, ping.AppendWire(nil)) {
		t.Errorf("the socket got %x", got)
	}
	if err := b.Send(ping); !errors.Is(err, bots.ErrNotConnected) {
		t.Errorf("offline: %v", err)
	}
}

func TestRacingSendersKeepTheirOrder(t *testing.T) {
	const senders, each = 64, 15
	b, server := onWire(t, starter)
	var sending sync.WaitGroup
	for sender := range senders {
		sending.Go(func() {
			for i := range each {
				testkit.Must(0, b.Send(b.message("MapMovementRequest", fmt.Sprintf(`{"key_cells":[%d,%d]}`, sender, i))))
			}
		})
	}
	frames, next := protocol.NewFrameReader(server), map[byte]byte{}
	for range senders * each {
		payload := testkit.Must(protocol.Starter().Game.Open(testkit.Must(frames.Next()))).Payload
		if sender, i := payload[2], payload[3]; i != next[sender] {
			t.Fatalf("sender %d: got message %d, want %d", sender, i, next[sender])
		}
		next[payload[2]]++
	}
	sending.Wait()
}

func TestAPeerThatStopsReading(t *testing.T) {
	b, server := onWire(t, starter)
	large := b.message("ChatChannelMessageRequest", `{"content":"`+strings.Repeat("x", 100_000)+`"}`)
	accepted := 0
	for refusals := 0; refusals < 50; time.Sleep(time.Millisecond) {
		if err := b.Send(large); errors.Is(err, bots.ErrQueueFull) {
			refusals++
		} else if accepted++; err != nil || accepted > 1000 {
			t.Fatalf("after %d messages: %v", accepted, err)
		}
	}
	b.Disconnect()
	arrived := int(testkit.Must(io.Copy(io.Discard, server))) / len(large.AppendWire(nil))
	unsent := len(b.frames(func(traffic bots.Traffic) bool { return traffic.Err != nil }))
	if unsent == 0 || arrived+unsent != accepted {
		t.Fatalf("%d accepted, but %d arrived and %d were told as not sent", accepted, arrived, unsent)
	}
	last := b.frames(func(traffic bots.Traffic) bool { return traffic.Err != nil })[unsent-1]
	testkit.Contains(t, last.Err.Error(), fmt.Sprintf("%d in a row", unsent))
}

func TestGarbage(t *testing.T) {
	b, server := onWire(t, starter)
	testkit.Must(server.Write(append([]byte{2, 0xff, 0xff}, serverFrame(starter, "PongEvent", "", 0)...)))
	testkit.Eventually(t, "the frame after the garbage is read", func() bool { return len(b.named("PongEvent")) == 1 })
	if got := b.named("unreadable"); len(got) != 1 || got[0].Frame.Decode().PayloadHex != "ffff" || got[0].Err == nil {
		t.Errorf("the garbage was told as %+v", got)
	}
	testkit.Must(server.Write([]byte{0xff, 0xff, 0xff, 0x7f}))
	testkit.Contains(t, b.reaches(bots.Offline).states.String(), "over the limit")
}

func TestRateLimit(t *testing.T) {
	b, _ := onWire(t, starter, func(o *bots.Options) { o.RateLimit = func() int { return 3 } })
	ping := b.message("PingRequest", "")
	if err := b.Send(slices.Repeat([]validate.Checked{ping}, 4)...); !errors.Is(err, bots.ErrTooFast) {
		t.Errorf("a batch over the limit: %v", err)
	}
	if err := b.Send(ping, ping, ping); err != nil {
		t.Errorf("at the limit: %v", err)
	}
	if err := b.Send(ping, ping, ping); !errors.Is(err, bots.ErrTooFast) {
		t.Errorf("past the limit: %v", err)
	}
}

func TestReplies(t *testing.T) {
	gate := validate.New(catalogue.New(testkit.Real(t)))
	b, server := onWire(t, gate)
	requests := protocol.NewFrameReader(server)
	ask := func(patience time.Duration, uid int32, answers ...[]byte) bots.Outcome {
		var answering sync.WaitGroup
		defer answering.Wait()
		answering.Go(func() {
			testkit.Must(requests.Next())
			if testkit.Must(server.Write(slices.Concat(answers...))); len(answers) == 0 {
				server.Close()
			}
		})
		request := testkit.Must(gate.Check(validate.Draft{Name: "PresetRenameRequest", UID: &uid}))
		return testkit.Must(b.Ask(within(t, patience), request, b.lookUp("PresetRenameResponse", "ChatErrorEvent")...))
	}
	noise, response := serverFrame(gate, "PongEvent", "", 0), func(uid int32) []byte { return serverFrame(gate, "PresetRenameResponse", "", uid) }

	if got := ask(testkit.Patience, -1, noise, serverFrame(gate, "ChatErrorEvent", "", 0)); got.Reply.Name() != "ChatErrorEvent" {
		t.Errorf("an error event: %+v", got)
	}
	if got := ask(testkit.Patience, 7, response(6), response(7)); got.Reply.UID != 7 {
		t.Errorf("by uid: %+v", got)
	}
	if got := ask(time.Second, 8, noise, noise); !got.Written || !errors.Is(got.Err, context.DeadlineExceeded) || got.Arrived["PongEvent"] != 2 {
		t.Errorf("with no reply: %+v", got)
	}
	if got := ask(testkit.Patience, -1); !got.Written || fmt.Sprint(got.Err) != "the server closed the connection" {
		t.Errorf("when the link drops: %+v", got)
	}
}

func TestAnotherPlayersEchoIsNoReply(t *testing.T) {
	b, server := onWire(t, starter)
	go func() {
		testkit.Must(protocol.NewFrameReader(server).Next())
		testkit.Must(server.Write(slices.Concat(
			serverFrame(starter, "CharacterSelectionEvent", `{"success":{"character":{"id":"5"}}}`, 0),
			serverFrame(starter, "MapMovementEvent", `{"character_id":"-20003"}`, 0),
			serverFrame(starter, "MapMovementEvent", `{"character_id":"5"}`, 0))))
	}()
	testkit.Contains(t, b.ask("MapMovementRequest", "", "MapMovementEvent"), `"character_id":"5"`)
}

func TestDisconnectingLetsASlowServerReadEverything(t *testing.T) {
	const count = 400
	b, server := onWire(t, starter)
	line := b.message("ChatChannelMessageRequest", `{"content":"`+strings.Repeat("x", 900)+`"}`)
	testkit.Must(0, b.Send(slices.Repeat([]validate.Checked{line}, count)...))
	go b.Disconnect()
	frames := protocol.NewFrameReader(server)
	for i := range count {
		if _, err := frames.Next(); err != nil {
			t.Fatalf("after %d messages: %v", i, err)
		}
		time.Sleep(time.Millisecond)
		_, _ = server.Write(serverFrame(starter, "PongEvent", "", 0)) // to a closed socket, this resets it
	}
	server.Close()
}
