package estimator

import (
	"cmp"
	_ "embed"
	"regexp"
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

// titlePrefix is a tag such as "Shop:" or "[UI]". It says where the work is, and not what it is.
var titlePrefix = regexp.MustCompile(`^(?:\s*(?:\[[^\]]{1,30}\]:?|[\pL\pN/()_.-]{1,24}(?: [\pL\pN]{1,16})?: ))+`)

func withoutPrefix(title string) string {
	return cmp.Or(strings.TrimSpace(titlePrefix.ReplaceAllString(title, "")), title)
}

// Question asks for the detail that a vague story lacks. One concrete word
// anywhere in the story is enough to ask nothing, so a language that the list
// does not know is never vague.
func Question(s story.Story) string {
	asked := ""
	for _, text := range []string{withoutPrefix(s.Title), s.Description, s.AcceptanceCriteria} {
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
