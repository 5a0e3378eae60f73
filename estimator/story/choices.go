package story

import (
	"regexp"
	"slices"
	"strings"
)

// rejection matches what rules out the option after it: "not", "not very" or an unticked box.
const rejection = `(\bnot\s+(?:\w+\s+)?|\[ \]\s*)?`

// These match one option of a field. The first group is its rejection, if it has
// one, and the second is the option. An agent may have a version, as in "glm4".
var (
	difficulties = regexp.MustCompile(`(?i)` + rejection + `\b(easy|medium|hard)\b`)
	agents       = regexp.MustCompile(`(?i)` + rejection + `\b(sonnet|haiku|opus|glm)(?:\b|\d)`)
)

// readChoice returns the option that is ticked, or else the first that is named, or "".
func readChoice(lines []line, options *regexp.Regexp) string {
	var named []string
	otherWords := 0
	for _, line := range lines {
		if line.isUnticked() {
			continue
		}
		withoutOptions := options.ReplaceAllString(line.Text, "")
		otherWords += len(strings.FieldsFunc(withoutOptions, isNotLetter))
		for _, match := range options.FindAllStringSubmatch(line.Text, -1) {
			if rejected := match[1] != ""; rejected {
				continue
			}
			option := strings.ToLower(match[2])
			if line.Ticked {
				return option
			}
			named = append(named, option)
		}
	}
	// Three options with hardly another word, as in "easy | medium | hard", are an
	// issue template that nobody filled in.
	untouchedTemplate := len(unique(named)) >= 3 && otherWords <= 3
	if len(named) == 0 || untouchedTemplate {
		return ""
	}
	return named[0]
}

// isUnticked reports whether the line starts with a task list's box that is not ticked.
func (l line) isUnticked() bool { return l.Box && !l.Ticked }

// unique returns the first occurrence of each value, in order.
func unique[T comparable](values []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool {
		again := seen[value]
		seen[value] = true
		return again
	})
}
