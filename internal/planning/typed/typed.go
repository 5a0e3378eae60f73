// Package typed reads the parts of a question about a forecast as people type them. The command line, the API and the
// pages all use it, though the pages take a share in two further spellings. Its errors do not name the flag or the
// parameter, which the caller knows.
package typed

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"pointbot/internal/plumbing/moments"
)

// Points reads an amount of work, such as "40" or "2.5".
func Points(text string) (float64, error) {
	points, isNumber := number(text)
	if !isNumber || points < 0 {
		return 0, fmt.Errorf("%q is not a number of points from 0 up", text)
	}
	return points, nil
}

// Share reads a share of a team's pace, written as "0.6" or as "60%". The result is above 0 and at most 1.
func Share(text string) (float64, error) {
	digits, isPercentage := strings.CutSuffix(strings.TrimSpace(text), "%")
	share, isNumber := number(digits)
	if isPercentage {
		share /= 100
	}
	switch {
	case isNumber && share > 0 && share <= 1:
		return share, nil
	case !isPercentage && share > 1 && share <= 100:
		return 0, fmt.Errorf("%q is more than the whole pace: write %.4g or %g%%", text, share/100, share)
	default:
		return 0, fmt.Errorf("%q is not a share above 0 and up to 1: write it as 0.6 or 60%%", text)
	}
}

// decimal matches less than strconv.ParseFloat does, which also takes "NaN", "Inf" and hexadecimal numbers.
var decimal = regexp.MustCompile(`^[+-]?(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?$`)

// number returns the finite number in a text, and reports whether the text is one.
func number(text string) (float64, bool) {
	text = strings.TrimSpace(text)
	value, err := strconv.ParseFloat(text, 64)
	if err != nil || !decimal.MatchString(text) {
		return 0, false
	}
	return value, true
}

// Keys returns the issues' keys in some texts, each once. A text may hold several, as in "12,13" or "#12 SHOP-13".
func Keys(texts []string) []string {
	var keys []string
	seen := map[string]bool{}
	for entry := range strings.SplitSeq(strings.Join(texts, ","), ",") {
		for _, key := range splitAtSpaces(entry) {
			if !seen[key] {
				seen[key] = true
				keys = append(keys, key)
			}
		}
	}
	return keys
}

// trackerKey matches "12", "#12", "acme/shop#12" and "SHOP-12".
var trackerKey = regexp.MustCompile(`^(\S*[#-])?\d+$`)

// splitAtSpaces splits a text if each of its words is a tracker's key. A file's ids may hold spaces, as in "Story 12".
func splitAtSpaces(text string) []string {
	words := strings.Fields(text)
	if slices.ContainsFunc(words, func(word string) bool { return !trackerKey.MatchString(word) }) {
		return []string{strings.TrimSpace(text)}
	}
	return words
}

// Day reads a date such as "2027-01-04", and returns the moment at which that day starts in a time zone.
func Day(text string, zone *time.Location) (time.Time, error) {
	date, err := time.Parse(time.DateOnly, strings.TrimSpace(text))
	if err != nil {
		return time.Time{}, fmt.Errorf("%q is not a date such as 2027-01-04", text)
	}
	return moments.SameClockIn(date, zone), nil
}
