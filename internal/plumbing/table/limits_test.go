package table_test

import (
	"bytes"
	"errors"
	"fmt"
	"runtime"
	"strings"
	"testing"

	"github.com/xuri/excelize/v2"

	"pointbot/internal/plumbing/limits"
	"pointbot/internal/plumbing/table"
	"pointbot/internal/test/testbed"
)

// numbered joins count copies of a piece, each with its number in place of %d.
func numbered(piece string, count int) string {
	var text strings.Builder
	for number := range count {
		fmt.Fprintf(&text, piece, number)
	}
	return text.String()
}

type refusal struct {
	name, text string
	want       error
}

func wantRefusals(t *testing.T, refusals []refusal) {
	t.Helper()
	for _, c := range refusals {
		if _, err := table.ParseText(c.text, nil); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", c.name, err, c.want)
		}
	}
}

func TestAFileBeyondALimitIsRefused(t *testing.T) {
	const tooWide = limits.Columns + 1
	field := "<customfield><customfieldname>f%d</customfieldname></customfield>"
	wantRefusals(t, []refusal{
		{"a wide header", "title" + numbered(",c%d", tooWide), limits.ErrColumns},
		{"a wide header of empty names", "title" + strings.Repeat(",", tooWide), limits.ErrColumns},
		{"a wide row", "title,points\na" + strings.Repeat(",", tooWide), limits.ErrColumns},
		{"a wide object", "{" + numbered(`"c%d":0,`, tooWide) + `"title":"a"}`, limits.ErrColumns},
		{"objects with different names", numbered(`{"title":"a","c%d":0}`, tooWide), limits.ErrColumns},
		{
			name: "many custom fields",
			text: "<rss><item><key>A-1</key><customfields>" + numbered(field, tooWide) + "</customfields></item></rss>",
			want: limits.ErrColumns,
		},
		{"a list of empty entries", "[" + strings.Repeat("{},", limits.Rows) + "{}]", limits.ErrRows},
		{"deep XML", "<rss>" + strings.Repeat("<a>", limits.Nesting), limits.ErrNesting},
		{"many lines of Markdown", "|title|\n|-|" + strings.Repeat("\n", 500_001), limits.ErrMarkdownLines},
		{
			name: "short rows of a wide Markdown table",
			text: "|title" + strings.Repeat(
				"|a",
				63,
			) + "|\n" + strings.Repeat(
				"|-",
				64,
			) + strings.Repeat(
				"\na",
				24_000,
			),
			want: limits.ErrMarkdownElements,
		},
	})
}

func TestAFileOfTooManyOrTooLargeRowsIsRefused(t *testing.T) {
	testbed.Slow(t)
	huge := strings.Repeat("a", limits.RowBytes+64<<10)
	const width = 10_000
	wantRefusals(t, []refusal{
		{"a huge cell", "title,x\na," + huge, limits.ErrRowBytes},
		{"a huge JSON value", `{"title":"` + huge + `"}`, limits.ErrRowBytes},
		{"a huge XML item", "<rss><item><key>" + huge + "</key></item></rss>", limits.ErrRowBytes},
		{"many rows", "title\n" + strings.Repeat("a\n", limits.Rows+1), limits.ErrRows},
		{
			name: "many cells",
			text: "title" + strings.Repeat(",labels", width) +
				strings.Repeat("\na"+strings.Repeat(",a", width), limits.Cells/width),
			want: limits.ErrCells,
		},
	})
}

func TestATextThatGrowsBeyondTheLimitIsRefused(t *testing.T) {
	testbed.Slow(t)
	const euroInWindows1252 = "\x80"
	_, err := table.Text(bytes.Repeat([]byte(euroInWindows1252), limits.FileBytes/len("€")+1))
	if !errors.Is(err, limits.ErrFileBytes) {
		t.Errorf("got %v", err)
	}
}

func TestDeepJSONIsRefused(t *testing.T) {
	_, err := table.ParseText(`{"title":`+strings.Repeat("[", limits.Nesting), nil)
	if err == nil || !strings.Contains(err.Error(), "max depth") {
		t.Errorf("got %v", err)
	}
}

func allocatedToParse(t *testing.T, data []byte) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	_, err := table.Parse(data, nil)
	check(t, err)
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

func TestAFarCellCostsLittleMoreThanANearOne(t *testing.T) {
	withCellsIn := func(column string) []byte {
		book := excelize.NewFile()
		check(t, book.SetCellStr("Sheet1", "A1", "Title"))
		for row := 100; row < 120; row++ {
			check(t, book.SetCellStr("Sheet1", fmt.Sprint(column, row), "Note"))
		}
		written, err := book.WriteToBuffer()
		check(t, err)
		return written.Bytes()
	}
	near := allocatedToParse(t, withCellsIn("B"))
	far := allocatedToParse(t, withCellsIn("XFD"))
	if far > 3*near {
		t.Errorf("far cells take %d bytes, and near ones %d", far, near)
	}
}
