package estimator

import (
	"context"
	"sync"

	"pointbot/estimator/points"
)

// SizeAll estimates stories as one backlog, and returns the results in
// their order. Those that go by the rubric are scored side by side: up to five
// in one pass, more by three judges. Like Size, it never fails.
//
// Progress counts stories from 0, may be nil, and is never called concurrently.
func (e *Estimator) SizeAll(ctx context.Context, requests []Request, progress func(done, total int)) []Estimate {
	results := make([]Estimate, len(requests))
	counter := &counter{report: progress, total: len(requests)}
	counter.add(0)
	// Stories are scored side by side only with those on the same scale.
	together, places := map[points.Scale][]Request{}, map[points.Scale][]int{}
	for i, request := range requests {
		if request = e.complete(request); request.Strategy == Rubric && request.Story.Title != "" {
			together[request.Scale], places[request.Scale] = append(together[request.Scale], request), append(places[request.Scale], i)
			continue
		}
		results[i] = e.Size(ctx, request)
		counter.add(panelSize)
	}
	for scale, group := range together {
		for i, result := range e.score(ctx, group, counter) {
			results[places[scale][i]] = result
		}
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
