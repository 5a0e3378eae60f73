package story

import (
	"regexp"
	"strconv"
	"strings"
)

// These are the words that say how an issue relates to those that it refers to.
const (
	blocksWords    = `blocks|blocking`
	blockedByWords = `blocked[ _-]by|depends[ _-](?:up)?on|dependent on|requires|waiting (?:on|for)`
	unrelatedWords = `relate[sd]|see also|duplicates?|part of|parent`
)

// These are the groups of relationOrReference. A match has one of them.
const (
	blocksGroup = iota + 1
	blockedByGroup
	unrelatedGroup
	numberGroup
)

var (
	// relationOrReference matches the words of a relation, or a reference such as "#12".
	// It leaves out a reference that follows a word or a slash, such as "acme/api#7",
	// which belongs to another repository.
	relationOrReference = regexp.MustCompile(`(?i)` +
		`\b(` + blocksWords + `)\b|` +
		`\b(` + blockedByWords + `)\b|` +
		`\b(` + unrelatedWords + `)\b|` +
		`(?:^|[^\w/&])#(\d{1,9})\b`)
	// bareNumbers matches a whole line of issue numbers without "#", such as "12, 14" or "Blocks: 3".
	bareNumbers = regexp.MustCompile(`(?i)^((` + blocksWords + `|` + blockedByWords + `): *)?\d+( *, *\d+)*$`)
	digits      = regexp.MustCompile(`\d+`)
)

// addReferences adds the issue numbers in a section's lines to m.Blocks or
// m.BlockedBy. They go to defaultList, unless the words before them on their line,
// or a heading or label above them, name another relation.
func (m *Metadata) addReferences(lines []line, defaultList *[]int) {
	// ignored takes the issues that are only related, which are no dependencies.
	var ignored []int
	for _, line := range lines {
		list := defaultList
		text := line.Prose
		if bareNumbers.MatchString(text) {
			text = digits.ReplaceAllString(text, "#$0")
		}
		for _, match := range relationOrReference.FindAllStringSubmatch(text, -1) {
			switch {
			case match[blocksGroup] != "":
				list = &m.Blocks
			case match[blockedByGroup] != "":
				list = &m.BlockedBy
			case match[unrelatedGroup] != "":
				list = &ignored
			default:
				number, _ := strconv.Atoi(match[numberGroup]) // The group is one to nine digits.
				if number > 0 {
					*list = append(*list, number)
				}
			}
		}
		// A heading, or a label such as "Blocks:", also holds for the lines below it.
		if line.heading > 0 || strings.HasSuffix(text, ":") {
			defaultList = list
		}
	}
}
