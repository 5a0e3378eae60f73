package backlog

import (
	"context"
	"fmt"
	"strconv"
	"strings"

	"pointbot/estimator"
	"pointbot/estimator/story"
	"pointbot/internal/plumbing/table"
)

const (
	yes  = "yes"
	no   = "no"
	edit = "edit"
)

// agreeOnParts returns the sub-items that the person wants, or none.
func (r *run) agreeOnParts(ctx context.Context, item estimator.Request, result estimator.Result, offerID, partsID string) ([]story.Story, error) {
	offer := entry{
		ID: offerID, Options: []string{no, yes}, Required: new(false),
		Question: fmt.Sprintf("'%s' has %s points. Split it into smaller stories?", item.Story.Title, result.Estimate().Points),
	}
	decision, err := r.log.decide(offer, r.asking(ctx, func() (entry, bool) {
		option, answered := r.Terminal.choose(ctx, offer.Question, offer.Options)
		return entry{Answer: &option}, answered
	}))
	if decision == nil || err != nil || *decision.Answer != yes {
		return nil, err
	}
	review := entry{
		ID: partsID, Options: []string{yes, edit, no}, Required: new(false),
		Question: fmt.Sprintf("Use these sub-items in place of '%s'?", item.Story.Title),
	}
	decision, err = r.log.decide(review, r.asking(ctx, func() (entry, bool) { return r.review(ctx, item, review) }))
	if decision == nil || err != nil {
		return nil, err
	}
	return decision.Items, nil
}

// review shows the model's proposal, and lets the person take, change or drop it.
func (r *run) review(ctx context.Context, item estimator.Request, question entry) (entry, bool) {
	option, answered := edit, true
	parts, err := r.Estimator.Propose(ctx, item)
	if err != nil {
		r.Terminal.say("There is no proposal: %s.\n", err)
	} else {
		for i, part := range parts {
			r.Terminal.say("  %d. %s\n", i+1, table.Printable(strings.TrimSuffix(part.Title+": "+part.Description, ": ")))
		}
		option, answered = r.Terminal.choose(ctx, question.Question, question.Options)
	}
	switch option {
	case edit:
		parts, answered = r.Terminal.edit(ctx, parts)
	case no:
		parts = nil
	}
	return entry{Answer: &option, Items: parts}, answered
}

func (t *Terminal) edit(ctx context.Context, proposed []story.Story) (parts []story.Story, answered bool) {
	t.say("Type the sub-items, one a line, and end with an empty line.")
	if len(proposed) > 0 {
		t.say(" A number alone keeps that proposal.")
	}
	t.say("\n")
	for {
		line, answered := t.ask(ctx, ">")
		if line == "" {
			return parts, answered || len(parts) > 0 && ctx.Err() == nil
		}
		if n, err := strconv.Atoi(line); err == nil && n >= 1 && n <= len(proposed) {
			parts = append(parts, proposed[n-1])
		} else {
			parts = append(parts, story.Story{Title: strings.TrimPrefix(line, "- ")}.Trimmed())
		}
	}
}
