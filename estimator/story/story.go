// Package story reads an issue's Markdown. It separates the Story, which is the
// text that is estimated, from Metadata such as the difficulty.
package story

import (
	"crypto/sha256"
	"encoding/hex"
	"regexp"
	"strings"
)

// MaxTitle is the length of the longest title, in characters.
const MaxTitle = 500

// Story is the text that an estimate is made from.
type Story struct {
	Title              string `json:"title"`
	Description        string `json:"description"`
	AcceptanceCriteria string `json:"acceptance_criteria"`
}

// Parse reads an issue. It never fails: what is missing or malformed gets its
// default. The title is cut at MaxTitle, and the body is read up to 1 MiB.
func Parse(title, body string) (Story, Metadata) {
	read := readSections(body)
	story := Story{
		Title:              title,
		Description:        joinLines(read.description),
		AcceptanceCriteria: joinLines(read.acceptance),
	}
	return story.Trimmed(), read.metadata().Or(defaults())
}

// Trimmed returns s with its title on one line, cut at MaxTitle.
func (s Story) Trimmed() Story {
	s.Title = strings.Join(strings.Fields(s.Title), " ")
	if len(s.Title) > MaxTitle {
		letters := []rune(s.Title)
		s.Title = strings.TrimSpace(string(letters[:min(len(letters), MaxTitle)]))
	}
	return s
}

// tickedBox matches the start of a task list's item that is ticked, such as
// "- [x]" or "> 1. [X]". Its group is everything before the box.
var tickedBox = regexp.MustCompile(`(?m)^([\s>]*(?:[-*+]|\d+[.)])\s+)\[[xX]\]`)

// Fingerprint returns a hash of the story's words. Ticking a box, or changing
// line endings or spacing, leaves it as it was.
func (s Story) Fingerprint() string {
	hash := sha256.New()
	for _, part := range []string{s.Title, s.Description, s.AcceptanceCriteria} {
		unticked := tickedBox.ReplaceAllString(part, "$1[ ]")
		words := strings.Fields(unticked)
		hash.Write([]byte(strings.Join(words, " ") + "\n"))
	}
	return hex.EncodeToString(hash.Sum(nil)[:16])
}

// joinLines joins lines, with at most one blank line in a row and none at the ends.
func joinLines(lines []string) string {
	var text strings.Builder
	afterBlank := false
	for _, line := range lines {
		line = strings.TrimRight(line, " \t")
		if line != "" || !afterBlank {
			text.WriteString(line + "\n")
		}
		afterBlank = line == ""
	}
	return strings.Trim(text.String(), "\n")
}
