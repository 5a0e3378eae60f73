package backlog_test

import (
	"bytes"
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"pointbot/estimator/backlog"
	"pointbot/internal/plumbing/limits"
	"pointbot/internal/test/cases"
	"pointbot/internal/test/testbed"
)

type file struct{ Name, Content string }

// items writes each item as "title|description|criteria", without the empty ends.
func items(list backlog.List) (texts []string) {
	for _, item := range list.Items {
		text := item.Story.Title + "|" + item.Story.Description + "|" + item.Story.AcceptanceCriteria
		texts = append(texts, strings.TrimRight(text, "|"))
	}
	return texts
}

func titles(list backlog.List) (texts []string) {
	for _, item := range list.Items {
		texts = append(texts, item.Story.Title)
	}
	return texts
}

func TestCases(t *testing.T) {
	for _, c := range cases.Load[file, struct{ Titles []string }](t, "backlog_file") {
		for _, name := range []string{c.Input.Name, ""} {
			list, err := backlog.Read(strings.NewReader(c.Input.Content), name)
			if !slices.Equal(titles(list), c.Expect.Titles) {
				t.Errorf("%s, named %q: %s Got %q, %v", c.ID, name, c.Why, titles(list), err)
			}
		}
	}
}

func TestLayouts(t *testing.T) {
	const long = "Buyers should be able to keep their basket between visits, also on"
	for _, c := range []struct {
		name, text string
		want       []string
	}{
		{"plain lines", "Add tags\nFix login, logout\nsort members\n", []string{"Add tags", "Fix login, logout", "sort members"}},
		{"plain lines under a label", "Backlog\nAdd tags\n  Per order\nLater:\nFix login", []string{"Add tags|Per order", "Fix login"}},
		{"sentences, one a line", "As a buyer, I want tags.\nAs a seller, I want charts.", []string{"As a buyer, I want tags.", "As a seller, I want charts."}},
		{"blocks of lines", "Add tags\nFix login\n\nSort members\nChart sales", []string{"Add tags", "Fix login", "Sort members", "Chart sales"}},
		{"a title over its sentences", "Add tags\nThey go on orders.\n\nFix login\nIt hangs.", []string{"Add tags|They go on orders.", "Fix login|It hangs."}},
		{"a label that could be a column's name", "Summary:\nAdd tags\n\n- Fix login", []string{"Add tags", "Fix login"}},
		{"a wrapped paragraph", long + "\nanother device.\n\nFix login", []string{long + " another device.", "Fix login"}},
		{"a long paragraph", long + " another device. Today it is lost whenever they close the tab.", []string{long + " another device.|Today it is lost whenever they close the tab."}},
		{"a wrapped bullet", "- " + long + "\n  another device\n- Fix login", []string{long + " another device", "Fix login"}},
		{"numbers and markup", "1) **Add** `tags`\n2) [Fix login](http://x)\n3)\n", []string{"Add tags", "Fix login"}},
		{"a word processor's bullets", "•\tAdd tags\n    ◦ Per order\n• Fix login", []string{"Add tags|- Per order", "Fix login"}},
		{"bare boxes", "[ ] Add tags\n[x] Fix login", []string{"Add tags", "Fix login"}},
		{"titles in brackets", "[UI] Add tags\n[API] Fix login", []string{"[UI] Add tags", "[API] Fix login"}},
		{"all indented", "    - Add tags\n    - Fix login", []string{"Add tags", "Fix login"}},
		{"all in a fence", "```\n- Add tags\n- Fix login\n```", []string{"Add tags", "Fix login"}},
		{"JSON in a fence", "```json\n[\"Add tags\"]\n```\n", []string{"Add tags"}},
		{"no-break spaces", "-\u00a0Add\u00a0tags\n-\u00a0Fix login", []string{"Add tags", "Fix login"}},
		{"thousands are no columns", "Import 1,000 rows\nExport 2,500 rows", []string{"Import 1,000 rows", "Export 2,500 rows"}},
		{"all quoted", "> - Add tags\n>   Per order\n> - Fix login", []string{"Add tags|Per order", "Fix login"}},
		{"details and criteria", "- Add tags\n  Per order\n\n  Acceptance criteria:\n  - Unique\n- Fix login\n  - It hangs", []string{"Add tags|Per order|- Unique", "Fix login|- It hangs"}},
		{"criteria after a paragraph", "Add tags\n\nAcceptance criteria:\n- Unique\n\nFix login", []string{"Add tags||- Unique", "Fix login"}},
		{"criteria right under a title", "Add tags\nAcceptance criteria:\n- Unique\n\nFix login", []string{"Add tags||- Unique", "Fix login"}},
		{"front matter and comments", "---\ntitle: Plan\n---\n<!-- - Old -->\n- Add tags", []string{"Add tags"}},
		{"introductions", "Please size these:\n- Add tags\n\n**Later**\n- Fix login", []string{"Add tags", "Fix login"}},
		{"a document's title", "# Shop\n\nAgreed on Monday.\n\n- Add tags\n- Fix login", []string{"Add tags", "Fix login"}},
		{"a title over paragraphs", "# Shop\n\nAdd tags\n\nFix login", []string{"Add tags", "Fix login"}},
		{"a group over sentences", "## Sprint 4\n\nWe need tags.\n\nLogin hangs.", []string{"We need tags.", "Login hangs."}},
		{"bare headings", "# Shop\n## Add tags\n## Fix login", []string{"Add tags", "Fix login"}},
		{"an empty group", "## Checkout\n- Add tags\n## Reports\n## Accounts\n- Fix login", []string{"Add tags", "Fix login"}},
		{"a story that ends like a group", "## Export user stories\nAs CSV.\n## Show overdue tasks\nIn red.", []string{"Export user stories|As CSV.", "Show overdue tasks|In red."}},
		{"headings with sections", "# Plan\nDraft.\n## Add tags\nPer order.\n### Acceptance Criteria\n- Unique\n\nFix login\n---\nIt hangs:\n- on Mondays",
			[]string{"Add tags|Per order.|- Unique", "Fix login|It hangs:\n- on Mondays"}},
		{"a mix", "- Add tags\n\nFix login\n\n| Summary | Notes |\n|-|-|\n| Sort \\| filter | By name |\n\n## Chart sales\nWeekly.",
			[]string{"Add tags", "Fix login", "Sort | filter|By name", "Chart sales|Weekly."}},
		{"our own table", "| Item | Points |\n|-|-|\n| Add tags | 3 |\n| Total | 3 |", []string{"Add tags"}},
		{"CSV with Markdown in a cell", "title,description\nAdd tags,\"- a\n-|-\"\n", []string{"Add tags|- a\n-|-"}},
		{"a row without a title", "id,title,description\n1,,Login hangs. Often.\n2,,\n", []string{"Login hangs.|Login hangs. Often."}},
		{"one column", "Title\nAdd tags, notes\nFix login", []string{"Add tags, notes", "Fix login"}},
		{"JSON titles", `["Add tags", "Fix login"]`, []string{"Add tags", "Fix login"}},
		{"UTF-16", "\xff\xfe-\x00 \x00C\x00a\x00f\x00\xe9\x00", []string{"Café"}},
	} {
		t.Run(c.name, func(t *testing.T) {
			list, err := backlog.Read(strings.NewReader(c.text), "")
			if diff := cmp.Diff(c.want, items(list)); diff != "" {
				t.Error(err, diff)
			}
		})
	}
}

func TestSkippedTextIsReported(t *testing.T) {
	list, _ := backlog.Read(strings.NewReader("Here is the list.\n\n- Add tags"), "")
	if !slices.Equal(list.Skipped, []string{"Here is the list."}) {
		t.Errorf("skipped %q", list.Skipped)
	}
}

func TestSpreadsheets(t *testing.T) {
	book := excelize.NewFile()
	testbed.Check(t, book.SetSheetRow("Sheet1", "A2", &[]string{"Issue key", "Summary"}))
	testbed.Check(t, book.SetSheetRow("Sheet1", "A3", &[]string{"SHOP-1", "Add tags"}))
	data, err := book.WriteToBuffer()
	testbed.Check(t, err)
	if list, err := backlog.Read(data, ""); err != nil || list.Items[0].StoryID != "SHOP-1" {
		t.Errorf("xlsx gives %+v, %v", list, err)
	}
	list, err := backlog.Read(strings.NewReader("\"Add tags, notes\"\nFix login\n"), "plan.CSV")
	if !slices.Equal(titles(list), []string{"Add tags, notes", "Fix login"}) {
		t.Errorf("a column without a header gives %+v, %v", list, err)
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"": "no items", "<!-- later -->\n---\n": "no items", "title,description\n": "no items", "[]": "no items",
		`[{"title": "Add tags"},`:                               "not valid JSON",
		"Nr.;Was\n1;Add tags\n":                                 "name the column",
		"id,description\n1,\"Two\nlines\"\n":                    "name the column",
		"title,id\nAdd tags, notes,1\n":                         "line 2 has 3 cells",
		"\x89PNG\x00\x00":                                       "xlsx",
		strings.Repeat("- a\n", backlog.MaxItems+1):             "more than 50000 items",
		"title\n" + strings.Repeat("a\n", backlog.MaxItems+100): "more than 50000 items",
		strings.Repeat("- a\n", 600_000):                        "50000 items",
	} {
		if _, err := backlog.Read(strings.NewReader(text), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestADocumentIsNotReadInPartWhenItExceedsALimit(t *testing.T) {
	wideTable := "|title" + strings.Repeat("|a", 63) + "|\n" + strings.Repeat("|-", 64) + strings.Repeat("\na", 32_000)
	_, err := backlog.Read(strings.NewReader("- Add tags\n\n"+wideTable), "plan.md")
	if !errors.Is(err, limits.ErrMarkdownElements) {
		t.Errorf("got %v", err)
	}
}

func TestEveryHeadingOfAListedItemDescribesIt(t *testing.T) {
	list, err := backlog.Read(strings.NewReader("- Add tags\n\n## Add tags\nOne.\n\n## Add tags\nTwo.\n"), "")
	if err != nil || len(list.Items) != 1 || list.Items[0].Story.Description != "One.\n\nTwo." {
		t.Errorf("got %+v, %v", list.Items, err)
	}
}

func TestEveryLayoutGivesTheSameTitles(t *testing.T) {
	layouts := [][2]string{
		{"", "%s\n"}, {"", "%s\r\n\r\n"}, {"# Plan\n", "* [ ] %s\n"}, {"", "1. %s\n   Why.\n"}, {"", "### %s\nWhy.\n"},
		{"|Title|\n|-|\n", "|%s|\n"}, {"Summary;Labels\n", "%s;x\n"}, {"", "{\"title\": %q}\n"},
	}
	rapid.Check(t, func(t *rapid.T) {
		want := rapid.SliceOfN(rapid.StringMatching(`(Add|Fix|Übersetze)( [a-zé0-9]{6,9}){1,4}`), 1, 8).
			Draw(t, "titles")
		layout := rapid.SampledFrom(layouts).Draw(t, "layout")
		text := bytes.NewBufferString(layout[0])
		for _, title := range want {
			fmt.Fprintf(text, layout[1], title)
		}
		if list, err := backlog.Read(text, ""); !slices.Equal(titles(list), want) {
			t.Fatalf("got %q, %v", titles(list), err)
		}
	})
}

func FuzzRead(f *testing.F) {
	for _, c := range cases.Load[file, struct{}](f, "backlog_file") {
		f.Add(c.Input.Content)
	}
	f.Fuzz(func(t *testing.T, text string) {
		list, err := backlog.Read(strings.NewReader(text), "")
		if (err == nil) == (len(list.Items) == 0) || slices.Contains(titles(list), "") {
			t.Errorf("got %q, %v", titles(list), err)
		}
	})
}

func TestASprintFileGivesOnlyItsStories(t *testing.T) {
	const file = `# Shop, sprint 12

![Build](https://ci.example.com/badge.svg) ![Burndown chart](burndown.png)

**Dates**: 3 to 14 March
**Facilitator**: the team in turn

## Sprint Goal

Customers can find and return their orders.

## Team capacity

| Role | Days |
|---|---|
| Backend | 18 |

Legend:

- 🔴 blocked
- 🟢 ready

## Overview

| ID | Story | Status |
|---|---|---|
| US-1 | Search by order number | 🟢 |
| US-2 | ~~Print a packing slip~~ | 🔴 |
| US-3 | Refund part of an order | 🟢 |

## Details

### US-1: Search by order number

- **Priority**: High
- **Owner**: support

#### Akzeptanzkriterien

- A partial number finds the order

### US-4: Mail a receipt

Customers ask for one.

#### Notes

- Reuse the invoice template

## Risks

- The payment provider may be late

## Notes

- We review this file on Mondays
`
	list, err := backlog.Read(strings.NewReader(file), "sprint.md")
	var titles []string
	for _, item := range list.Items {
		titles = append(titles, item.Story.Title)
	}
	want := []string{"Search by order number", "Refund part of an order", "US-4: Mail a receipt"}
	if diff := cmp.Diff(want, titles); err != nil || diff != "" {
		t.Fatal(err, diff)
	}
	if !strings.Contains(list.Items[0].Story.AcceptanceCriteria, "partial number") ||
		!strings.Contains(list.Items[2].Story.Description, "invoice template") {
		t.Errorf("details are lost: %+v", list.Items)
	}
}

func TestAnAsideThatHoldsTheOnlyListIsRead(t *testing.T) {
	list, err := backlog.Read(strings.NewReader("# Sprint goals\n\n- Add tags\n- Mend the login\n"), "sprint.md")
	if err != nil || len(list.Items) != 2 {
		t.Fatalf("got %+v, %v", list, err)
	}
}
