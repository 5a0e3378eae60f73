package contract

import (
	"errors"
	"slices"
	"strings"
	"time"

	"pointbot/internal/test/scene"
	"pointbot/trackers"
)

func (s suite) fails(what string, err, want error) {
	s.Helper()
	if !errors.Is(err, want) {
		s.Errorf("%s: got %v, want %q", what, err, want)
	}
}

func (s suite) projects() {
	project := s.project()
	equal(s, "name", project.Name, s.Scene.Project())
	all, err := s.Tracker.Projects(s.Context())
	s.check(err)
	if project.ID == "" || !slices.Contains(all, project) {
		s.Errorf("%+v is not among %+v", project, all)
	}
	for _, name := range []string{"NOSUCH", "no/such", "", "../myself"} {
		_, err := s.Tracker.Project(s.Context(), name)
		s.fails("project "+name, err, trackers.ErrNotFound)
	}
}

func (s suite) reading() {
	const body = "For the café.\n\n## Acceptance Criteria\n\n- One row an order"
	opened := s.Scene.Open(scene.Author, scene.Draft{Title: "Export orders", Body: body})
	issue := s.read(opened)
	equal(s, "issue",
		[]string{issue.ID, issue.Key, issue.Title, issue.Body, issue.Author.Login},
		[]string{opened.ID(), opened.Key(), "Export orders", body, s.Scene.Login(scene.Author)})
	equal(s, "project", issue.Project, s.project())
	flagged := issue.Closed || issue.Unsized || issue.Restricted || issue.Started
	touched := !issue.AssignedAt.IsZero() || issue.Marks != nil
	recent := time.Since(issue.Created).Abs() <= 10*time.Minute
	if flagged || touched || !recent || !strings.HasPrefix(issue.URL, "http") {
		s.Errorf("a new issue reads %+v", issue)
	}

	opened.Edit("Export refunds", "")
	opened.AddLabel("backend")
	opened.Assign()
	opened.Close()
	issue = s.read(opened)
	equal(s, "after edits", append(issue.Labels, issue.Title, issue.Body), []string{"backend", "Export refunds", ""})
	if !issue.Closed || issue.AssignedAt.Before(issue.Created) || issue.Updated.Before(issue.Created) {
		s.Errorf("an assigned and closed issue reads %+v", issue)
	}
	opened.Reopen()
	equal(s, "closed after reopening", s.read(opened).Closed, false)

	opened.Delete()
	_, err := s.Tracker.Issue(s.Context(), issue.ID)
	s.fails("reading a deleted issue", err, trackers.ErrNotFound)
	// Gitea answers 500 here, so the kind of error is left open.
	if _, err := s.Tracker.Post(s.Context(), issue, saying("Too late")); err == nil {
		s.Error("a deleted issue took a comment")
	}
}

func (s suite) listing() {
	var ids []string
	for range 6 {
		ids = append(ids, s.open().ID())
	}
	sized := s.Scene.Open(scene.Maintainer, scene.Draft{Title: "Sized", Points: 8})
	sized.Close()
	list := func(query trackers.Query) []string {
		var found []string
		for issue, err := range s.Tracker.Issues(s.Context(), s.project(), query) {
			s.check(err)
			found = append(found, issue.ID)
			if issue.ID == sized.ID() {
				equal(s, "listed marks", issue.Marks, []trackers.Mark{{Slot: s.Points, Value: "8"}})
			}
		}
		slices.Sort(found)
		return found
	}
	all := append(slices.Clone(ids), sized.ID())
	equal(s, "all", list(trackers.Query{}), all)
	equal(s, "open", list(trackers.Query{OpenOnly: true}), ids)
	// Neither the time zone of the query nor that of the bot's account may change the result.
	east := time.FixedZone("", 13*60*60)
	equal(s, "updated lately", list(trackers.Query{UpdatedSince: time.Now().Add(-20 * time.Minute).In(east)}), all)
	equal(s, "updated later", list(trackers.Query{UpdatedSince: time.Now().Add(20 * time.Minute).In(east)}), nil)
	for range s.Tracker.Issues(s.Context(), s.project(), trackers.Query{}) {
		break // An iterator that carries on after this panics.
	}
}

func (s suite) dueDays() {
	opened := s.open()
	check := func(what string, want time.Time) {
		s.Helper()
		equal(s, what, s.read(opened).DueDay, want)
		for listed, err := range s.Tracker.Issues(s.Context(), s.project(), trackers.Query{}) {
			s.check(err)
			equal(s, what+", in a listing", listed.DueDay, want)
		}
	}
	check("the due day of a new issue", time.Time{})
	opened.SetDue(time.Date(2031, time.March, 14, 22, 0, 0, 0, time.FixedZone("west", -10*60*60)))
	check("a due day that was set in the west", time.Date(2031, time.March, 14, 0, 0, 0, 0, time.UTC))
	opened.SetDue(time.Date(2031, time.March, 21, 1, 0, 0, 0, time.FixedZone("east", 13*60*60)))
	check("a due day that was set in the east", time.Date(2031, time.March, 21, 0, 0, 0, 0, time.UTC))
	opened.SetDue(time.Time{})
	check("a due day that was removed", time.Time{})
}

func (s suite) rights() {
	opened := s.Scene.Open(scene.Author, scene.Draft{Title: "Export orders"})
	roles := []scene.Role{scene.Maintainer, scene.Bot, scene.Author, scene.Stranger}
	for _, role := range roles {
		opened.Comment(role, "/estimate")
	}
	issue := s.read(opened)
	var may []bool
	for _, note := range issue.Notes {
		can, err := s.Tracker.CanEdit(s.Context(), issue, note.Author)
		s.check(err)
		may = append(may, can)
	}
	equal(s, "who of maintainer, bot, author and stranger may edit", may, []bool{true, true, false, false})
}

// badToken checks that a bad token is never taken for an empty tracker.
func (s suite) badToken() {
	issue := s.read(s.open())
	ctx := s.Context()
	_, err := s.Locked.Self(ctx)
	s.fails("Self", err, trackers.ErrToken)
	_, err = s.Locked.Project(ctx, s.Scene.Project())
	s.fails("Project", err, trackers.ErrToken)
	_, err = s.Locked.Projects(ctx)
	s.fails("Projects", err, trackers.ErrToken)
	_, err = s.Locked.Issue(ctx, issue.ID)
	s.fails("Issue", err, trackers.ErrToken)
	_, err = s.Locked.CanEdit(ctx, issue, issue.Author)
	s.fails("CanEdit", err, trackers.ErrToken)
	_, err = s.Locked.Post(ctx, issue, saying("Hello"))
	s.fails("Post", err, trackers.ErrToken)
	s.fails("Mark", s.Locked.Mark(ctx, issue, []trackers.Mark{{Slot: s.Points, Value: "3"}}, nil), trackers.ErrToken)
	var listed []error
	for _, err := range s.Locked.Issues(ctx, issue.Project, trackers.Query{}) {
		listed = append(listed, err)
	}
	s.fails("Issues", errors.Join(listed...), trackers.ErrToken)
}
