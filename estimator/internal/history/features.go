package history

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"unicode/utf8"

	"pointbot/estimator/story"
)

const (
	// mostLetters is how much of each part of a story is read.
	mostLetters = 3000
	// stemLetters is the length of a stem: the start of a word, which stands for all
	// its forms. "Migrate" and "migration" both have the stem "migra".
	stemLetters = 5
	// longestGrammarWord is the length, in bytes, up to which a word gets no stem. Most
	// such words are grammar, as "the" is.
	longestGrammarWord = 3
	// titleCount is how many times a word in the title counts.
	titleCount = 2
	// baseLength is added to the length of every body, so that a body of a few letters
	// is not taken to be many times longer than an empty one.
	baseLength = 50
)

// features are all that the history sees of a story.
type features struct {
	// terms are sorted by hash.
	terms []term
	// length is the logarithm of the length of the story's body.
	length float64
	// hint is what the words of the title say about size on any team. See hintOf.
	hint float64
}

// term is a word of one story, or the first word, a pair of words or a stem of its title.
type term struct {
	// hash stands for the term's text, which is not kept.
	hash uint32
	// weight says how much the term matters in the story. index.weigh sets it.
	weight float32
	// count is how often the story has the term.
	count uint8
	// subject marks the stems of the title, which say what a story is about.
	subject bool
}

func newTerm(text string, count uint8) term {
	hash := fnv.New32a()
	_, _ = hash.Write([]byte(text)) // Writing to a hash never fails.
	return term{hash: hash.Sum32(), count: count}
}

// value returns the weight for arithmetic. It is stored as a float32 to save memory.
func (t term) value() float64 { return float64(t.weight) }

// clipped cuts each part of a story to what is read of it.
func clipped(s story.Story) story.Story {
	s.Title = clippedText(s.Title)
	s.Description = clippedText(s.Description)
	s.AcceptanceCriteria = clippedText(s.AcceptanceCriteria)
	return s
}

func clippedText(text string) string {
	kept := prefix(text, mostLetters)
	if len(kept) == len(text) {
		return text
	}
	// Without a copy, the start of the text would keep all of it in memory.
	return strings.Clone(kept)
}

// featuresOf returns a story's features. Their terms have no weights yet.
func featuresOf(s story.Story) features {
	title := words(s.Title)
	terms := titleTerms(title)
	for _, word := range append(words(s.Description), words(s.AcceptanceCriteria)...) {
		terms = append(terms, newTerm(word, 1))
	}
	letters := utf8.RuneCountInString(s.Description) + utf8.RuneCountInString(s.AcceptanceCriteria)
	return features{
		terms:  merged(terms),
		length: math.Log(float64(baseLength + min(letters, mostLetters))),
		hint:   hintOf(title),
	}
}

// titleTerms returns the terms of a title's words. "Export orders" gives "export" and
// "orders", the first word "^export", the pair "export orders", and the stems "expor~"
// and "order~". The marks keep those from being taken for ordinary words.
func titleTerms(title []string) []term {
	var terms []term
	for i, word := range title {
		terms = append(terms, newTerm(word, titleCount))
		if i == 0 {
			// The first word says much, because it is mostly the verb or a tag.
			terms = append(terms, newTerm("^"+word, titleCount))
		} else {
			terms = append(terms, newTerm(title[i-1]+" "+word, 1))
		}
		if len(word) > longestGrammarWord {
			stem := newTerm(prefix(word, stemLetters)+"~", 1)
			stem.subject = true
			terms = append(terms, stem)
		}
	}
	return terms
}

// merged sorts terms, and merges equal ones by adding their counts.
func merged(terms []term) []term {
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(a.hash, b.hash) })
	distinct := terms[:0]
	for _, t := range terms {
		last := len(distinct) - 1
		if last >= 0 && distinct[last].hash == t.hash {
			count := int(distinct[last].count) + int(t.count)
			distinct[last].count = uint8(min(count, math.MaxUint8))
		} else {
			distinct = append(distinct, t)
		}
	}
	// The result is kept for long, and the copy has no room to spare.
	return slices.Clone(distinct)
}

// cosine returns the similarity of two sorted lists of terms: 0 if they share no
// term, and 1 if they have the same terms with the same weights.
func cosine(a, b []term) float64 {
	var shared float64
	var i, j int
	for i < len(a) && j < len(b) {
		switch {
		case a[i].hash < b[j].hash:
			i++
		case a[i].hash > b[j].hash:
			j++
		default:
			shared += a[i].value() * b[j].value()
			i++
			j++
		}
	}
	if shared == 0 {
		return 0
	}
	return shared / (magnitude(a) * magnitude(b))
}

// magnitude returns the length of the terms' weights, taken as a vector.
func magnitude(terms []term) float64 {
	var squares float64
	for _, t := range terms {
		squares += t.value() * t.value()
	}
	return math.Sqrt(squares)
}
