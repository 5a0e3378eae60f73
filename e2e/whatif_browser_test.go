package e2e

import (
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/chromedp"
	"github.com/chromedp/chromedp/kb"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestAWhatIfInABrowserWithoutScripts(t *testing.T) {
	t.Parallel()
	w := newWorld(t, scene.NewGitea(t), withAdmin)
	release := w.AddMilestone("Spring "+strings.Repeat("W", 50), time.Now().AddDate(0, 1, 0))
	var issues []scene.Issue
	for _, points := range []float64{13, 8} {
		issue := w.Open(scene.Maintainer, scene.Draft{Title: "Pay by card " + strings.Repeat("W", 50), Points: points})
		issue.MoveTo(release)
		issues = append(issues, issue)
	}
	w.run("import", w.Project())
	w.start()

	b := newBrowser(t)
	allowScripts := func(isAllowed bool) {
		params := emulation.SetScriptExecutionDisabledParams{Value: !isAllowed}
		_, err := chromedp.Call(b.tab, emulation.SetScriptExecutionDisabled, params)
		testbed.Check(t, err)
	}
	allowScripts(false)
	page := "/forecast?" + url.Values{"project": {w.Project()}, "milestone": {"id:" + release}}.Encode()
	b.load(chromedp.Navigate(w.bot.URL+page), http.StatusUnauthorized, "Admin token")
	b.load(typeToken(adminToken), http.StatusOK, "Spring", "21 points left")

	testbed.Check(t, chromedp.Do(b.tab,
		chromedp.Click(fmt.Sprintf(`input[value=%q]`, issues[0].Key())),
		chromedp.SendKeys(`input[name="share"]`, "600"),
	))
	b.load(chromedp.SendKeys(`input[name="points"]`, "3"+kb.Enter), http.StatusBadRequest, "is not a percentage")

	// The tick and the points are still in the form.
	mend := chromedp.SendKeys(`input[name="share"]`, kb.End+kb.Backspace+kb.Enter)
	b.load(mend, http.StatusOK, "With 3 points more, 1 issue left out and 60% of the pace", "11 points left")
	b.want(`[...new URLSearchParams(location.search).values()].slice(2)`, "3,60,"+issues[0].Key())
	b.want(`location.hash`, "#what-if")
	asked := b.evaluate("location.href")

	b.load(chromedp.Click("#back"), http.StatusOK, "21 points left")
	b.want(`document.querySelectorAll("#as-asked, input:checked").length`, "0")

	// The address holds the question. wantSound expects the page to have loaded its script.
	allowScripts(true)
	b.load(chromedp.Navigate(asked), http.StatusOK, "11 points left")
	b.wantSound()
}
