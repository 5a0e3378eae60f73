package eval

import (
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mathext/prng"
)

// seed starts every random number generator in this package, so that results can be reproduced.
const seed = 42

// sample returns up to size of the rows. It returns the same rows, in the same
// order, as sample(size, random_state=42) in pandas, which takes the start of
// NumPy's legacy shuffle.
func sample[Row any](rows []Row, size int) []Row {
	twister := prng.NewMT19937()
	twister.Seed(seed)
	rows = slices.Clone(rows)
	for i := len(rows) - 1; i > 0; i-- {
		j := randomUpTo(twister, i)
		rows[i], rows[j] = rows[j], rows[i]
	}
	return rows[:min(size, len(rows))]
}

// randomUpTo returns a number from 0 to limit, inclusive, in the way that NumPy does.
// It draws as many bits as limit has, and draws again if the result is too large.
func randomUpTo(twister *prng.MT19937, limit int) int {
	mask := uint32(1)<<bits.Len(uint(limit)) - 1
	for {
		if number := int(twister.Uint32() & mask); number <= limit {
			return number
		}
	}
}
