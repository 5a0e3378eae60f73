package story

import (
	"cmp"
	"math"
	"regexp"
	"strconv"
	"strings"
)

// These are the parts of amount.
const (
	// amountStart keeps out numbers that are part of a word, negative, or references such as "#12".
	amountStart = `(?:^|[^\w#.-]|\b-)`
	// multipliedNumber matches "30k", "1,5M" or "2 million".
	multipliedNumber = `(\d+(?:\.\d+|,\d\d?)?) ?(k|m|thousand|million)`
	// wholeNumber matches "46800", also with its thousands set apart, as in "46,800" or "46 800".
	wholeNumber = `(\d{1,3}(?:[,.'_ \x{a0}\x{202f}]\d{3})+|\d+)`
	// unitWord matches the unit in "9000 tokens".
	unitWord = `(?:\s*(tokens?))?`
)

// These are the groups of amount. A match has either the first two or the third.
const (
	multipliedGroup = iota + 1
	multiplierGroup
	wholeGroup
	tokensGroup
)

var (
	// amount matches a number of tokens, such as "30k" or "12,000 tokens".
	amount = regexp.MustCompile(
		`(?i)` + amountStart + `(?:` + multipliedNumber + `|` + wholeNumber + `)` + unitWord + `\b`,
	)
	// rangeStart matches a range up to the first digit of its upper end, which is its
	// group: "30-4" in "30-40k".
	rangeStart = regexp.MustCompile(`\d[\d,.]*[kK]? ?(?:-|–|to) ?(\d)`)
	totalWord  = regexp.MustCompile(`(?i)\b(total|overall|sum)\b`)
	nonDigit   = regexp.MustCompile(`\D`)
)

// readTokens returns the number of tokens in a context estimate: the last amount
// that is called a total, or else the first amount, or else 0.
func readTokens(lines []line) int {
	var first, total int
	// The amount of a total may stand on a later line than the word "total".
	awaitsTotal := false
	for _, line := range lines {
		if line.Text == "" || line.isUnticked() {
			continue
		}
		found := amountOnLine(line.Text)
		if first == 0 {
			first = found
		}
		if totalWord.MatchString(line.Text) {
			awaitsTotal = true
		}
		if awaitsTotal && found > 0 {
			total = found
			awaitsTotal = false
		}
	}
	return cmp.Or(total, first)
}

// amountOnLine returns the amount that a line gives, or 0. Of a sum such as "20k +
// 5k = 25k" it reads only the result, and it prefers an amount after the word "total".
func amountOnLine(text string) int {
	result := text[strings.LastIndex(text, "=")+1:]
	if word := totalWord.FindStringIndex(result); word != nil {
		if found := amountIn(result[word[1]:]); found != 0 {
			return found
		}
	}
	return amountIn(result)
}

// amountIn returns the first number that has a unit, as in "30k" or "900 tokens",
// or else the first large number without one, or else 0. Of a range it takes the upper end.
func amountIn(text string) int {
	// A smaller number without a unit counts something else, as in "4 files".
	const smallestWithoutUnit = 500
	withoutUnit := 0
	upperEnds := rangeStart.ReplaceAllString(text, "$1")
	for _, match := range amount.FindAllStringSubmatch(upperEnds, -1) {
		value := valueOfAmount(match)
		if value < 1 || value > math.MaxInt32 {
			continue
		}
		if match[multiplierGroup] != "" || match[tokensGroup] != "" {
			return int(math.Round(value))
		}
		if withoutUnit == 0 && value >= smallestWithoutUnit {
			withoutUnit = int(value)
		}
	}
	return withoutUnit
}

// valueOfAmount returns the number that a match of amount stands for.
func valueOfAmount(match []string) float64 {
	number := strings.Replace(match[multipliedGroup], ",", ".", 1)
	if number == "" {
		number = nonDigit.ReplaceAllString(match[wholeGroup], "")
	}
	value, _ := strconv.ParseFloat(number, 64) // A number that is too large comes back as infinity.
	switch strings.ToLower(match[multiplierGroup]) {
	case "k", "thousand":
		return value * 1e3
	case "m", "million":
		return value * 1e6
	}
	return value
}
