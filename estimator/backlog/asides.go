package backlog

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
	tables "github.com/yuin/goldmark/extension/ast"

	"pointbot/estimator"
	"pointbot/internal/plumbing/markdown"
	"pointbot/internal/plumbing/words"
)

// This file finds the parts of a sprint file that are no items.

var (
	// asideName finds the headings of sections about the plan itself.
	asideName = regexp.MustCompile(`(?i)^[^\pL]*((sprint|team|status|priority|general|other|additional|planning|closing) )?` +
		`(notes?|legend|key|glossary|references|links|resources|risks?( (and|&) \w+)?|assumptions|retro(spective)?|review|definition of (done|ready)|goals?|objectives?|` +
		`capacity|velocity|members|changelog|(table of )?contents|conventions|burn-?(down|up)( chart)?|metrics|out of scope|overview|summary|status|team|` +
		`ceremonies|schedule|timeline|what went (well|wrong)|lessons learned|notizen|hinweise|legende|notas|remarques)[^\pL]*$`)
	statusLine = regexp.MustCompile(`(?i)^[^\pL]*((sprint|team|total|planned|last) )?(status|length|duration|capacity|velocity|dates?|period|start( date)?|end( date)?|` +
		`goal|owner|product owner|scrum master|team|updated|created|version|progress|(story )?points|priority|estimate|assignee|legend|key|total)\s*:\s*\S`)
	legendLine = regexp.MustCompile(`^(\[.?\]|[^\pL\s]{1,4}|[A-Z]{1,3}\d?) ?= ?\S`)
	legendName = regexp.MustCompile(`(?i)^[^\pL]*(\w+ )?(legend|key)\W*$`)
	imagesOnly = regexp.MustCompile(`^\s*(\[?!\[[^\]]*\]\([^)]*\)(\]\([^)]*\))?\s*)+$`)
	// storyID finds the "US-1:" or "Story 2.1" that starts a story's heading.
	storyID = regexp.MustCompile(`^[^\pL\d]*((?:[A-Z]{1,10}[-_]?|(?i:(?:user )?story) #?)\d+(?:[.-]\d+)*)(?:\s*[:.)\]|–—-]+\s*|\s+)`)
)

func isStatus(line string) bool { return statusLine.MatchString(line) || legendLine.MatchString(line) }

func (r *reader) isStatusList(list ast.Node) bool {
	if list.Kind() != ast.KindList {
		return false
	}
	head := list.FirstChild().FirstChild()
	return head != nil && head.Kind() != ast.KindList && isStatus(r.Text(head))
}

// isDecoration reports whether a block is only pictures, a legend, or lines such as "Capacity: 30 points".
func (r *reader) isDecoration(block ast.Node) bool {
	if above := block.PreviousSibling(); isCollection(block) && above != nil && above.Kind() == ast.KindParagraph {
		return legendName.MatchString(r.Text(above))
	}
	if block.Kind() != ast.KindParagraph {
		return false
	}
	lines := r.Lines(block)
	labelled := !slices.ContainsFunc(lines, func(line markdown.Line) bool { return !strings.ContainsAny(line.Text, ":=") })
	return imagesOnly.Match(block.Lines().Value(r.Source)) || labelled && slices.ContainsFunc(lines, func(line markdown.Line) bool { return isStatus(line.Text) })
}

func (r *reader) skip(block ast.Node) {
	if block.Kind() == ast.KindParagraph || block.Kind() == ast.KindHeading {
		r.list.Skipped = append(r.list.Skipped, r.Text(block))
	}
}

// withoutAsides drops sections such as "Notes" and "Legend", unless they belong
// to the story above them. A table in one stays: an overview may list the stories.
func (r *reader) withoutAsides(blocks []ast.Node) (kept []ast.Node) {
	var owner ast.Node
	aside, headings := false, 0
	for _, block := range blocks {
		if r.level(block) > 0 {
			headings++
		}
	}
	for _, block := range blocks {
		if heading, ok := block.(*ast.Heading); ok {
			if aside = asideName.MatchString(r.Text(block)) && !r.belongsTo(heading, owner, headings); r.level(block) > 0 {
				owner = block
			}
		}
		if !aside || block.Kind() == tables.KindTable && (owner == nil || !r.isStory(owner, headings)) {
			kept = append(kept, block)
		} else if block.Kind() == ast.KindHeading {
			r.skip(block)
		}
	}
	return kept
}

// isStory reports whether a heading, among a number of them, is likelier an item than a group.
func (r *reader) isStory(heading ast.Node, headings int) bool {
	title, next := r.Text(heading), heading.NextSibling()
	isTitle := r.level(heading) == 1 && heading.PreviousSibling() == nil && headings > 1
	return storyID.MatchString(title) || !groupName.MatchString(title) && !isTitle && (next == nil || !isCollection(next) || r.isStatusList(next))
}

func (r *reader) belongsTo(aside *ast.Heading, owner ast.Node, headings int) bool {
	return owner != nil && r.isStory(owner, headings) && (aside.Level > r.level(owner) || aside.Level == r.level(owner) && namesDetail(r.Text(aside)))
}

// merged drops the items that are struck out, and makes one of a story that is
// listed in an overview and also has a heading of its own.
func (r *reader) merged(drafts []estimator.Request) (items []estimator.Request) {
	type place struct {
		index  int
		headed bool
	}
	places := map[string]place{}
	for i, draft := range drafts {
		id, title := draft.StoryID, draft.Story.Title
		if match := storyID.FindStringSubmatch(title); match != nil {
			id, title = cmp.Or(id, match[1]), title[len(match[0]):]
		}
		if strings.HasPrefix(title, "~~") || strings.HasPrefix(draft.Story.Title, "~~") {
			r.list.Skipped = append(r.list.Skipped, draft.Story.Title)
			continue
		}
		names := slices.DeleteFunc([]string{words.Fold(id), words.Fold(title)}, func(name string) bool { return name == "" })
		twin := slices.IndexFunc(names, func(name string) bool {
			other, known := places[name]
			return known && other.headed != r.headed[i]
		})
		if twin >= 0 {
			first := &items[places[names[twin]].index].Story
			first.Description = strings.TrimSpace(first.Description + "\n\n" + draft.Story.Description)
			continue
		}
		for _, name := range names {
			places[name] = place{len(items), r.headed[i]}
		}
		items = append(items, draft)
	}
	return items
}
