package estimator

import (
	"context"
	"slices"

	"pointbot/estimator/internal/llm"
	"pointbot/estimator/story"
)

// sharedStories is how many stories stand in every part of a long list, so that
// all parts are sized against the same few.
const sharedStories = 3

// vote is what one judge made of one story.
type vote struct {
	answer llm.Answer
	err    *llm.Error
	// reply is the call that it came from, whose cost sharers stories bear.
	reply   llm.Reply
	sharers int
}

// part is the stories of one call, as indexes into the whole list.
type part struct {
	shown []int
	// scored are those whose vote is taken from this call.
	scored []int
}

// judge has one model score the whole list, in as few calls as its window allows.
func (e *Estimator) judge(ctx context.Context, model string, seat int, requests []Request, done func(stories int)) (votes []vote) {
	votes = make([]vote, len(requests))
	defer e.survive(func(Failure) {})
	brief := e.client.PromptSettings(model, commonProject(requests), requests[0].Scale)
	for _, part := range divide(requests, seat, llm.RubricRoom(brief, seat)) {
		stories, titles := make([]story.Story, len(part.shown)), make([]string, len(part.shown))
		for i, index := range part.shown {
			stories[i], titles[i] = requests[index].Story, requests[index].Story.Title
		}
		reply, err := e.client.Ask(ctx, model, brief, func(brief llm.PromptSettings) llm.Prompt { return llm.Rubric(brief, stories, seat) })
		for i, answer := range reply.Scores(titles, brief.Scale) {
			if index := part.shown[i]; slices.Contains(part.scored, index) {
				votes[index] = vote{answer: answer, err: err, reply: reply, sharers: len(part.scored)}
			}
		}
		done(len(part.scored))
	}
	return votes
}

func commonProject(requests []Request) string {
	if len(requests) == 0 || slices.ContainsFunc(requests, func(r Request) bool { return r.Project != requests[0].Project }) {
		return ""
	}
	return requests[0].Project
}

// order gives each judge the list in another order: as it is, backwards, or
// every second story first. At temperature 0, one model with one prompt would
// be the same judge three times.
func order(count, seat int) []int {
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

// divide cuts a judge's list into parts that each fit a room of tokens.
func divide(requests []Request, seat, room int) []part {
	if len(requests) == 0 {
		return nil
	}
	sizes, total := make([]int, len(requests)), 0
	for i, request := range requests {
		sizes[i] = llm.RubricTokens(request.Story)
		total += sizes[i]
	}
	ordered := order(len(requests), seat)
	if total <= room {
		return []part{{shown: ordered, scored: ordered}}
	}
	var shared []int
	sharedSize := 0
	for i := range sharedStories {
		index := (2*i + 1) * len(requests) / (2 * sharedStories)
		if !slices.Contains(shared, index) && sharedSize+sizes[index] <= room/3 {
			shared, sharedSize = append(shared, index), sharedSize+sizes[index]
		}
	}
	parts, used := []part{{shown: slices.Clone(shared), scored: slices.Clone(shared)}}, sharedSize
	for _, index := range ordered {
		if slices.Contains(shared, index) {
			continue
		}
		if used+sizes[index] > room && used > sharedSize {
			parts, used = append(parts, part{shown: slices.Clone(shared)}), sharedSize
		}
		last := &parts[len(parts)-1]
		last.shown, last.scored, used = append(last.shown, index), append(last.scored, index), used+sizes[index]
	}
	return parts
}
