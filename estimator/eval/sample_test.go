package eval

import (
	"slices"
	"testing"
)

// The vectors are pandas 3.1's: Series(range(rows)).sample(6, random_state=42).
func TestSampleIsThatOfPandas(t *testing.T) {
	for rows, want := range map[int][]int{
		0: {}, 1: {0}, 2: {1, 0}, 7: {0, 1, 5, 2, 4, 3}, 64: {52, 58, 0, 44, 5, 36}, 65: {53, 60, 0, 45, 5, 61},
		1000: {521, 737, 740, 660, 411, 678}, 70000: {46730, 48393, 41416, 34506, 43725, 11615},
	} {
		numbers := make([]int, rows)
		for i := range numbers {
			numbers[i] = i
		}
		if got := sample(numbers, 6); !slices.Equal(got, want) {
			t.Errorf("of %d rows: got %v, want %v", rows, got, want)
		}
	}
}
