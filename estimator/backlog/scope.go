package backlog

import (
	"slices"
	"strings"
	"unicode"

	"pointbot/estimator/story"
)

// scope holds the features of a story by which Inconsistencies compares it with others.
type scope struct {
	// keywords are the stems of the title's words, without stop words, sorted.
	keywords []string
	// length is the number of words in the whole story.
	length int
	// areas and reasons are bit sets. They have a bit for each list in areaWords
	// and reasonWords that the story uses a word of.
	areas, reasons uint
}

var (
	// stopWords say nothing about what a story is about.
	stopWords = wordBits(
		"a an the and or of in on at for to with from by as is are be it its that this so i we can should want user",
	)
	// areaWords name the parts of a system that a story can touch.
	areaWords = wordBits(
		"ui page screen button form dialog modal css layout frontend theme icon label",
		"api endpoint backend server webhook service",
		"database schema sql query index",
		"deploy deployment pipeline ci docker kubernetes infrastructure cluster",
		"ios android mobile",
		"doc documentation readme guide",
	)
	// reasonWords can explain why a story is larger or smaller than a similar one.
	reasonWords = wordBits(
		"because since due",
		"migration migrate backfill legacy rewrite redesign architecture",
		"third external vendor integration integrate dependency depend require",
		"unknown unclear uncertain research spike investigate risk risky",
		"security compliance gdpr encryption audit",
		"million scale streaming realtime concurrent distributed",
		"complex complicated multiple every across scratch",
		"already existing reuse trivial simple only just",
	)
)

// wordBits maps the stem of each word to a bit that stands for its list.
func wordBits(lists ...string) map[string]uint {
	bits := map[string]uint{}
	for i, list := range lists {
		for word := range strings.FieldsSeq(list) {
			bits[stem(word)] = 1 << i
		}
	}
	return bits
}

// stem removes a common English ending, so that "cache" and "caching" compare equal.
func stem(word string) string {
	const shortestStem = 3
	for _, ending := range []string{"ies", "ing", "ed", "es", "s", "e", "y"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= shortestStem {
			return rest
		}
	}
	return word
}

// stemsOf returns the stems of a text's words, in lower case.
func stemsOf(text string) []string {
	words := strings.FieldsFunc(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) })
	for i, word := range words {
		words[i] = stem(strings.ToLower(word))
	}
	return words
}

func scopeOf(s story.Story) scope {
	title := stemsOf(s.Title)
	all := slices.Concat(title, stemsOf(s.Description), stemsOf(s.AcceptanceCriteria))
	result := scope{length: len(all)}
	for _, word := range all {
		result.areas |= areaWords[word]
		result.reasons |= reasonWords[word]
	}
	keywords := slices.DeleteFunc(title, func(word string) bool { return stopWords[word] != 0 })
	slices.Sort(keywords)
	result.keywords = slices.Compact(keywords)
	return result
}

// similarity returns the share of their keywords that two stories have in common.
// It returns 0 if that is less than half, or if something explains why their points differ.
func (s scope) similarity(other scope) float64 {
	if s.explainsGapTo(other) {
		return 0
	}
	shared := 0
	for _, word := range s.keywords {
		if _, found := slices.BinarySearch(other.keywords, word); found {
			shared++
		}
	}
	all := len(s.keywords) + len(other.keywords) - shared
	if shared == 0 || 2*shared < all {
		return 0
	}
	return float64(shared) / float64(all)
}

// explainsGapTo reports whether two stories differ in a way that could justify
// different points. A reason that both stories give explains nothing.
func (s scope) explainsGapTo(other scope) bool {
	// Short texts may differ by this many words, even if one is then more than twice as long.
	const slack = 10
	differentReasons := s.reasons != other.reasons
	differentLengths := max(s.length, other.length) > 2*min(s.length, other.length)+slack
	differentAreas := s.areas != 0 && other.areas != 0 && s.areas != other.areas
	return differentReasons || differentLengths || differentAreas
}
