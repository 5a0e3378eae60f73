package room

import (
	"cmp"
	"slices"
	"strings"
)

// Varied picks up to count texts that differ in length and in words, and returns their indexes in rising order. A team
// without a history teaches the bot most by sizing such a spread of issues.
//
// It sorts the texts by length, cuts that list into count bands, and takes from each band the text that shares the
// fewest words with those already picked.
func Varied(texts []string, count int) []int {
	byLength := make([]int, len(texts))
	for i := range byLength {
		byLength[i] = i
	}
	slices.SortStableFunc(byLength, func(a, b int) int { return len(texts[a]) - len(texts[b]) })

	count = min(count, len(texts))
	usedWords := map[string]bool{}
	var picked []int
	for band := range count {
		start := band * len(texts) / count
		end := (band + 1) * len(texts) / count
		best := slices.MinFunc(byLength[start:end], func(a, b int) int {
			return cmp.Compare(overlap(texts[a], usedWords), overlap(texts[b], usedWords))
		})
		picked = append(picked, best)
		for _, word := range wordsOf(texts[best]) {
			usedWords[word] = true
		}
	}
	slices.Sort(picked)
	return picked
}

// overlap returns the share of a text's words that are among usedWords, from 0 to 1.
func overlap(text string, usedWords map[string]bool) float64 {
	words := wordsOf(text)
	share := 0.0
	for _, word := range words {
		if usedWords[word] {
			share += 1 / float64(len(words))
		}
	}
	return share
}

func wordsOf(text string) []string {
	return strings.Fields(strings.ToLower(text))
}
