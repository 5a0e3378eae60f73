package backlog

import (
	"cmp"
	"strings"

	"pointbot/estimator"
	"pointbot/internal/plumbing/words"
)

// mergeDrafts turns the drafts into items, leaving out those that are struck out.
// A story that is listed in an overview and also has a heading of its own becomes one item.
func (r *reader) mergeDrafts() []estimator.Request {
	var items []estimator.Request
	seen := occurrences{}
	// descriptions holds the descriptions of each item's twins, by the index of the item.
	descriptions := map[int][]string{}
	for _, d := range r.drafts {
		id, title := splitID(d.item)
		if strings.HasPrefix(title, "~~") || strings.HasPrefix(d.item.Story.Title, "~~") {
			r.skip(d.item.Story.Title)
			continue
		}
		names := []string{words.Fold(id), words.Fold(title)}
		if index, ok := seen.findTwin(names, d.isHeading); ok {
			if d.item.Story.Description != "" {
				descriptions[index] = append(descriptions[index], d.item.Story.Description)
			}
			continue
		}
		seen.add(names, occurrence{index: len(items), isHeading: d.isHeading})
		items = append(items, d.item)
	}
	for index, others := range descriptions {
		merged := &items[index].Story
		merged.Description = strings.TrimSpace(merged.Description + "\n\n" + strings.Join(others, "\n\n"))
	}
	return items
}

// splitID returns an item's id, and its title without an id such as "US-1:" at the start.
func splitID(item estimator.Request) (id, title string) {
	match := storyID.FindStringSubmatch(item.Story.Title)
	if match == nil {
		return item.StoryID, item.Story.Title
	}
	return cmp.Or(item.StoryID, match[1]), strings.TrimPrefix(item.Story.Title, match[0])
}

// occurrences finds the latest item that has a name, which is an id or a title after words.Fold.
type occurrences map[string]occurrence

type occurrence struct {
	// index is the item's position in the list.
	index     int
	isHeading bool
}

func (o occurrences) add(names []string, item occurrence) {
	for _, name := range names {
		if name != "" {
			o[name] = item
		}
	}
}

// findTwin returns the index of an earlier item that has one of the names. Exactly
// one of the two must be a heading: a title that is listed twice stays two items.
func (o occurrences) findTwin(names []string, isHeading bool) (index int, found bool) {
	for _, name := range names {
		if other, ok := o[name]; ok && other.isHeading != isHeading {
			return other.index, true
		}
	}
	return 0, false
}
