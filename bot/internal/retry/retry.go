// Package retry says how long the bot waits before it tries something again. Every such wait is a Policy in
// this file. The package does no I/O, and never waits itself.
package retry

import (
	"math/rand/v2"
	"time"
)

// These policies double the wait with each failure. Use them with AfterFailures.
var (
	// Request is for a visit, a trial or a command at the terminal that failed for a transient reason.
	Request = Policy{First: 500 * time.Millisecond, Longest: 2 * time.Minute, Jitter: true}
	// ModelDown is for an issue whose estimate failed because the model's server did.
	ModelDown = Policy{First: 2 * time.Second, Longest: time.Hour}
	// NoAnswer is for an issue whose estimate failed because the model's answer held no points.
	NoAnswer = Policy{First: 30 * time.Second, Longest: time.Minute}
	// Listing is for a sweep, or a search for projects, that failed for a transient reason. Neither waits longer than
	// the usual time between sweeps.
	Listing = Policy{First: 10 * time.Second, Longest: time.Hour}
	// Message is for a chat message whose post failed for a transient reason.
	Message = Policy{First: time.Second, Longest: 5 * time.Minute}
	// Lease is for a worker that waits for another to let go of an issue.
	Lease = Policy{First: 10 * time.Millisecond, Longest: 200 * time.Millisecond}
)

// These policies wait for a share of the time that has passed so far. Use them with AfterLasting.
var (
	// ModelProbe is for the one estimate at a time that finds out whether the model's server is back.
	ModelProbe = Policy{First: time.Second, Longest: time.Minute, Divisor: 10}
	// LostAccess is for the sweep of a project that the bot may no longer read.
	LostAccess = Policy{First: 15 * time.Second, Longest: time.Hour, Divisor: 10}
	// QueuedJob is for the check that an issue's job still waits in the queue, and has not been lost.
	QueuedJob = Policy{First: 10 * time.Second, Longest: 10 * time.Minute, Divisor: 2}
)

// RefusedMessage is the wait of a chat message that was refused, which takes a person to fix.
const RefusedMessage = time.Hour

// LongestRetryAfter limits the wait that a server can ask for in a Retry-After header.
const LongestRetryAfter = time.Hour

// Policy is a wait that grows from First to Longest.
type Policy struct {
	First, Longest time.Duration
	// Divisor is what AfterLasting divides the time so far by.
	Divisor time.Duration
	// Jitter shortens each wait at random by up to half, so that work that failed together is not tried again
	// together.
	Jitter bool
}

// AfterFailures returns the wait after a number of failures in a row.
func (p Policy) AfterFailures(failures int) time.Duration {
	wait := p.First
	for doubled := 1; doubled < failures && wait < p.Longest; doubled++ {
		wait *= 2
	}
	return p.limit(wait)
}

// AfterLasting returns the wait when a problem has lasted for some time.
func (p Policy) AfterLasting(lasted time.Duration) time.Duration {
	return p.limit(max(lasted/p.Divisor, p.First))
}

func (p Policy) limit(wait time.Duration) time.Duration {
	wait = min(wait, p.Longest)
	if p.Jitter {
		return wait/2 + rand.N(wait/2)
	}
	return wait
}
