package llm

import (
	"cmp"
	"slices"

	"pointbot/estimator/points"
)

// titleKeys are the keys under which models put a story's title, in order of preference.
var titleKeys = []string{"item_name", "title", "name"}

// Scores reads a rubric reply. It returns one Answer for each title, which is zero if the
// model left the story out.
func (r Reply) Scores(titles []string, scale points.Scale) []Answer {
	entries := findObjects(r.spoken(), func(o object) bool { return o.isRubricEntry(scale) })
	answers := make([]Answer, len(titles))
	if len(titles) == 1 && len(entries) == 0 {
		// With only one story, an answer in any form must be about that story.
		answers[0] = r.Estimate(scale)
		return answers
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.text(titleKeys...)
	}
	for title, entry := range matchTitles(titles, names) {
		if entry != unmatched {
			answers[title] = entries[entry].score(scale)
			answers[title].Source = entries[entry].source
		}
	}
	return answers
}

// isRubricEntry reports whether the object scores one story. The object that holds the
// list of entries is not one, even if it has points as a total.
func (o object) isRubricEntry(scale points.Scale) bool {
	if o.has("items") || o.score(scale).Points == 0 {
		return false
	}
	return o.has("complexity") || o.text(titleKeys...) != ""
}

// score reads one story's entry. Its points are the highest of the three factors, whatever
// points the model wrote. Only if a factor is missing do the model's points count as well.
func (o object) score(scale points.Scale) Answer {
	complexity := readPoints(o.text("complexity"), scale)
	effort := readPoints(o.text("effort"), scale)
	risk := readPoints(o.text("risk"), scale)
	answer := highest(complexity, effort, risk)
	if complexity.Points == 0 || effort.Points == 0 || risk.Points == 0 {
		return highest(o.answer(scale), answer)
	}
	answer.Complexity = complexity.Points
	answer.Effort = effort.Points
	answer.Risk = risk.Points
	answer.Reasoning = o.text(reasoningKeys...)
	return answer
}

// highest returns the first of the answers that have the most points.
func highest(answers ...Answer) Answer {
	return slices.MaxFunc(answers, func(a, b Answer) int { return cmp.Compare(a.Points, b.Points) })
}
