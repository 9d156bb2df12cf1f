package events_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/missive/missive/internal/events"
	"github.com/missive/missive/internal/testkit"
)

var traffic = events.Filter{Kinds: []string{events.BotMessage}}

func publish(log *events.Log, bot, message string, count, size int) {
	for i := range count {
		log.Publish(events.Topic{Kind: events.BotMessage, Bot: bot, Message: message}, i, size)
	}
}

func TestMissedCountsWhatWasAskedFor(t *testing.T) {
	log := events.New()
	publish(log, "noisy", "Ping", 7, 1)
	start := log.Now()
	publish(log, "quiet", "Chat", 3, 1)
	publish(log, "noisy", "Chat", 10, 1)
	publish(log, "noisy", "Ping", 600, 1)
	publish(log, "large", "Map", 5, 6<<20)
	for _, c := range []struct {
		filter       events.Filter
		kept, missed int
	}{
		{events.Filter{Bot: "quiet"}, 3, 0},
		{events.Filter{Bot: "noisy"}, 500, 110},
		{events.Filter{Messages: []string{"Chat"}}, 3, 10},
		{events.Filter{Bot: "noisy", Except: []string{"Ping"}}, 0, 10},
		{events.Filter{Bot: "large"}, 2, 3},
	} {
		c.filter.Kinds = traffic.Kinds
		kept, missed := 0, 0
		for after := start; after != log.Now(); {
			page := testkit.Must(log.Watch(t.Context(), after, c.filter, 70, 0))
			kept, missed, after = kept+len(page.Events), missed+page.Missed, page.Next
		}
		if kept != c.kept || missed != c.missed {
			t.Errorf("%+v: %d kept and %d missed, want %d and %d", c.filter, kept, missed, c.kept, c.missed)
		}
	}
}

func TestWaiting(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		log := events.New()
		publish(log, "a", "Old", 1, 1)
		waited := func(meanwhile func()) (time.Duration, int) {
			start := time.Now()
			time.AfterFunc(time.Second, meanwhile)
			page := testkit.Must(log.Watch(t.Context(), "", traffic, 10, 30*time.Second))
			return time.Since(start), len(page.Events)
		}
		if took, got := waited(func() { log.Publish(events.Topic{Kind: events.Config}, nil, 1) }); took != 30*time.Second || got != 0 {
			t.Errorf("with another kind: %d events after %v", got, took)
		}
		if took, got := waited(func() { publish(log, "a", "New", 1, 1) }); took != time.Second || got != 1 {
			t.Errorf("with a match: %d events after %v", got, took)
		}
		if took, _ := waited(log.Close); took != time.Second {
			t.Errorf("closing ended the wait after %v", took)
		}
	})
}

func TestPositions(t *testing.T) {
	log := events.New()
	publish(log, "a", "Ping", 2, 1)
	if page := testkit.Must(log.Watch(t.Context(), events.New().Now(), traffic, 10, time.Hour)); !page.Restarted || len(page.Events) != 2 {
		t.Errorf("from another run: %+v", page)
	}
	for _, position := range []string{"5", "abc-", "yesterday", log.Now() + "0"} {
		if _, err := log.Watch(t.Context(), position, traffic, 10, 0); !errors.Is(err, events.ErrPosition) {
			t.Errorf("%s: %v", position, err)
		}
	}
}

func TestRacingWritersLoseNothingUncounted(t *testing.T) {
	const writers, each = 4, 20_000
	log := events.New()
	after := log.Now()
	var writing sync.WaitGroup
	for i := range writers {
		writing.Go(func() { publish(log, fmt.Sprint(i), "Ping", each, 1) })
	}
	last := map[string]int{}
	for accounted := 0; accounted != writers*each; {
		page := testkit.Must(log.Watch(t.Context(), after, traffic, 7, testkit.Patience))
		if len(page.Events)+page.Missed == 0 {
			t.Fatalf("only %d events are accounted for", accounted)
		}
		for _, e := range page.Events {
			if e.Data.(int) < last[e.Bot] {
				t.Fatalf("event %d of writer %s came twice or out of order", e.Data, e.Bot)
			}
			last[e.Bot] = e.Data.(int) + 1
		}
		accounted, after = accounted+len(page.Events)+page.Missed, page.Next
	}
	writing.Wait()
}

func TestPagesOverManyStreamsAreInOrder(t *testing.T) {
	const total = 5000
	log, random := events.New(), rand.New(rand.NewPCG(1, 2))
	for i := range total {
		log.Publish(events.Topic{Kind: events.BotMessage, Bot: fmt.Sprint(random.IntN(60))}, i, 1)
	}
	for next, after := 0, events.Beginning; next < total; {
		limit := 1 + random.IntN(90)
		page := testkit.Must(log.Watch(t.Context(), after, traffic, limit, 0))
		if len(page.Events) != min(limit, total-next) || page.Missed != 0 {
			t.Fatalf("from %d, %d events of %d, and %d missed", next, len(page.Events), limit, page.Missed)
		}
		for _, e := range page.Events {
			if e.Data != next {
				t.Fatalf("event %v came in place of %d", e.Data, next)
			}
			next++
		}
		after = page.Next
	}
}
