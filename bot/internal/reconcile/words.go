package reconcile

import (
	"fmt"
	"strconv"
	"strings"

	"pointbot/bot/internal/short"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

const (
	// maxQuoted limits, in characters, any text that a comment quotes.
	maxQuoted = 1500
)

// size is "5 points", or "M" on a scale with names.
func size(scale points.Scale, given points.Given) string {
	switch {
	case scale.HasNames() && scale.Has(given):
		return scale.Name(given)
	case given == 1:
		return "1 point"
	default:
		return given.String() + " points"
	}
}

func count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// Mass gives grams to two digits, in the unit that needs the fewest zeros: "6.1 mg".
func Mass(grams float64) string {
	unit := "g"
	for _, smaller := range []string{"mg", "µg"} {
		if grams = short.Number(grams, 2); grams > 0 && grams < 1 {
			grams, unit = grams*1000, smaller
		}
	}
	return strconv.FormatFloat(short.Number(grams, 2), 'f', -1, 64) + " " + unit
}

// sentence makes a paragraph of the bot's own words, with code between backticks.
func sentence(text string) (block trackers.Block) {
	for i, part := range strings.Split(text, "`") {
		switch {
		case part == "":
		case i%2 == 1:
			block.Spans = append(block.Spans, code(part))
		default:
			block.Spans = append(block.Spans, plain(part))
		}
	}
	return block
}

func plain(text string) trackers.Span  { return trackers.Span{Text: text} }
func strong(text string) trackers.Span { return trackers.Span{Text: text, Style: trackers.Strong} }
func code(text string) trackers.Span   { return trackers.Span{Text: text, Style: trackers.Code} }

func paragraph(spans ...trackers.Span) trackers.Block { return trackers.Block{Spans: spans} }
func item(spans ...trackers.Span) trackers.Block      { return trackers.Block{Item: true, Spans: spans} }
