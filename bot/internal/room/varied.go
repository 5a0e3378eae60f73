package room

import (
	"cmp"
	"slices"
	"strings"
)

// Varied picks a number of texts that differ in length and in words, and returns
// their places. A team's points for those teach the bot most.
func Varied(texts []string, count int) (picked []int) {
	byLength := make([]int, len(texts))
	for i := range byLength {
		byLength[i] = i
	}
	slices.SortStableFunc(byLength, func(a, b int) int { return len(texts[a]) - len(texts[b]) })
	count, used := min(count, len(texts)), map[string]bool{}
	wordsOf := func(i int) []string { return strings.Fields(strings.ToLower(texts[i])) }
	overlap := func(i int) (share float64) {
		words := wordsOf(i)
		for _, word := range words {
			if used[word] {
				share += 1 / float64(len(words))
			}
		}
		return share
	}
	for band := range count {
		best := slices.MinFunc(byLength[band*len(texts)/count:(band+1)*len(texts)/count], func(a, b int) int { return cmp.Compare(overlap(a), overlap(b)) })
		picked = append(picked, best)
		for _, word := range wordsOf(best) {
			used[word] = true
		}
	}
	slices.Sort(picked)
	return picked
}
