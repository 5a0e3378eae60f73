package issuefile

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/tidwall/gjson"

	"pointbot/internal/plumbing/table"
	"pointbot/internal/plumbing/words"
)

// This file gives each issue its sprint. An issue that was carried over lists all its sprints, in no certain order.

// listedSprint is one of the sprints in a cell.
type listedSprint struct {
	Milestone
	// isOpen is true if the cell says that the sprint is active or yet to start.
	isOpen bool
}

// readSprints sets each issue's Milestone. It needs the issue's dates, which include those in the milestone's columns.
func (f *File) readSprints() {
	listed := make([][]listedSprint, len(f.Issues))
	for i, issue := range f.Issues {
		listed[i] = f.sprintsIn(issue.row)
	}
	if !f.isOwnExport() {
		splitJoinedNames(listed)
	}
	active := f.activities(listed)
	hasIterationPaths := f.source == table.Azure && slices.ContainsFunc(listed, hasPath)
	for i := range f.Issues {
		issue := &f.Issues[i]
		// The root of the iteration paths, which has no backslash, is the backlog.
		if len(listed[i]) == 0 || (hasIterationPaths && !hasPath(listed[i])) {
			issue.Milestone = Milestone{}
			continue
		}
		issue.Milestone = f.completed(currentSprint(listed[i], active), issue)
	}
}

func hasPath(sprints []listedSprint) bool {
	return len(sprints) > 0 && strings.Contains(sprints[0].Name, `\`)
}

// completed adds to a sprint what the other columns of an issue's row say about it.
func (f *File) completed(sprint Milestone, issue *Issue) Milestone {
	closedCell := issue.row.Get(table.MilestoneClosed)
	closedAt, _ := f.dateIn(table.MilestoneClosed, closedCell) // The cell may be a flag.
	sprint.Start = cmp.Or(sprint.Start, issue.Milestone.Start)
	sprint.Due = cmp.Or(sprint.Due, issue.Milestone.Due)
	sprint.ClosedAt = cmp.Or(sprint.ClosedAt, closedAt.moment(f.Zone))
	state := issue.row.Get(table.MilestoneState)
	if state != "" {
		sprint.Closed = words.KindOf(state) == words.DoneStatus
	} else if isMarked(closedCell) {
		sprint.Closed = true
	}
	return sprint
}

// numbersSprints reports whether a sprint without a name is known by its number, as a Linear cycle is.
func (f *File) numbersSprints() bool {
	return f.table.Has(table.MilestoneNumber) && !f.table.Mapped(table.Milestone)
}

// sprintsIn returns the sprints that a row lists, in their order.
func (f *File) sprintsIn(row *table.Row) []listedSprint {
	cell := row.Get(table.Milestone)
	if cell == "" && f.numbersSprints() {
		cell = row.Get(table.MilestoneNumber)
	}
	var sprints []listedSprint
	for _, line := range linesOf(cell) {
		switch {
		case f.isOwnExport():
			sprints = append(sprints, namedSprint(line))
		case table.IsJSON(line) && gjson.Valid(line):
			sprints = append(sprints, f.sprintsInJSON(gjson.Parse(line))...)
		default:
			sprints = append(sprints, f.sprintsInText(line)...)
		}
	}
	return sprints
}

func namedSprint(name string) listedSprint {
	return listedSprint{Milestone: Milestone{Name: name}}
}

// sprintsInJSON reads a sprint or a list of them, each of which is an object or a text.
func (f *File) sprintsInJSON(value gjson.Result) []listedSprint {
	var sprints []listedSprint
	for _, element := range value.Array() {
		if !element.IsObject() {
			sprints = append(sprints, f.sprintsInText(element.String())...)
			continue
		}
		attributes := map[string]string{}
		for name, field := range element.ForEach {
			attributes[words.Fold(name.Str)] = field.String()
		}
		if sprint := f.sprintWith(attributes); sprint.Name != "" {
			sprints = append(sprints, sprint)
		}
	}
	return sprints
}

var (
	// javaSprint matches the start of a sprint as Jira Data Center prints it: "…Sprint@1f[id=4,name=…]".
	javaSprint = regexp.MustCompile(`[\w.]*Sprint@\w+\[`)
	// javaAttribute matches the ",name=" before each value. The values themselves may hold commas.
	javaAttribute = regexp.MustCompile(`,([a-zA-Z]+)=`)
)

// sprintsInText reads Data Center's printed sprints, or else a name.
func (f *File) sprintsInText(text string) []listedSprint {
	if !strings.Contains(text, "Sprint@") || !javaSprint.MatchString(text) {
		if meansNoValue(text) {
			return nil
		}
		return []listedSprint{namedSprint(withoutListBrackets(text))}
	}
	var sprints []listedSprint
	for _, body := range javaSprint.Split(text, -1)[1:] {
		if end := strings.LastIndex(strings.TrimSuffix(body, "']"), "]"); end >= 0 {
			body = body[:end]
		}
		if sprint := f.sprintWith(javaAttributes(body)); sprint.Name != "" {
			sprints = append(sprints, sprint)
		}
	}
	return sprints
}

// javaAttributes reads "id=4,name=Sprint 4". The first of two values for a name counts, since a goal is free text.
func javaAttributes(body string) map[string]string {
	body = "," + body
	values := javaAttribute.Split(body, -1)[1:]
	attributes := map[string]string{}
	for i, match := range javaAttribute.FindAllStringSubmatch(body, -1) {
		name := words.Fold(match[1])
		attributes[name] = cmp.Or(attributes[name], values[i])
	}
	return attributes
}

// withoutListBrackets turns ClickUp's "[Sprint 6]" into "Sprint 6". It leaves "[Web] Sprint 6 [short]" as it is.
func withoutListBrackets(text string) string {
	if len(text) > 2 && text[0] == '[' && strings.IndexByte(text, ']') == len(text)-1 {
		return strings.TrimSpace(text[1 : len(text)-1])
	}
	return text
}

// sprintWith reads the attributes that trackers give a sprint, a milestone, a cycle or an iteration. Their names have
// been through words.Fold.
func (f *File) sprintWith(attributes map[string]string) listedSprint {
	date := func(names ...string) writtenDate {
		for _, name := range names {
			if parsed, ok := parseDate(attributes[name], f.dateOrder); ok {
				return parsed
			}
		}
		return writtenDate{}
	}
	start := date("startdate", "startsat", "start")
	name := cmp.Or(attributes["name"], attributes["title"], attributes["value"])
	sprint := Milestone{
		Name:  cmp.Or(strings.TrimSpace(name), attributes["number"], attributes["iid"]),
		Start: start.moment(f.Zone),
		Due: cmp.Or(
			date("enddate", "endsat").deadline(f.Zone),
			// A milestone is due on a day, whatever time of day GitHub or Gitea adds to it.
			date("dueon", "duedate").endOfDay(f.Zone),
			date("due", "finish").deadline(f.Zone),
		),
		ClosedAt: date("completedate", "completedat", "closedat").moment(f.Zone),
	}
	// An iteration of a GitHub project has a length in days, which includes its first day.
	days := gjson.Parse(attributes["duration"]).Int()
	if sprint.Due.IsZero() && !sprint.Start.IsZero() && days > 0 && days <= 366 {
		lastDay := start
		lastDay.clock = start.clock.AddDate(0, 0, int(days)-1)
		sprint.Due = lastDay.deadline(f.Zone)
	}

	state := strings.ToLower(attributes["state"])
	isOpen := slices.Contains([]string{"active", "future", "open"}, state)
	if isOpen {
		sprint.ClosedAt = time.Time{} // A milestone that was reopened may keep the date.
	}
	sprint.Closed = state == "closed" || !sprint.ClosedAt.IsZero()
	return listedSprint{Milestone: sprint, isOpen: isOpen}
}

// warnOfUnreadSprints tells of the columns that sound like sprints, in a file that has no known column for those.
func (f *File) warnOfUnreadSprints() {
	if f.table.Has(table.Milestone) || f.table.Has(table.MilestoneNumber) || f.table.Mapped(table.Milestone) {
		return
	}
	unread := slices.DeleteFunc(slices.Clone(f.table.Names), func(header string) bool {
		parts := strings.FieldsFunc(header, func(r rune) bool { return !unicode.IsLetter(r) })
		return words.HeaderOf(header).Field != "" || !slices.ContainsFunc(parts, words.MeansSprint)
	})
	if len(unread) > 0 {
		f.warn("No sprints were read. If they are in %s, name the column with --column milestone=NAME.",
			table.List(unread))
	}
}
