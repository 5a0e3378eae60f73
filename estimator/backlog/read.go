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
	"pointbot/internal/plumbing/table"
)

// MaxItems is the length of the longest backlog.
const MaxItems = 50_000

var (
	// ErrEmpty says that the input holds no item.
	ErrEmpty = errors.New("found no items: give a list, one title a line, a table or JSON")
	// ErrTooMany says that the input holds more than MaxItems.
	ErrTooMany = fmt.Errorf("there are more than %d items: estimate them in parts", MaxItems)
)

// List is a backlog as it was read.
type List struct {
	Items []estimator.Request
	// Skipped holds what was taken for an introduction, a label or an empty group.
	Skipped []string
	// Summary says in one line what was read.
	Summary string
}

// Read reads a backlog: Markdown, plain lines, CSV, TSV, xlsx or JSON. It goes
// by the content, and by the file's name, if any, where that leaves a doubt.
func Read(r io.Reader, name string) (List, error) { return ReadWith(r, name, nil) }

// ReadWith is Read for a table whose columns have to be named, each as "FIELD=HEADER".
func ReadWith(r io.Reader, name string, columns []string) (List, error) {
	mapping, err := table.ParseMapping(columns)
	if err != nil {
		return List{}, err
	}
	data, err := table.Load(r)
	if err != nil {
		return List{}, err
	}
	list, err := parse(data, strings.ToLower(filepath.Ext(name)), mapping)
	switch {
	case err != nil:
		return List{}, err
	case len(list.Items) == 0:
		return List{}, ErrEmpty
	case len(list.Items) > MaxItems:
		return List{}, ErrTooMany
	}
	return list, nil
}

var (
	markdownStart = regexp.MustCompile(`^\s*(#+ |[-*+•][ \t\x{a0}]|\d+[.)] |\[[ xX]\] |\||<!--)`)
)

func parse(data []byte, extension string, mapping table.Mapping) (List, error) {
	if table.IsWorkbook(data) {
		rows, err := table.Parse(data, mapping)
		return fromTable(rows), err
	}
	text, err := table.Text(data)
	if err != nil || strings.TrimSpace(text) == "" {
		return List{}, err
	}
	text = table.Unfenced(text)
	rows, tableErr := table.Parse(data, mapping)
	named := slices.Contains([]string{".csv", ".tsv", ".json", ".jsonl"}, extension)
	marked := !named && (extension == ".md" || markdownStart.MatchString(text))
	switch {
	case tableErr == nil && rows.Format != table.MarkdownTables && (named || len(mapping) > 0 || surelyTable(rows, text)):
		return fromTable(rows), nil
	case tableErr == nil, marked && !table.IsXML(text), table.HasMarkdownTable(text) && !named:
		return fromMarkdown(text, mapping)
	case !errors.As(tableErr, new(*table.HeaderError)), len(mapping) > 0, table.IsJSON(text):
		return List{}, tableErr
	case extension == ".json":
		return List{}, errors.New(`the file is not a JSON list of stories, such as [{"title": "…"}]`)
	case hasColumns(text):
		return List{}, tableErr
	case named:
		rows, err = table.Parse([]byte("title\n"+text), nil)
		return fromTable(rows), err
	}
	return fromMarkdown(text, nil)
}

// surelyTable tells a table from prose with a line such as "Summary".
func surelyTable(rows *table.Table, text string) bool {
	if text = strings.TrimLeft(text, " \t"); len(rows.Rows) == 0 || rows.Format == table.JSON || rows.Format == table.XML {
		return true
	}
	above := strings.SplitN(text, "\n", rows.Rows[0].Line)
	above = above[:len(above)-1]
	if slices.ContainsFunc([]table.Column{table.ID, table.Description, table.Acceptance, table.Points}, rows.Has) {
		return true
	}
	headerAlone := !strings.Contains(strings.TrimSpace(strings.Join(above, "\n")), "\n")
	return headerAlone && !slices.ContainsFunc(rows.Rows, func(row table.Row) bool { return markdownStart.MatchString(row.Get(table.Title)) })
}

var cellBreak = regexp.MustCompile(`\S\t|;\S|,[^\s\d]|\D,\d`)

// hasColumns reports whether both of the first lines are cut into cells, as
// sentences are not.
func hasColumns(text string) bool {
	lines := 0
	for line := range strings.Lines(text) {
		if strings.TrimSpace(line) == "" {
			continue
		}
		if !cellBreak.MatchString(line) {
			return false
		}
		if lines++; lines == 2 {
			return true
		}
	}
	return false
}

func fromTable(rows *table.Table) List {
	var list List
	if rows == nil {
		return list
	}
	file := issuefile.Stories(rows)
	list.Summary = file.Summary()
	for _, issue := range file.Issues {
		read := issue.Story
		if read.Title == "" {
			read.Title, _ = firstSentence(strings.TrimSpace(read.Description + "\n" + read.AcceptanceCriteria))
		}
		if read.Title != "" && len(list.Items) <= MaxItems {
			list.Items = append(list.Items, estimator.Request{StoryID: issue.ID, Project: issue.Project, Story: read.Trimmed()})
		}
	}
	return list
}

var sentenceEnd = regexp.MustCompile(`\n|\pL\pL[.!?] +\p{Lu}`)

func firstSentence(text string) (first, rest string) {
	at := sentenceEnd.FindStringIndex(text)
	if at == nil {
		return text, ""
	}
	end := at[0] + strings.IndexAny(text[at[0]:], " \n")
	return text[:end], strings.TrimSpace(text[end:])
}
