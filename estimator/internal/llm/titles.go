package llm

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
)

// unmatched stands for the index of a name that was not found.
const unmatched = -1

// matchTitles pairs the titles of the stories that a model was shown with the names in its
// reply. It returns the index of each title's name, or unmatched.
//
// Models shorten, number and reword titles. So it tries four rules, each looser than the one
// before, on the titles and names that are still free.
func matchTitles(titles, names []string) []int {
	m := titleMatcher{
		titles:     titles,
		names:      names,
		titleWords: wordsOfEach(titles),
		nameWords:  wordsOfEach(names),
		nameOf:     slices.Repeat([]int{unmatched}, len(titles)),
		taken:      make([]bool, len(names)),
	}
	m.pairBy(m.isSameText)
	m.pairBy(m.hasSameWords)
	m.pairBy(m.overlapsOnlyThisTitle)
	m.pairBy(m.isRewordedInPlace)
	return m.nameOf
}

// titleMatcher holds the state of matchTitles. Its methods take the index of a title and that of a name.
type titleMatcher struct {
	titles, names []string
	// titleWords and nameWords are the same texts as wordsOfEach gives them.
	titleWords, nameWords []string
	// nameOf holds the index of each title's name, or unmatched.
	nameOf []int
	// taken marks the names that have a title.
	taken []bool
}

// pairBy gives each title that has no name the first free name that a rule accepts.
func (m *titleMatcher) pairBy(rule func(title, name int) bool) {
	for title := range m.titles {
		if m.nameOf[title] != unmatched {
			continue
		}
		for name := range m.names {
			if !m.taken[name] && rule(title, name) {
				m.nameOf[title] = name
				m.taken[name] = true
				break
			}
		}
	}
}

func (m *titleMatcher) isSameText(title, name int) bool { return m.titles[title] == m.names[name] }

func (m *titleMatcher) hasSameWords(title, name int) bool {
	return m.titleWords[title] == m.nameWords[name]
}

// overlapsOnlyThisTitle accepts a name that overlaps the title, and no other title that is still free.
func (m *titleMatcher) overlapsOnlyThisTitle(title, name int) bool {
	if !m.overlaps(title, name) || m.isSomeTitle(name) {
		return false
	}
	for other := range m.titles {
		if other != title && m.nameOf[other] == unmatched && m.overlaps(other, name) {
			return false
		}
	}
	return true
}

// isRewordedInPlace accepts the name at the title's own place in the list, if the reply has
// one entry for each story and the name does not seem to mean another story.
func (m *titleMatcher) isRewordedInPlace(title, name int) bool {
	samePlace := len(m.titles) == len(m.names) && title == name
	if !samePlace || m.isSomeTitle(name) {
		return false
	}
	return len(m.titles) == 1 || m.names[name] == "" || isReworded(m.titleWords[title], m.nameWords[name])
}

// overlaps reports whether the name is a part of the title, or the title a part of the name.
func (m *titleMatcher) overlaps(title, name int) bool {
	titleWords := m.titleWords[title]
	nameWords := m.nameWords[name]
	return strings.Contains(titleWords, nameWords) || strings.Contains(nameWords, titleWords)
}

// isSomeTitle reports whether the name is one story's title. It then never stands for another story.
func (m *titleMatcher) isSomeTitle(name int) bool {
	return slices.Contains(m.titleWords, m.nameWords[name])
}

// titleLabel matches what a model may put before a title, such as "1. " or "title:".
var titleLabel = regexp.MustCompile(`^\s*(?:\d+[.)]\s|title:)`)

// wordsOfEach reduces each text to its words in lower case: "1. Add LOGIN." becomes " add login ".
// With a space on both sides of each word, strings.Contains finds only whole words.
func wordsOfEach(texts []string) []string {
	reduced := make([]string, len(texts))
	for i, text := range texts {
		text = titleLabel.ReplaceAllString(strings.ToLower(text), "")
		words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
		reduced[i] = " " + strings.Join(words, " ") + " "
	}
	return reduced
}

// isReworded reports whether a name shares a word of some length with a title, and has no
// number that the title lacks. Both texts come from wordsOfEach.
func isReworded(title, name string) bool {
	const shortestSharedWord = 4 // Any two titles may share a word such as "the" or "add".
	sharesWord := false
	for word := range strings.FieldsSeq(name) {
		inTitle := strings.Contains(title, " "+word+" ")
		if !inTitle && strings.ContainsFunc(word, unicode.IsDigit) {
			return false
		}
		if inTitle && len(word) >= shortestSharedWord {
			sharesWord = true
		}
	}
	return sharesWord
}
