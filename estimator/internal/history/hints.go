package history

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

//go:embed hints.txt
var hintsFile string

// hints maps each word of hints.txt, with its endings, to the size that it hints at, from -2 to 2.
var hints = sync.OnceValue(func() map[string]float64 {
	sizes := map[string]float64{}
	for line := range strings.Lines(hintsFile) {
		number, list, _ := strings.Cut(line, " ")
		size, err := strconv.ParseFloat(number, 64)
		if err != nil {
			continue // The line is a comment, or empty.
		}
		for word := range strings.FieldsSeq(list) {
			stem := strings.TrimSuffix(word, "e")
			for _, form := range []string{word, word + "s", stem + "es", stem + "ed", stem + "ing"} {
				sizes[form] = size
			}
		}
	}
	return sizes
})

// hintOf returns what a title's words say about its size on any team: below 0 for "Fix
// typo", and above 0 for "Redesign the API". It helps until the team's own issues have
// shown what the words mean. It is 0 for a title that is not in English.
func hintOf(title []string) float64 {
	var hint float64
	for _, word := range title {
		hint += hints()[word]
	}
	limit := tuning.wording.strongestHint
	return min(max(hint, -limit), limit)
}
