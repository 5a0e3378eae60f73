package llm

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"

	"pointbot/estimator/story"
	"pointbot/internal/plumbing/markdown"
)

// Stories reads the sub-items that a model proposes: JSON objects with a title,
// a JSON list of titles, or a Markdown list.
func (r Reply) Stories() []story.Story {
	text := r.spoken()
	var stories []story.Story
	add := func(title, description string) {
		s := story.Story{Title: title, Description: description}.Trimmed()
		if s.Title != "" && !slices.ContainsFunc(stories, func(other story.Story) bool { return strings.EqualFold(other.Title, s.Title) }) {
			stories = append(stories, s)
		}
	}
	titled := func(o object) bool { return !o.has("items") && o.text(nameFields...) != "" }
	for _, entry := range objects(text, titled) {
		add(entry.text(nameFields...), entry.text("description"))
	}
	for _, list := range objects(text, func(o object) bool { return o.has("items") }) {
		var titles []string
		if json.Unmarshal(list.fields["items"], &titles) == nil {
			for _, title := range titles {
				add(title, "")
			}
		}
	}
	if len(stories) == 0 {
		document := markdown.Parse(text)
		for node := range markdown.Walk(document.Root) {
			if item, ok := node.(*ast.ListItem); ok && item.HasChildren() && item.Parent().Parent() == document.Root {
				add(document.Text(item.FirstChild()), "")
			}
		}
	}
	return stories
}

// Metadata reads the fields that a model found. One that it left out or got
// wrong is zero.
func (r Reply) Metadata() (_ story.Metadata, ok bool) {
	found := objects(r.spoken(), func(o object) bool {
		return slices.ContainsFunc([]string{"estimated_context", "difficulty", "assigned_agent", "blocks", "blocked_by"}, o.has)
	})
	if len(found) == 0 {
		return story.Metadata{}, false
	}
	o := found[len(found)-1]
	read := story.Metadata{
		Difficulty:    oneOf(o.text("difficulty"), "easy", "medium", "hard"),
		AssignedAgent: oneOf(o.text("assigned_agent"), "sonnet", "haiku", "opus", "glm"),
		Blocks:        o.numbers("blocks"), BlockedBy: o.numbers("blocked_by"),
	}
	const leastContext = 100 // Less is some other number of the text.
	if context, err := strconv.Atoi(o.text("estimated_context")); err == nil && context >= leastContext && context <= math.MaxInt32 {
		read.EstimatedContext = context
	}
	return read, true
}

func oneOf(word string, options ...string) string {
	if word = strings.ToLower(word); slices.Contains(options, word) {
		return word
	}
	return ""
}

func (o object) numbers(key string) []int {
	var all, kept []int
	if json.Unmarshal(o.fields[key], &all) != nil {
		return nil
	}
	for _, n := range all {
		if n > 0 && !slices.Contains(kept, n) {
			kept = append(kept, n)
		}
	}
	return kept
}
