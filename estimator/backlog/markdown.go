package backlog

import (
	"bytes"
	"fmt"
	"regexp"
	"strings"

	"github.com/yuin/goldmark/ast"

	"pointbot/estimator"
	"pointbot/estimator/story"
	"pointbot/internal/plumbing/markdown"
	"pointbot/internal/plumbing/table"
)

// typedBullet finds the list marks of word processors, and boxes without a bullet.
var typedBullet = regexp.MustCompile(`(?m)^([ \t]*)(?:[•●▪‣◦–·][ \t]*|(\[[ xX]\] ))`)

type reader struct {
	markdown.Document
	list    List
	columns table.Mapping
	// unknown says why a table was passed over.
	unknown error
	// headed holds the places in drafts of the items that are headings.
	headed map[int]bool
	// drafts are the items so far. Their descriptions are still Markdown.
	drafts []estimator.Request
	// details collects what belongs to the last draft.
	details strings.Builder
}

func fromMarkdown(text string, columns table.Mapping) (List, error) {
	if len(text) > table.MaxMarkdownBytes || strings.Count(text, "\n") > table.MaxMarkdownLines {
		return List{}, fmt.Errorf("a list may have %d items, %d lines and %d MiB: estimate it in parts, or save it as CSV",
			MaxItems, table.MaxMarkdownLines, table.MaxMarkdownBytes>>20)
	}
	text = strings.ReplaceAll(text[len(frontMatter.FindString(text)):], "\u00a0", " ")
	text = typedBullet.ReplaceAllString(dedent(text), "$1- $2")
	r := &reader{Document: markdown.ParseAll(text).WithoutComments(), columns: columns, headed: map[int]bool{}}
	// A file whose only list stands under "Goals" or "Overview" has its items there.
	if r.outline(r.withoutAsides(children(r.Root))); len(r.drafts) == 0 {
		r.list.Skipped = nil
		r.outline(children(r.Root))
	}
	r.add(estimator.Request{})
	for _, draft := range r.merged(r.drafts[:len(r.drafts)-1]) {
		if len(r.drafts) <= MaxItems+1 && draft.Story.Description != "" && draft.Story.AcceptanceCriteria == "" {
			draft.Story, _ = story.Parse(draft.Story.Title, draft.Story.Description)
		}
		draft.Story = draft.Story.Trimmed()
		r.list.Items = append(r.list.Items, draft)
	}
	if len(r.list.Items) == 0 && r.unknown != nil {
		return List{}, r.unknown
	}
	r.list.Summary = fmt.Sprintf("Read %d items of a list.", len(r.list.Items))
	return r.list, nil
}

var frontMatter = regexp.MustCompile(`\A---\n(\w[\w-]*:.*\n)([\w ].*\n)*---\n`)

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
	if isStatus(lines[0].Text) {
		r.list.Skipped = append(r.list.Skipped, lines[0].Text)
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

// table passes over one without a column of titles, such as a team's capacity.
func (r *reader) table(node ast.Node) {
	rows, err := table.FromMarkdown(r.Document, node, r.columns)
	if err != nil {
		r.unknown, r.list.Skipped = err, append(r.list.Skipped, "a table without a column of titles")
	}
	for _, item := range fromTable(rows).Items {
		r.add(item)
	}
}
