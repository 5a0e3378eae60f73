package estimator

import (
	"context"
	"sync"
)

// EstimateAll estimates stories as one backlog, and returns the results in
// their order. Those that go by the rubric are scored side by side: up to five
// in one pass, more by three judges. Like Estimate, it never fails.
//
// Progress counts stories from 0, may be nil, and is never called concurrently.
func (e *Estimator) EstimateAll(ctx context.Context, requests []Request, progress func(done, total int)) []Result {
	results := make([]Result, len(requests))
	counter := &counter{report: progress, total: len(requests)}
	counter.add(0)
	var together []Request
	var places []int
	for i, request := range requests {
		if request = e.complete(request); request.Strategy == Rubric && request.Story.Title != "" {
			together, places = append(together, request), append(places, i)
			continue
		}
		results[i] = e.Estimate(ctx, request)
		counter.add(panelSize)
	}
	for i, result := range e.score(ctx, together, counter) {
		results[places[i]] = result
	}
	return results
}

// counter counts progress in thirds of a story, because each judge does one.
type counter struct {
	report func(done, total int)
	total  int

	mutex  sync.Mutex
	thirds int
}

func (c *counter) add(thirds int) {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.thirds += thirds; c.report != nil {
		c.report(c.thirds/panelSize, c.total)
	}
}
