package comment

import (
	"fmt"
	"strings"

	"pointbot/bot/internal/reconcile"
	"pointbot/estimator/points"
)

const (
	// minRecord is the fewest issues for which the comment gives the bot's accuracy.
	minRecord = 20
	// The comment mentions the team's corrections only if there were at least minCorrections, and they were at least a
	// third of the estimates that the team saw and gave points for.
	minCorrections = 3
)

// recordInWords says how the bot has done for the team. It returns "" if there is too little to go on.
func recordInWords(record reconcile.Record, scale points.Scale) string {
	var sentences []string
	if record.Issues >= minRecord {
		sentences = append(sentences, accuracyInWords(record, scale))
	}
	if record.Corrected >= minCorrections && 3*record.Corrected >= record.Answered {
		const format = "Lately the team has corrected %d of the %d estimates that it saw and answered."
		sentences = append(sentences, fmt.Sprintf(format, record.Corrected, record.Answered))
	}
	return strings.Join(sentences, " ")
}

func accuracyInWords(record reconcile.Record, scale points.Scale) string {
	basis := "In a test on the last %d issues that the team sized without seeing an estimate"
	if record.Blind {
		basis = "On the last %d issues that the team sized without seeing its estimate"
	}
	issues := fmt.Sprintf(basis, record.Issues)
	const format = "%s, pointbot was %s %.0f%% of the time, and off by %.1f points on average; " +
		"always guessing the team's median is off by %.1f."
	return fmt.Sprintf(format, issues, scale.NearWords(), 100*record.Near, record.Error, record.MedianError)
}
