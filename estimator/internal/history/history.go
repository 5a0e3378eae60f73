// Package history forecasts a story's points from those its team has given.
//
// A forecast is made in four stages, each a distribution over the scale:
//
//  1. habits: what the team has been giving lately;
//  2. wording: the habits, moved up or down by the story's words and length;
//  3. the vote of the most similar issues, with the wording as its prior;
//  4. the blend with the language model's answer, if there is one.
//
// Where a stage has rival forecasters, they are weighted by how they did in
// trials: forecasts of the team's own issues, each made from earlier ones.
//
// All that is learned is a function of the examples in order of creation, so
// it does not matter when or in what batches they arrive.
package history

import (
	"cmp"
	"slices"
	"sort"
	"sync"
	"time"

	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

// Example is a story with its team's points.
type Example struct {
	ID      string
	Story   story.Story
	Points  points.Given
	Created time.Time
	// Private examples vote, but are not shown in public.
	Private bool
	// ModelPoints is the language model's answer for the story, if any.
	ModelPoints points.Points
	// Anchored examples teach, but do not calibrate.
	Anchored bool
}

// entry is an example with what has been worked out from it.
type entry struct {
	// Example has only its story's title. The rest is in body.
	Example
	body packed
	// features are kept only while the entry teaches the wording.
	features *features
	// arrival orders examples that were created at the same time.
	arrival int
	// position is the entry's place in History.entries, or -1 while it waits.
	position  int
	forgotten bool
	trial     *trial
	// usual is what the habits forecast for the entry.
	usual points.Distribution
	// taught is how far learning the entry moved the wording of its own text.
	taught shift
}

func newEntry(example Example) *entry {
	example.Story = clipped(example.Story)
	e := &entry{Example: example, body: pack(example.Story), position: -1}
	e.Story = story.Story{Title: example.Story.Title}
	return e
}

// whole returns the example with all of its story.
func (e *entry) whole() Example {
	example := e.Example
	example.Story = e.body.unpack(e.Story.Title)
	return example
}

func (e *entry) step() int { return e.Points.Snap().Step() }

func inOrder(a, b *entry) int {
	return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.arrival, b.arrival))
}

// History is one team's examples. The zero History is empty, and it is safe
// for concurrent use.
type History struct {
	mu       sync.Mutex
	byID     map[string]*entry
	arrivals int

	// Changes wait until the next forecast, so that a run of them costs no
	// more than one: waiting are the new entries, and the first intact entries
	// are untouched by any Forget.
	waiting []*entry
	intact  int

	entries []*entry
	// featureless counts the first entries, which have dropped their features.
	featureless int
	index       index
	// current has learned every entry. lagging stays a week behind it, to make
	// the trials.
	current, lagging *learner
}

// Learn adds an example, in place of any with the same id. One whose points
// teach nothing only removes that other.
func (h *History) Learn(example Example) {
	learned := newEntry(example)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.arrivals++
	learned.arrival = h.arrivals
	if old := h.byID[example.ID]; old != nil {
		// The index knows only text and order, so a correction leaves it standing.
		if example.Points.Teaches() && old.Story == learned.Story && old.body == learned.body && old.Created.Equal(example.Created) {
			if old.Example != learned.Example && old.position >= 0 {
				h.current = nil
			}
			old.Example = learned.Example
			return
		}
		learned.arrival = old.arrival
		h.forget(old)
	}
	if !example.Points.Teaches() {
		return
	}
	if h.byID == nil {
		h.byID = map[string]*entry{}
	}
	if example.ID != "" {
		h.byID[example.ID] = learned
	}
	h.waiting = append(h.waiting, learned)
}

// Forget drops an example's text at once. Later forecasts are as if it had
// never been learned.
func (h *History) Forget(id string) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if old := h.byID[id]; old != nil {
		h.forget(old)
	}
}

func (h *History) forget(e *entry) {
	delete(h.byID, e.ID)
	e.forgotten, e.Story, e.body = true, story.Story{}, packed{}
	if e.position >= 0 {
		h.intact = min(h.intact, e.position)
	}
}

// settle applies the waiting changes. It redoes the index from the earliest
// entry that they touch, which is usually the end.
func (h *History) settle() {
	isForgotten := func(e *entry) bool { return e.forgotten }
	redo, keep := slices.DeleteFunc(h.waiting, isForgotten), h.intact
	for _, e := range redo {
		keep = sort.Search(keep, func(i int) bool { return inOrder(h.entries[i], e) > 0 })
	}
	redo = slices.DeleteFunc(append(redo, h.entries[keep:]...), isForgotten)
	worded := firstWorded(keep + len(redo))
	if worded < min(keep, h.featureless) { // A history that shrank needs older features again.
		redo, keep = append(redo, h.entries[worded:keep]...), worded
	}
	if keep < len(h.entries) {
		h.index.truncate(keep)
		h.entries, h.current = slices.Delete(h.entries, keep, len(h.entries)), nil
	}
	slices.SortFunc(redo, inOrder)
	h.featureless = min(h.featureless, keep)
	for _, e := range redo {
		e.position, e.trial, e.features = len(h.entries), nil, new(featuresOf(e.whole().Story))
		h.index.add(e.features.terms)
		h.entries = append(h.entries, e)
		for ; h.featureless < min(worded, len(h.entries)); h.featureless++ {
			h.entries[h.featureless].features = nil
		}
	}
	h.waiting, h.intact = nil, len(h.entries)
	h.train()
}
