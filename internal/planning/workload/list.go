package workload

import (
	"slices"
	"time"

	"pointbot/estimator/points"
)

// List is some of a snapshot's entries. It is oldest first, unless its source says otherwise.
type List []*Entry

// Totals are the figures of a List. Amounts are in the snapshot's unit.
type Totals struct {
	// Issues counts the issues that are work of their own, and Open those of them that are left.
	Issues, Open int
	// Unsized counts those of Issues that have no points, and OpenUnsized those of Open.
	Unsized, OpenUnsized int
	// Dropped counts the dropped issues. They are in no other figure.
	Dropped int

	// Total is the sum of what the issues add. It is also Done plus Left.
	Total, Done, Left points.Given
	// Team and Bot are the points that each gave, and Assumed is what stands in for the unsized issues. If the unit
	// is points, these three add up to Total.
	Team, Bot, Assumed points.Given
}

// Totals adds the list up.
func (l List) Totals() Totals {
	var t Totals
	for _, entry := range l {
		if entry.State == Dropped {
			t.Dropped++
		} else if entry.IsWork() {
			t.add(entry)
		}
	}
	t.Total = t.Done + t.Left
	for _, sum := range []*points.Given{&t.Total, &t.Done, &t.Left, &t.Team, &t.Bot, &t.Assumed} {
		*sum = sum.Rounded()
	}
	return t
}

func (t *Totals) add(work *Entry) {
	t.Issues++
	if work.State == Open {
		t.Open++
		t.Left += work.Adds
	} else {
		t.Done += work.Adds
	}

	switch work.Size.Source {
	case Team:
		t.Team += work.Size.Points
	case Bot, SilentBot:
		t.Bot += work.Size.Points
	case Nobody:
		t.Unsized++
		if work.State == Open {
			t.OpenUnsized++
		}
	}
	if work.IsAssumed {
		t.Assumed += work.Adds
	}
}

// Where returns the entries that meet a condition.
func (l List) Where(condition func(*Entry) bool) List {
	var kept List
	for _, entry := range l {
		if condition(entry) {
			kept = append(kept, entry)
		}
	}
	return kept
}

// Without returns the entries that are not among some others. If there are no others, that is the list itself.
func (l List) Without(others List) List {
	if len(others) == 0 {
		return l
	}
	isOther := make(map[*Entry]bool, len(others))
	for _, other := range others {
		isOther[other] = true
	}
	return l.Where(func(entry *Entry) bool { return !isOther[entry] })
}

// Among returns the entries that are among some issues, their children and so on.
func (l List) Among(issues List) List {
	isAmong := withDescendants(issues)
	return l.Where(func(entry *Entry) bool { return isAmong[entry] })
}

// FirstDone returns when the first piece of work in the list was done, or zero if none was done on a known day.
func (l List) FirstDone() time.Time {
	var first time.Time
	for _, entry := range l {
		if entry.showsPace() && (first.IsZero() || entry.Closed.Before(first)) {
			first = entry.Closed
		}
	}
	return first
}

// LatestClosed returns the n entries that were closed last, the latest first. It does not sort the whole list, which
// may be long.
func (l List) LatestClosed(n int) List {
	latestFirst := func(a, b *Entry) int { return b.Closed.Compare(a.Closed) }
	var latest List
	// New issues tend to be closed last, so from the end of the list few entries need to be inserted.
	for _, entry := range slices.Backward(l) {
		isFull := len(latest) == n
		if isFull && latestFirst(entry, latest[n-1]) >= 0 {
			continue
		}
		place, _ := slices.BinarySearchFunc(latest, entry, latestFirst)
		latest = slices.Insert(latest, place, entry)
		latest = latest[:min(len(latest), n)]
	}
	return latest
}

func (l List) sortByAge() {
	slices.SortFunc(l, func(a, b *Entry) int { return compareAge(a.Issue, b.Issue) })
}

func (l List) byProject() map[string]List {
	lists := map[string]List{}
	for _, entry := range l {
		lists[entry.Project] = append(lists[entry.Project], entry)
	}
	return lists
}
