package app_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/chromedp/chromedp"

	"github.com/missive/missive/internal/testkit"
)

func TestBoardRedrawsOnlyTheBotThatChanged(t *testing.T) {
	s := start(t)
	for i := range 11 {
		s.does("POST /api/bots", fmt.Sprintf(`{"name":"bot%d","address":"sandbox"}`, i))
	}
	b := browse(t, s.url, "bots")
	b.fill("[aria-label=Filter]", "BOT1")
	b.await("td a", "bot10", `found.focus(); return true`)
	s.connect("bot1")
	b.sees("tbody tr:first-child", "connected")
	if rows, focused := b.count("tbody tr"), b.run(`return document.activeElement.innerText`); rows != 2 || focused != "bot10" {
		t.Errorf("%d rows, and the focus is on %.20q", rows, focused)
	}
}

func TestBoardShowsTheStartOfAHugeMessage(t *testing.T) {
	s := start(t)
	s.does("POST /api/bots/demo/message", `{"name":"ChatChannelMessageRequest","fields":{"content":"`+strings.Repeat("x", 100_000)+`the end"}}`)
	b := browse(t, s.url, "bots/demo/traffic")
	b.click("summary", "ChatChannelMessageRequest")
	testkit.Lacks(t, b.sees("details[open]", "Download all"), "the end")
}

// A browser allows six connections to a server, so six tabs with a stream each would stall them all.
func TestBoardHoldsNoStreamWhileHidden(t *testing.T) {
	s := start(t)
	b := browse(t, s.url, "manual")
	b.run(`window.streams = []; window.EventSource = class extends EventSource { constructor(url) { streams.push(super(url)) } }`)
	b.goTo("bots/demo/traffic")
	b.sees(".traffic", "MapCurrentEvent")
	for i, want := range []string{"0", "1"} {
		b.run(`Object.defineProperty(document, 'hidden', { value: args[0], configurable: true });
			document.dispatchEvent(new Event('visibilitychange'))`, i == 0)
		s.does("POST /api/bots/demo/message", fmt.Sprintf(`{"name":"ChatChannelMessageRequest","fields":{"content":"line %d"}}`, i))
		b.sees(".traffic", fmt.Sprint("line ", i))
		testkit.Eventually(t, want+" streams are open", func() bool {
			return b.run(`return streams.filter((stream) => stream.readyState !== stream.CLOSED).length`) == want
		})
	}
	if sent := strings.Count(b.sees(".traffic", ""), "ChatChannelMessageRequest"); sent != 2 {
		t.Errorf("two messages show as %d", sent)
	}
}

func TestBoardFitsAPhone(t *testing.T) {
	b := browse(t, start(t).url, "decode")
	b.do(chromedp.EmulateViewport(390, 844))
	for page, selector := range map[string]string{
		"bots/demo/send/MapMovementRequest": ".composer", "catalogue/MapComplementaryInformationEvent": "article h1 .badge",
		"packages": "[download]", "config": ".setting", "manual/scripts": ".manual", "data/spells": ".rows",
	} {
		b.goTo(page)
		b.sees(selector, "")
		if b.run(`return document.documentElement.scrollWidth > innerWidth`) != "false" {
			t.Errorf("%s is too wide", page)
		}
	}
}
