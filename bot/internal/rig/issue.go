package rig

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"pointbot/bot/internal/store"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// Export is an ordinary story.
var Export = scene.Draft{Title: "Export orders as CSV", Body: "Accounting wants a monthly file with one row per order."}

// Issue is an issue of a rig.
type Issue struct {
	memory.Ticket
	rig *Rig
	// Stored is its key in the database.
	Stored store.Key
}

// File opens an issue as the maintainer, and settles.
func (r *Rig) File(draft scene.Draft) Issue {
	r.T.Helper()
	return r.FileIn(r.Scene, scene.Maintainer, draft)
}

// FileIn opens an issue in any project, and settles.
func (r *Rig) FileIn(project *memory.Scene, by scene.Role, draft scene.Draft) Issue {
	r.T.Helper()
	issue := r.Wrap(project.OpenWith(by, draft, memory.Details{}))
	r.Settle()
	return issue
}

// Wrap returns a ticket as an Issue.
func (r *Rig) Wrap(ticket memory.Ticket) Issue {
	return Issue{Ticket: ticket, rig: r, Stored: store.Key{Tracker: r.Tracker().Name(), ID: ticket.ID()}}
}

// Teach gives the team a history of closed issues, a day apart. They have 1, 3 and 8 points in turn, with one title
// for each size.
func (r *Rig) Teach(count int) (issues []Issue) {
	r.T.Helper()
	kinds := []scene.Draft{
		{Title: "Fix a typo in the footer", Points: 1},
		{Title: "Export a list as CSV", Points: 3},
		{Title: "Integrate a payment provider", Points: 8},
	}
	r.Deaf = true
	for i := range count {
		issue := r.Wrap(r.OpenWith(scene.Maintainer, kinds[i%len(kinds)], memory.Details{}))
		issue.Close()
		r.Pass(24 * time.Hour)
		issues = append(issues, issue)
	}
	r.Deaf = false
	r.Pass(24 * time.Hour)
	r.Sweep()
	return issues
}

// Reword gives the issue a new story, for which the model answers some points, and settles.
func (i Issue) Reword(points float64) {
	i.rig.T.Helper()
	i.rig.Answer(points)
	i.rig.Pass(5 * time.Minute)
	i.Edit(Export.Title, fmt.Sprint("One row per order, as agreed on ", i.rig.Now()))
	i.rig.Settle()
}

// Say posts a comment, and settles. It returns the bot's thumbs on it, and the text of the bot's new comments.
func (i Issue) Say(by scene.Role, text string) (thumbs, reply string) {
	i.rig.T.Helper()
	before := len(i.Look().Comments)
	id := i.Comment(by, text)
	i.rig.Settle()
	for _, comment := range i.Look().Comments[before+1:] {
		reply += comment.Text
	}
	return strings.Join(i.Reactions(id), " "), reply
}

// Text returns the bot's first comment, or "".
func (i Issue) Text() string {
	if comments := i.Look().By(scene.Bot); len(comments) > 0 {
		return comments[0].Text
	}
	return ""
}

// Has reports whether a label's name starts with a prefix.
func (i Issue) Has(prefix string) bool {
	return slices.ContainsFunc(i.Look().Labels, func(label string) bool { return strings.HasPrefix(label, prefix) })
}

// Teaches returns the points that the bot has learned from the issue, or 0.
func (i Issue) Teaches() float64 {
	i.rig.T.Helper()
	example, err := i.rig.Store.Example(i.rig.T.Context(), i.Stored)
	testbed.Check(i.rig.T, err)
	if example.Example == nil {
		return 0
	}
	return float64(example.Points)
}

// Row returns what reports know of the issue.
func (i Issue) Row() store.Issue {
	i.rig.T.Helper()
	row, err := i.rig.Store.Issue(i.rig.T.Context(), i.Stored)
	testbed.Check(i.rig.T, err)
	return row
}

// Count returns the number that a query selects.
func (r *Rig) Count(query string) (count int) {
	r.T.Helper()
	testbed.Check(r.T, r.Tables.QueryRowContext(r.T.Context(), query).Scan(&count))
	return count
}

// Holds fails the test unless a text has each of the phrases. One that starts with "!" must be missing.
func (r *Rig) Holds(text string, phrases ...string) {
	r.T.Helper()
	for _, phrase := range phrases {
		if bare, unwanted := strings.CutPrefix(phrase, "!"); strings.Contains(text, bare) == unwanted {
			r.T.Fatalf("want %q of:\n%s", phrase, text)
		}
	}
}
