package issuefile

import (
	"cmp"
	"slices"
	"strings"

	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/table"
	"pointbot/internal/plumbing/words"
)

// This file says which epic each row names. Many exports have no row for the epic itself.

// readEpics sets each issue's Epic. It needs the issues' final IDs.
func (f *File) readEpics() {
	if !slices.ContainsFunc([]table.Column{table.Epic, table.Parent, table.ParentTitle}, f.table.IsFilled) {
		return
	}
	issues := f.fullDirectory()
	f.epicNames = epicNames{}
	for i := range f.Issues {
		issue := &f.Issues[i]
		parent, hasParent := f.parentOf(issue, issues)
		spellings := f.epicSpellings(issue)
		// An epic's own row may have its name in the epic column.
		if len(spellings) == 0 || (hasParent && parent == i) {
			continue
		}
		if !hasParent || namesEpic(issue.row.Get(table.Epic)) {
			issue.Epic = spellings[0]
		}
		if hasParent && f.Issues[parent].Level == workload.Epic {
			f.epicNames.add(f.Issues[parent].ID, spellings)
		} else if issue.Epic != "" {
			f.epicNames.add(issue.Epic, spellings)
		}
	}
}

// epicSpellings returns the ways in which a row names its epic, such as a title and a number. The first is the one to
// show. They come from the epic's columns, or else from the parent's.
func (f *File) epicSpellings(issue *Issue) []string {
	row := issue.row
	var cells []string
	switch {
	case namesEpic(row.Get(table.Epic)):
		cells = row.All(table.Epic)
	case issue.Level == workload.SubTask || f.isOwnExport():
		// A sub-task's parent is a story, and pointbot's exports have rows for all the parents that they name.
	case isNumber(row.Get(table.Parent)):
		// Jira gives a parent's internal id, which people never see.
		cells = slices.Concat(row.All(table.ParentTitle), row.All(table.Parent))
	default:
		cells = slices.Concat(row.All(table.Parent), row.All(table.ParentTitle))
	}
	var spellings []string
	for _, cell := range cells {
		if namesEpic(cell) {
			spellings = append(spellings, tidyEpicName(cell))
		}
	}
	return spellings
}

// noEpic lists the cells that stand for no epic, as words.Fold returns them.
var noEpic = []string{"none", "null", "nil", "nan", "na", "#na", "tbd", "tbc", "0", "noepic", "noparent"}

func namesEpic(cell string) bool {
	return !blankCell.MatchString(cell) && !slices.Contains(noEpic, words.Fold(cell))
}

// tidyEpicName puts a name on one line, and turns the "12.0" of a data frame back into "12".
func tidyEpicName(name string) string {
	if number := wholeNumber.FindStringSubmatch(name); number != nil {
		return number[1]
	}
	return strings.Join(strings.Fields(name), " ")
}

// epicNames maps each spelling of an epic, in lower case, to the name that the file's records have for that epic. It
// holds "" for a spelling that several epics share.
type epicNames map[string]string

func (n epicNames) add(name string, spellings []string) {
	for _, spelling := range spellings {
		key := strings.ToLower(spelling)
		earlier, isTaken := n[key]
		if isTaken && earlier != name {
			n[key] = ""
		} else {
			n[key] = name
		}
	}
}

// EpicNamed returns the name that Records has for an epic which the file also names in another way. For GitLab's
// "Epic ID" that is the "Epic Title". Any other text is returned as it is.
func (f *File) EpicNamed(text string) string {
	isKnownAsIs := func(issue Issue) bool {
		return issue.Epic == text || (issue.Level == workload.Epic && issue.ID == text)
	}
	if slices.ContainsFunc(f.Issues, isKnownAsIs) {
		return text
	}
	return cmp.Or(f.epicNames[strings.ToLower(tidyEpicName(text))], text)
}
