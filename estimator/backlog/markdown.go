package backlog

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"pointbot/estimator"
	"pointbot/estimator/story"
	"pointbot/internal/markdown"
	"pointbot/internal/table"
)

// A Markdown tree takes many times the memory of its text.
const (
	maxMarkdownBytes = 32 << 20
	maxMarkdownLines = 500_000
)

var (
	// groupName finds the words of a heading or sentence that stands over items.
	groupName = regexp.MustCompile(`(?i)^\W*(?:[\w.-]+ ){0,2}(backlog|roadmap|to[ -]?dos?|ideas|stories|tasks|items|wish ?list)\W*$|` +
		`^\W*(sprint|milestone|release|phase|iteration) \S+( \W.*)?$`)
	introduction = regexp.MustCompile(`(?i):$|\b(backlog|sprint|following|below|here (is|are)|these|please estimate)\b`)
	// detailName finds the headings and labels that belong to the item above them.
	detailName = regexp.MustCompile(`(?i)^\W*(description|details|notes?|context( estimate)?|background|acceptance( criteria)?|ac|` +
		`definition of done|dependencies|difficulty|steps to reproduce|(expected|actual) (behaviou?r|result))\s*(:|$)`)
	typedBullet = regexp.MustCompile(`(?m)^([ \t]*)(?:[•●▪‣◦–·][ \t]*|(\[[ xX]\] ))`)
)

type reader struct {
	markdown.Document
	list List
	// drafts are the items so far. Their descriptions are still Markdown.
	drafts []estimator.Request
	// details collects what belongs to the last draft.
	details strings.Builder
}

func fromMarkdown(text string) (List, error) {
	if len(text) > maxMarkdownBytes || strings.Count(text, "\n") > maxMarkdownLines {
		return List{}, fmt.Errorf("a list may have %d items, %d lines and %d MiB: estimate it in parts, or save it as CSV",
			MaxItems, maxMarkdownLines, maxMarkdownBytes>>20)
	}
	text = typedBullet.ReplaceAllString(dedent(withoutFrontMatter(text)), "$1- $2")
	r := &reader{Document: markdown.ParseAll(text).WithoutComments()}
	r.outline(children(r.Root))
	r.add(estimator.Request{})
	for _, draft := range r.drafts[:len(r.drafts)-1] {
		if len(r.drafts) <= MaxItems+1 && draft.Story.Description != "" && draft.Story.AcceptanceCriteria == "" {
			draft.Story, _ = story.Parse(draft.Story.Title, draft.Story.Description)
		}
		draft.Story = draft.Story.Trimmed()
		r.list.Items = append(r.list.Items, draft)
	}
	return r.list, nil
}

var frontMatter = regexp.MustCompile(`\A---\n(\w[\w-]*:.*\n)([\w ].*\n)*---\n`)

func withoutFrontMatter(text string) string { return text[len(frontMatter.FindString(text)):] }

func children(parent ast.Node) []ast.Node {
	var nodes []ast.Node
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		nodes = append(nodes, child)
	}
	return nodes
}

// add closes the last item and opens the next.
func (r *reader) add(item estimator.Request) {
	if last := len(r.drafts) - 1; last >= 0 && r.details.Len() > 0 {
		r.drafts[last].Story.Description = strings.TrimSpace(r.drafts[last].Story.Description + "\n" + r.details.String())
	}
	r.details.Reset()
	r.drafts = append(r.drafts, item)
}

// addText makes an item of a text. Of a long one, the first sentence is the title.
func (r *reader) addText(text string) {
	const longTitle = 120
	title, rest := text, ""
	if len(text) > longTitle {
		if title, rest = firstSentence(text); len(title) > story.MaxTitle {
			rest = text
		}
	}
	r.add(estimator.Request{Story: story.Story{Title: title, Description: rest}})
}

// describe adds the source of blocks to the last item.
func (r *reader) describe(blocks ...ast.Node) {
	if len(blocks) > 0 {
		r.describeFrom(r.start(blocks[0]), blocks[len(blocks)-1])
	}
}

func (r *reader) describeFrom(start int, last ast.Node) {
	for last != nil && last.NextSibling() == nil {
		last = last.Parent()
	}
	end := len(r.Source)
	if last != nil {
		end = r.start(last.NextSibling())
	}
	if start < end {
		r.details.WriteString(dedent(string(r.Source[start:end])))
	}
}

// start returns where a block's first line begins.
func (r *reader) start(block ast.Node) int {
	at := block.Pos()
	if _, ok := block.(*ast.Heading); (ok || at < 0) && block.Lines().Len() > 0 {
		at = block.Lines().At(0).Start
	}
	return r.lineStart(at)
}

func (r *reader) lineStart(at int) int {
	return bytes.LastIndexByte(r.Source[:min(max(at, 0), len(r.Source))], '\n') + 1
}

// level is that of a heading which opens an item or a group, or 0.
func (r *reader) level(block ast.Node) int {
	if heading, ok := block.(*ast.Heading); ok && heading.HasChildren() && !detailName.MatchString(r.Text(heading)) {
		return heading.Level
	}
	return 0
}

// outline reads each heading with the blocks up to the next.
func (r *reader) outline(blocks []ast.Node) {
	var headings []int
	for i, block := range blocks {
		if r.level(block) > 0 {
			headings = append(headings, i)
		}
	}
	ends := append(slices.Clone(headings), len(blocks))
	r.group(blocks[:ends[0]], false)
	for n, at := range headings {
		title, body := r.Text(blocks[at]), blocks[at+1:ends[n+1]]
		parent := n+1 < len(headings) && r.level(blocks[ends[n+1]]) > r.level(blocks[at])
		if parent || groupName.MatchString(title) || r.holdsItems(body, len(headings) == 1 && at == 0) {
			r.group(body, parent || slices.ContainsFunc(body, isCollection))
		} else {
			r.addText(title)
			r.describe(body...)
		}
	}
}

func isCollection(block ast.Node) bool {
	return block.Kind() == ast.KindList || block.Kind() == tables.KindTable
}

// holdsItems tells a group's body from an item's description. A heading over a
// list is a group, and so is a document's only heading over a list or titles.
func (r *reader) holdsItems(body []ast.Node, only bool) bool {
	if len(body) == 0 || slices.ContainsFunc(body, r.isDetail) {
		return false
	}
	if isCollection(body[0]) || only && slices.ContainsFunc(body, isCollection) {
		return true
	}
	titles := 0
	for _, block := range body {
		if block.Kind() != ast.KindParagraph || endsSentence(r.Text(block)) {
			return false
		}
		titles += block.Lines().Len()
	}
	return only && titles > 1
}

func (r *reader) isDetail(block ast.Node) bool {
	return (block.Kind() == ast.KindHeading || block.Kind() == ast.KindParagraph) && detailName.MatchString(r.Text(block))
}

// group reads blocks that stand for items. Under a heading, sentences before
// the first list are its introduction.
func (r *reader) group(blocks []ast.Node, introduced bool) {
	first := len(r.drafts)
	for i := 0; i < len(blocks); i++ {
		switch block := blocks[i]; {
		case r.isDetail(block) && len(r.drafts) > first:
			r.describe(block)
			if i+1 < len(blocks) && (block.Kind() == ast.KindHeading || strings.HasSuffix(r.Text(block), ":")) {
				i++
				r.describe(blocks[i])
			}
		case block.Kind() == ast.KindList:
			for _, item := range children(block) {
				r.listItem(item)
			}
		case block.Kind() == tables.KindTable:
			r.table(block)
		case block.Kind() == ast.KindBlockquote && len(r.drafts) == first:
			r.group(children(block), introduced)
		case block.Kind() == ast.KindParagraph:
			r.paragraph(block, introduced && len(r.drafts) == first)
		case block.Kind() != ast.KindThematicBreak && len(r.drafts) > first:
			r.describe(block)
		}
	}
}

// listItem takes the first line for the title, and all else for the description.
func (r *reader) listItem(item ast.Node) {
	head := item.FirstChild()
	if head == nil {
		return
	}
	lines := r.Lines(head)
	if head.Kind() == ast.KindList || len(lines) == 0 {
		r.group(children(item), false)
		return
	}
	title, used := lines[0].Text, 1
	for ; used < len(lines) && wraps(lines[used-1].Text, lines[used].Text); used++ {
		if len(title) > story.MaxTitle {
			break
		}
		title += " " + lines[used].Text
	}
	r.addText(title)
	if used < len(lines) {
		r.describeFrom(r.lineStart(lines[used].Offset), item)
	} else {
		r.describe(children(item)[1:]...)
	}
}

// table leaves the header's names to the reader of spreadsheets. If it knows
// none, the title is the column with the first words.
func (r *reader) table(node ast.Node) {
	var records [][]string
	for _, row := range children(node) {
		var record []string
		for _, cell := range children(row) {
			record = append(record, strings.ReplaceAll(r.Text(cell), "<br>", "\n"))
		}
		records = append(records, record)
	}
	rows, err := tableOf(records)
	if err != nil && len(records) > 1 {
		records[0][max(0, slices.IndexFunc(records[1], func(cell string) bool { return strings.Contains(cell, " ") }))] = "title"
		rows, _ = tableOf(records)
	}
	for _, item := range fromTable(rows).Items {
		r.add(item)
	}
}

func tableOf(records [][]string) (*table.Table, error) {
	var text bytes.Buffer
	if err := table.WriteCSV(&text, records); err != nil {
		return nil, err
	}
	return table.Parse(text.Bytes())
}
