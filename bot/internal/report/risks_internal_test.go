package report

import (
	"slices"
	"testing"
	"time"

	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

func TestTheWorstRisksComeFirst(t *testing.T) {
	t.Parallel()
	day := func(fromToday int) forecast.Date {
		return forecast.Date{Time: time.Date(2027, 3, 1+fromToday, 0, 0, 0, 0, time.UTC)}
	}
	// The cases are in the order in which they must be listed.
	cases := []struct {
		name    string
		outlook forecast.Outlook
		// lastDone is when an issue of the group was last finished.
		lastDone forecast.Date
		want     Risk
	}{
		{"months late, but worked on", forecast.Outlook{Remaining: 40, Due: day(-100)}, day(-3), Late},
		{"late by four weeks", forecast.Outlook{Remaining: 8, Due: day(-28)}, day(-90), Late},
		{"late, with little left", forecast.Outlook{Remaining: 1, Due: day(-1)}, day(-2), Late},
		{"endless, with a due date", forecast.Outlook{Remaining: 9, Due: day(9), IsEndless: true}, day(-2), AtRisk},
		{"unlikely, and due soon", forecast.Outlook{Remaining: 5, Due: day(0), DueChance: new(0.1)}, day(-2), AtRisk},
		{"unlikely", forecast.Outlook{Remaining: 50, Due: day(30), DueChance: new(0.1)}, day(-2), AtRisk},
		{"nearly even", forecast.Outlook{Remaining: 90, Due: day(2), DueChance: new(0.49)}, day(-2), AtRisk},
		{"endless", forecast.Outlook{Remaining: 500, IsEndless: true}, day(-2), AtRisk},
		{"forgotten", forecast.Outlook{Remaining: 3, Due: day(-29)}, day(-29), LongOverdue},
		{"years late, but worked on", forecast.Outlook{Remaining: 99, Due: day(-800)}, day(-1), LongOverdue},
		{"even", forecast.Outlook{Remaining: 5, Due: day(9), DueChance: new(0.5)}, day(-2), ""},
		{"without history", forecast.Outlook{Remaining: 5, Due: day(9)}, day(-2), ""},
	}
	var b board
	var want []string
	for _, c := range cases {
		c.outlook.At = day(0)
		done := &workload.Entry{Issue: &workload.Issue{State: workload.Done, Closed: c.lastDone.Time}}
		group := &workload.Group{Name: c.name, Issues: workload.List{done}}
		risk := riskOf(group, c.outlook)
		if risk != c.want {
			t.Errorf("%s: the risk is %q, want %q", c.name, risk, c.want)
		}
		b.open = append(b.open, openGroup{Group: group, outlook: c.outlook, risk: risk})
		if c.want != "" {
			want = append(want, c.name)
		}
	}
	slices.Reverse(b.open)

	var got []string
	for _, group := range slices.Concat(b.pressing(), b.longOverdue()) {
		got = append(got, group.Name)
	}
	if !slices.Equal(got, want) {
		t.Errorf("the order is %q, want %q", got, want)
	}
}
