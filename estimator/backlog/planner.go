package backlog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pointbot/estimator"
	"pointbot/estimator/story"
)

// Planner estimates a backlog together with its owner.
type Planner struct {
	Estimator *estimator.Estimator
	// Terminal is nil when there is nobody to ask.
	Terminal *Terminal
	// Decisions is the path of the decision log, if one is kept. Its answers
	// are applied without asking again.
	Decisions string
	// Progress is told of each round of estimates, as by EstimateAll.
	Progress func(done, total int)
}

// Plan is a finished backlog, and what it took: split items and all.
type Plan struct {
	estimator.Batch
	Grams float64
}

// run is one planning.
type run struct {
	Planner
	log   *decisions
	grams float64
}

// Run asks for what vague items lack, estimates all items, and offers to split
// those that are too large.
func (p Planner) Run(ctx context.Context, items []estimator.Request) (Plan, error) {
	log, err := loadDecisions(p.Decisions)
	if err != nil {
		return Plan{}, err
	}
	r := &run{Planner: p, log: log}
	items = slices.Clone(items)
	for i := range items {
		if err := r.clarify(ctx, &items[i], i+1); err != nil {
			return Plan{}, err
		}
	}
	var requests []estimator.Request
	var results []estimator.Result
	for i, result := range r.estimate(ctx, items) {
		parts, estimates := items[i:i+1], []estimator.Result{result}
		if result.TooLarge() {
			if parts, estimates, err = r.split(ctx, items[i], result, len(results)+1); err != nil {
				return Plan{}, err
			}
		}
		requests, results = append(requests, parts...), append(results, estimates...)
	}
	return Plan{Batch: Summarize(requests, results), Grams: r.grams}, ctx.Err()
}

func (r *run) estimate(ctx context.Context, items []estimator.Request) []estimator.Result {
	results := r.Estimator.EstimateAll(ctx, items, r.Progress)
	for _, result := range results {
		r.grams += result.Grams
	}
	return results
}

// asking returns ask if there is somebody to answer, and else nil.
func (r *run) asking(ctx context.Context, ask func() (entry, bool)) func() (entry, bool) {
	if r.Terminal == nil || r.Terminal.gone || ctx.Err() != nil {
		return nil
	}
	return ask
}

func decisionID(kind string, s story.Story) string { return kind + "-" + s.Fingerprint()[:12] }

func (r *run) clarify(ctx context.Context, item *estimator.Request, number int) error {
	lacks := estimator.Question(item.Story)
	if lacks == "" {
		return nil
	}
	question := entry{
		ID: decisionID("clarify", item.Story), Options: []string{}, Required: new(true),
		Question: fmt.Sprintf("'%s' is too vague to estimate. %s", item.Story.Title, lacks),
	}
	decision, err := r.log.decide(question, r.asking(ctx, func() (entry, bool) {
		detail, answered := r.Terminal.ask(ctx, question.Question+" (Enter skips it.)")
		return entry{Answer: &detail}, answered
	}))
	if decision == nil || err != nil {
		return err
	}
	if *decision.Answer == "" {
		return r.log.implement(question.ID, fmt.Sprintf("item %d, left without an estimate", number))
	}
	item.Story.Description = strings.TrimSpace(item.Story.Description + "\n\n" + *decision.Answer)
	return r.log.implement(question.ID, fmt.Sprintf("the description of item %d", number))
}

// split returns the rows that stand for a large item: its sub-items, or itself.
func (r *run) split(ctx context.Context, item estimator.Request, result estimator.Result, row int) ([]estimator.Request, []estimator.Result, error) {
	offerID, partsID := decisionID("split", item.Story), decisionID("sub-items", item.Story)
	stories, err := r.agreeOnParts(ctx, item, result, offerID, partsID)
	if err != nil {
		return nil, nil, err
	}
	parts, results := []estimator.Request{item}, []estimator.Result{result}
	where := fmt.Sprintf("row %d, kept whole", row)
	if len(stories) > 0 {
		parts = slices.Repeat(parts, len(stories))
		for i := range parts {
			if parts[i].Story = stories[i]; item.StoryID != "" {
				parts[i].StoryID = fmt.Sprintf("%s.%d", item.StoryID, i+1)
			}
		}
		results = r.estimate(ctx, parts)
		where = fmt.Sprintf("rows %d to %d, in place of '%s'", row, row+len(parts)-1, item.Story.Title)
	}
	for _, id := range []string{offerID, partsID} {
		if err := r.log.implement(id, where); err != nil {
			return nil, nil, err
		}
	}
	return parts, results, nil
}
