package eval

import (
	"math/bits"
	"slices"

	"gonum.org/v1/gonum/mathext/prng"
)

// sample returns up to size of the rows: those, and in the order, that pandas
// gives for sample(size, random_state=42). That is the start of NumPy's legacy
// shuffle, which draws from a Mersenne Twister by masking and rejecting.
func sample[Row any](rows []Row, size int) []Row {
	twister := prng.NewMT19937()
	twister.Seed(seed)
	rows = slices.Clone(rows)
	for i := len(rows) - 1; i > 0; i-- {
		mask := uint32(1)<<bits.Len(uint(i)) - 1
		j := twister.Uint32() & mask
		for int(j) > i {
			j = twister.Uint32() & mask
		}
		rows[i], rows[j] = rows[j], rows[i]
	}
	return rows[:min(size, len(rows))]
}
