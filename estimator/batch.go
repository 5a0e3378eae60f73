package estimator

import (
	"context"
	"sync"

	"pointbot/estimator/points"
)

// SizeAll estimates stories as one backlog, and returns the estimates in the same order.
// Stories with the strategy Rubric are shown to the model together: up to five in one pass,
// and more to a panel of three judges. Like Size, it never fails.
//
// Progress is told how many stories are done, starting with 0. It may be nil, and is never
// called concurrently.
func (e *Estimator) SizeAll(ctx context.Context, requests []Request, progress func(done, total int)) []Estimate {
	estimates := make([]Estimate, len(requests))
	counter := &progressCounter{report: progress, total: len(requests)}
	counter.add(0)

	// One prompt has one scale, so there is a group for each.
	groups := map[points.Scale]rubricGroup{}
	for i, request := range requests {
		request = e.complete(request)
		if request.Strategy != Rubric || request.Story.Title == "" {
			estimates[i] = e.Size(ctx, request)
			counter.add(thirdsPerStory)
			continue
		}
		group := groups[request.Scale]
		group.requests = append(group.requests, request)
		group.indexes = append(group.indexes, i)
		groups[request.Scale] = group
	}
	for _, group := range groups {
		for i, estimate := range e.scoreTogether(ctx, group.requests, counter) {
			estimates[group.indexes[i]] = estimate
		}
	}
	return estimates
}

// rubricGroup holds requests that are scored together, and the index of each in the whole backlog.
type rubricGroup struct {
	requests []Request
	indexes  []int
}

// thirdsPerStory is the progress that one story stands for. Each judge of a panel does a third of it.
const thirdsPerStory = panelSize

// progressCounter adds up the progress of judges who work at the same time, and reports it in whole stories.
type progressCounter struct {
	report func(done, total int)
	total  int

	mutex  sync.Mutex
	thirds int
}

func (c *progressCounter) add(thirds int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.thirds += thirds
	if c.report != nil {
		c.report(c.thirds/thirdsPerStory, c.total)
	}
}
