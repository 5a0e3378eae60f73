package issuefile

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"pointbot/internal/plumbing/table"
	"pointbot/internal/plumbing/words"
)

// This file works out whether each issue's status is one in which work has ended. workload.Status.State then decides
// the issue's state.

// answer is what a cell says in reply to a question of yes or no.
type answer int

const (
	unknown answer = iota
	yes
	no
)

// flagOf reads a cell such as "TRUE", "nein" or "✓".
func flagOf(cell string) answer {
	sign := strings.TrimSuffix(cell, "\ufe0f") // This selects the coloured form of an emoji.
	kind := words.KindOf(cell)
	switch {
	case kind == words.Yes || slices.Contains([]string{"✓", "✔", "✅", "☑"}, sign):
		return yes
	case kind == words.No || slices.Contains([]string{"☐", "⬜"}, sign):
		return no
	default:
		return unknown
	}
}

// isMarked reports whether a cell that may hold a date or a flag has either a date or a yes.
func isMarked(cell string) bool {
	return flagOf(cell) == yes || isDate(cell)
}

// isDate reports whether a cell has a date in either order of day and month.
func isDate(cell string) bool {
	date, ok := parseDate(cell, DayFirst)
	if !ok {
		date, _ = parseDate(cell, MonthFirst)
	}
	return !date.isZero()
}

// readStatuses sets each issue's Status. It needs the issue's labels.
func (f *File) readStatuses(options Options) {
	var doubtful []*Issue
	usesDoneStatus := false
	for i := range f.Issues {
		issue := &f.Issues[i]
		hasEnded := f.hasEnded(issue.row)
		issue.setStatus(hasEnded)
		usesDoneStatus = usesDoneStatus || (hasEnded == yes && !issue.Status.Dropped)
		if hasEnded == unknown {
			issue.Status.Closed = f.showsClosing(issue.row)
		}
		// Each archived issue speaks for itself, because finished and unfinished ones are archived alike.
		if hasEnded == unknown && !isArchived(issue.Status.Name) {
			doubtful = append(doubtful, issue)
		}
	}
	f.settleUnknownStatuses(doubtful, usesDoneStatus, options)
}

// hasEnded asks a row's status category, then its flags, and then the name of its status or its board's column.
func (f *File) hasEnded(row *table.Row) answer {
	if category := f.endsWork(row.Get(table.StatusCategory)); category != unknown {
		return category
	}
	for _, cell := range slices.Concat(row.All(table.Done), row.All(table.Closed)) {
		flag := flagOf(cell)
		// Few teams tick off their Trello cards. Most move them to a list of finished ones.
		if flag == yes || (flag == no && f.source != table.Trello) {
			return flag
		}
	}
	if f.table.Has(table.Status) {
		return f.endsWork(row.Get(table.Status))
	}
	// A card that is ticked off stays where it is, so its place on a board can only show that it has ended.
	if f.endsWork(row.Get(table.BoardColumn)) == yes {
		return yes
	}
	return unknown
}

// inconclusiveStatuses end the work in most trackers, but not in these, unless the team has set them up so.
var inconclusiveStatuses = map[table.Source][]string{
	table.Azure:   {"resolved"},
	table.Redmine: {"resolved", "gelöst", "résolu", "resuelta", "risolto"},
	table.Jira:    {"accepted"},
}

// endsWork reports whether a status, or a category of statuses, is one in which work has ended.
func (f *File) endsWork(name string) answer {
	if name == "" {
		return unknown
	}
	main, _ := words.SplitStatus(name)
	kind := cmp.Or(words.KindOf(name), words.KindOf(main))
	isInconclusive := slices.Contains(inconclusiveStatuses[f.source], strings.ToLower(name))
	switch {
	case isIncomplete(name) || kind == words.Archived || isInconclusive:
		return unknown
	case kind == words.DoneStatus || kind.DropsWork():
		return yes
	case kind == words.OpenStatus || kind == words.Postponed || soundsUnfinished(name):
		return no
	default:
		return flagOf(name)
	}
}

// isIncomplete recognises a word that means dropped work in Jira, and open work in a list of things to do.
func isIncomplete(status string) bool { return strings.EqualFold(status, "Incomplete") }

func isArchived(status string) bool {
	main, _ := words.SplitStatus(status)
	return words.KindOf(main) == words.Archived
}

// soundsUnfinished is true for "Waiting for design" and "Code review", but not for "Review complete".
func soundsUnfinished(name string) bool {
	kinds := kindsIn(name)
	return slices.Contains(kinds, words.Unfinished) && !slices.Contains(kinds, words.DoneStatus)
}

// kindsIn returns the kinds of a whole name and of each of its words.
func kindsIn(name string) []words.Kind {
	kinds := []words.Kind{words.KindOf(name)}
	for word := range strings.FieldsFuncSeq(name, func(r rune) bool { return !unicode.IsLetter(r) }) {
		kinds = append(kinds, words.KindOf(word))
	}
	return kinds
}

func (i *Issue) setStatus(hasEnded answer) {
	row := i.row
	name := row.Get(table.Status)
	i.Status.Name = name
	i.Status.Closed = hasEnded == yes
	i.Status.Resolution = row.Get(table.Resolution)
	i.Status.Archived = slices.ContainsFunc(row.All(table.Archived), isMarked) || isArchived(name)
	if isIncomplete(name) && hasEnded != yes {
		i.Status.Name = ""
	}

	main, remark := words.SplitStatus(name)
	isDropped := func(text string) bool { return words.KindOf(text).DropsWork() && !isIncomplete(text) }
	names := []string{row.Get(table.StatusCategory), main}
	if hasEnded == yes {
		names = append(names, remark, row.Get(table.BoardColumn))
	}
	i.Status.Dropped = slices.ContainsFunc(names, isDropped) || isCancelled(row, hasEnded)
}

// isCancelled reads a flag or a date of cancellation. An issue may keep the date when it is taken up again.
func isCancelled(row *table.Row, hasEnded answer) bool {
	cell := row.Get(table.Cancelled)
	if flagOf(cell) == yes {
		return true
	}
	if !isDate(cell) || hasEnded == no {
		return false
	}
	wasFinishedSince := hasEnded == yes && isDate(row.Get(table.Closed))
	return !wasFinishedSince
}

// showsClosing reports whether a row has a closing date or a resolution.
func (f *File) showsClosing(row *table.Row) bool {
	done := row.Get(table.Done)
	if isDate(row.Get(table.Closed)) || isDate(done) || words.KindOf(done) == words.DoneStatus {
		return true
	}
	resolution := row.Get(table.Resolution)
	kind := words.KindOf(resolution)
	if f.source == table.Jira {
		// A Jira site may name its resolutions freely. An export writes "Unresolved", or its translation, for none.
		return !meansNoValue(resolution) && !f.meansUnresolved(resolution)
	}
	// In Azure DevOps every change of state has a reason, such as "Fixed" for a bug that still waits to be verified.
	return f.source != table.Azure && (kind == words.DoneStatus || kind.DropsWork())
}

func (f *File) meansUnresolved(resolution string) bool {
	kind := words.KindOf(resolution)
	if kind == words.DoneStatus || kind.DropsWork() {
		return false
	}
	// Jira dates each resolution, so a word without a date beside it is no resolution.
	return kind == words.OpenStatus || kind == words.Unfinished || f.table.Has(table.Closed)
}
