package estimator

import (
	"context"
	"slices"

	"pointbot/estimator/internal/llm"
	"pointbot/estimator/story"
)

// judge is one model that scores a list of stories by the rubric.
type judge struct {
	model string
	// seat is 0, 1 or 2. It chooses the judge's role in the prompt, and its order of the stories.
	seat int
}

// judgement is what one judge made of one story.
type judgement struct {
	// answer is zero if the call failed, or if the model left the story out.
	answer llm.Answer
	err    *llm.Error
	// reply is that of the whole call, and storiesInCall is how many stories share its cost.
	reply         llm.Reply
	storiesInCall int
}

// askJudge has one judge score the whole list, in as few calls as the model's window allows.
// It calls done after each call. If it panics, the stories that are left get no answer.
func (e *Estimator) askJudge(
	ctx context.Context,
	judge judge,
	requests []Request,
	done func(stories int),
) (judgements []judgement) {
	judgements = make([]judgement, len(requests))
	defer e.recoverAsFailure(func(Failure) {})
	settings := e.client.PromptSettings(judge.model, commonProject(requests), requests[0].Scale)
	for _, part := range divide(requests, judge.seat, llm.RubricRoom(settings, judge.seat)) {
		stories := make([]story.Story, len(part.shown))
		titles := make([]string, len(part.shown))
		for i, index := range part.shown {
			stories[i] = requests[index].Story
			titles[i] = requests[index].Story.Title
		}
		reply, err := e.client.Ask(ctx, judge.model, settings, func(settings llm.PromptSettings) llm.Prompt {
			return llm.Rubric(settings, stories, judge.seat)
		})
		// A failed call has no text, so each of its stories gets the error and no answer.
		for i, answer := range reply.Scores(titles, settings.Scale) {
			index := part.shown[i]
			if !slices.Contains(part.scored, index) {
				continue
			}
			judgements[index] = judgement{
				answer:        answer,
				err:           err,
				reply:         reply,
				storiesInCall: len(part.scored),
			}
		}
		done(len(part.scored))
	}
	return judgements
}

// commonProject returns the project of the requests, or "" if they are not all of the same one.
func commonProject(requests []Request) string {
	if len(requests) == 0 {
		return ""
	}
	for _, request := range requests {
		if request.Project != requests[0].Project {
			return ""
		}
	}
	return requests[0].Project
}

// orderFor returns the indexes of a list in the order in which a judge sees them: as they are,
// backwards, or with the odd indexes first. At temperature 0, one model with one prompt would
// give the same answer three times.
func orderFor(seat, count int) []int {
	indexes := make([]int, count)
	for i := range indexes {
		indexes[i] = i
	}
	switch seat {
	case 1:
		slices.Reverse(indexes)
	case 2:
		slices.SortStableFunc(indexes, func(a, b int) int { return b%2 - a%2 })
	}
	return indexes
}

// listPart is the stories of one call, as indexes into the whole list.
type listPart struct {
	// shown are the stories in the prompt.
	shown []int
	// scored are those of them whose answer is taken from this call.
	scored []int
}

// divide cuts a judge's list into parts that each fit a room of tokens.
//
// If there are several parts, a few reference stories are shown in every one, so that the model
// sizes all parts against the same stories. Their own answers are taken from the first part.
func divide(requests []Request, seat, room int) []listPart {
	if len(requests) == 0 {
		return nil
	}
	tokens := make([]int, len(requests))
	total := 0
	for i, request := range requests {
		tokens[i] = llm.RubricTokens(request.Story)
		total += tokens[i]
	}
	ordered := orderFor(seat, len(requests))
	if total <= room {
		return []listPart{{shown: ordered, scored: ordered}}
	}

	references, referenceTokens := chooseReferences(tokens, room)
	var parts []listPart
	part := listPart{shown: slices.Clone(references), scored: slices.Clone(references)}
	used := referenceTokens
	for _, index := range ordered {
		if slices.Contains(references, index) {
			continue
		}
		// Each part takes at least one story of its own, even one that is too long for it.
		hasOwnStory := used > referenceTokens
		if hasOwnStory && used+tokens[index] > room {
			parts = append(parts, part)
			part = listPart{shown: slices.Clone(references)}
			used = referenceTokens
		}
		part.shown = append(part.shown, index)
		part.scored = append(part.scored, index)
		used += tokens[index]
	}
	return append(parts, part)
}

// chooseReferences picks the stories that are shown in every part, given each story's tokens.
// They are the ones in the middle of each third of the list, as far as they fit a third of the room.
func chooseReferences(tokens []int, room int) (indexes []int, used int) {
	const references = 3
	for i := range references {
		index := (2*i + 1) * len(tokens) / (2 * references)
		fits := used+tokens[index] <= room/3
		if fits && !slices.Contains(indexes, index) {
			indexes = append(indexes, index)
			used += tokens[index]
		}
	}
	return indexes, used
}
