package history

import (
	"slices"

	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

// shownExamples is the number of examples that a prompt or a comment gets.
const shownExamples = 3

// Query is a story to forecast. Public, Audience and Earlier limit which examples are
// shown, in Recall.Shots, Recall.Similar and Sample. They do not change the forecast.
type Query struct {
	// ID leaves the example with that id out, of both the forecast and what is shown.
	ID    string
	Story story.Story
	Scale points.Scale
	// Public hides private examples, except those of the same Audience.
	Public   bool
	Audience string
	// Earlier shows only the examples that a trial of the example with the ID may use.
	Earlier bool
}

// allows reports whether the query's readers may see an example.
func (q Query) allows(example *Example) bool {
	if !q.Public || !example.Private {
		return true
	}
	return example.Audience != "" && example.Audience == q.Audience
}

// Recall is what the history knows of a story.
type Recall struct {
	Forecast
	// Shots are the examples to show the language model. They are the most similar ones,
	// filled up with the latest.
	Shots []Example
	// Similar are those of Shots that really resemble the story, closest first.
	Similar []Example
}

// visibleTo returns a function that reports whether the entry at a position may be shown
// for a query. It also returns the position from which no entry may.
func (h *History) visibleTo(query Query) (visible func(position int) bool, end int) {
	own := h.byID[query.ID]
	switch {
	case !query.Earlier:
		end = len(h.entries)
	case own != nil:
		end = h.knownBefore(own)
	default:
		end = 0
	}
	visible = func(position int) bool {
		e := h.entries[position]
		return position < end && e != own && query.allows(&e.Example)
	}
	return visible, end
}

// Recall forecasts a story's points, and finds the examples to show with it. If the history
// has no example but the story itself, it returns the zero Recall.
func (h *History) Recall(query Query) Recall {
	f := featuresOf(clipped(query.Story))
	h.mu.Lock()
	defer h.mu.Unlock()
	h.applyChanges(query.Scale)
	own := h.byID[query.ID]
	onlyOwn := len(h.entries) == 1 && own != nil
	if len(h.entries) == 0 || onlyOwn {
		return Recall{}
	}

	h.index.weigh(f.terms)
	found := h.index.search(f.terms, len(h.entries))
	if own != nil {
		found[own.position] = 0
	}
	neighbours := found.best(tuning.vote.voters, anyPosition)
	recall := Recall{Forecast: h.current.forecast(f, neighbours, h.entries, own)}
	recall.Shots, recall.Similar = h.examplesToShow(query, found, neighbours)
	return recall
}

// examplesToShow chooses Recall.Shots and Recall.Similar. Found holds the story's
// similarity to every entry, and neighbours are the best of those.
func (h *History) examplesToShow(query Query, found similarities, neighbours []neighbour) (shots, similar []Example) {
	visible, _ := h.visibleTo(query)
	someAreHidden := slices.ContainsFunc(neighbours, func(n neighbour) bool { return !visible(n.position) })
	if someAreHidden {
		neighbours = found.best(shownExamples, visible)
	}
	meanSimilarity := found.mean()
	for _, n := range neighbours[:min(shownExamples, len(neighbours))] {
		example := h.entries[n.position].Example
		shots = append(shots, example)
		if h.resembles(query.Story, n, meanSimilarity) {
			similar = append(similar, example)
		}
	}
	// If too few entries share a term with the story, the latest of the others fill the shots up.
	for position := len(found) - 1; position >= 0 && len(shots) < shownExamples; position-- {
		if found[position] == 0 && visible(position) {
			shots = append(shots, h.entries[position].Example)
		}
	}
	return shots, similar
}

// resembles reports whether a neighbour is close enough to a story to be listed as similar.
func (h *History) resembles(s story.Story, n neighbour, meanSimilarity float64) bool {
	rules := tuning.similar
	if n.similarity >= meanSimilarity+rules.standsOut {
		return true
	}
	if n.similarity < rules.somewhatAlike {
		return false
	}
	other := h.entries[n.position].Story
	return cosine(h.subjectOf(s), h.subjectOf(other)) >= rules.sameSubject
}

// subjectOf returns the terms that say what a story is about: the stems of its title, with weights.
func (h *History) subjectOf(s story.Story) []term {
	title := featuresOf(story.Story{Title: prefix(s.Title, mostLetters)})
	subject := slices.DeleteFunc(title.terms, func(t term) bool { return !t.subject })
	h.index.weigh(subject)
	return subject
}

const (
	// sampleSize is the most examples in a sample.
	sampleSize = 40
	// sampleStride is how many examples are learned before the sample changes.
	sampleStride = 20
	// sampleReach is how many examples back the sample looks for a rare value.
	sampleReach = 400
)

// Sample returns examples that show how the team uses its scale. The latest example of each
// value comes first, and then the latest of the rest. The sample does not depend on the
// query's story and seldom changes, so that a model server can cache the prompt that has it.
func (h *History) Sample(query Query) []Example {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.applyChanges(query.Scale)
	visible, end := h.visibleTo(query)
	if end >= sampleStride {
		end = roundDown(end, sampleStride)
	}
	var sample, rest []Example
	var hasStep [points.MaxSteps]bool
	for position := end - 1; position >= max(0, end-sampleReach); position-- {
		if !visible(position) {
			continue
		}
		e := h.entries[position]
		if hasStep[e.step] {
			rest = append(rest, e.Example)
		} else {
			sample = append(sample, e.Example)
			hasStep[e.step] = true
		}
	}
	sample = append(sample, rest...)
	return sample[:min(sampleSize, len(sample))]
}
