package llm

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"pointbot/estimator/points"
)

var nameFields = []string{"item_name", "title", "name"}

// Scores reads a rubric reply: one Answer for each title, and none where the
// model passed a story over.
func (r Reply) Scores(titles []string, scale points.Scale) []Answer {
	entries := objects(r.spoken(), func(o object) bool {
		return !o.has("items") && o.score(scale).Points > 0 && (o.has("complexity") || o.text(nameFields...) != "")
	})
	answers := make([]Answer, len(titles))
	if len(titles) == 1 && len(entries) == 0 {
		answers[0] = r.Estimate(scale)
		return answers
	}
	names := make([]string, len(entries))
	for i, entry := range entries {
		names[i] = entry.text(nameFields...)
	}
	for title, entry := range match(titles, names) {
		if entry >= 0 {
			answers[title] = entries[entry].score(scale)
			answers[title].Source = entries[entry].source
		}
	}
	return answers
}

// score takes the highest factor, whatever the model made of them itself.
func (o object) score(scale points.Scale) Answer {
	complexity, effort, risk := value(o.text("complexity"), scale), value(o.text("effort"), scale), value(o.text("risk"), scale)
	byPoints := func(a, b Answer) int { return cmp.Compare(a.Points, b.Points) }
	highest := slices.MaxFunc([]Answer{complexity, effort, risk}, byPoints)
	if complexity.Points == 0 || effort.Points == 0 || risk.Points == 0 {
		return slices.MaxFunc([]Answer{o.answer(scale), highest}, byPoints)
	}
	highest.Complexity, highest.Effort, highest.Risk = complexity.Points, effort.Points, risk.Points
	highest.Reasoning = o.text("reasoning", "explanation")
	return highest
}

// match returns the index of each title's name, or -1. Models shorten, number
// and reword titles, so it tries ever looser rules on what is left.
func match(titles, names []string) []int {
	matched := slices.Repeat([]int{-1}, len(titles))
	titleKeys, nameKeys := keys(titles), keys(names)
	taken := make([]bool, len(names))
	// A name that is some story's title never stands for another story.
	foreign := func(name int) bool { return !slices.Contains(titleKeys, nameKeys[name]) }
	related := func(title, name int) bool {
		return strings.Contains(titleKeys[title], nameKeys[name]) || strings.Contains(nameKeys[name], titleKeys[title])
	}
	for _, rule := range []func(title, name int) bool{
		func(title, name int) bool { return titles[title] == names[name] },
		func(title, name int) bool { return titleKeys[title] == nameKeys[name] },
		func(title, name int) bool {
			for other := range titles {
				if matched[other] < 0 && related(other, name) != (other == title) {
					return false
				}
			}
			return foreign(name)
		},
		func(title, name int) bool {
			return len(titles) == len(names) && title == name && foreign(name) &&
				(len(titles) == 1 || names[name] == "" || reworded(titleKeys[title], nameKeys[name]))
		},
	} {
		for title := range titles {
			for name := 0; name < len(names) && matched[title] < 0; name++ {
				if !taken[name] && rule(title, name) {
					matched[title], taken[name] = name, true
				}
			}
		}
	}
	return matched
}

var titleLabel = regexp.MustCompile(`^\s*(?:\d+[.)]\s|title:)`)

// keys reduces each text to its words in lower case, with a space around each.
func keys(texts []string) []string {
	reduced := make([]string, len(texts))
	for i, text := range texts {
		text = titleLabel.ReplaceAllString(strings.ToLower(text), "")
		words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
		reduced[i] = " " + strings.Join(words, " ") + " "
	}
	return reduced
}

// reworded reports whether name has a word of the title's, and no number that the title lacks.
func reworded(title, name string) bool {
	shared := false
	for word := range strings.FieldsSeq(name) {
		inTitle := strings.Contains(title, " "+word+" ")
		if !inTitle && strings.ContainsFunc(word, unicode.IsDigit) {
			return false
		}
		shared = shared || inTitle && len(word) > 3
	}
	return shared
}
