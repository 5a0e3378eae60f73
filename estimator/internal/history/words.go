package history

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// unspacedScripts do not put spaces between words. Hangul does, but it joins its
// particles to the words, so that the same word is seldom spelled the same twice.
var unspacedScripts = []*unicode.RangeTable{
	unicode.Han,
	unicode.Hiragana,
	unicode.Katakana,
	unicode.Thai,
	unicode.Lao,
	unicode.Khmer,
	unicode.Myanmar,
	unicode.Hangul,
}

func isUnspaced(r rune) bool {
	if r <= unicode.MaxLatin1 {
		return false
	}
	// Japanese words have this mark for a long vowel, which Unicode puts in no script.
	const longVowel = 'ー'
	return r == longVowel || unicode.In(r, unspacedScripts...)
}

// separatesWords reports whether r is neither a letter, a digit, nor a mark such as an accent.
func separatesWords(r rune) bool {
	if unicode.IsLetter(r) || unicode.IsDigit(r) {
		return false
	}
	// Latin-1 has no marks, and testing for it first saves a search for every space.
	return r <= unicode.MaxLatin1 || !unicode.IsMark(r)
}

// words splits text into lower-case words. In scripts without spaces, every two
// neighbouring characters count as a word.
func words(text string) []string {
	// NFKC gives one spelling to the variants of a character, such as full-width letters.
	text = strings.ToLower(norm.NFKC.String(text))
	var all []string
	for rest := range strings.FieldsFuncSeq(text, separatesWords) {
		// One field may mix both kinds of script, as "注文をcsvで" does.
		for rest != "" {
			first, _ := utf8.DecodeRuneInString(rest)
			unspaced := isUnspaced(first)
			end := strings.IndexFunc(rest, func(r rune) bool { return isUnspaced(r) != unspaced })
			if end < 0 {
				end = len(rest)
			}
			if unspaced {
				all = appendPairs(all, rest[:end])
			} else {
				all = append(all, rest[:end])
			}
			rest = rest[end:]
		}
	}
	return all
}

// appendPairs appends every two neighbouring characters of text: "AB" and "BC" for
// "ABC". A single character is appended as it is.
func appendPairs(all []string, text string) []string {
	for {
		pair := prefix(text, 2)
		all = append(all, pair)
		if pair == text {
			return all
		}
		text = text[len(prefix(text, 1)):]
	}
}

// prefix returns the first letters of text, or all of it if it has no more.
func prefix(text string, letters int) string {
	if len(text) <= letters {
		return text
	}
	for offset := range text {
		if letters == 0 {
			return text[:offset]
		}
		letters--
	}
	return text
}
