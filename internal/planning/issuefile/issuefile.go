// Package issuefile makes issues of a table's rows, and writes them as a history
// file. It says what it read and what it left out, and refuses where it would
// have to guess.
package issuefile

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/k3a/html2text"
	"golang.org/x/text/unicode/norm"

	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/plumbing/jiramarkup"
	"pointbot/internal/plumbing/table"
	"pointbot/internal/plumbing/words"
)

// Issue is one row of a file.
type Issue struct {
	ID, Project string
	Story       story.Story
	// Points are 0 for an issue that teaches nothing.
	Points          points.Given
	Created, Closed time.Time
	Milestone       Milestone
	// Dropped says that it was closed without being done, and Unsized that it is an epic or a sub-task.
	Dropped, Unsized bool

	row table.Row
}

// Milestone is a milestone or a sprint. Its dates may be zero.
type Milestone struct {
	Name       string
	Start, Due time.Time
}

// File is what was read.
type File struct {
	Issues []Issue
	// Sizes is the scale of a file whose points are T-shirt sizes.
	Sizes    points.Scale
	Warnings []string

	table *table.Table
	// pointsFrom names where the points stood.
	pointsFrom string
	// leftOut counts the rows that are no issues, and idle the issues that teach nothing, by reason.
	leftOut, idle Reasons
}

// Reasons counts rows or issues by a reason, such as "without points".
type Reasons map[string]int

// String lists them: "2 with a security level, 1 without points".
func (r Reasons) String() string {
	var list []string
	for _, reason := range slices.Sorted(maps.Keys(r)) {
		list = append(list, fmt.Sprint(r[reason], " ", reason))
	}
	return strings.Join(list, ", ")
}

// Stories returns a table's stories, as for a backlog: without their points and dates.
func Stories(t *table.Table) *File {
	f := storiesOf(t)
	if t.Source() == table.Trello {
		f.drop("that are archived", func(issue Issue) bool { return issue.row.Get(table.Closed)+issue.row.Get(table.Archived) == "true" })
	}
	f.takePointsFromTitles()
	return f
}

func storiesOf(t *table.Table) *File {
	f, source, projects := &File{table: t, leftOut: Reasons{}, idle: Reasons{}}, t.Source(), spellings{}
	project := table.Project
	if source == table.Linear && !t.Mapped(table.Project) {
		project = table.Team // Linear's projects are short-lived parts of a team's work.
	}
	f.Issues = make([]Issue, len(t.Rows))
	for i, row := range t.Rows {
		kind := words.KindOf(row.Get(table.Type))
		f.Issues[i] = Issue{
			ID: row.Get(table.ID), Project: projects.spelling(row.Get(project)), Story: storyOf(row, t.Format, source), row: row,
			Unsized: kind == words.Epic || kind == words.SubTask || source == table.Azure && slices.Contains([]string{"Feature", "Task"}, row.Get(table.Type)),
			Dropped: words.KindOf(row.Get(table.Resolution)) == words.Dropped,
		}
	}
	f.drop("without a title", func(issue Issue) bool { return issue.Story == story.Story{} })
	f.drop("that are pull requests", func(issue Issue) bool {
		return words.KindOf(issue.row.Get(table.Type)) == words.PullRequest || pullRequestURL.MatchString(issue.row.Get(table.URL))
	})
	f.dropRepeats()
	return f
}

var pullRequestURL = regexp.MustCompile(`/(pulls?|merge_requests)/\d+$`)

func (f *File) drop(reason string, unwanted func(Issue) bool) {
	before := len(f.Issues)
	if f.Issues = slices.DeleteFunc(f.Issues, unwanted); len(f.Issues) < before {
		f.leftOut[reason] = before - len(f.Issues)
	}
}

var trackerKey = regexp.MustCompile(`^[A-Z][A-Z\d]+-\d+$`)

// dropRepeats keeps an issue that has a row for each of its sprints once, in its
// first place and with its last row. Lists that each count from 1 repeat ids but not titles.
func (f *File) dropRepeats() {
	type identity struct{ project, id, title string }
	places, kept := map[identity]int{}, f.Issues[:0]
	for _, issue := range f.Issues {
		same := identity{issue.Project, issue.ID, issue.Story.Title}
		if trackerKey.MatchString(issue.ID) && f.table.Format != table.MarkdownTables {
			same.title = ""
		}
		first, repeats := places[same]
		if !repeats || issue.ID == "" {
			places[same], kept = len(kept), append(kept, issue)
			continue
		}
		if f.leftOut["that repeat a key"]++; len(issue.row.Points) >= len(kept[first].row.Points) {
			kept[first].row = issue.row
		}
	}
	f.Issues = kept
}

// storyOf turns each source's rich text into Markdown.
func storyOf(row table.Row, format table.Format, source table.Source) story.Story {
	text := func(column table.Column) string {
		switch cell := row.Get(column); {
		case source == table.Pointbot || cell == "":
			return cell
		case cell[0] == '{' && strings.Contains(cell, `"doc"`) && json.Valid([]byte(cell)):
			return jiramarkup.Document([]byte(cell), nil)
		case format == table.XML || source == table.Azure:
			return html2text.HTML2TextWithOptions(cell, html2text.WithUnixLineBreaks(), html2text.WithLinksInnerText(), html2text.WithListSupport())
		case source == table.Jira:
			return jiramarkup.Wiki(cell, nil)
		default:
			return cell
		}
	}
	return story.Story{Title: row.Get(table.Title), Description: strings.TrimSpace(text(table.Description)), AcceptanceCriteria: strings.TrimSpace(text(table.Acceptance))}
}

// spellings makes "Shop", "SHOP" and "shop." one project, named as it was first.
type spellings map[string]string

func (s spellings) spelling(name string) string {
	key := strings.ToLower(strings.TrimRight(norm.NFKC.String(name), "."))
	s[key] = cmp.Or(s[key], name)
	return s[key]
}

// Summary says in one line what was read: the format, the columns, and what was left out.
func (f *File) Summary() string {
	t, columns := f.table, []table.Column{table.ID, table.Title, table.Description, table.Acceptance, table.Project}
	if f.pointsFrom != "" {
		columns = append(columns, table.Created, table.Closed, table.Milestone)
	}
	var read []string
	for _, column := range columns {
		headers := t.Headers(column)
		if column == table.Project && t.Source() == table.Linear && !t.Mapped(column) {
			headers = t.Headers(table.Team)
		}
		if headers != nil {
			read = append(read, fmt.Sprintf("%s from %s", column, table.List(headers)))
		}
	}
	if f.pointsFrom != "" {
		read = append(read, "points from "+f.pointsFrom)
	}
	summary := fmt.Sprintf("Read %d of %d rows of %s: %s.", len(f.Issues), len(t.Rows), t.Format, strings.Join(read, "; "))
	if len(f.leftOut) > 0 {
		summary += fmt.Sprintf(" Left out: %s.", f.leftOut)
	}
	if len(f.idle) > 0 {
		summary += fmt.Sprintf(" Not learned from: %s.", f.idle)
	}
	return summary
}
