// Package moments compares times, which the built-in max cannot do, and carries calendar days between time zones.
package moments

import "time"

// Later returns the later of two times, or the first if they are equal.
func Later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
