package jira_test

import (
	"maps"
	"net/http"
	"slices"
	"strconv"
	"testing"

	"pgregory.net/rapid"

	"pointbot/estimator/story"
	standin "pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
	"pointbot/trackers/jira"
)

func TestKindsOfIssue(t *testing.T) {
	type facts struct {
		Unsized, Restricted, Started, Closed bool
		Milestone                            string
	}
	old := standin.Sprint{Name: "Week 1", State: "closed"}
	onBoth(t, func(t *testing.T, s *site) {
		for name, c := range map[string]struct {
			fields standin.Fields
			want   facts
		}{
			"bug":           {standin.Fields{Type: "Bug"}, facts{}},
			"epic":          {standin.Fields{Type: "Epic"}, facts{Unsized: true}},
			"sub-task":      {standin.Fields{Type: "Sub-task"}, facts{Unsized: true}},
			"secured":       {standin.Fields{Security: "Staff"}, facts{Restricted: true}},
			"in progress":   {standin.Fields{Status: standin.InProgress}, facts{Started: true}},
			"done":          {standin.Fields{Status: standin.Done}, facts{Closed: true}},
			"closed sprint": {standin.Fields{Sprints: []standin.Sprint{old}}, facts{Milestone: "Week 1"}},
			"future sprint": {
				standin.Fields{Sprints: []standin.Sprint{old, {Name: "Next", State: "future"}}},
				facts{Milestone: "Next"},
			},
			"active sprint": {
				standin.Fields{Sprints: []standin.Sprint{{Name: "Cart, part [2]", State: "active"}, old}},
				facts{Started: true, Milestone: "Cart, part [2]"},
			},
		} {
			i := s.open(c.fields)
			equal(t, name, facts{i.Unsized, i.Restricted, i.Started, i.Closed, i.Milestone}, c.want)
		}
	})
}

func TestCriteriaAndLinksBecomeTheStorys(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		issue := s.open(standin.Fields{
			Summary:     "Export",
			Description: "For the books.\r\n{code}never closed",
			Acceptance:  "* One row an order\r\n* In UTF-8",
			Blocks:      []string{"SHOP-7", "WEB-9"},
			BlockedBy:   []string{"SHOP-3", "SHOP-4"},
		})
		read, metadata := story.Parse(issue.Title, issue.Body)
		equal(t, "criteria", read.AcceptanceCriteria, "- One row an order\n- In UTF-8")
		equal(t, "blocks", metadata.Blocks, []int{7})
		equal(t, "blocked by", metadata.BlockedBy, []int{3, 4})
	})
}

func TestAnIssueAsOtherServersSendIt(t *testing.T) {
	s := newSite(t, scene.NewJira(t, standin.Cloud))
	id := s.OpenWith(scene.Maintainer, standin.Fields{}).ID()
	s.answer("/issue/"+id, http.StatusOK, `{"id": `+id+`, "key": "SHOP-1", "fields": {
		"description": {"type": "doc", "content":
			[{"type": "paragraph", "content": [{"type": "text", "text": "A document"}]}]},
		"creator": null, "reporter": {"name": "old-hand"},
		"created": "2024-03-12T15:05:00+01:00", "updated": null, "labels": null,
		"customfield_10028": {"value": "0,5"}, "customfield_10020": "odd", "customfield_10050": [1]}}`)
	issue := s.read(id)
	got := []string{issue.Body, issue.Author.ID, issue.Created.String()}
	equal(t, "text", got, []string{"A document", "old-hand", "2024-03-12 14:05:00 +0000 UTC"})
	equal(t, "marks", issue.Marks, []trackers.Mark{{Slot: trackers.PointsField, Value: "0.5"}})
}

func TestAMovedIssueKeepsItsID(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		before := s.open(standin.Fields{})
		s.Site.SetProject(standin.Project{Key: "WEB"})
		s.Site.Move("maintainer", before.ID, "WEB")
		testbed.Check(t, s.add(before, trackers.PointsField, "3"))
		after := s.read(before.ID)
		got := []string{after.Key, after.Project.Name, after.URL}
		equal(t, "issue", got, []string{"WEB-1", "WEB", s.Site.URL + "/browse/WEB-1"})
	})
}

// Whatever people do, and over however many pages, playing the changes in
// order gives the marks that the issue has.
func TestChangesAddUpToTheMarks(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		rapid.Check(t, func(t *rapid.T) {
			fill := func(f *standin.Fields) {
				label := rapid.SampledFrom([]string{"points-1", "points-2", "sp/3", "web"})
				value := rapid.SampledFrom([]float64{0, 0.5, 3})
				f.Labels = rapid.SliceOfDistinct(label, rapid.ID).Draw(t, "labels")
				f.Numbers = rapid.MapOf(rapid.Just(standin.StoryPoints), value).Draw(t, "points")
			}
			var first standin.Fields
			fill(&first)
			id := s.OpenWith(scene.Author, first).ID()
			for range rapid.IntRange(0, 3*standin.PageSize).Draw(t, "edits") {
				s.Site.Update("maintainer", id, fill)
			}
			issue := s.read(id)
			has := map[trackers.Mark]bool{}
			for _, c := range issue.Changes {
				if has[c.Mark] == c.Added || c.Opening != (c.By.Login == "author") {
					t.Fatalf("%+v does not follow in %+v", c, issue.Changes)
				}
				has[c.Mark] = c.Added
			}
			for _, mark := range issue.Marks {
				has[mark] = !has[mark]
			}
			if slices.Contains(slices.Collect(maps.Values(has)), true) {
				t.Fatalf("%+v do not lead to %+v", issue.Changes, issue.Marks)
			}
		})
	})
}

func TestRequestsForOneIssue(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		s.open(standin.Fields{})
		var issue trackers.Issue
		equal(t, "a new issue", s.requests(func() { issue = s.open(standin.Fields{}) }), 1)
		equal(t, "a comment", s.requests(func() {
			_, err := s.tracker.Post(t.Context(), issue, saying("Five"))
			testbed.Check(t, err)
		}), 1)
		equal(t, "an issue with the bot's comment", s.requests(func() { s.read(issue.ID) }), 2)
	})
}

func TestCommentsAreInternalForServiceManagementOnly(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		for _, desk := range []bool{false, true} {
			s.Configure(func(p *standin.Project) { p.ServiceDesk = desk })
			issue := s.open(standin.Fields{})
			// Another process, which knows nothing of the project yet.
			other := s.connect(func(*jira.Options) {})
			id, err := other.Post(t.Context(), issue, saying("Five"))
			testbed.Check(t, err)
			equal(t, "internal, desk "+strconv.FormatBool(desk), s.Site.Look(issue.ID).Comments[0].Internal(), desk)
			testbed.Check(t, other.Edit(t.Context(), issue, id, saying("Eight")))
			equal(t, "internal after an edit", s.Site.Look(issue.ID).Comments[0].Internal(), desk)
		}
	})
}

func TestAMentionOfTheBotReadsAsItsLogin(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		opened := s.OpenWith(scene.Author, standin.Fields{})
		opened.Comment(scene.Author, s.Site.Mention(standin.Bot)+" /estimate")
		equal(t, "note", s.read(opened.ID()).Notes[0].Body, "@pointbot /estimate")
	})
}

func TestRights(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		opened := s.OpenWith(scene.Author, standin.Fields{Labels: []string{"points-1"}})
		opened.SetPoints(3)
		issue := s.read(opened.ID())
		may := func(name string) bool {
			can, err := s.tracker.CanEdit(t.Context(), issue, trackers.User{ID: s.Site.AccountID(name), Login: name})
			testbed.Check(t, err)
			return can
		}
		equal(t, "a name that starts like an editor's", may("main"), false)

		s.Configure(func(p *standin.Project) { p.BotOnlyComments = true })
		equal(t, "with no look-up, who has changed the points", may("maintainer"), true)
		equal(t, "with no look-up, who opened it with points", may("author"), false)

		s.answer("/assignable/search", http.StatusBadGateway, "")
		if can, err := s.tracker.CanEdit(t.Context(), issue, issue.Changes[1].By); can || err == nil {
			t.Errorf("a look-up that fails for now gives %t, %v", can, err)
		}
	})
}

func TestADueDateThatIsNoDayDoesNotHideItsIssue(t *testing.T) {
	onBoth(t, func(t *testing.T, s *site) {
		issue := s.open(standin.Fields{Summary: "Checkout", Due: "20310-03-14"})
		if issue.Title != "Checkout" || !issue.DueDay.IsZero() {
			t.Errorf("got %+v", issue)
		}
	})
}
