package story

import (
	"regexp"
	"strings"
	"unicode"

	"pointbot/internal/plumbing/words"
)

// section is a part of an issue's body that pointbot knows by its name.
type section int

// The sections are numbered as the groups of sectionNames are.
const (
	noSection section = iota
	descriptionSection
	acceptanceSection
	contextSection
	difficultySection
	agentSection
	blocksSection
	blockedBySection
)

// isMetadata reports whether the section holds a field of Metadata, and not a part of the Story.
func (s section) isMetadata() bool { return s > acceptanceSection }

// sectionNames matches the names that people give to the sections, in lower
// case. It has one group for each section, in the order of the constants above.
var sectionNames = regexp.MustCompile(`^(?:` +
	`(description|summary|user story)|` +
	`(acceptance(?: criteria| criterion| tests?)?|ac|definition of done|done when|success criteria)|` +
	`(context (?:estimate|estimation|size|budget)|estimated (?:context|tokens)|token (?:estimate|budget))|` +
	`((?:estimated )?difficulty(?: level)?)|` +
	`((?:(?:recommended|assigned|suggested) )?agent(?: assignment| recommendation)?|recommended model)|` +
	`(` + blocksWords + `)|` +
	`(dependenc(?:y|ies)|blockers|` + blockedByWords + `))$`)

// remark matches words in brackets, as in "Acceptance criteria (draft)".
var remark = regexp.MustCompile(`\(.*\)`)

// sectionNamed returns the section that a heading or a label names, or noSection.
// It ignores letter case, numbering, emoji and a remark in brackets.
func sectionNamed(label string) section {
	const longestLabel = 80
	if len(label) > longestLabel {
		return noSection
	}
	label = remark.ReplaceAllString(strings.ToLower(label), "")
	label = strings.TrimLeftFunc(label, isNotLetter)
	if words.HeadsCriteria(label) {
		return acceptanceSection
	}
	parts := strings.FieldsFunc(label, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	match := sectionNames.FindStringSubmatch(strings.Join(parts, " "))
	for group := 1; group < len(match); group++ {
		if match[group] != "" {
			return section(group)
		}
	}
	return noSection
}

func isNotLetter(r rune) bool { return !unicode.IsLetter(r) }
