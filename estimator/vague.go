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

// generalQuestion is asked about a vague story whose words raise no question of their own.
const generalQuestion = "What exactly should change, where, and how will you know that it is done?"

// vagueWords maps each word of vague.txt to the question that it raises, or to "".
var vagueWords = sync.OnceValue(func() map[string]string {
	questions := map[string]string{}
	for line := range strings.Lines(vagueFile) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		words, question, _ := strings.Cut(line, "=>")
		for word := range strings.FieldsSeq(words) {
			questions[word] = strings.TrimSpace(question)
		}
	}
	return questions
})

const (
	// bracketTag matches a tag such as "[UI]" or "[UI]:".
	bracketTag = `\[[^\]]{1,30}\]:?`
	// colonTag matches one or two words with a colon, such as "fix(api): " or "Checkout flow: ".
	colonTag = `[\pL\pN/()_.-]{1,24}(?: [\pL\pN]{1,16})?: `
)

// titlePrefix matches the tags at the start of a title. They say where the work is, and not what it is.
var titlePrefix = regexp.MustCompile(`^(?:\s*(?:` + bracketTag + `|` + colonTag + `))+`)

// withoutPrefix returns a title without its tags. A title that is nothing but tags stays as it is.
func withoutPrefix(title string) string {
	rest := strings.TrimSpace(titlePrefix.ReplaceAllString(title, ""))
	return cmp.Or(rest, title)
}

// Question returns a question about the detail that a vague story lacks, or "" if
// the story is not vague. A story is vague if all its words are in vague.txt, as
// those of "Improve performance" are. The list is English, so a story in another
// language is never vague.
func Question(s story.Story) string {
	firstQuestion := ""
	for _, text := range []string{withoutPrefix(s.Title), s.Description, s.AcceptanceCriteria} {
		for word := range strings.FieldsFuncSeq(text, separatesWords) {
			question, isVague := vagueWords()[strings.ToLower(word)]
			if !isVague {
				return ""
			}
			if firstQuestion == "" {
				firstQuestion = question
			}
		}
	}
	return cmp.Or(firstQuestion, generalQuestion)
}

func separatesWords(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }
