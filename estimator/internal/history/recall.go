package history

import (
	"slices"

	"pointbot/estimator/story"
)

const (
	// shown is the number of examples that a prompt or a comment gets.
	shown = 3
	// An issue is really similar if its text is somewhat alike and its title is
	// on the same subject, or if its text stands out from the team's other
	// issues. A template that all of them share makes neither true.
	somewhatAlike = 0.2
	sameSubject   = 0.3
	standsOut     = 0.3
)

// Query is a story to forecast.
type Query struct {
	// ID leaves the example with that id out.
	ID    string
	Story story.Story
	// Public keeps private examples out of Shots and Similar.
	Public bool
}

// Recall is what the history knows of a story.
type Recall struct {
	Forecast
	// Shots are the examples to show the language model: the most similar, or
	// failing those the latest.
	Shots []Example
	// Similar are the examples that really resemble the story, closest first.
	Similar []Example
}

// Recall looks a story up. With no examples it returns the zero Recall.
func (h *History) Recall(query Query) Recall {
	f := featuresOf(clipped(query.Story))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.settle()
	own := h.byID[query.ID]
	if len(h.entries) == 0 || len(h.entries) == 1 && own != nil {
		return Recall{}
	}
	h.index.weigh(f.terms)
	found := h.index.search(f.terms, len(h.entries))
	if own != nil {
		found[own.position] = 0
	}
	neighbours := found.best(voters, everyone)
	recall := Recall{Forecast: h.current.forecast(f, neighbours, h.entries, own)}

	visible := func(position int) bool {
		return h.entries[position] != own && (!query.Public || !h.entries[position].Private)
	}
	if slices.ContainsFunc(neighbours, func(n neighbour) bool { return !visible(n.position) }) {
		neighbours = found.best(shown, visible)
	}
	typical := found.mean()
	for _, n := range neighbours[:min(shown, len(neighbours))] {
		e := h.entries[n.position]
		example := e.whole()
		recall.Shots = append(recall.Shots, example)
		if n.similarity >= typical+standsOut ||
			n.similarity >= somewhatAlike && cosine(h.subjectOf(query.Story), h.subjectOf(e.Story)) >= sameSubject {
			recall.Similar = append(recall.Similar, example)
		}
	}
	for position := len(found) - 1; position >= 0 && len(recall.Shots) < shown; position-- {
		if found[position] == 0 && visible(position) {
			recall.Shots = append(recall.Shots, h.entries[position].whole())
		}
	}
	return recall
}

func (h *History) subjectOf(s story.Story) []term {
	title := featuresOf(story.Story{Title: prefix(s.Title, mostLetters)})
	subject := slices.DeleteFunc(title.terms, func(t term) bool { return !t.subject })
	h.index.weigh(subject)
	return subject
}
