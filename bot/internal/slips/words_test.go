package slips_test

import (
	"strings"
	"testing"

	"pointbot/bot/internal/slips"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

func TestAMessageGivesTheNameTheDatesAndTheCause(t *testing.T) {
	release := &workload.Group{Kind: workload.KindMilestone, Name: "2.0"}
	withSecret := &workload.Group{
		Kind:   workload.KindEpic,
		Key:    "SHOP-1",
		Name:   "Checkout",
		Issues: workload.List{{Issue: &workload.Issue{}}},
	}
	inIssues := usual
	inIssues.Unit = workload.Issues
	for _, test := range []struct {
		group     *workload.Group
		news      slips.News
		told, now outlook
		want      string
	}{
		{release, atRisk, usual.due(60, 0.9), usual.due(30, 0.3), `
			The milestone “2.0” of SHOP is at risk.
			Likely by 5 April, and 85% sure by 10 April. The due date, 31 March, has a 30% chance.
			The due date was moved from 30 April. It has 40 points left.`},
		{release, atRisk, usual.chance(0.9), usual.chance(0).undated().on(31), `
			The milestone “2.0” of SHOP is late.
			The due date, 31 March, has passed.
			It has 40 points left.`},
		{release, lost, usual, usual.chance(0).endless().sized(90), `
			The milestone “2.0” of SHOP has slipped.
			` + forecast.Outlook(usual.endless()).Dates() + ` It is due on 31 March.
			The due date is new. The 85% date was 10 April. Its total went from 40 to 90 points.`},
		{withSecret, lost, usual, usual.endless().sized(90), `
			The epic SHOP-1 “Checkout” has slipped.
			` + forecast.Outlook(usual.endless()).Dates() + `
			The 85% date was 10 April. Work was added.`},
		{release, slips.News{Date: slips.Earlier}, inIssues, sureIn(20), `
			The milestone “2.0” of SHOP has moved earlier.
			Likely by 16 March, and 85% sure by 21 March.
			The work is now counted in points.`},
		{release, slips.News{Risk: slips.DoneInTime}, usual.chance(0.1), usual.chance(0).undated(), `
			The milestone “2.0” of SHOP is done in time.
			It was due on 31 March.`},
	} {
		message := slips.Message{
			News:  test.news,
			Group: test.group,
			Owner: "SHOP",
			Told:  forecast.Outlook(test.told),
			Now:   forecast.Outlook(test.now),
		}
		want := strings.TrimSpace(strings.ReplaceAll(test.want, "\t", ""))
		if got := strings.Join(message.Lines(), "\n"); got != want {
			t.Errorf("got:\n%s\nwant:\n%s", got, want)
		}
	}
}

func TestAMessageNamesAnEpicsOwnerOnce(t *testing.T) {
	for owner, want := range map[string]string{
		"acme/shop":     "The epic acme/shop#75 “Checkout” is at risk.",
		"the team core": "The epic acme/shop#75 “Checkout” of the team core is at risk.",
	} {
		epic := &workload.Group{Kind: workload.KindEpic, Key: "acme/shop#75", Name: "Checkout"}
		if got := (slips.Message{News: atRisk, Group: epic, Owner: owner}).Lines()[0]; got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}
