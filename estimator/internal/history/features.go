package history

import (
	"cmp"
	"hash/fnv"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"pointbot/estimator/story"
)

const (
	// mostLetters is how much of each part of a story is read.
	mostLetters = 3000
	// stemLetters of a title's word stand for all its inflections.
	stemLetters = 5
)

// features are all that the history sees of a story.
type features struct {
	// terms are sorted by hash.
	terms []term
	// length is the logarithm of the length of the story's body.
	length float64
	hint   float64
}

// term is a word, or something made of words, in one story.
type term struct {
	hash uint32
	// weight is the term's part of the story's unit vector.
	weight float32
	count  uint8
	// subject marks the stems of the title, which say what a story is about.
	subject bool
}

func (t term) value() float64 { return float64(t.weight) }

// clipped cuts a story to what is read of it, letting go of the rest.
func clipped(s story.Story) story.Story {
	for _, text := range []*string{&s.Title, &s.Description, &s.AcceptanceCriteria} {
		if kept := prefix(*text, mostLetters); len(kept) < len(*text) {
			*text = strings.Clone(kept)
		}
	}
	return s
}

func featuresOf(s story.Story) features {
	var terms []term
	add := func(text string, count uint8, subject bool) {
		hash := fnv.New32a()
		_, _ = hash.Write([]byte(text)) // never fails
		terms = append(terms, term{hash: hash.Sum32(), count: count, subject: subject})
	}
	title := words(s.Title)
	for i, word := range title {
		add(word, 2, false)
		if i == 0 {
			add("^"+word, 2, false) // mostly the verb, or a tag
		} else {
			add(title[i-1]+" "+word, 1, false)
		}
		if len(word) > 3 { // shorter words are mostly grammar
			add(prefix(word, stemLetters)+"~", 1, true)
		}
	}
	for _, word := range append(words(s.Description), words(s.AcceptanceCriteria)...) {
		add(word, 1, false)
	}
	letters := utf8.RuneCountInString(s.Description) + utf8.RuneCountInString(s.AcceptanceCriteria)
	return features{terms: merged(terms), length: math.Log(float64(50 + min(letters, mostLetters))), hint: hintOf(title)}
}

// merged sorts terms and sums the counts of equal ones.
func merged(terms []term) []term {
	slices.SortFunc(terms, func(a, b term) int { return cmp.Compare(a.hash, b.hash) })
	distinct := terms[:0]
	for _, t := range terms {
		if last := len(distinct) - 1; last >= 0 && distinct[last].hash == t.hash {
			distinct[last].count = uint8(min(int(distinct[last].count)+int(t.count), math.MaxUint8))
		} else {
			distinct = append(distinct, t)
		}
	}
	return slices.Clone(distinct)
}

// unspaced are the scripts that do not put spaces between words.
var unspaced = []*unicode.RangeTable{
	unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar,
	unicode.Hangul, // which joins its particles to them
}

func isUnspaced(r rune) bool {
	return r > unicode.MaxLatin1 && (r == 'ー' || unicode.In(r, unspaced...))
}

// words splits text into lower-case words. In scripts without spaces, every
// two neighbouring characters count as one.
func words(text string) (all []string) {
	text = strings.ToLower(norm.NFKC.String(text))
	for run := range strings.FieldsFuncSeq(text, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && (r <= unicode.MaxLatin1 || !unicode.IsMark(r))
	}) {
		for run != "" {
			first, _ := utf8.DecodeRuneInString(run)
			end := strings.IndexFunc(run, func(r rune) bool { return isUnspaced(r) != isUnspaced(first) })
			if end < 0 {
				end = len(run)
			}
			word := run[:end]
			for isUnspaced(first) && prefix(word, 2) != word {
				all = append(all, prefix(word, 2))
				word = word[len(prefix(word, 1)):]
			}
			all, run = append(all, word), run[end:]
		}
	}
	return all
}

// prefix returns the first letters of text.
func prefix(text string, letters int) string {
	if len(text) <= letters {
		return text
	}
	for offset := range text {
		if letters--; letters < 0 {
			return text[:offset]
		}
	}
	return text
}

// cosine is the similarity of two sorted lists of terms, from 0 to 1.
func cosine(a, b []term) float64 {
	var shared float64
	for i, j := 0, 0; i < len(a) && j < len(b); {
		switch {
		case a[i].hash < b[j].hash:
			i++
		case a[i].hash > b[j].hash:
			j++
		default:
			shared += a[i].value() * b[j].value()
			i, j = i+1, j+1
		}
	}
	if shared == 0 {
		return 0
	}
	return shared / (magnitude(a) * magnitude(b))
}

func magnitude(terms []term) float64 {
	var sum float64
	for _, t := range terms {
		sum += t.value() * t.value()
	}
	return math.Sqrt(sum)
}
