// Package xlsx reads the text of a workbook's cells, within the limits of package
// limits. A number or a date is given as it is stored, so a date is its day number,
// which is the same in every locale.
//
// A spreadsheet library is not used for this. excelize loads styles and other parts
// whole, copies a shared text for each cell before its caller can count it, and takes
// a damaged sheet for a short one.
package xlsx

import (
	"archive/zip"
	"bytes"
	"encoding/xml"
	"fmt"
	"path"
	"strings"

	"pointbot/internal/plumbing/limits"
)

// workbook holds what the sheets of one file share.
type workbook struct {
	// parts holds the files of the archive by their partKey.
	parts map[string]*zip.File
	// sharedTexts are the texts that cells refer to by number.
	sharedTexts []string
	// textBytes counts the text of all the cells that have been read.
	textBytes int
}

// Open returns the visible worksheets of an xlsx file, in the order of their tabs.
func Open(data []byte) ([]Sheet, error) {
	parts, err := listParts(data)
	if err != nil {
		return nil, err
	}
	book := &workbook{parts: parts}
	sheets, err := book.visibleSheets()
	if err != nil {
		return nil, err
	}
	if err := book.readSharedTexts(); err != nil {
		return nil, err
	}
	return sheets, nil
}

// listParts checks the sizes that the archive declares. They can be trusted, because
// archive/zip fails as soon as a part turns out to be longer.
func listParts(data []byte) (map[string]*zip.File, error) {
	archive, err := zip.NewReader(bytes.NewReader(data), int64(len(data)))
	if err != nil {
		return nil, err
	}
	parts := map[string]*zip.File{}
	var bytesLeft uint64 = limits.UnpackedBytes
	for _, part := range archive.File {
		if part.UncompressedSize64 > bytesLeft {
			return nil, limits.ErrUnpackedBytes
		}
		bytesLeft -= part.UncompressedSize64
		parts[partKey(part.Name)] = part
	}
	return parts, nil
}

// partKey makes the spellings of a part's name equal: "/xl/Workbook.xml" and `xl\workbook.xml`.
func partKey(name string) string {
	name = strings.ReplaceAll(name, `\`, "/")
	return strings.ToLower(path.Join("/", name))
}

func (b *workbook) visibleSheets() ([]Sheet, error) {
	listPart, err := b.findSheetList()
	if err != nil {
		return nil, err
	}
	targets, err := b.relationships(listPart, "worksheet")
	if err != nil {
		return nil, err
	}
	var sheets []Sheet
	// A part is read once, however many tabs name it.
	listed := map[string]bool{}
	for token, err := range b.tokens(listPart) {
		if err != nil {
			return nil, err
		}
		tag, isTag := token.(xml.StartElement)
		if !isTag || tag.Name.Local != "sheet" {
			continue
		}
		state := attribute(tag, "state")
		isVisible := state == "" || state == "visible"
		// A tab that holds only a chart has no target here.
		part := targets[attribute(tag, "id")]
		if isVisible && part != "" && !listed[part] {
			listed[part] = true
			sheets = append(sheets, Sheet{name: attribute(tag, "name"), book: b, part: part})
		}
	}
	return sheets, nil
}

// findSheetList returns the key of the part that lists the sheets.
func (b *workbook) findSheetList() (string, error) {
	const usualPart = "/xl/workbook.xml"
	if b.parts[usualPart] != nil {
		return usualPart, nil
	}
	targets, err := b.relationships("/", "officeDocument")
	if err != nil {
		return "", err
	}
	for _, part := range targets { // A file has only one.
		return part, nil
	}
	return "", fmt.Errorf("the archive lacks %s", usualPart)
}

// relationships returns the keys of the parts of one kind that a part refers to, by the id of each reference.
func (b *workbook) relationships(from, kind string) (map[string]string, error) {
	folder, name := path.Split(from)
	targets := map[string]string{}
	for token, err := range b.tokens(folder + "_rels/" + name + ".rels") {
		if err != nil {
			return nil, err
		}
		tag, isTag := token.(xml.StartElement)
		if !isTag || path.Base(attribute(tag, "Type")) != kind {
			continue
		}
		if len(targets) == limits.Sheets {
			return nil, limits.ErrSheets
		}
		target := attribute(tag, "Target")
		if !path.IsAbs(target) {
			target = folder + target
		}
		targets[attribute(tag, "Id")] = partKey(target)
	}
	return targets, nil
}

func (b *workbook) readSharedTexts() error {
	const part = "/xl/sharedstrings.xml"
	if b.parts[part] == nil {
		return nil
	}
	var text textCollector
	for token, err := range b.tokens(part) {
		if err != nil {
			return err
		}
		if err := text.add(token); err != nil {
			return err
		}
		tag, isEnd := token.(xml.EndElement)
		if !isEnd || tag.Name.Local != "si" {
			continue
		}
		if len(b.sharedTexts) == limits.Cells {
			return limits.ErrCells
		}
		b.sharedTexts = append(b.sharedTexts, text.take())
	}
	return nil
}
