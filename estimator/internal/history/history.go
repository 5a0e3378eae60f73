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
// All that is learned is a function of the latest examples in order of creation,
// so it does not matter when or in what batches they arrive. tuning.go has the numbers.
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
	// Private examples vote, but are shown in public only to their own Audience.
	Private  bool
	Audience string
	// ModelPoints is the language model's answer for the story, or 0.
	ModelPoints points.Given
	// Anchored examples teach, but do not calibrate.
	Anchored bool
}

// entry is an example with what has been worked out from it.
type entry struct {
	Example
	// arrival orders examples that were created at the same time.
	arrival int
	// position is the entry's place in History.entries, or -1 while it waits.
	position  int
	forgotten bool
	features  *features
	// step is the place of its points on the scale.
	step  int
	trial *trial
	// usual is what the habits forecast for the entry.
	usual distribution
	// taught is how far learning the entry moved the wording of its own text.
	taught shift
}

func inOrder(a, b *entry) int {
	return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.arrival, b.arrival))
}

// History is one team's latest examples. The zero History is empty, and it is
// safe for concurrent use.
type History struct {
	mu       sync.Mutex
	byID     map[string]*entry
	arrivals int

	// Changes wait until the next forecast, so that a run of them costs no
	// more than one: waiting are the new entries, and the first intact entries
	// are untouched by any Forget.
	waiting []*entry
	intact  int
	// horizon is when the newest example was created that is too old to be held.
	horizon time.Time

	entries []*entry
	index   index
	// ruler is the scale that was last asked for.
	ruler *ruler
	// current has learned every entry. lagging stays a week behind it, to make
	// the trials.
	current, lagging *learner
}

// Learn adds an example, in place of any with the same id. One whose points
// teach nothing only removes that other.
func (h *History) Learn(example Example) {
	example.Story = clipped(example.Story)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.arrivals++
	learned := &entry{Example: example, arrival: h.arrivals, position: -1}
	if old := h.byID[example.ID]; old != nil {
		// The index knows only text and order, so a correction leaves it standing.
		if example.Points.Teaches() && old.Story == example.Story && old.Created.Equal(example.Created) {
			if old.Example != example && old.position >= 0 {
				h.current = nil
			}
			old.Example = example
			return
		}
		learned.arrival = old.arrival
		h.forget(old)
	}
	if !example.Points.Teaches() || example.Created.Before(h.horizon) {
		return
	}
	if h.byID == nil {
		h.byID = map[string]*entry{}
	}
	if example.ID != "" {
		h.byID[example.ID] = learned
	}
	if h.waiting = append(h.waiting, learned); len(h.waiting) >= 2*Held {
		h.dropOldest()
	}
}

// Answer sets the language model's answer for an example.
func (h *History) Answer(id string, model points.Given) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if e := h.byID[id]; e != nil {
		e.ModelPoints, h.current = model, nil
	}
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
	e.forgotten, e.Story = true, story.Story{}
	if e.position >= 0 {
		h.intact = min(h.intact, e.position)
	}
}

func isForgotten(e *entry) bool { return e.forgotten }

// dropOldest forgets whole strides of examples, until fewer than Held are left.
func (h *History) dropOldest() {
	if len(h.entries)+len(h.waiting) < Held {
		return
	}
	all, window := slices.DeleteFunc(slices.Concat(h.entries, h.waiting), isForgotten), tuning.window
	slices.SortFunc(all, inOrder)
	for _, e := range all[:max(0, len(all)/window.stride*window.stride-window.held)] {
		h.horizon = e.Created
		h.forget(e)
	}
	h.waiting = slices.DeleteFunc(h.waiting, isForgotten)
}

// settle applies the waiting changes, on a scale. It redoes the index from the
// earliest entry that they touch, which is usually the end.
func (h *History) settle(scale points.Scale) {
	if h.ruler == nil || h.ruler.Scale != scale {
		h.ruler, h.current = newRuler(scale), nil
	}
	h.dropOldest()
	redo, keep := slices.DeleteFunc(h.waiting, isForgotten), h.intact
	for _, e := range redo {
		keep = sort.Search(keep, func(i int) bool { return inOrder(h.entries[i], e) > 0 })
	}
	redo = slices.DeleteFunc(append(redo, h.entries[keep:]...), isForgotten)
	if keep < len(h.entries) {
		h.index.truncate(keep)
		h.entries, h.current = slices.Delete(h.entries, keep, len(h.entries)), nil
	}
	slices.SortFunc(redo, inOrder)
	for _, e := range redo {
		if e.position, e.trial = len(h.entries), nil; e.features == nil {
			e.features = new(featuresOf(e.Story))
		}
		h.index.add(e.features.terms)
		h.entries = append(h.entries, e)
	}
	h.waiting, h.intact = nil, len(h.entries)
	h.train()
}

// Latest returns up to count of the newest examples, newest first.
func (h *History) Latest(count int) []Example {
	h.mu.Lock()
	defer h.mu.Unlock()
	all := slices.DeleteFunc(slices.Concat(h.entries, h.waiting), isForgotten)
	slices.SortFunc(all, func(a, b *entry) int { return inOrder(b, a) })
	latest := make([]Example, min(count, len(all)))
	for i := range latest {
		latest[i] = all[i].Example
	}
	return latest
}
