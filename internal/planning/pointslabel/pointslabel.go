// Package pointslabel reads points from labels in the patterns that are common
// among teams: "sp/3", "3 points", "estimate: 3", "size/M".
package pointslabel

import (
	"regexp"
	"strings"

	"pointbot/estimator/points"
)

const (
	number     = `(\d{1,4}(?:[.,]\d{1,2})?|\d{0,4}[½¼¾])`
	pointsWord = `story[ _-]?points?|points?|pts?|sp`
	sizeWord   = `(?:t[ _-]?shirt(?:[ _-]?size)?|size|estimate|` + pointsWord + `)`
)

var (
	bareNumber   = regexp.MustCompile(`^` + number + `$`)
	commonPoints = regexp.MustCompile(`^(?:` + sizeWord + `[ /:=_-]*` + number + `|` + number + `[ _-]*(?:` + pointsWord + `))$`)
	commonSize   = regexp.MustCompile(`^` + sizeWord + `[ /:=_-]+(.+)$`)
)

// IsNumber reports whether a text is a number that is short enough for points.
func IsNumber(text string) bool { return bareNumber.MatchString(text) }

// Read returns the points that a label stands for, if any.
func Read(name string, scale points.Scale) (points.Given, bool) {
	name = strings.ToLower(strings.TrimSpace(name))
	if match := commonPoints.FindStringSubmatch(name); match != nil {
		return scale.Read(match[1] + match[2])
	}
	match := commonSize.FindStringSubmatch(name)
	if match == nil {
		return 0, false
	}
	if _, isNumber := (points.Scale{}).Read(match[1]); isNumber {
		return 0, false // It has too many digits to be points.
	}
	return scale.ReadSize(match[1])
}

var valueIn = regexp.MustCompile(`(?i)^(` + sizeWord + `[ /:=_-]*)(.+)()$|^()` + number + `([ _-]*(?:` + pointsWord + `))$`)

// Split parts a points label into its pattern and its value: "Size: {n}" and "Large".
func Split(name string) (pattern, value string, ok bool) {
	match := valueIn.FindStringSubmatch(name)
	if _, ok := Read(name, points.Scale{}); !ok || match == nil {
		return "", "", false
	}
	return match[1] + match[4] + "{n}" + match[3] + match[6], match[2] + match[5], true
}
