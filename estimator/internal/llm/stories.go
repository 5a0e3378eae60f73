package llm

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"

	"pointbot/estimator/story"
	"pointbot/internal/plumbing/markdown"
)

// Stories reads the smaller stories that a model proposes for a large one. They may be
// JSON objects with a title, a JSON list of titles, or a Markdown list.
func (r Reply) Stories() []story.Story {
	text := r.spoken()
	var stories []story.Story
	hasTitle := func(o object) bool { return !o.has("items") && o.text(titleKeys...) != "" }
	for _, entry := range findObjects(text, hasTitle) {
		stories = addStory(stories, entry.text(titleKeys...), entry.text("description"))
	}
	for _, title := range titlesInJSONLists(text) {
		stories = addStory(stories, title, "")
	}
	if len(stories) > 0 {
		return stories
	}
	for _, title := range titlesInMarkdownLists(text) {
		stories = addStory(stories, title, "")
	}
	return stories
}

// addStory appends a story, unless its title is empty or already among the stories.
func addStory(stories []story.Story, title, description string) []story.Story {
	added := story.Story{Title: title, Description: description}.Trimmed()
	sameTitle := func(other story.Story) bool { return strings.EqualFold(other.Title, added.Title) }
	if added.Title == "" || slices.ContainsFunc(stories, sameTitle) {
		return stories
	}
	return append(stories, added)
}

// titlesInJSONLists returns the titles in objects such as {"items": ["One", "Two"]}.
func titlesInJSONLists(text string) []string {
	var all []string
	for _, list := range findObjects(text, func(o object) bool { return o.has("items") }) {
		var titles []string
		if err := json.Unmarshal(list.fields["items"], &titles); err != nil {
			continue // The items are not strings.
		}
		all = append(all, titles...)
	}
	return all
}

// titlesInMarkdownLists returns the first paragraph of each item. It leaves out nested lists, which hold details.
func titlesInMarkdownLists(text string) []string {
	document := markdown.Parse(text)
	var titles []string
	for node := range markdown.Walk(document.Root) {
		item, isItem := node.(*ast.ListItem)
		if !isItem || !item.HasChildren() {
			continue
		}
		list := item.Parent()
		if list.Parent() == document.Root {
			titles = append(titles, document.Text(item.FirstChild()))
		}
	}
	return titles
}
