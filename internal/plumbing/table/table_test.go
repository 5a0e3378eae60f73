package table_test

import (
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"pointbot/internal/plumbing/limits"
	"pointbot/internal/plumbing/table"
)

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// read returns the chosen columns of each row.
func read(t rapid.TB, content string, columns ...table.Column) (rows [][]string) {
	t.Helper()
	file, err := table.Read(strings.NewReader(content), nil)
	check(t, err)
	for _, row := range file.Rows {
		var cells []string
		for _, column := range columns {
			cells = append(cells, row.Get(column))
		}
		rows = append(rows, cells)
	}
	return rows
}

func TestEverySpellingOfATableReadsTheSame(t *testing.T) {
	const clean = "title,story_points\n\"Café, bar\",3\nExport,5\n"
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).
		NewEncoder().
		String("title\tpoints\r\nCafé, bar\t3\r\nExport\t5\r\n")
	check(t, err)
	for name, content := range map[string]string{
		"clean":               clean,
		"byte order mark":     "\ufeff" + clean,
		"Windows-1252":        strings.ReplaceAll(clean, "é", "\xe9"),
		"UTF-16 with tabs":    utf16,
		"carriage returns":    strings.ReplaceAll(clean, "\n", "\r"),
		"semicolons":          "sep=;\nTITLE;Story Points\nCafé, bar;3\nExport;5",
		"title rows":          "Backlog;;\nSummary\n;;\nNo;Title;SP\n1;Café, bar;3\n;;\n\n2;Export;5;;\nTotal;;8\n",
		"spaces after commas": "title, points\n \"Café, bar\", 3\nExport , 5\n",
		"pipes":               "| Title | Points |\n|---|--:|\n| Café, bar | 3 |\n| Export | 5 |\n",
		"joined exports":      "title,weight\n\"Café, bar\",3\ntitle,weight\nExport,5\n",
		"two points fields": "Summary,Labels,Labels,Original estimate,Custom field (Story Points),Custom field (Story point estimate)\n" +
			"\"Café, bar\",a,b,3600,3,\nExport,,,7200,,5\n",
		"a surer name wins": "Name,Title,Size,Points\nAda,\"Café, bar\",M,3\nBo,Export,L,5\n",
		"JSON":              `[{"title": "Café, bar", "story_points": 3}, {"Story Points": "5", "Title": "Export", "x": null}]`,
		"JSON lines":        "{\"title\": \"Café, bar\", \"weight\": 3}\n{\"title\": \"Export\", \"weight\": 5}\n",
		"Jira's JSON":       `{"total": 2, "issues": [{"fields": {"summary": "Café, bar", "points": 3}}, {"fields": {"summary": "Export", "points": 5}}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			want := [][]string{{"Café, bar", "3"}, {"Export", "5"}}
			got := read(t, content, table.Title, table.Points)
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestCells(t *testing.T) {
	for content, want := range map[string][]string{
		"title\nFix a, b; and c\n":                  {"Fix a, b; and c", "", ""},
		"title,criteria\nFit a 5\" disk,\"a\r\nb\"": {`Fit a 5" disk`, "a\nb", ""},
		`["Just a title"]`:                          {"Just a title", "", ""},
		`{"title": "One", "acceptance_criteria": ["a", "b"], "project": {"key": "SHOP", "name": "Shop"}}`: {"One", "a\nb", "SHOP"},
	} {
		got := read(t, content, table.Title, table.Acceptance, table.Project)
		if diff := cmp.Diff([][]string{want}, got); diff != "" {
			t.Errorf("%q: %s", content, diff)
		}
	}
}

func TestWorkbook(t *testing.T) {
	book := excelize.NewFile()
	check(t, book.SetSheetRow("Sheet1", "A1", &[]string{"Summary"}))
	_, err := book.NewSheet("Issues")
	check(t, err)
	check(t, book.SetSheetRow("Issues", "A1", &[]string{"Spring"}))
	check(t, book.SetSheetRow("Issues", "B3", &[]string{"Title", "Points", "Created"}))
	check(t, book.SetSheetRow("Issues", "B5", &[]any{"Export", 0.5, time.Date(2024, 3, 4, 12, 0, 0, 0, time.UTC)}))
	content, err := book.WriteToBuffer()
	check(t, err)
	want := [][]string{{"Export", "0.5", "45355.5"}}
	got := read(t, content.String(), table.Title, table.Points, table.Created)
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestAFaultIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		"Notes\ntitle,points\nA,1\n\"B,2\nC,3\n": "line 4: a quoted cell is not closed",
		"title,points\nFix a, b,3\n":             "line 2 has 3 cells but the header has 2",
		"[{\"title\": \"A\"},\n]":                "line 2 is not valid JSON",
		`[{"colour": "red"}]`:                    `no "title"`,
		"title\n\x00":                            "line 2 holds a NUL byte",
		"PK\x03\x04 and no more":                 "cannot be read as xlsx",
	} {
		if _, err := table.Parse([]byte(content), nil); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
	for _, prose := range []string{"", "- Title\n- Other\n", "[UI] Fix the footer\n", "# Summary\n"} {
		if _, err := table.Parse([]byte(prose), nil); !errors.As(err, new(*table.HeaderError)) {
			t.Errorf("%q: got %v, want no header", prose, err)
		}
	}
}

func TestAHugeFileIsRefusedUnread(t *testing.T) {
	file, err := os.Create(filepath.Join(t.TempDir(), "huge.csv"))
	check(t, err)
	defer file.Close()
	check(t, file.Truncate(limits.FileBytes+1))
	_, err = table.Read(file, nil)
	offset, _ := file.Seek(0, io.SeekCurrent)
	if err == nil || !strings.Contains(err.Error(), "200 MiB") || offset != 0 {
		t.Errorf("got %v after reading %d bytes", err, offset)
	}
}

func TestWrittenTextIsNoFormulaAndReadsBack(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		text := rapid.StringMatching(`['=+@ \t-]{0,3}[a-c,;|"\né]{0,8}`).Draw(t, "text")
		var written bytes.Buffer
		check(t, table.WriteCSV(&written, [][]string{{"id", "title"}, {"1", text}}))
		records, err := csv.NewReader(bytes.NewReader(written.Bytes())).ReadAll()
		check(t, err)
		if cell := strings.TrimSpace(records[1][1]); cell != "" && strings.ContainsAny(cell[:1], "=+-@") {
			t.Fatalf("%q is a formula", cell)
		}
		if got := read(t, written.String(), table.Title)[0][0]; got != strings.TrimSpace(text) {
			t.Fatalf("read back %q", got)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"title;points\n\"a\";1", `{"items": [{"title": ["a"], "fields": {}}, null, 3]}`, "\xff\xfet\x00", "PK\x03\x04"} {
		f.Add([]byte(seed))
	}
	f.Fuzz(func(t *testing.T, content []byte) {
		if file, err := table.Parse(content, nil); err == nil && len(file.Rows) > 0 && !file.Has(table.Title) {
			t.Error("rows without a title column")
		}
	})
}

func TestPlain(t *testing.T) {
	for text, want := range map[string]string{
		"R&D on snake_case":     "R&D on snake_case",
		"__init__ and _this_":   `\_\_init\_\_ and \_this\_`,
		"[a](b) *c* `d` &amp;":  "\\[a](b) \\*c\\* \\`d\\` \\&amp;",
		"red\x1b[31m\u202eflip": `red \[31m flip`,
	} {
		if got := table.Plain(text); got != want {
			t.Errorf("%q: got %s, want %s", text, got, want)
		}
	}
}

func TestMarkdownLinesUpWideLettersAndShortRows(t *testing.T) {
	want := "| Item | Points |\n|------|-------:|\n| 検索 |      5 |\n| Sum  |        |\n"
	got := table.Markdown([][]string{{"Item", "Points"}, {"検索", "5", "extra"}, {"Sum"}})
	if diff := cmp.Diff(want, got); diff != "" {
		t.Error(diff)
	}
}

func TestMarkdownKeepsTextPlain(t *testing.T) {
	want := "| Name    | N |\n|---------|--:|\n| é\\|\\< x | 1 |\n"
	if diff := cmp.Diff(want, table.Markdown([][]string{{"Name", "N"}, {"é|<\nx", "1"}})); diff != "" {
		t.Error(diff)
	}
}
