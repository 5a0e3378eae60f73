package history

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
)

//go:embed hints.txt
var hintsFile string

var hints = sync.OnceValue(func() map[string]float64 {
	sizes := map[string]float64{}
	for line := range strings.Lines(hintsFile) {
		number, list, _ := strings.Cut(line, " ")
		size, err := strconv.ParseFloat(number, 64)
		if err != nil {
			continue // a comment or an empty line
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

// hintOf is what a title's words say of its size before the team has taught
// anything. It is 0 for a title in another language.
func hintOf(title []string) (hint float64) {
	for _, word := range title {
		hint += hints()[word]
	}
	return min(max(hint, -tuning.wording.strongestHint), tuning.wording.strongestHint)
}
