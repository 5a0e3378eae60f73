// Package pointslabel reads points from labels in the patterns that are common
// among teams: "sp/3", "3 points", "estimate: 3", "size/M".
package pointslabel

import (
	"regexp"
	"strings"

	"pointbot/estimator/points"
)

// These are the parts that the patterns below are built from.
const (
	// number matches "3", "0.5", "0,5" or "1½", as a group.
	number = `(\d{1,4}(?:[.,]\d{1,2})?|\d{0,4}[½¼¾])`
	// pointsWord matches "story points", "points", "pts" or "sp".
	pointsWord = `story[ _-]?points?|points?|pts?|sp`
	// prefixWord matches a word that comes before the value: "size", "t-shirt", "estimate" or a pointsWord.
	prefixWord = `(?:t[ _-]?shirt(?:[ _-]?size)?|size|estimate|` + pointsWord + `)`
	// separator matches one character between a prefixWord and the value.
	separator = `[ /:=_-]`
	// suffix matches what follows the number in "3 points" or "3-sp".
	suffix = `[ _-]*(?:` + pointsWord + `)`
)

var (
	bareNumber = regexp.MustCompile(`^` + number + `$`)
	// numberLabel matches "sp/3", with the number in group 1, or "3 points", with it in group 2.
	numberLabel = regexp.MustCompile(`^(?:` + prefixWord + separator + `*` + number + `|` + number + suffix + `)$`)
	// sizeLabel matches "size/m". Its group is the size.
	sizeLabel = regexp.MustCompile(`^` + prefixWord + separator + `+(.+)$`)

	// prefixAndValue splits "Size: Large" into "Size: " and "Large".
	prefixAndValue = regexp.MustCompile(`(?i)^(` + prefixWord + separator + `*)(.+)$`)
	// valueAndSuffix splits "3 Points" into "3" and " Points".
	valueAndSuffix = regexp.MustCompile(`(?i)^` + number + `(` + suffix + `)$`)
)

// IsNumber reports whether a text is a number that is short enough to be points.
func IsNumber(text string) bool { return bareNumber.MatchString(text) }

// Read returns the points that a label stands for, or false if it is not a points label.
func Read(name string, scale points.Scale) (points.Given, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	if match := numberLabel.FindStringSubmatch(name); match != nil {
		return scale.Read(match[1] + match[2])
	}
	match := sizeLabel.FindStringSubmatch(name)
	if match == nil {
		return 0, false
	}
	size := match[1]
	var defaultScale points.Scale
	if _, isNumber := defaultScale.Read(size); isNumber {
		return 0, false // A number that numberLabel did not match has too many digits to be points.
	}
	return scale.ReadSize(size)
}

// Split separates a points label into its pattern and its value. For "Size:
// Large" it returns "Size: {n}" and "Large".
func Split(name string) (pattern, value string, ok bool) {
	if _, isPoints := Read(name, points.Scale{}); !isPoints {
		return "", "", false
	}
	if match := prefixAndValue.FindStringSubmatch(name); match != nil {
		return match[1] + "{n}", match[2], true
	}
	if match := valueAndSuffix.FindStringSubmatch(name); match != nil {
		return "{n}" + match[2], match[1], true
	}
	return "", "", false
}
