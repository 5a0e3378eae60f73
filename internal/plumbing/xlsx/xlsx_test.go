package xlsx_test

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/xuri/excelize/v2"
	"pgregory.net/rapid"

	"pointbot/internal/plumbing/limits"
	"pointbot/internal/plumbing/xlsx"
)

const (
	sheetPart  = "xl/worksheets/sheet1.xml"
	sharedPart = "xl/sharedStrings.xml"
	listPart   = "xl/workbook.xml"
	linksPart  = "xl/_rels/workbook.xml.rels"
)

// parts holds the content of an archive's files by their names.
type parts map[string]string

func check(t rapid.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// workbook packs a workbook of one empty sheet, in which the given parts are
// added or replaced. If claimedSize is not 0, the archive declares it for the sheet.
func workbook(t rapid.TB, changed parts, claimedSize uint64) []byte {
	all := parts{
		listPart:  `<workbook><sheets><sheet name="Issues" r:id="a"/></sheets></workbook>`,
		linksPart: `<Relationship Id="a" Type="x/worksheet" Target="worksheets/sheet1.xml"/>`,
		sheetPart: `<worksheet/>`,
	}
	maps.Copy(all, changed)
	var packed bytes.Buffer
	archive := zip.NewWriter(&packed)
	for name, content := range all {
		header := &zip.FileHeader{
			Name:               name,
			CRC32:              crc32.ChecksumIEEE([]byte(content)),
			CompressedSize64:   uint64(len(content)),
			UncompressedSize64: uint64(len(content)),
		}
		if name == sheetPart && claimedSize != 0 {
			header.UncompressedSize64 = claimedSize
		}
		part, err := archive.CreateRaw(header)
		check(t, err)
		_, err = part.Write([]byte(content))
		check(t, err)
	}
	check(t, archive.Close())
	return packed.Bytes()
}

// read returns the rows of all sheets.
func read(data []byte) ([]xlsx.Row, error) {
	sheets, err := xlsx.Open(data)
	if err != nil {
		return nil, err
	}
	var rows []xlsx.Row
	for _, sheet := range sheets {
		for row, err := range sheet.Rows() {
			if err != nil {
				return nil, err
			}
			rows = append(rows, row)
		}
	}
	return rows, nil
}

func TestWhatExcelizeWritesIsReadBack(t *testing.T) {
	text := rapid.StringMatching(`[a-c <&"\né検🐋_]{1,8}`)
	rapid.Check(t, func(t *rapid.T) {
		book := excelize.NewFile()
		var want []xlsx.Row
		number := 0
		for range rapid.IntRange(0, 3).Draw(t, "rows") {
			number += rapid.IntRange(1, 5).Draw(t, "gap")
			cell := xlsx.Cell{Column: rapid.IntRange(0, 800).Draw(t, "column"), Text: text.Draw(t, "text")}
			name, err := excelize.CoordinatesToCellName(cell.Column+1, number)
			check(t, err)
			check(t, book.SetCellStr("Sheet1", name, cell.Text))
			want = append(want, xlsx.Row{Number: number, Cells: []xlsx.Cell{cell}})
		}
		written, err := book.WriteToBuffer()
		check(t, err)
		got, err := read(written.Bytes())
		check(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Fatal(diff)
		}
	})
}

func TestWaysToWriteACell(t *testing.T) {
	const shared = `<sst><si><t/></si><si><r><t>Ex</t></r><r><t>port</t></r><rPh><t>reading</t></rPh></si></sst>`
	for cells, want := range map[string]string{
		`<c t="s"><v>0</v></c><c t="s"><v> 1 </v></c>`:              "[{1 Export}]",
		`<c t="inlineStr"><is> <t>Export</t> </is></c>`:             "[{0 Export}]",
		`<c r="C1"><f>A1+B1</f><v>0.5</v></c><c t="b"><v>1</v></c>`: "[{2 0.5} {3 1}]",
		`<x:c r="A1" s="3"/><x:c r="XFD1"><x:v>3</x:v></x:c>`:       "[{16383 3}]",
		"<c><v>a_x000D_\nb _xD83D__xDC0B_</v></c>":                  "[{0 a\nb 🐋}]",
		"<c><v>_x005F_x000D_ _xylophone_ &amp;</v></c>":             "[{0 _x000D_ _xylophone_ &}]",
	} {
		rows, err := read(workbook(t, parts{sheetPart: "<row>" + cells + "</row>", sharedPart: shared}, 0))
		if err != nil || len(rows) != 1 || fmt.Sprint(rows[0].Cells) != want {
			t.Errorf("%s: got %v, %v", cells, rows, err)
		}
	}
}

func TestEachVisibleWorksheetIsListedOnce(t *testing.T) {
	sheets, err := xlsx.Open(workbook(t, parts{
		listPart: `<sheet r:id="a"/><sheet r:id="b"/><sheet r:id="c" state="hidden"/><sheet r:id="d"/>`,
		linksPart: `<Relationship Id="a" Type="x/worksheet" Target="worksheets/sheet1.xml"/>
			<Relationship Id="b" Type="x/worksheet" Target="/XL/worksheets/sheet1.xml"/>
			<Relationship Id="c" Type="x/worksheet" Target="worksheets/sheet2.xml"/>
			<Relationship Id="d" Type="x/chartsheet" Target="chartsheets/sheet1.xml"/>`,
	}, 0))
	if err != nil || len(sheets) != 1 {
		t.Errorf("got %d sheets, %v", len(sheets), err)
	}
}

func TestAWorkbookBeyondALimitIsRefused(t *testing.T) {
	var links strings.Builder
	for id := range limits.Sheets + 1 {
		fmt.Fprintf(&links, `<Relationship Id="%d" Type="x/worksheet" Target="%[1]d.xml"/>`, id)
	}
	longText := "<si><t>" + strings.Repeat("a", 32_000) + "</t></si>"
	const reference = `<c t="s"><v>0</v></c>`
	for name, c := range map[string]struct {
		changed     parts
		claimedSize uint64
		want        error
	}{
		"a part of 900 MB":      {claimedSize: 900e6, want: limits.ErrUnpackedBytes},
		"a size that overflows": {claimedSize: 1<<64 - 2, want: limits.ErrUnpackedBytes},
		"a text in many rows": {
			changed: parts{sharedPart: longText, sheetPart: strings.Repeat("<row>"+reference+"</row>", 100_000)},
			want:    limits.ErrWorkbookText,
		},
		"a text many times in one row": {
			changed: parts{sharedPart: longText, sheetPart: "<row>" + strings.Repeat(reference, 10_000) + "</row>"},
			want:    limits.ErrWorkbookText,
		},
		"a huge cell": {
			changed: parts{sheetPart: "<row><c><v>" + strings.Repeat("a", limits.RowBytes+1) + "</v></c></row>"},
			want:    limits.ErrRowBytes,
		},
		"a cell far away": {
			changed: parts{sheetPart: `<row><c r="ZZZZZZZZZZZZZZZZ1"><v>1</v></c></row>`},
			want:    limits.ErrColumns,
		},
		"one cell many times": {
			changed: parts{sheetPart: "<row>" + strings.Repeat(`<c r="A1"><v>1</v></c>`, limits.Columns+1) + "</row>"},
			want:    limits.ErrColumns,
		},
		"many sheets": {changed: parts{linksPart: links.String()}, want: limits.ErrSheets},
	} {
		if _, err := read(workbook(t, c.changed, c.claimedSize)); !errors.Is(err, c.want) {
			t.Errorf("%s: got %v, want %v", name, err, c.want)
		}
	}
}

func TestADamagedSheetIsNotTakenForAShortOne(t *testing.T) {
	const row = "<row><c><v>1</v></c></row>"
	for name, data := range map[string][]byte{
		"longer than declared": workbook(t, parts{sheetPart: strings.Repeat(row, 1000)}, uint64(len(row))),
		"cut short":            workbook(t, parts{sheetPart: "<worksheet>" + row}, 0),
		"a missing text":       workbook(t, parts{sheetPart: `<row><c t="s"><v>7</v></c></row>`}, 0),
	} {
		if _, err := read(data); err == nil || !strings.Contains(err.Error(), "save the workbook again") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func FuzzSheet(f *testing.F) {
	f.Add(`<row r="2"><c r="B2" t="s"><v>0</v></c><c><v>_x000D_</v></c></row></row>`, `<si><t>Export</t></si>`)
	f.Fuzz(func(t *testing.T, sheet, shared string) {
		rows, _ := read(workbook(t, parts{sheetPart: sheet, sharedPart: shared}, 0))
		for _, row := range rows {
			for _, cell := range row.Cells {
				if cell.Text == "" || cell.Column < 0 || cell.Column >= limits.Columns {
					t.Errorf("row %d has the cell %+v", row.Number, cell)
				}
			}
		}
	})
}
