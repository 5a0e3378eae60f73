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

// A backlog in Markdown or plain lines is read in three steps. asides.go removes
// the sections that are about the plan itself. outline.go walks the remaining
// blocks, and makes a draft of each item. merge.go then joins the drafts that are
// the same item.

// reader holds the state of reading one document.
type reader struct {
	markdown.Document
	mapping table.Mapping

	drafts []draft
	// details collects Markdown for the description of the last draft.
	details strings.Builder
	// skipped becomes List.Skipped.
	skipped []string
	// tableErr is the error of the last table that could not be read.
	tableErr error
	// limitErr is set if a table exceeds a limit. The document is then refused.
	limitErr error
}

// draft is an item whose description is still Markdown, and may include its acceptance criteria.
type draft struct {
	item estimator.Request
	// isHeading is true if the item's title is a heading in the document.
	isHeading bool
}

// fromMarkdown reads the items of a document of Markdown or plain lines.
func fromMarkdown(text string, mapping table.Mapping) (List, error) {
	if err := markdown.CheckSize(text); err != nil {
		return List{}, fmt.Errorf("%w (a backlog may have at most %d items)", err, MaxItems)
	}
	document := markdown.ParseAll(normalize(text)).WithoutComments()
	if err := document.Err(); err != nil {
		return List{}, err
	}
	r := &reader{Document: document, mapping: mapping}
	r.readOutline(r.withoutAsides(children(r.Root)))
	if len(r.drafts) == 0 {
		// The only list may be under a heading such as "Goals" or "Overview", so read the asides too.
		r.skipped = nil
		r.readOutline(children(r.Root))
	}
	r.flushDetails()
	if r.limitErr != nil {
		return List{}, r.limitErr
	}

	items := r.mergeDrafts()
	if len(items) == 0 && r.tableErr != nil {
		return List{}, r.tableErr
	}
	tooMany := len(r.drafts) > MaxItems // Parsing the descriptions would then only delay the refusal.
	for i := range items {
		s := items[i].Story
		if !tooMany && s.Description != "" && s.AcceptanceCriteria == "" {
			s, _ = story.Parse(s.Title, s.Description)
		}
		items[i].Story = s.Trimmed()
	}
	return List{
		Items:   items,
		Skipped: r.skipped,
		Summary: fmt.Sprintf("Read %d items of a list.", len(items)),
	}, nil
}

var (
	// frontMatter matches a block of YAML between two "---" lines at the start of a document.
	frontMatter = regexp.MustCompile(`\A---\n(\w[\w-]*:.*\n)([\w ].*\n)*---\n`)
	// typedBullet matches a word processor's bullet such as "•", or a checkbox
	// without a bullet. Its groups are the indentation and the checkbox.
	typedBullet = regexp.MustCompile(`(?m)^([ \t]*)(?:[•●▪‣◦–·][ \t]*|(\[[ xX]\] ))`)
)

// normalize turns text that was pasted from other programs into ordinary Markdown.
func normalize(text string) string {
	text = strings.TrimPrefix(text, frontMatter.FindString(text))
	text = strings.ReplaceAll(text, "\u00a0", " ")
	text = dedent(text)
	return typedBullet.ReplaceAllString(text, "$1- $2")
}

// dedent removes the indentation and the quote marks that all lines share.
func dedent(text string) string {
	shared := len(text)
	for line := range strings.Lines(text) {
		if strings.Trim(line, " \t\n>") != "" {
			shared = min(shared, indentation(line))
		}
	}
	if shared == 0 {
		return text
	}
	var out strings.Builder
	for line := range strings.Lines(text) {
		out.WriteString(line[min(shared, indentation(line)):])
	}
	return out.String()
}

// indentation counts the spaces, tabs and quote marks at the start of a line.
func indentation(line string) int {
	return len(line) - len(strings.TrimLeft(line, " \t>"))
}

func children(parent ast.Node) []ast.Node {
	var nodes []ast.Node
	for child := parent.FirstChild(); child != nil; child = child.NextSibling() {
		nodes = append(nodes, child)
	}
	return nodes
}

// add finishes the last draft, and starts a new one.
func (r *reader) add(d draft) {
	r.flushDetails()
	r.drafts = append(r.drafts, d)
}

// addText starts a draft from a text that is not a heading.
func (r *reader) addText(text string) {
	r.add(draft{item: itemOf(text)})
}

// itemOf makes an item of a text. If the text is long, only its first sentence is the title.
func itemOf(text string) estimator.Request {
	const longTitle = 120
	if len(text) <= longTitle {
		return estimator.Request{Story: story.Story{Title: text}}
	}
	title, description := cutFirstSentence(text)
	if len(title) > story.MaxTitle {
		description = text // The title is going to be cut, so the description keeps all of it.
	}
	return estimator.Request{Story: story.Story{Title: title, Description: description}}
}

// flushDetails moves the collected details into the description of the last draft.
func (r *reader) flushDetails() {
	if len(r.drafts) > 0 && r.details.Len() > 0 {
		last := &r.drafts[len(r.drafts)-1].item.Story
		last.Description = strings.TrimSpace(last.Description + "\n" + r.details.String())
	}
	r.details.Reset()
}

// skip records a text that is not read as an item, so that the user can be told.
func (r *reader) skip(text string) {
	r.skipped = append(r.skipped, text)
}

// addDetails adds the source of some consecutive blocks to the description of the last draft.
func (r *reader) addDetails(blocks ...ast.Node) {
	if len(blocks) > 0 {
		r.addDetailsFrom(r.blockStart(blocks[0]), blocks[len(blocks)-1])
	}
}

// addDetailsFrom adds the source from an offset to the end of a block.
func (r *reader) addDetailsFrom(start int, last ast.Node) {
	if end := r.blockEnd(last); start < end {
		r.details.WriteString(dedent(string(r.Source[start:end])))
	}
}

// blockStart returns the offset of the start of a block's first line.
func (r *reader) blockStart(block ast.Node) int {
	offset := block.Pos()
	// A heading is located by its text, and so is a block for which goldmark records no position.
	locateByText := block.Kind() == ast.KindHeading || offset < 0
	if locateByText && block.Lines().Len() > 0 {
		offset = block.Lines().At(0).Start
	}
	return r.lineStart(offset)
}

// blockEnd returns the offset at which whatever follows a block starts. goldmark
// does not record where a block ends.
func (r *reader) blockEnd(block ast.Node) int {
	for node := block; node != nil; node = node.Parent() {
		if next := node.NextSibling(); next != nil {
			return r.blockStart(next)
		}
	}
	return len(r.Source)
}

// lineStart returns the offset of the start of the line that an offset is on.
func (r *reader) lineStart(offset int) int {
	offset = min(max(offset, 0), len(r.Source))
	return bytes.LastIndexByte(r.Source[:offset], '\n') + 1
}
