package memory

import (
	"cmp"
	"context"
	"iter"
	"net/http"
	"slices"
	"strings"

	"pointbot/trackers"
)

// Connection is how a tracker is connected. The zero value is the bot's.
type Connection struct {
	// PointsLabel is the team's pattern, as in the adapters' options.
	PointsLabel string
	// Revoked gives a token that is refused, and no webhook secret.
	Revoked bool
}

// Tracker returns a tracker that acts as the bot's current account.
func (s *Scene) Tracker() trackers.Tracker { return s.Connect(Connection{}) }

// Connect is Tracker with options. The tracker stays on its account after a
// SwitchBot.
func (s *Scene) Connect(connection Connection) trackers.Tracker {
	t := &tracker{
		site:       s.site,
		Connection: connection,
		spelling:   func(trackers.Project) trackers.Spelling { return trackers.Spelling{} },
	}
	s.locked(func() { t.self = account(s.bot) })
	if s.likeJira {
		return t
	}
	return likeGitea{t}
}

type tracker struct {
	site *site
	Connection
	self     trackers.User
	spelling func(trackers.Project) trackers.Spelling
}

// likeGitea has the abilities that Jira lacks.
type likeGitea struct{ *tracker }

var (
	_ trackers.ProjectReader   = (*tracker)(nil)
	_ trackers.MilestoneLister = (*tracker)(nil)
	_ trackers.Speller         = (*tracker)(nil)
	_ trackers.AccessChecker   = (*tracker)(nil)
	_ trackers.Reactor         = likeGitea{}
	_ trackers.DeletionProver  = likeGitea{}
)

func (t *tracker) Name() string { return t.site.name() }

func (t *tracker) SpellWith(spelling func(trackers.Project) trackers.Spelling) { t.spelling = spelling }

func (t *tracker) labels(i *issue) trackers.Labels {
	spelling := t.spelling(t.site.project(i.projectID).Project)
	labels := t.site.spelling(cmp.Or(spelling.Pattern, t.PointsLabel))
	labels.Scale = spelling.Scale
	return labels
}

func (t *tracker) Self(ctx context.Context) (trackers.User, error) {
	return ask(ctx, t, Call{Method: Self}, func() (trackers.User, error) { return t.self, nil })
}

// visible returns the projects that the bot can see. On a site like Gitea, that
// includes those whose issues it may not read.
func (t *tracker) visible() []trackers.Project {
	var projects []trackers.Project
	for _, p := range t.site.projects {
		if !t.site.likeJira || !t.site.denied[p.ID] {
			projects = append(projects, p.Project)
		}
	}
	return projects
}

func (t *tracker) Project(ctx context.Context, name string) (trackers.Project, error) {
	return ask(ctx, t, Call{Method: Project}, func() (trackers.Project, error) {
		for _, p := range t.visible() {
			if strings.EqualFold(p.Name, name) {
				return p, nil
			}
		}
		return trackers.Project{}, refusal(http.StatusNotFound, "there is no project "+name)
	})
}

func (t *tracker) ProjectByID(ctx context.Context, id string) (trackers.Project, error) {
	return ask(ctx, t, Call{Method: Project}, func() (trackers.Project, error) {
		for _, p := range t.visible() {
			if p.ID == id {
				return p, nil
			}
		}
		return trackers.Project{}, t.access(id)
	})
}

func (t *tracker) Milestones(ctx context.Context, project trackers.Project) ([]trackers.Milestone, error) {
	return ask(ctx, t, Call{Method: Milestones}, func() ([]trackers.Milestone, error) {
		if err := t.access(project.ID); err != nil {
			return nil, err
		}
		return slices.Clone(t.site.project(project.ID).milestones), nil
	})
}

func (t *tracker) Projects(ctx context.Context) ([]trackers.Project, error) {
	return ask(ctx, t, Call{Method: Projects}, func() ([]trackers.Project, error) { return t.visible(), nil })
}

func (t *tracker) access(projectID string) error {
	if t.site.project(projectID) == nil || t.site.denied[projectID] {
		message := "the bot's account cannot read the issues of project " + projectID + ": give it that right"
		return refusal(http.StatusForbidden, message)
	}
	return nil
}

func (t *tracker) CheckAccess(ctx context.Context, project trackers.Project) error {
	return tell(ctx, t, Call{Method: CheckAccess}, func() error { return t.access(project.ID) })
}

func (t likeGitea) IsDeleted(ctx context.Context, id string) (bool, error) {
	return ask(ctx, t.tracker, Call{Method: IsDeleted, IssueID: id}, func() (bool, error) {
		projectID, _, _ := strings.Cut(id, "/")
		return t.site.issue(id) == nil, t.access(projectID)
	})
}

// find returns an issue. It gives the same 404 for one that was deleted and one that the bot may not read.
func (t *tracker) find(id string) (*issue, error) {
	i := t.site.issue(id)
	if i == nil || t.site.denied[i.projectID] {
		return nil, refusal(http.StatusNotFound, "there is no issue "+id)
	}
	return i, nil
}

func (t *tracker) Issues(
	ctx context.Context,
	project trackers.Project,
	query trackers.Query,
) iter.Seq2[trackers.Issue, error] {
	return func(yield func(trackers.Issue, error) bool) {
		issues, err := ask(ctx, t, Call{Method: Issues}, func() ([]trackers.Issue, error) {
			return t.list(project.ID, query)
		})
		if err != nil {
			yield(trackers.Issue{}, err)
		}
		for _, issue := range issues {
			if !yield(issue, nil) {
				return
			}
		}
	}
}

func (t *tracker) list(projectID string, query trackers.Query) ([]trackers.Issue, error) {
	if query.Filter != "" {
		return nil, refusal(http.StatusBadRequest, "this tracker has no query language")
	}
	if err := t.access(projectID); err != nil {
		return nil, err
	}
	named := func(m trackers.Milestone) bool { return m.Name == query.Milestone }
	if query.Milestone != "" && !slices.ContainsFunc(t.site.project(projectID).milestones, named) {
		return nil, refusal(http.StatusNotFound, "there is no milestone "+query.Milestone)
	}
	var issues []trackers.Issue
	for _, i := range t.site.issues {
		if i.projectID != projectID || i.updated.Before(query.UpdatedSince) {
			continue
		}
		shown := t.listed(i)
		rightState := !query.OpenOnly || !shown.Closed
		rightMilestone := query.Milestone == "" || shown.Milestone == query.Milestone
		if rightState && rightMilestone {
			issues = append(issues, shown)
		}
	}
	return issues, nil
}

// listed is an issue as a listing shows it.
func (t *tracker) listed(i *issue) trackers.Issue {
	shown := trackers.Issue{
		ID:         i.id,
		Key:        t.site.key(i),
		URL:        "https://tracker.invalid/issues/" + i.id,
		Project:    t.site.project(i.projectID).Project,
		Title:      i.title,
		Body:       i.body,
		Type:       i.Type,
		Author:     i.author,
		Created:    i.created,
		Updated:    i.updated,
		Closed:     !i.closed.IsZero(),
		ClosedAt:   i.closed,
		Dropped:    i.dropped,
		Tracked:    i.Tracked,
		Unsized:    i.Unsized,
		Restricted: i.Restricted,
		Started:    i.Started,
	}
	for _, m := range t.site.project(i.projectID).milestones {
		if m.ID == i.milestoneID {
			shown.Milestone = m.Name
			shown.MilestoneID = m.ID
		}
	}
	for _, id := range i.labelIDs {
		name := t.site.labelName(i, id)
		shown.Labels = append(shown.Labels, name)
		if mark, ok := t.labels(i).Mark(name); ok {
			shown.Marks = append(shown.Marks, mark)
		}
	}
	if t.site.likeJira {
		shown.Type = cmp.Or(i.Type, "Story")
		shown.Fields = []trackers.Slot{trackers.PointsField}
	}
	if i.field != "" {
		shown.Marks = append(shown.Marks, trackers.Mark{Slot: trackers.PointsField, Value: i.field})
	}
	return shown
}

func (t *tracker) Issue(ctx context.Context, id string) (trackers.Issue, error) {
	return ask(ctx, t, Call{Method: Issue, IssueID: id}, func() (trackers.Issue, error) {
		i, err := t.find(id)
		if err != nil {
			return trackers.Issue{}, err
		}
		shown := t.listed(i)
		shown.AssignedAt = i.assigned
		for _, c := range i.timeline {
			if read := t.change(i, c); read.Mark.Slot != "" {
				shown.Changes = append(shown.Changes, read)
			} else {
				shown.OtherChanges = append(shown.OtherChanges, read)
			}
		}
		for _, n := range i.notes {
			shown.Notes = append(shown.Notes, n.Note)
		}
		return shown, nil
	})
}

// change converts an entry of the timeline. A label appears under its current name, as in Gitea's timeline.
func (t *tracker) change(i *issue, c change) trackers.Change {
	read := trackers.Change{
		Added:   c.added,
		By:      c.by,
		At:      c.at,
		Opening: c.opening,
		LabelID: c.labelID,
	}
	name := t.site.labelName(i, c.labelID)
	mark, isMark := t.labels(i).Mark(name)
	switch {
	case c.labelID == "":
		read.Mark = trackers.Mark{Slot: trackers.PointsField, Value: c.value}
	case isMark:
		read.Mark = mark
	default:
		read.Mark = trackers.Mark{Label: name}
	}
	return read
}

func (t *tracker) CanEdit(ctx context.Context, issue trackers.Issue, user trackers.User) (bool, error) {
	return ask(ctx, t, Call{Method: CanEdit, IssueID: issue.ID}, func() (bool, error) {
		return isEditor(user), t.access(issue.Project.ID)
	})
}

// write makes a call that changes an issue.
func (t *tracker) write(ctx context.Context, call Call, act func(*issue) error) error {
	return tell(ctx, t, call, func() error {
		i, err := t.find(call.IssueID)
		if err != nil {
			return err
		}
		return act(i)
	})
}

func (t *tracker) Mark(ctx context.Context, target trackers.Issue, add, remove []trackers.Mark) error {
	call := Call{Method: Mark, IssueID: target.ID, Add: slices.Clone(add), Remove: slices.Clone(remove)}
	return t.write(ctx, call, func(i *issue) error {
		before := len(i.timeline)
		for _, mark := range add {
			switch {
			case !mark.Slot.IsField():
				t.site.addLabel(i, t.self, t.labels(i).Name(mark))
			case t.site.likeJira:
				t.site.setField(i, t.self, mark.Value)
			default:
				return &trackers.FieldError{Advice: "This tracker has no fields."}
			}
		}
		for _, mark := range remove {
			if !mark.Slot.IsField() {
				label := t.labels(i).Name(mark)
				t.site.removeLabels(i, t.self, func(name string) bool { return strings.EqualFold(name, label) })
			} else if i.field == mark.Value && !slices.Contains(add, mark) {
				t.site.setField(i, t.self, "")
			}
		}
		if len(i.timeline) > before {
			t.site.changed(i)
		}
		return nil
	})
}

func (t *tracker) Post(ctx context.Context, target trackers.Issue, comment trackers.Comment) (string, error) {
	return ask(ctx, t, Call{Method: Post, IssueID: target.ID, Comment: comment}, func() (string, error) {
		i, err := t.find(target.ID)
		if err != nil {
			return "", err
		}
		written := trackers.Note{Author: t.self, Body: t.site.render(comment), Marker: comment.Marker}
		return t.site.addNote(i, written), nil
	})
}

// writeNote makes a call that changes a comment.
func (t *tracker) writeNote(ctx context.Context, call Call, act func(*issue, *note)) error {
	return t.write(ctx, call, func(i *issue) error {
		n := i.note(call.NoteID)
		switch {
		case n == nil:
			return refusal(http.StatusNotFound, "there is no comment "+call.NoteID)
		case t.site.likeJira && n.Author != t.self:
			// Gitea lets a writer change anyone's comment.
			return refusal(http.StatusBadRequest, "the account may change only its own comments")
		}
		act(i, n)
		return nil
	})
}

func (t *tracker) Edit(ctx context.Context, target trackers.Issue, noteID string, comment trackers.Comment) error {
	call := Call{Method: Edit, IssueID: target.ID, NoteID: noteID, Comment: comment}
	return t.writeNote(ctx, call, func(i *issue, n *note) {
		n.Body = t.site.render(comment)
		n.Marker = comment.Marker
		n.Edited = true
		t.site.changed(i)
	})
}

func (t *tracker) Delete(ctx context.Context, target trackers.Issue, noteID string) error {
	call := Call{Method: Delete, IssueID: target.ID, NoteID: noteID}
	return t.writeNote(ctx, call, func(i *issue, _ *note) { t.site.deleteNote(i, noteID) })
}

func (likeGitea) KeepsVersions() bool { return true }

// React puts a thumb up or down on a comment, in place of any earlier one.
func (t likeGitea) React(ctx context.Context, target trackers.Issue, noteID string, accepted bool) error {
	return t.writeNote(ctx, Call{Method: React, IssueID: target.ID, NoteID: noteID}, func(_ *issue, n *note) {
		n.reactions = []string{"-1"}
		if accepted {
			n.reactions = []string{"+1"}
		}
	})
}
