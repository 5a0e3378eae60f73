package backlog

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"pointbot/estimator"
	"pointbot/estimator/story"
)

// Planner estimates a backlog, and asks its owner about vague and large items.
type Planner struct {
	Estimator *estimator.Estimator
	// Terminal is nil when there is nobody to ask.
	Terminal *Terminal
	// Decisions is the path of the decision log, or empty if none is kept. A
	// question that is answered in the log is not asked again.
	Decisions string
	// Progress, if set, is passed to each call of the Estimator's EstimateAll.
	Progress func(done, total int)
}

// Plan is an estimated backlog.
type Plan struct {
	estimator.Batch
	// Grams is the CO2 of all the estimates, including those of items that were then split.
	Grams float64
}

// run holds the state of one call of Planner.Run.
type run struct {
	Planner
	log   *decisionLog
	grams float64
}

// estimated is an item with its estimate.
type estimated struct {
	item   estimator.Request
	result estimator.Result
}

// Run asks for what vague items lack, estimates all items, and offers to split
// those that are too large.
func (p Planner) Run(ctx context.Context, items []estimator.Request) (Plan, error) {
	log, err := loadDecisionLog(p.Decisions)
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

	var rows []estimated
	for _, row := range r.estimate(ctx, items) {
		if !row.result.TooLarge() {
			rows = append(rows, row)
			continue
		}
		parts, err := r.split(ctx, row, len(rows)+1)
		if err != nil {
			return Plan{}, err
		}
		rows = append(rows, parts...)
	}
	return r.plan(rows), ctx.Err()
}

func (r *run) estimate(ctx context.Context, items []estimator.Request) []estimated {
	results := r.Estimator.EstimateAll(ctx, items, r.Progress)
	rows := make([]estimated, len(results))
	for i, result := range results {
		rows[i] = estimated{item: items[i], result: result}
		r.grams += result.Grams
	}
	return rows
}

func (r *run) plan(rows []estimated) Plan {
	var requests []estimator.Request
	var results []estimator.Result
	for _, row := range rows {
		requests = append(requests, row.item)
		results = append(results, row.result)
	}
	return Plan{Batch: Summarize(requests, results), Grams: r.grams}
}

// decide returns the answer to a question from the log. If the log has none, it
// calls ask, and logs both the question and the answer. answered is false if there
// is nobody to ask, or if they left without answering.
func (r *run) decide(ctx context.Context, q question, ask func() (answer, bool)) (a answer, answered bool, err error) {
	if logged, ok := r.log.answers[q.id]; ok {
		return logged, true, nil
	}
	if r.Terminal == nil || r.Terminal.closed || ctx.Err() != nil {
		return answer{}, false, nil
	}
	if err := r.log.recordQuestion(q); err != nil {
		return answer{}, false, err
	}
	a, answered = ask()
	if !answered {
		return answer{}, false, nil
	}
	if err := r.log.recordAnswer(q.id, a); err != nil {
		return answer{}, false, err
	}
	return a, true, nil
}

// questionID names a kind of question about a story. It changes when the story's
// text does, so an edited story is asked about again.
func questionID(kind string, s story.Story) string {
	const fingerprintDigits = 12
	return kind + "-" + s.Fingerprint()[:fingerprintDigits]
}

// clarify asks what a vague item lacks, and adds the answer to its description.
// number is the item's position in the list, counted from 1.
func (r *run) clarify(ctx context.Context, item *estimator.Request, number int) error {
	missing := estimator.Question(item.Story)
	if missing == "" {
		return nil
	}
	q := question{
		id:       questionID("clarify", item.Story),
		text:     vagueNote(item.Story.Title, missing),
		options:  []string{},
		required: true,
	}
	detail, answered, err := r.decide(ctx, q, func() (answer, bool) {
		text, answered := r.Terminal.ask(ctx, q.text+" (Enter skips it.)")
		return answer{text: text}, answered
	})
	if err != nil {
		return err
	}
	if !answered {
		return nil
	}
	if detail.text == "" {
		return r.log.recordApplied(q.id, fmt.Sprintf("item %d, left without an estimate", number))
	}
	item.Story.Description = strings.TrimSpace(item.Story.Description + "\n\n" + detail.text)
	return r.log.recordApplied(q.id, fmt.Sprintf("the description of item %d", number))
}
