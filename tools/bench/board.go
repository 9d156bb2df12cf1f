package main

import (
	"context"
	"fmt"
	"time"

	"github.com/chromedp/chromedp"

	"github.com/missive/missive/internal/testkit"
	"github.com/missive/missive/tools/rig"
)

var pages = []struct {
	title, address string
	// drawn is a selector that matches once the page has its content.
	drawn   string
	usual   int
	prepare func(s *rig.Server, n int)
}{
	{"%d bots", "bots", "tbody tr", 20, addBots},
	{"%d packages", "packages", "tbody tr", 20, addPackages},
	{"a script of %d lines", "packages/long", "textarea", 200, func(s *rig.Server, n int) { s.Does("post-package", longScript(n)) }},
	{"a table of %d rows", "data/things", "tbody tr", 20_000, addTable},
	{"traffic of %d messages", "bots/demo/traffic", ".traffic summary", 50, func(s *rig.Server, n int) {
		s.Does("post-bot-batch", `{"name":"demo","messages":%s}`, list(n/2, func(int) string { return chatLine }))
	}},
	{"a catalogue of %d messages", "catalogue/Thing7Event", "main table", 1400, func(s *rig.Server, n int) {
		s.Upload(fmt.Sprintf("/game/versions/v%d/upload", n), []byte(invented(n)))
		s.Does("post-game-version-activate", `{"name":"v%d"}`, n)
	}},
}

// board times pages in Chromium, from an empty tab to the frame that shows their content.
func board() {
	s := rig.Serve()
	defer s.Stop()
	ctx, stop := context.WithTimeout(context.Background(), 3*time.Minute)
	defer stop()
	tab, closeTab := chromedp.NewContext(ctx)
	defer closeTab()

	row("Opening a page of the board", "usual", "at 10x")
	for _, page := range pages {
		drawn := fmt.Sprintf(`(async () => {
			do await new Promise(requestAnimationFrame); while (!document.querySelector(%q));
			return new Promise(requestAnimationFrame);
		})()`, page.drawn)
		var cells []any
		for _, n := range []int{page.usual, 10 * page.usual} {
			page.prepare(s, n)
			cells = append(cells, race(5, func() {
				rig.Check(chromedp.Do(tab, chromedp.Navigate("about:blank"), chromedp.Navigate(s.URL+"/#/"+page.address)))
				testkit.Must(chromedp.Run(tab, chromedp.Evaluate[float64](drawn, chromedp.EvalAwaitPromise)))
			})[0])
		}
		row("  "+fmt.Sprintf(page.title, page.usual), cells...)
	}
}
