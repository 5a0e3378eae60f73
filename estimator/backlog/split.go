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

// These are the options of the two questions about splitting an item.
const (
	optionYes  = "yes"
	optionNo   = "no"
	optionEdit = "edit"
)

// split offers to split a large item. It returns the item's estimated sub-items,
// or the item itself if it stays whole. rowNumber is the item's row in the
// finished table, counted from 1.
func (r *run) split(ctx context.Context, large estimated, rowNumber int) ([]estimated, error) {
	s := large.item.Story
	offer := question{
		id: questionID("split", s),
		text: fmt.Sprintf("'%s' has %s points. Split it into smaller stories?",
			s.Title, large.result.Estimate().Points),
		options: []string{optionNo, optionYes},
	}
	review := question{
		id:      questionID("sub-items", s),
		text:    fmt.Sprintf("Use these sub-items in place of '%s'?", s.Title),
		options: []string{optionYes, optionEdit, optionNo},
	}
	parts, err := r.agreeOnParts(ctx, large.item, offer, review)
	if err != nil {
		return nil, err
	}

	rows := []estimated{large}
	where := fmt.Sprintf("row %d, kept whole", rowNumber)
	if len(parts) > 0 {
		rows = r.estimate(ctx, subItems(large.item, parts))
		where = fmt.Sprintf("rows %d to %d, in place of '%s'", rowNumber, rowNumber+len(parts)-1, s.Title)
	}
	if err := r.log.recordApplied(offer.id, where); err != nil {
		return nil, err
	}
	if err := r.log.recordApplied(review.id, where); err != nil {
		return nil, err
	}
	return rows, nil
}

// subItems makes an item of each part. The parts of "SHOP-7" get the ids "SHOP-7.1", "SHOP-7.2" and so on.
func subItems(parent estimator.Request, parts []story.Story) []estimator.Request {
	items := make([]estimator.Request, len(parts))
	for i, part := range parts {
		item := parent
		item.Story = part
		if parent.StoryID != "" {
			item.StoryID = fmt.Sprintf("%s.%d", parent.StoryID, i+1)
		}
		items[i] = item
	}
	return items
}

// agreeOnParts asks whether to split an item, and if so, into what. It returns no
// parts if the item is to stay whole.
func (r *run) agreeOnParts(ctx context.Context, item estimator.Request, offer, review question) ([]story.Story, error) {
	choice, answered, err := r.decide(ctx, offer, func() (answer, bool) {
		option, answered := r.Terminal.choose(ctx, offer.text, offer.options)
		return answer{text: option}, answered
	})
	if err != nil {
		return nil, err
	}
	if !answered || choice.text != optionYes {
		return nil, nil
	}
	agreed, _, err := r.decide(ctx, review, func() (answer, bool) { return r.reviewProposal(ctx, item, review) })
	if err != nil {
		return nil, err
	}
	return agreed.items, nil
}

// reviewProposal shows the sub-items that the model proposes, and lets the person
// accept, edit or reject them. If the model fails, they can type their own.
func (r *run) reviewProposal(ctx context.Context, item estimator.Request, review question) (answer, bool) {
	proposed, err := r.Estimator.Propose(ctx, item)
	if err != nil {
		r.Terminal.printf("There is no proposal: %s.\n", err)
		return r.editParts(ctx, nil)
	}
	for i, part := range proposed {
		line := strings.TrimSuffix(part.Title+": "+part.Description, ": ")
		r.Terminal.printf("  %d. %s\n", i+1, table.Printable(line))
	}
	option, answered := r.Terminal.choose(ctx, review.text, review.options)
	if !answered {
		return answer{}, false
	}
	switch option {
	case optionEdit:
		return r.editParts(ctx, proposed)
	case optionYes:
		return answer{text: optionYes, items: proposed}, true
	default:
		return answer{text: optionNo}, true
	}
}

// editParts reads sub-items from the terminal, one on each line.
func (r *run) editParts(ctx context.Context, proposed []story.Story) (answer, bool) {
	r.Terminal.printf("Type the sub-items, one a line, and end with an empty line.")
	if len(proposed) > 0 {
		r.Terminal.printf(" To keep a proposed one, type its number.")
	}
	r.Terminal.printf("\n")
	var parts []story.Story
	for {
		line, answered := r.Terminal.ask(ctx, ">")
		if line != "" {
			parts = append(parts, typedPart(line, proposed))
			continue
		}
		// Ctrl-D after some parts ends the list as an empty line does, but Ctrl-C discards it.
		endedByCtrlD := len(parts) > 0 && ctx.Err() == nil
		return answer{text: optionEdit, items: parts}, answered || endedByCtrlD
	}
}

// typedPart reads a line that is either the number of a proposed part or the title of a new one.
func typedPart(line string, proposed []story.Story) story.Story {
	number, err := strconv.Atoi(line)
	if err == nil && number >= 1 && number <= len(proposed) {
		return proposed[number-1]
	}
	return story.Story{Title: strings.TrimPrefix(line, "- ")}.Trimmed()
}
