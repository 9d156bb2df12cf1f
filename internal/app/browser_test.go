package app_test

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/go-json-experiment/json"

	"github.com/missive/missive/internal/testkit"
)

// browser is a tab of a real, headless Chromium.
type browser struct {
	t       *testing.T
	ctx     context.Context
	base    string
	console testkit.Buffer
}

// browse opens the board. The test fails on any error in the page's console,
// apart from the browser's own note that a request failed.
func browse(t *testing.T, base, page string) *browser {
	t.Helper()
	chromium, err := exec.LookPath("chromium")
	if err != nil {
		testkit.Skip(t, "needs chromium on the PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(chromium), chromedp.WindowSize(1280, 1000),
		chromedp.Flag("disable-component-update", true), chromedp.Flag("disable-quic", true))
	ctx, cancelAll := context.WithTimeout(context.Background(), 3*time.Minute)
	ctx, closeBrowser := chromedp.NewExecAllocator(ctx, options...)
	ctx, closeTab := chromedp.NewContext(ctx)
	b := &browser{t: t, ctx: ctx, base: base}
	t.Cleanup(func() {
		closeTab()
		closeBrowser()
		cancelAll()
		if text := b.console.String(); text != "" {
			t.Errorf("the console has:\n%s", text)
		}
	})
	messages := chromedp.Console(ctx)
	go func() {
		for message, err := range messages {
			if err == nil && message.Type != chromedp.ConsoleDebug && !strings.HasPrefix(message.Text, "Failed to load resource") {
				fmt.Fprintln(&b.console, message.Text)
			}
		}
	}()
	b.do(chromedp.Navigate(base + "/#/" + page))
	return b
}

func (b *browser) do(steps ...chromedp.Action[chromedp.Void]) {
	b.t.Helper()
	if err := chromedp.Do(b.ctx, steps...); err != nil {
		b.t.Fatal(err)
	}
}

// run evaluates the body of an async function, in which args are its arguments, and returns its value as text.
func (b *browser) run(script string, args ...any) string {
	b.t.Helper()
	call := fmt.Sprintf("(async (...args) => { %s })(...%s).then((value) => String(value ?? ''))", script, testkit.Must(json.Marshal(args)))
	text, err := chromedp.Run(b.ctx, chromedp.Evaluate[string](call, chromedp.EvalAwaitPromise))
	if err != nil {
		b.t.Fatal(err)
	}
	return text
}

func (b *browser) goTo(page string) { b.run(`location.hash = args[0]`, "#/"+page) }

const findVisible = `const found = [...document.querySelectorAll(args[0])].find((e) => e.checkVisibility() && [e.value, e.innerText].join().includes(args[1]));`

// await runs a script on the first visible element that has some text, once there is one.
func (b *browser) await(selector, text, script string) (result string) {
	b.t.Helper()
	for start := time.Now(); result == ""; time.Sleep(20 * time.Millisecond) {
		if result = b.run(findVisible+`if (!found) return;`+script, selector, text); time.Since(start) > testkit.Patience {
			b.t.Fatalf("no %s shows %q; the page has:\n%.3000s", selector, text, b.run(`return document.body.innerText`))
		}
	}
	return result
}

// sees waits for an element that has some text, and returns all of its text.
func (b *browser) sees(selector, text string) string {
	b.t.Helper()
	return b.await(selector, text, `return found.value || found.innerText || ' '`)
}

// click clicks with the mouse, so that what covers an element gets in the way.
func (b *browser) click(selector, text string) {
	b.t.Helper()
	at := testkit.Parse[[]float64](b.await(selector, text, `found.scrollIntoView({block: 'center'});
		const box = found.getBoundingClientRect();
		return JSON.stringify([box.x + box.width / 2, box.y + box.height / 2])`))
	b.do(chromedp.MouseClickXY(at[0], at[1]))
}

// fill types over what a control holds.
func (b *browser) fill(selector, keys string) {
	b.t.Helper()
	b.await(selector, "", `found.focus(); found.select(); return true`)
	b.do(chromedp.KeyEvent(keys))
}

// choose picks a file in the open dialog.
func (b *browser) choose(name, content string) {
	b.t.Helper()
	path := filepath.Join(b.t.TempDir(), name)
	testkit.Must(0, os.WriteFile(path, []byte(content), 0o600))
	b.sees("dialog [type=file]", "")
	b.do(chromedp.SetUploadFiles("dialog [type=file]", []string{path}))
}

// count returns how many elements match.
func (b *browser) count(selector string) int {
	b.t.Helper()
	return testkit.Must(strconv.Atoi(b.run(`return document.querySelectorAll(args[0]).length`, selector)))
}
