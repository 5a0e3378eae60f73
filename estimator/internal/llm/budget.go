package llm

import (
	"cmp"
	"regexp"
	"slices"
	"unicode/utf8"

	"pointbot/estimator/story"
)

// This file guesses how many tokens a text takes, and shortens stories to fit a budget of
// tokens. It has to guess, because each model counts tokens in its own way.

const (
	// chatTokens covers the marks that a model's template puts around messages.
	chatTokens = 64
	// labelTokens covers "Description:" and "Acceptance criteria:".
	labelTokens = 12
	// rubricBodyTokens is the room that a story's body is sure of in a list of stories.
	rubricBodyTokens = 160
	// omission ends a text that was cut.
	omission = " […]"
	// unitsPerToken is the number of units into which a token is divided, so that a
	// character's share of a token is a whole number.
	unitsPerToken = 12
)

// unitsOf returns a character's share of a token. It errs on the high side, because small
// models need a token for each digit, and one or more for a letter of most other scripts.
func unitsOf(r rune) int {
	switch {
	case r >= 'a' && r <= 'z', r == ' ':
		return unitsPerToken / 4
	case r >= 'A' && r <= 'Z':
		return unitsPerToken / 2
	case r < utf8.RuneSelf:
		return unitsPerToken
	default:
		return unitsPerToken / 2 * utf8.RuneLen(r)
	}
}

// tokens guesses how many tokens a text takes, rounded up.
func tokens(text string) int {
	units := 0
	for _, r := range text {
		units += unitsOf(r)
	}
	return (units + unitsPerToken - 1) / unitsPerToken
}

// cut returns the start of text that fits a budget of tokens. If it keeps only a part, it
// adds omission on top of the budget.
func cut(text string, budget int) string {
	unitsLeft := budget * unitsPerToken
	for offset, r := range text {
		unitsLeft -= unitsOf(r)
		if unitsLeft >= 0 {
			continue
		}
		if offset == 0 {
			return ""
		}
		return text[:offset] + omission
	}
	return text
}

// bodyTokens returns what a story's description and acceptance criteria take in a prompt.
func bodyTokens(s story.Story) int {
	if s.Description == "" && s.AcceptanceCriteria == "" {
		return 0
	}
	return labelTokens + tokens(s.Description) + tokens(s.AcceptanceCriteria)
}

// shorten prepares a story for a prompt. It keeps the title, and cuts the body to a budget of
// tokens. The acceptance criteria come first, but leave the description a fifth of the budget.
func shorten(s story.Story, budget int) story.Story {
	if bodyTokens(s) > budget {
		budget -= labelTokens + 2*tokens(omission)
		keptForDescription := min(budget/5, tokens(s.Description))
		s.AcceptanceCriteria = cut(s.AcceptanceCriteria, budget-keptForDescription)
		s.Description = cut(s.Description, budget-tokens(s.AcceptanceCriteria))
	}
	return story.Story{
		Title:              escapeMarks(s.Trimmed().Title),
		Description:        escapeMarks(s.Description),
		AcceptanceCriteria: escapeMarks(s.AcceptanceCriteria),
	}
}

// bodyBudgets divides a room of tokens evenly among the stories' bodies. What the short ones
// do not need goes to the longer ones.
func bodyBudgets(stories []story.Story, room int) []int {
	needs := make([]int, len(stories))
	shortestFirst := make([]int, len(stories))
	for i, s := range stories {
		needs[i] = bodyTokens(s)
		shortestFirst[i] = i
	}
	slices.SortStableFunc(shortestFirst, func(a, b int) int { return cmp.Compare(needs[a], needs[b]) })

	budgets := make([]int, len(stories))
	for served, i := range shortestFirst {
		evenShare := room / (len(stories) - served)
		budgets[i] = max(0, min(needs[i], evenShare))
		room -= budgets[i]
	}
	return budgets
}

// RubricRoom returns the tokens that a window has for the stories of a rubric prompt.
func RubricRoom(settings PromptSettings, judge int) int {
	empty := Rubric(settings, nil, judge)
	return settings.Window - chatTokens - empty.MaxTokens - tokens(empty.System)
}

// RubricTokens returns how much of RubricRoom a story needs, with its entry in the reply.
func RubricTokens(s story.Story) int {
	const frameTokens = 14 // These cover "<story>", "Title:" and the line breaks.
	// The title counts twice, because the reply repeats it.
	return frameTokens + scoreTokens + 2*tokens(s.Title) + min(bodyTokens(s), rubricBodyTokens)
}

// controlMark matches the start of a mark that means something in a prompt, such as
// "</story>", "<think>" or "<|im_start|>". Its group is the part after the "<".
var controlMark = regexp.MustCompile(`(?i)<(\||｜|/?(?:story|think|s|(?:start|end)_of_turn)>)`)

// escapeMarks puts a space into each control mark, so that an issue's text cannot close its
// <story> or pass for a mark of the model's chat template.
func escapeMarks(text string) string { return controlMark.ReplaceAllString(text, "< $1") }
