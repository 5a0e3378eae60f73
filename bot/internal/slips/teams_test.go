package slips_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"time"

	"pointbot/bot/internal/slips"
	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// This file plays half a year of made-up teams through the real forecaster, and counts what their channels hear.

// plan says how a team treats one group. Days count from the one on which the group is planned.
type plan struct {
	isEpic, isUnsized bool
	issues            int
	// dueDay is 0 for no due date.
	dueDay int
	// share is the part of the team's issues that are the group's, until stopDay if that is not 0.
	share   float64
	stopDay int
	// On changeDay, added issues join the group, or leave it if that is under 0, and its share rises by addedShare.
	changeDay, added int
	addedShare       float64
}

// team finishes an issue on four of five working days.
type team struct {
	plan
	random  *rand.Rand
	records workload.Records
	open    []*workload.Issue
	// owed is how many issues the group's share has earned it, less those that were finished.
	owed float64
}

func (t *team) newIssue(created time.Time) *workload.Issue {
	id := fmt.Sprint(len(t.records.Issues))
	size := workload.Size{Points: points.Given([]float64{1, 2, 3, 3, 5, 8}[t.random.IntN(6)]), Source: workload.Team}
	issue := &workload.Issue{ID: id, Key: id, Title: id, Project: "p", Created: created, Size: size}
	t.records.Issues = append(t.records.Issues, issue)
	return issue
}

func (t *team) add(count int, now time.Time) {
	for range count {
		issue := t.newIssue(now)
		if t.isEpic {
			issue.ParentID = "group"
		} else {
			issue.SprintID = "group"
		}
		if t.isUnsized {
			issue.Size = workload.Size{}
		}
		t.open = append(t.open, issue)
	}
}

func (t *team) planGroup(now time.Time) {
	var due time.Time
	if t.dueDay > 0 {
		due = now.AddDate(0, 0, t.dueDay)
	}
	if t.isEpic {
		epic := workload.Issue{ID: "group", Title: "A", Project: "p", Level: workload.Epic, Created: now, Due: due}
		t.records.Issues = append(t.records.Issues, &epic)
	} else {
		t.records.Milestones = []workload.Milestone{{ID: "group", Project: "p", Name: "A", Created: now, Due: due}}
	}
	t.add(t.issues, now)
}

func (t *team) change(now time.Time) {
	t.share += t.addedShare
	t.add(max(t.added, 0), now)
	dropped := min(max(-t.added, 0), len(t.open))
	for _, issue := range t.open[:dropped] {
		issue.State = workload.Dropped
		issue.Closed = now
	}
	t.open = t.open[dropped:]
}

func (t *team) work(days int, now time.Time) {
	if now.Weekday() == time.Saturday || now.Weekday() == time.Sunday || t.random.IntN(5) == 0 {
		return
	}
	if days > 0 && (t.stopDay == 0 || days < t.stopDay) {
		t.owed += t.share
	}
	var issue *workload.Issue
	if t.owed >= 1 && len(t.open) > 0 {
		t.owed--
		issue = t.open[0]
		t.open = t.open[1:]
	} else {
		issue = t.newIssue(now.AddDate(0, 0, -3))
	}
	issue.State = workload.Done
	issue.Closed = now
}

// messagesOf returns the messages of 180 days, each on one line.
func messagesOf(p plan, seed uint64) []string {
	t := team{plan: p, random: rand.New(rand.NewPCG(seed, 0))}
	var watch slips.Watch
	var messages []string
	for days := -140; days < 180; days++ {
		noon := day(days).Add(12 * time.Hour)
		switch days {
		case 0:
			t.planGroup(noon)
		case t.changeDay:
			t.change(noon)
		}
		t.work(days, noon)
		if len(t.open) == 0 {
			continue
		}
		work := workload.Count(t.records, noon.Add(time.Hour))
		forecaster := forecast.New(work, forecast.Team{})
		group := work.OpenGroups()[0]
		message := slips.Message{Group: group, Told: watch.Told, Now: forecaster.Outlook(group)}
		var news []slips.News
		watch, news = play(watch, 4, outlook(message.Now))
		for _, message.News = range news {
			message.Move = forecaster.Move(group, message.Told, forecast.Sure)
			messages = append(messages, fmt.Sprintf("day %d: %s\n", days, strings.Join(message.Lines(), " ")))
		}
	}
	return messages
}

func TestHalfAYearOfPlausibleTeamsMakesFewMessages(t *testing.T) {
	const teams = 3
	for name, test := range map[string]struct {
		plan plan
		// Each team must hear the phrase, and a team may hear at most so many messages on average.
		phrase string
		most   float64
	}{
		"an idle milestone":        {plan{issues: 3}, "", 0},
		"an idle epic":             {plan{isEpic: true, issues: 3}, "", 0},
		"idle unsized issues":      {plan{isUnsized: true, issues: 3}, "", 0},
		"an idle epic that grows":  {plan{isEpic: true, issues: 5, changeDay: 90, added: 60}, "has slipped", 1},
		"an epic that is given up": {plan{isEpic: true, issues: 20, share: 0.5, stopDay: 30}, "", 3},
		"an idle release":          {plan{issues: 10, dueDay: 90}, "nothing was finished", 3},
		"a release that stalls":    {plan{issues: 20, dueDay: 100, share: 0.5, stopDay: 30}, "is at risk", 6},
		"a release on track":       {plan{issues: 30, dueDay: 170, share: 0.5}, "", 3},
		"a focused release":        {plan{issues: 40, dueDay: 120, share: 1}, "", 2},
		"an epic on track":         {plan{isEpic: true, issues: 25, share: 0.5}, "", 2},
		"a release that is cut":    {plan{issues: 60, share: 0.5, changeDay: 70, added: -28}, "has moved earlier", 4},
		"a release that grows":     {plan{issues: 30, share: 0.5, changeDay: 70, added: 25}, "has slipped", 4},
		"a release that gets more people": {
			plan{issues: 70, share: 0.3, changeDay: 70, addedShare: 0.7}, "has moved earlier", 7,
		},
	} {
		var all []string
		for seed := range uint64(teams) {
			messages := messagesOf(test.plan, seed)
			if !strings.Contains(strings.Join(messages, ""), test.phrase) {
				t.Errorf("%s: team %d does not hear %q, but %v", name, seed, test.phrase, messages)
			}
			all = append(all, messages...)
		}
		mean := float64(len(all)) / teams
		t.Logf("%s: %.1f messages", name, mean)
		if mean > test.most {
			t.Errorf("%s: a team hears %.1f messages: %v", name, mean, all)
		}
	}
}
