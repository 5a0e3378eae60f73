package estimator

import (
	_ "embed"
	"strings"
	"sync"
	"unicode"

	"pointbot/estimator/story"
)

//go:embed vague.txt
var vagueFile string

const generalQuestion = "What exactly should change, where, and how will you know that it is done?"

// emptyWords maps each word that names no piece of work to the question that it
// raises, if any.
var emptyWords = sync.OnceValue(func() map[string]string {
	words := map[string]string{}
	for line := range strings.Lines(vagueFile) {
		if list, asked, _ := strings.Cut(line, "=>"); !strings.HasPrefix(line, "#") {
			for word := range strings.FieldsSeq(list) {
				words[word] = strings.TrimSpace(asked)
			}
		}
	}
	return words
})

// Question asks for the detail that a vague story lacks. One concrete word
// anywhere in the story is enough to ask nothing, so a language that the list
// does not know is never vague.
func Question(s story.Story) string {
	asked := ""
	for _, text := range []string{s.Title, s.Description, s.AcceptanceCriteria} {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }) {
			raised, empty := emptyWords()[strings.ToLower(word)]
			if !empty {
				return ""
			}
			if asked == "" {
				asked = raised
			}
		}
	}
	if asked == "" {
		return generalQuestion
	}
	return asked
}
