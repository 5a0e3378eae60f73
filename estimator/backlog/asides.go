package backlog

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"
)

// This file finds the parts of a planning document that are not items. An aside is
// a section about the plan itself, such as "Sprint goal", "Legend" or "Risks".

// withoutAsides removes the asides from a document's blocks. It keeps an aside that
// belongs to the story above it, such as that story's "Notes". It also keeps the
// tables of an aside that is not below a story, because an overview may list the stories.
func (r *reader) withoutAsides(blocks []ast.Node) []ast.Node {
	sectionCount := 0
	for _, block := range blocks {
		if r.sectionLevel(block) > 0 {
			sectionCount++
		}
	}

	var kept []ast.Node
	var storyAbove ast.Node // This is the heading of the current section, or nil if that is not a story.
	inAside := false
	for _, block := range blocks {
		heading, isHeading := block.(*ast.Heading)
		if isHeading {
			inAside = asideName.MatchString(r.Text(heading)) && !r.belongsToStory(heading, storyAbove)
		}
		if r.sectionLevel(block) > 0 {
			storyAbove = nil
			if r.isStoryHeading(block, sectionCount) {
				storyAbove = block
			}
		}
		mayListStories := block.Kind() == tables.KindTable && storyAbove == nil
		if !inAside || mayListStories {
			kept = append(kept, block)
		} else if isHeading {
			r.skip(r.Text(heading))
		}
	}
	return kept
}

// isStoryHeading reports whether a section's heading is likelier to be the title
// of a story than the name of a group or of the document.
func (r *reader) isStoryHeading(heading ast.Node, sectionCount int) bool {
	title := r.Text(heading)
	if storyID.MatchString(title) {
		return true
	}
	isDocumentTitle := r.sectionLevel(heading) == 1 && heading.PreviousSibling() == nil && sectionCount > 1
	if isDocumentTitle || groupName.MatchString(title) {
		return false
	}
	next := heading.NextSibling()
	return !isListOrTable(next) || r.isStatusList(next)
}

// belongsToStory reports whether a heading such as "Notes" is a part of the story
// above it. storyHeading is nil if there is no such story.
func (r *reader) belongsToStory(heading *ast.Heading, storyHeading ast.Node) bool {
	if storyHeading == nil {
		return false
	}
	storyLevel := r.sectionLevel(storyHeading)
	if heading.Level == storyLevel {
		return isDetailName(r.Text(heading))
	}
	return heading.Level > storyLevel
}

// isStatusList reports whether a block is a list whose first item is a line such as "Priority: High".
func (r *reader) isStatusList(block ast.Node) bool {
	if block.Kind() != ast.KindList {
		return false
	}
	first := block.FirstChild().FirstChild()
	return first != nil && first.Kind() != ast.KindList && isStatusLine(r.Text(first))
}

// isDecoration reports whether a block is a legend, only images, or only lines such as "Capacity: 30 points".
func (r *reader) isDecoration(block ast.Node) bool {
	if isListOrTable(block) {
		above := block.PreviousSibling()
		return above != nil && above.Kind() == ast.KindParagraph && legendName.MatchString(r.Text(above))
	}
	if block.Kind() != ast.KindParagraph {
		return false
	}
	if onlyImages.Match(block.Lines().Value(r.Source)) {
		return true
	}

	// Every line must have a label, and at least one of the labels must be a known one.
	var texts []string
	for _, line := range r.Lines(block) {
		if !strings.ContainsAny(line.Text, ":=") {
			return false
		}
		texts = append(texts, line.Text)
	}
	return slices.ContainsFunc(texts, isStatusLine)
}
