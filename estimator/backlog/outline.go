package backlog

import (
	"regexp"
	"slices"

	"pointbot/internal/plumbing/words"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
)

var (
	// groupName finds the words of a heading or sentence that stands over items.
	groupName = regexp.MustCompile(`(?i)^\W*((product|project|sprint|team|user|feature|open|new|my|our|the|q?\d+) ){0,2}` +
		`(backlog|roadmap|to[ -]?dos?|ideas|stories|tasks|items|wish ?list)\W*$|^\W*(sprint|milestone|release|phase|iteration) v?[\d.]+(\W.*)?$`)
	introduction = regexp.MustCompile(`(?i):$|\b(backlog|sprint|following|below|here (is|are)|these|please estimate)\b`)
	// detailName finds the headings and labels that belong to the item above them.
	detailName = regexp.MustCompile(`(?i)^\W*(description|details|notes?|context( estimate)?|background|acceptance( criteria)?|ac|` +
		`definition of done|dependencies|difficulty|steps to reproduce|(expected|actual) (behaviou?r|result))\s*(:|$)`)
)

func namesDetail(text string) bool { return detailName.MatchString(text) || words.HeadsCriteria(text) }

// level is that of a heading which opens an item or a group, or 0.
func (r *reader) level(block ast.Node) int {
	if heading, ok := block.(*ast.Heading); ok && heading.HasChildren() && !namesDetail(r.Text(heading)) && !asideName.MatchString(r.Text(heading)) {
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
	grouping := map[int]bool{} // the levels at which a heading stands over a list
	for _, at := range headings {
		if next := blocks[at].NextSibling(); next != nil && isCollection(next) {
			grouping[r.level(blocks[at])] = true
		}
	}
	for n, at := range headings {
		title, body := r.Text(blocks[at]), blocks[at+1:ends[n+1]]
		parent := n+1 < len(headings) && r.level(blocks[ends[n+1]]) > r.level(blocks[at])
		switch {
		case parent || groupName.MatchString(title) || !storyID.MatchString(title) && r.holdsItems(body, len(headings) == 1 && at == 0):
			r.group(body, parent || slices.ContainsFunc(body, isCollection))
		case len(body) == 0 && grouping[r.level(blocks[at])]:
			r.list.Skipped = append(r.list.Skipped, title)
		default:
			r.headed[len(r.drafts)] = true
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
	if r.isStatusList(body[0]) && !only {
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
	return (block.Kind() == ast.KindHeading || block.Kind() == ast.KindParagraph) && namesDetail(r.Text(block))
}

// announcesDetail reports whether a block ends with a label such as "Acceptance criteria:".
func (r *reader) announcesDetail(block ast.Node) bool {
	if block.Kind() != ast.KindHeading && block.Kind() != ast.KindParagraph {
		return false
	}
	lines := r.Lines(block)
	if len(lines) == 0 {
		return false
	}
	last := lines[len(lines)-1].Text
	return detailName.FindString(last) == last || words.HeadsCriteria(last)
}

// group reads blocks that stand for items. Under a heading, sentences before
// the first list are its introduction.
func (r *reader) group(blocks []ast.Node, introduced bool) {
	first := len(r.drafts)
	for i, block := range blocks {
		switch {
		case len(r.drafts) > first && (r.isDetail(block) || r.announcesDetail(blocks[i-1])):
			r.describe(block)
		case r.isDecoration(block):
			r.skip(block)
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
