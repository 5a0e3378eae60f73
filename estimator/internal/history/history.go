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
	// Private says that the example is shown in a public query only if that has the same
	// Audience. The example still has its part in every forecast.
	Private  bool
	Audience string
	// ModelPoints is the language model's answer for the story, or 0.
	ModelPoints points.Given
	// Anchored says that the team saw an estimate before it set the points. The history
	// learns from such an example, but leaves it out when it decides on confidence.
	Anchored bool
}

// notPlaced is the position of an entry that is still in History.waiting.
const notPlaced = -1

// entry is an example with what has been worked out from it.
type entry struct {
	Example
	// arrival orders examples that were created at the same time.
	arrival int
	// position is the entry's place in History.entries, or notPlaced.
	position int
	// forgotten marks an entry that the next applyChanges removes.
	forgotten bool
	// features is nil until the entry is first placed.
	features *features
	// step is the place of its points on the scale.
	step int
	// trial is nil if the entry has had none.
	trial *trial
	// usual is what the habits forecast for the entry.
	usual distribution
	// taught is how far learning the entry moved the wording's forecast of its own text.
	taught shift
}

// oldestFirst orders entries by when they were created, and then by when they were learned.
func oldestFirst(a, b *entry) int {
	return cmp.Or(a.Created.Compare(b.Created), cmp.Compare(a.arrival, b.arrival))
}

func isForgotten(e *entry) bool { return e.forgotten }

// History is one team's latest examples. The zero History is empty, and it is
// safe for concurrent use.
//
// Learn and Forget only note a change. The next forecast applies all the changes
// together, so that many of them cost no more than one.
type History struct {
	mu   sync.Mutex
	byID map[string]*entry
	// arrivals counts the calls of Learn.
	arrivals int

	// waiting holds the new entries, which are not yet in entries.
	waiting []*entry
	// intact is the number of entries, from the first, of which none has been forgotten.
	intact int
	// droppedUntil is when the newest example was created that has been dropped for its
	// age. Examples from before then are not learned.
	droppedUntil time.Time

	// entries are ordered by oldestFirst, and index holds their terms in the same order.
	entries []*entry
	index   index
	// scale is the one that was last asked for.
	scale *preparedScale
	// current has learned every entry, and makes the forecasts. It is set to nil when
	// something that it has learned changes, so that train starts again.
	current *learner
	// lagging stays about a week of issues behind current, and makes the trials.
	lagging *learner
}

// Learn adds an example, in place of any with the same id. An example without valid
// points only removes the one that it would replace.
func (h *History) Learn(example Example) {
	example.Story = clipped(example.Story)
	h.mu.Lock()
	defer h.mu.Unlock()
	h.arrivals++
	arrival := h.arrivals
	if old := h.byID[example.ID]; old != nil {
		sameTextAndPlace := old.Story == example.Story && old.Created.Equal(example.Created)
		if sameTextAndPlace && example.Points.Teaches() {
			h.correct(old, example)
			return
		}
		arrival = old.arrival
		h.forget(old)
	}
	if !example.Points.Teaches() || example.Created.Before(h.droppedUntil) {
		return
	}

	learned := &entry{Example: example, arrival: arrival, position: notPlaced}
	if h.byID == nil {
		h.byID = map[string]*entry{}
	}
	if example.ID != "" {
		h.byID[example.ID] = learned
	}
	h.waiting = append(h.waiting, learned)
	// A large import makes no forecast for a long time, and must not fill the memory meanwhile.
	if len(h.waiting) >= 2*Held {
		h.dropOldest()
	}
}

// correct gives an entry a new example with the same text and time of creation, for
// instance with other points. The index knows only text and order, so it stays valid.
func (h *History) correct(e *entry, example Example) {
	if e.Example != example && e.position != notPlaced {
		h.current = nil
	}
	e.Example = example
}

// Answer sets the language model's answer for an example.
func (h *History) Answer(id string, model points.Given) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if e := h.byID[id]; e != nil {
		e.ModelPoints = model
		h.current = nil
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
	e.forgotten = true
	e.Story = story.Story{}
	if e.position != notPlaced {
		h.intact = min(h.intact, e.position)
	}
}

// liveEntries returns the entries that are not forgotten, placed or waiting, oldest first.
func (h *History) liveEntries() []*entry {
	live := slices.DeleteFunc(slices.Concat(h.entries, h.waiting), isForgotten)
	slices.SortFunc(live, oldestFirst)
	return live
}

// roundDown returns the largest multiple of stride that is at most count.
func roundDown(count, stride int) int { return count / stride * stride }

// dropOldest forgets the oldest examples, a whole stride at a time, until fewer than Held are left.
func (h *History) dropOldest() {
	if len(h.entries)+len(h.waiting) < Held {
		return
	}
	live := h.liveEntries()
	excess := max(0, roundDown(len(live), tuning.window.stride)-tuning.window.held)
	for _, e := range live[:excess] {
		h.droppedUntil = e.Created
		h.forget(e)
	}
	h.waiting = slices.DeleteFunc(h.waiting, isForgotten)
}

// applyChanges brings the entries, the index and the learners up to date, on a scale. It
// redoes the index from the earliest entry that a change touches. A new issue usually goes
// at the end, and then nothing is redone.
func (h *History) applyChanges(scale points.Scale) {
	if h.scale == nil || h.scale.Scale != scale {
		h.scale = prepareScale(scale)
		h.current = nil
	}
	h.dropOldest()

	// Entries are kept up to the first that was forgotten, or that is newer than a waiting one.
	toPlace := slices.DeleteFunc(h.waiting, isForgotten)
	keep := h.intact
	for _, e := range toPlace {
		keep = sort.Search(keep, func(i int) bool { return oldestFirst(h.entries[i], e) > 0 })
	}
	if keep < len(h.entries) {
		toPlace = slices.DeleteFunc(append(toPlace, h.entries[keep:]...), isForgotten)
		h.index.truncate(keep)
		h.entries = slices.Delete(h.entries, keep, len(h.entries))
		h.current = nil
	}

	slices.SortFunc(toPlace, oldestFirst)
	for _, e := range toPlace {
		h.place(e)
	}
	h.waiting = nil
	h.intact = len(h.entries)
	h.train()
}

// place puts an entry at the end of the entries and of the index.
func (h *History) place(e *entry) {
	e.position = len(h.entries)
	e.trial = nil
	if e.features == nil {
		e.features = new(featuresOf(e.Story))
	}
	h.index.add(e.features.terms)
	h.entries = append(h.entries, e)
}

// Latest returns up to count of the newest examples, newest first.
func (h *History) Latest(count int) []Example {
	h.mu.Lock()
	defer h.mu.Unlock()
	live := h.liveEntries()
	slices.Reverse(live)
	latest := make([]Example, min(count, len(live)))
	for i := range latest {
		latest[i] = live[i].Example
	}
	return latest
}
