// Package backlog takes a list of stories from a file to a finished table: it
// reads the list, asks about vague and large items, checks the points for
// consistency and writes the result.
package backlog

import (
	"errors"
	"fmt"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pointbot/estimator"
	"pointbot/internal/planning/issuefile"
	"pointbot/internal/plumbing/limits"
	"pointbot/internal/plumbing/table"
)

// MaxItems is the largest number of items that a backlog may have.
const MaxItems = 50_000

var (
	// ErrEmpty means that the input holds no item.
	ErrEmpty = errors.New("found no items: give a Markdown list, one title on each line, a table or JSON")
	// ErrTooMany means that the input holds more than MaxItems.
	ErrTooMany = fmt.Errorf("there are more than %d items: estimate them in parts", MaxItems)
)

// List is a backlog as it was read.
type List struct {
	Items []estimator.Request
	// Skipped holds the text that was not read as an item, such as an
	// introduction, a label or the heading of an empty group.
	Skipped []string
	// Summary says in one line what was read.
	Summary string
}

// Read reads a backlog: Markdown, plain lines, CSV, TSV, xlsx or JSON. It detects
// the format from the content. The file's name, which may be empty, decides only
// where the content is ambiguous.
func Read(r io.Reader, name string) (List, error) {
	return ReadWith(r, name, nil)
}

// ReadWith is like Read, but lets the caller say which headers a table's columns
// have. Each of columns has the form "FIELD=HEADER", such as "title=Betreff".
func ReadWith(r io.Reader, name string, columns []string) (List, error) {
	mapping, err := table.ParseMapping(columns)
	if err != nil {
		return List{}, err
	}
	data, err := limits.ReadAll(r)
	if err != nil {
		return List{}, err
	}
	list, err := parse(data, strings.ToLower(filepath.Ext(name)), mapping)
	if err != nil {
		return List{}, err
	}
	if len(list.Items) == 0 {
		return List{}, ErrEmpty
	}
	if len(list.Items) > MaxItems {
		return List{}, ErrTooMany
	}
	return list, nil
}

// tableExtensions are the file extensions that rule out Markdown and plain lines.
var tableExtensions = []string{".csv", ".tsv", ".json", ".jsonl"}

// parse reads a file either as a table, or as a document of Markdown or plain lines.
func parse(data []byte, extension string, mapping table.Mapping) (List, error) {
	if table.IsWorkbook(data) {
		return parseTable(data, mapping)
	}
	text, err := table.Text(data)
	if err != nil {
		return List{}, err
	}
	if strings.TrimSpace(text) == "" {
		return List{}, nil
	}
	text = table.Unfenced(text)

	rows, err := table.ParseText(text, mapping)
	if err != nil {
		return parseNonTable(text, extension, mapping, err)
	}
	if rows.Format == table.MarkdownTables {
		return fromMarkdown(text, mapping) // The document may have items outside its tables too.
	}
	userExpectsTable := slices.Contains(tableExtensions, extension) || len(mapping) > 0
	if userExpectsTable || isCertainlyTable(rows, text) {
		return fromTable(rows), nil
	}
	return fromMarkdown(text, mapping)
}

// parseNonTable reads a text that failed to parse as a table. It returns that
// failure, tableErr, if the text seems to be meant as a table all the same.
func parseNonTable(text, extension string, mapping table.Mapping, tableErr error) (List, error) {
	namedAsTable := slices.Contains(tableExtensions, extension)
	if !namedAsTable && looksLikeMarkdown(text, extension) {
		return fromMarkdown(text, mapping)
	}
	_, onlyLacksHeader := errors.AsType[*table.HeaderError](tableErr)
	switch {
	case !onlyLacksHeader || len(mapping) > 0 || table.IsJSON(text):
		return List{}, tableErr
	case extension == ".json":
		return List{}, errors.New(`the file is not a JSON list of stories, such as [{"title": "…"}]`)
	case hasColumns(text):
		return List{}, tableErr
	case namedAsTable:
		// This is a single column of titles, saved without a header.
		return parseTable([]byte("title\n"+text), nil)
	default:
		return fromMarkdown(text, nil)
	}
}

// markdownStart matches a text that starts with a heading, a bullet, a list
// number, a checkbox, a table or an HTML comment.
var markdownStart = regexp.MustCompile(`^\s*(#+ |[-*+•][ \t\x{a0}]|\d+[.)] |\[[ xX]\] |\||<!--)`)

func looksLikeMarkdown(text, extension string) bool {
	if table.HasMarkdownTable(text) {
		return true
	}
	// XML may start with a comment too.
	return (extension == ".md" || markdownStart.MatchString(text)) && !table.IsXML(text)
}

// isCertainlyTable reports whether a text that parsed as a table really is one. A
// document with a line such as "Summary" parses as a table of one column too.
func isCertainlyTable(rows *table.Table, text string) bool {
	if len(rows.Rows) == 0 || rows.Format == table.JSON || rows.Format == table.XML {
		return true
	}
	otherColumns := []table.Column{table.ID, table.Description, table.Acceptance, table.Points}
	if slices.ContainsFunc(otherColumns, rows.Has) {
		return true
	}

	// A table of only titles has nothing above its header, and no Markdown in its rows.
	if countFilledLines(text, rows.Rows[0].Line-1) > 1 {
		return false
	}
	for _, row := range rows.Rows {
		if markdownStart.MatchString(row.Get(table.Title)) {
			return false
		}
	}
	return true
}

// countFilledLines counts the lines that are not blank, among the first ones of a text.
func countFilledLines(text string, first int) int {
	var number, filled int
	for line := range strings.Lines(text) {
		number++
		if number > first {
			break
		}
		if strings.TrimSpace(line) != "" {
			filled++
		}
	}
	return filled
}

// cellBreak matches a separator as it occurs in a table but not in a sentence: a
// tab, or a semicolon or comma with no space after it. It does not match "1,000".
var cellBreak = regexp.MustCompile(`\S\t|;\S|,[^\s\d]|\D,\d`)

// hasColumns reports whether the first two lines that are not empty are both split into cells.
func hasColumns(text string) bool {
	splitLines := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if !cellBreak.MatchString(line) {
			return false
		}
		splitLines++
		if splitLines == 2 {
			return true
		}
	}
	return false
}

func parseTable(data []byte, mapping table.Mapping) (List, error) {
	rows, err := table.Parse(data, mapping)
	if err != nil {
		return List{}, err
	}
	return fromTable(rows), nil
}

// fromTable makes an item of each row. A row without a title gets the first sentence of its text as one.
func fromTable(rows *table.Table) List {
	file := issuefile.Stories(rows)
	list := List{Summary: file.Summary()}
	for _, issue := range file.Issues {
		if len(list.Items) > MaxItems {
			break // The list is going to be refused.
		}
		s := issue.Story
		if s.Title == "" {
			s.Title, _ = cutFirstSentence(strings.TrimSpace(s.Description + "\n" + s.AcceptanceCriteria))
		}
		if s.Title == "" {
			continue
		}
		list.Items = append(list.Items, estimator.Request{
			StoryID: issue.ID,
			Project: issue.Project,
			Story:   s.Trimmed(),
		})
	}
	return list
}

// sentenceEnd matches the end of a line, or the end of a sentence with the capital
// that starts the next. It needs two letters before the stop, so "e.g. A" does not match.
var sentenceEnd = regexp.MustCompile(`\n|\pL\pL[.!?] +\p{Lu}`)

func cutFirstSentence(text string) (first, rest string) {
	match := sentenceEnd.FindStringIndex(text)
	if match == nil {
		return text, ""
	}
	end := match[0] + strings.IndexAny(text[match[0]:], " \n")
	return text[:end], strings.TrimSpace(text[end:])
}
