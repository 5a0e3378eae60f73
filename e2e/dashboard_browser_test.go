package e2e

import (
	"context"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"pointbot/internal/test/testbed"
)

// browser is a tab of headless Chromium.
type browser struct {
	t   *testing.T
	tab context.Context
}

func newBrowser(t *testing.T) browser {
	t.Helper()
	path, err := testbed.Chromium(t.Context())
	testbed.Check(t, err)
	const patience = 5 * time.Minute
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(
		ctx,
		slices.Concat(chromedp.DefaultExecAllocatorOptions[:], []chromedp.ExecAllocatorOption{
			chromedp.ExecPath(path), chromedp.StartTimeout(patience), chromedp.DisableGPU,
			chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true),
			chromedp.Flag("no-sandbox", os.Geteuid() == 0), // As root it does not start with one.
		})...)
	t.Cleanup(cancel)
	tab, cancel := chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	return browser{t, tab}
}

// load does steps that lead to a page, which must come with a status and say some phrases.
func (b browser) load(step chromedp.Action[chromedp.Void], status int, phrases ...string) {
	b.t.Helper()
	response, err := chromedp.RunResponse(b.tab, step)
	testbed.Check(b.t, err)
	if int(response.Status) != status {
		b.t.Fatalf("%s answered %d, want %d", response.URL, response.Status, status)
	}
	wantText(b.t, b.evaluate("document.body.textContent"), phrases...)
}

func typeToken(token string) chromedp.Action[chromedp.Void] {
	return chromedp.SendKeys("#token", token+kb.Enter)
}

func (b browser) evaluate(expression string) string {
	b.t.Helper()
	value, err := chromedp.Run(b.tab, chromedp.Evaluate[string]("String("+expression+")"))
	testbed.Check(b.t, err)
	return value
}

func (b browser) want(expression, want string) {
	b.t.Helper()
	if got := b.evaluate(expression); got != want {
		b.t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

// wantSound checks that the page has no inline script, loads nothing from elsewhere,
// fits a phone and a desktop, and follows the colour scheme.
func (b browser) wantSound() {
	b.t.Helper()
	b.want(`document.querySelectorAll("script:not([src]), [style], [onerror]").length`, "0")
	// A room's script goes on asking while a test has the bot down, and gets no answer then: status 0.
	b.want(`performance.getEntriesByType("resource").filter(r => {
		const unanswered = r.responseStatus == 0 && (r.initiatorType == "fetch" || r.name.includes("room-events"));
		return !r.name.startsWith(location.origin) || r.responseStatus != 200 && !unanswered;
	}).map(r => r.name + " answered " + r.responseStatus)`, "")
	for _, width := range []int64{320, 1280} {
		testbed.Check(b.t, chromedp.Do(b.tab, chromedp.EmulateViewport(width, 800)))
		b.want(`document.documentElement.scrollWidth <= document.documentElement.clientWidth`, "true")
	}
	var backgrounds []string
	for _, scheme := range []string{"dark", "light"} {
		_, err := chromedp.Call(b.tab, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{
			Features: []*emulation.MediaFeature{{Name: "prefers-color-scheme", Value: scheme}},
		})
		testbed.Check(b.t, err)
		backgrounds = append(backgrounds, b.evaluate("getComputedStyle(document.body).backgroundColor"))
	}
	if backgrounds[0] == backgrounds[1] {
		b.t.Errorf("the background is %s in the dark too", backgrounds[0])
	}
}
