package backlog

import (
	"slices"
	"strings"
	"unicode"

	"pointbot/estimator/story"
)

// scope is what the consistency pass knows of a story's size.
type scope struct {
	// keywords are the title's, sorted.
	keywords []string
	length   int
	// surfaces and reasons have a bit for each line of their word lists.
	surfaces, reasons uint
}

var (
	grammar = wordBits("a an the and or of in on at for to with from by as is are be it its that this so i we can should want user")
	// surfaces are the parts of a system that a story can touch.
	surfaces = wordBits(
		"ui page screen button form dialog modal css layout frontend theme icon label",
		"api endpoint backend server webhook service",
		"database schema sql query index",
		"deploy deployment pipeline ci docker kubernetes infrastructure cluster",
		"ios android mobile",
		"doc documentation readme guide",
	)
	// reasons explain why one story is larger or smaller than its like.
	reasons = wordBits(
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

// wordBits maps each word to a bit that stands for its list.
func wordBits(lists ...string) map[string]uint {
	bits := map[string]uint{}
	for i, list := range lists {
		for word := range strings.FieldsSeq(list) {
			bits[stem(word)] = 1 << i
		}
	}
	return bits
}

// stem makes a word's common English forms alike.
func stem(word string) string {
	const shortest = 3
	for _, ending := range []string{"ies", "ing", "ed", "es", "s", "e", "y"} {
		if rest, ok := strings.CutSuffix(word, ending); ok && len(rest) >= shortest {
			return rest
		}
	}
	return word
}

func scopeOf(s story.Story) scope {
	var read scope
	for part, text := range []string{s.Title, s.Description, s.AcceptanceCriteria} {
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsNumber(r) }) {
			word = stem(strings.ToLower(word))
			read.length++
			read.surfaces |= surfaces[word]
			read.reasons |= reasons[word]
			if part == 0 && grammar[word] == 0 {
				read.keywords = append(read.keywords, word)
			}
		}
	}
	slices.Sort(read.keywords)
	read.keywords = slices.Compact(read.keywords)
	return read
}

// likeness is the share of keywords that two comparable stories have in common,
// from a half up, and 0 for all others. A reason that both give explains no gap.
func (s scope) likeness(other scope) float64 {
	const slack = 10 // words by which short texts may differ anyway
	if s.reasons != other.reasons || max(s.length, other.length) > 2*min(s.length, other.length)+slack ||
		s.surfaces != 0 && other.surfaces != 0 && s.surfaces != other.surfaces {
		return 0
	}
	shared := 0
	for _, word := range s.keywords {
		if _, found := slices.BinarySearch(other.keywords, word); found {
			shared++
		}
	}
	if all := len(s.keywords) + len(other.keywords) - shared; shared > 0 && 2*shared >= all {
		return float64(shared) / float64(all)
	}
	return 0
}
