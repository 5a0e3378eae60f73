package history

import (
	"slices"

	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

// shown is the number of examples that a prompt or a comment gets.
const shown = 3

// Query is a story to forecast.
type Query struct {
	// ID leaves the example with that id out.
	ID    string
	Story story.Story
	Scale points.Scale
	// Public keeps private examples out of Shots, Similar and Sample, except
	// those of the same Audience.
	Public   bool
	Audience string
	// Earlier keeps out of those all but the examples that came well before the one with the ID.
	Earlier bool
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

// mayShow returns a test of whether the entry at a position may be shown for a
// query, and the first position from which none may.
func (h *History) mayShow(query Query) (visible func(position int) bool, end int) {
	own, end := h.byID[query.ID], len(h.entries)
	if query.Earlier && own != nil {
		end = h.knownBefore(own)
	} else if query.Earlier {
		end = 0
	}
	return func(position int) bool {
		e := h.entries[position]
		return position < end && e != own && (!query.Public || !e.Private || e.Audience != "" && e.Audience == query.Audience)
	}, end
}

// Recall looks a story up. With no examples it returns the zero Recall.
func (h *History) Recall(query Query) Recall {
	f := featuresOf(clipped(query.Story))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.settle(query.Scale)
	own := h.byID[query.ID]
	if len(h.entries) == 0 || len(h.entries) == 1 && own != nil {
		return Recall{}
	}
	h.index.weigh(f.terms)
	found := h.index.search(f.terms, len(h.entries))
	if own != nil {
		found[own.position] = 0
	}
	neighbours := found.best(tuning.vote.voters, everyone)
	recall := Recall{Forecast: h.current.forecast(f, neighbours, h.entries, own)}

	visible, _ := h.mayShow(query)
	if slices.ContainsFunc(neighbours, func(n neighbour) bool { return !visible(n.position) }) {
		neighbours = found.best(shown, visible)
	}
	typical, rules := found.mean(), tuning.similar
	for _, n := range neighbours[:min(shown, len(neighbours))] {
		e := h.entries[n.position]
		recall.Shots = append(recall.Shots, e.Example)
		if n.similarity >= typical+rules.standsOut ||
			n.similarity >= rules.somewhatAlike && cosine(h.subjectOf(query.Story), h.subjectOf(e.Story)) >= rules.sameSubject {
			recall.Similar = append(recall.Similar, e.Example)
		}
	}
	for position := len(found) - 1; position >= 0 && len(recall.Shots) < shown; position-- {
		if found[position] == 0 && visible(position) {
			recall.Shots = append(recall.Shots, h.entries[position].Example)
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

const (
	sampleSize = 40
	// sampleStride is how many examples are learned before the sample changes.
	sampleStride = 20
	// sampleReach is how far back the sample looks for a rare value.
	sampleReach = 400
)

// Sample returns examples that show how the team uses its scale, the most telling
// first: the latest of each value, and then the latest of any. It does not depend
// on the query's story, and seldom changes, so that a model server can cache it.
func (h *History) Sample(query Query) []Example {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.settle(query.Scale)
	visible, end := h.mayShow(query)
	if end >= sampleStride {
		end = end / sampleStride * sampleStride
	}
	var firsts, others []Example
	var seen [points.MaxSteps]bool
	for position := end - 1; position >= max(0, end-sampleReach); position-- {
		switch e := h.entries[position]; {
		case !visible(position):
		case seen[e.step]:
			others = append(others, e.Example)
		default:
			firsts, seen[e.step] = append(firsts, e.Example), true
		}
	}
	return append(firsts, others...)[:min(sampleSize, len(firsts)+len(others))]
}
