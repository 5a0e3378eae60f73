package table

import (
	"slices"
	"strings"
)

// Column is a thing that pointbot reads from a table, under whatever name.
type Column int

// The columns.
const (
	ID Column = iota
	Title
	Description
	Acceptance
	Points
	Created
	Project
	Priority
	columns
)

// aliases holds each column's names, the surest first. Names that share a
// string are as good as each other: a Jira site may have both points fields,
// with each issue's points in one of them.
var aliases = [columns][]string{
	ID: {"storyid", "issuekey workitemkey", "issueid", "key", "iid", "id workitemid", "number issuenumber no nr #"},
	Title: {
		"title", "summary", "storytitle issuetitle tasktitle itemtitle issuesummary", "itemname taskname storyname",
		"name", "userstory story", "item task issue workitem backlogitem ticket feature subject",
	},
	Description: {"description", "descriptiontext storydescription issuedescription desc", "body details detail", "notes"},
	Acceptance:  {"acceptancecriteria acceptance", "criteria ac"},
	Points: {
		"storypoints storypoint storypointestimate storypointsestimate", "points sp pts", "weight", "estimate", "effort size",
	},
	Created: {
		"created createdat createdat(utc) createdon createddate datecreated creationdate", "opened openedat", "date",
	},
	Project:  {"project", "projectkey spacekey", "projectname spacename", "projectid", "repository repo"},
	Priority: {"priority", "priorityname"},
}

// meaning is the column that a name stands for, and how surely.
type meaning struct {
	column Column
	rank   int
}

var meanings = func() map[string]meaning {
	all := map[string]meaning{}
	for column, ranks := range aliases {
		for rank, names := range ranks {
			for name := range strings.FieldsSeq(names) {
				all[name] = meaning{Column(column), rank}
			}
		}
	}
	return all
}()

var wordBreaks = strings.NewReplacer(" ", "", "\u00a0", "", "\n", "", "_", "", "-", "", ".", "")

// meaningOf reads a header cell in any letter case and word spacing.
func meaningOf(name string) (meaning, bool) {
	const longestName = 64
	name = strings.TrimSpace(name)
	if len(name) > longestName || strings.HasPrefix(name, "-") { // a bullet is no header
		return meaning{}, false
	}
	name = wordBreaks.Replace(strings.ToLower(strings.TrimRight(name, ":*")))
	if field, ok := strings.CutPrefix(name, "customfield("); ok {
		name = strings.TrimSuffix(field, ")")
	}
	found, ok := meanings[strings.TrimPrefix(name, "fields")]
	return found, ok
}

// header says in which cells of a record each column stands.
type header struct {
	names  []string
	places [columns][]int
}

func newHeader(names []string) header {
	h := header{names: slices.Clone(names)}
	var ranks [columns]int
	for place, name := range names {
		found, ok := meaningOf(name)
		switch {
		case !ok:
		case h.places[found.column] == nil || found.rank < ranks[found.column]:
			h.places[found.column], ranks[found.column] = []int{place}, found.rank
		case found.rank == ranks[found.column]:
			h.places[found.column] = append(h.places[found.column], place)
		}
	}
	return h
}

// known counts the header's columns. Without a title it is no header.
func (h header) known() int {
	if h.places[Title] == nil {
		return 0
	}
	count := 0
	for _, places := range h.places {
		if places != nil {
			count++
		}
	}
	return count
}

// beats reports whether h is likelier than other to be the file's header.
func (h header) beats(other header) bool {
	if h.known() != other.known() {
		return h.known() > other.known()
	}
	return h.known() > 0 && len(h.names) > len(other.names)
}

// row picks the known columns out of a record. Of a repeated column, the
// first cell that is filled counts.
func (h header) row(line int, record []string) Row {
	row := Row{Line: line}
	for column, places := range h.places {
		for _, place := range places {
			if place < len(record) && row.cells[column] == "" {
				// The copy lets go of the record's other cells.
				row.cells[column] = strings.Clone(unguard(strings.TrimSpace(record[place])))
			}
		}
	}
	return row
}

// add appends a record to the table, unless it is empty, a rule of dashes, or
// the header again, as in exports that were joined.
func (t *Table) add(h header, line int, record []string) error {
	for column, places := range h.places {
		t.has[column] = t.has[column] || places != nil
	}
	t.Width = max(t.Width, len(h.names))
	if isBlank(record) || slices.Equal(record, h.names) {
		return nil
	}
	if len(t.Rows) == MaxRows {
		return errTooManyRows
	}
	t.Rows = append(t.Rows, h.row(line, record))
	return nil
}

func isBlank(record []string) bool {
	return !slices.ContainsFunc(record, func(cell string) bool { return strings.Trim(cell, " \t\n\u00a0-:") != "" })
}

// dropTotal removes the sum that a spreadsheet has in its last row.
func (t *Table) dropTotal() {
	if len(t.Rows) < 2 {
		return
	}
	last := t.Rows[len(t.Rows)-1]
	label := strings.ToLower(strings.Trim(last.Get(ID)+last.Get(Title)+last.Get(Description), "*: "))
	if slices.Contains([]string{"total", "totals", "grand total", "sum"}, label) {
		t.Rows = t.Rows[:len(t.Rows)-1]
	}
}
