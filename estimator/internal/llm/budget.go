package llm

import (
	"cmp"
	"regexp"
	"slices"
	"unicode/utf8"

	"pointbot/estimator/story"
)

const (
	// chatTokens covers the marks that a model's template puts around messages.
	chatTokens = 64
	// labelTokens covers "Description:" and "Acceptance criteria:".
	labelTokens = 12
	// rubricDetail is the least of a story's text that a list must have room for.
	rubricDetail = 160
	omission     = " […]"
)

// weight is a letter's share of a token, in twelfths. It errs on the high side
// for the tokenizers of small models, which spell digits and most scripts out.
func weight(r rune) int {
	switch {
	case r >= 'a' && r <= 'z', r == ' ':
		return 3
	case r >= 'A' && r <= 'Z':
		return 6
	case r < utf8.RuneSelf:
		return 12
	default:
		return 6 * utf8.RuneLen(r)
	}
}

func tokens(text string) int {
	twelfths := 0
	for _, r := range text {
		twelfths += weight(r)
	}
	return (twelfths + 11) / 12
}

// cut returns the start of text that fits a budget of tokens.
func cut(text string, budget int) string {
	left := budget * 12
	for at, r := range text {
		if left -= weight(r); left < 0 {
			if at == 0 {
				return ""
			}
			return text[:at] + omission
		}
	}
	return text
}

func detailTokens(s story.Story) int {
	if s.Description == "" && s.AcceptanceCriteria == "" {
		return 0
	}
	return labelTokens + tokens(s.Description) + tokens(s.AcceptanceCriteria)
}

// shorten keeps the title, and spends a budget on the acceptance criteria
// first. The description is sure of a fifth.
func shorten(s story.Story, budget int) story.Story {
	if detailTokens(s) > budget {
		budget -= labelTokens + 2*tokens(omission)
		s.AcceptanceCriteria = cut(s.AcceptanceCriteria, budget-min(budget/5, tokens(s.Description)))
		s.Description = cut(s.Description, budget-tokens(s.AcceptanceCriteria))
	}
	return story.Story{Title: plain(s.Trimmed().Title), Description: plain(s.Description), AcceptanceCriteria: plain(s.AcceptanceCriteria)}
}

// shares divides room evenly among stories. What short ones leave goes to the long.
func shares(stories []story.Story, room int) []int {
	order, given := make([]int, len(stories)), make([]int, len(stories))
	for i, s := range stories {
		order[i], given[i] = i, detailTokens(s)
	}
	slices.SortStableFunc(order, func(a, b int) int { return cmp.Compare(given[a], given[b]) })
	for served, i := range order {
		given[i] = max(0, min(given[i], room/(len(order)-served)))
		room -= given[i]
	}
	return given
}

// RubricRoom returns the tokens that a window has for the stories of a rubric prompt.
func RubricRoom(brief Brief, judge int) int {
	empty := Rubric(brief, nil, judge)
	return brief.Window - chatTokens - empty.MaxTokens - tokens(empty.System)
}

// RubricTokens returns what a story needs of that room, with its reply.
func RubricTokens(s story.Story) int {
	const frame = 14 // "<story>", "Title:" and the line breaks
	return frame + scoreTokens + 2*tokens(s.Title) + min(detailTokens(s), rubricDetail)
}

var controlMark = regexp.MustCompile(`(?i)<(\||｜|/?(?:story|think|s|(?:start|end)_of_turn)>)`)

// plain keeps text from closing its <story> or passing for a chat template's mark.
func plain(text string) string { return controlMark.ReplaceAllString(text, "< $1") }
