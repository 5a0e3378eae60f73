package schedule

import "time"

// This file holds the line for the model. A visit never calls the model. If it finds that a call is needed, its issue
// joins the line, and the visit ends. A worker later takes the turn, under a lease of its own, so the issue can
// be visited while the model works.

// Place is where an issue stands in the line. A higher place goes first. The values are stored.
type Place int

// The places.
const (
	// NotInLine is for an issue that needs no call of the model.
	NotInLine Place = iota
	// Back is for a project that has many issues in line, so that other projects' issues go first.
	Back
	// Middle is for the other issues that no command waits for.
	Middle
	// Front is for a call that a command waits for. It is also for a turn that has begun, so that it is the first to be
	// taken up if its process is killed.
	Front
)

// Turn is the part of an Entry that is about the model. The zero Turn needs no call.
type Turn struct {
	// Place is set at the end of each visit, which has found out whether a call is still needed.
	Place Place
	// Since is when the issue began to wait. It is set while the issue is in line, and while the turn has a lease.
	Since time.Time
	// Lease is set while a worker has the turn. No other worker may take it before Until.
	Lease string
	Until time.Time
}

// Take gives the turn to a worker, and reports whether it did. It does not if another worker has it.
func (t *Turn) Take(lease string, now time.Time) bool {
	if now.Before(t.Until) {
		return false
	}
	if t.Place != NotInLine {
		t.Place = Front
	}
	if t.Since.IsZero() {
		t.Since = now
	}
	t.Lease = lease
	t.Until = now.Add(LeaseLife)
	return true
}

// End ends a worker's lease. The issue stays in line if its last visit found that it needs a call.
func (t *Turn) End() {
	t.Lease = ""
	t.Until = time.Time{}
	if t.Place == NotInLine {
		t.Since = time.Time{}
	}
}

// join puts the issue in line. One that is there already never loses its place.
func (t *Turn) join(place Place, since time.Time) {
	t.Place = max(t.Place, place)
	if t.Since.IsZero() {
		t.Since = since
	}
}

// leave takes the issue out of the line. A worker that has the turn keeps it.
func (t *Turn) leave() {
	t.Place = NotInLine
	if t.Lease == "" {
		t.Since = time.Time{}
	}
}
