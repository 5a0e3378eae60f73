package web

// This file reads and writes the what-if form's share of the pace. A share that the API takes means the same here. The
// form also takes "60" and "0,6", which the API refuses, because its field is labelled as a percentage.

import (
	"fmt"
	"strconv"
	"strings"

	"pointbot/internal/planning/typed"
)

// parseShare returns the fraction that "60", "60%" or "0.6" means. Without a percent sign, a number up to 1 is a
// fraction, and any other is a percentage.
func parseShare(text string) (float64, error) {
	// A phone's keypad for numbers has a comma in many countries, and no point.
	number := strings.Replace(strings.TrimSpace(text), ",", ".", 1)
	for _, reading := range []string{number, number + "%"} {
		share, err := typed.Share(reading)
		if err == nil {
			return share, nil
		}
	}
	return 0, fmt.Errorf("%q is not a percentage above 0 and up to 100, such as 60", text)
}

// shareNote says how a share was read if its text was taken for a fraction, although the field asks for a percentage.
// It returns "" for any other text.
func shareNote(text string) string {
	share, err := parseShare(text)
	asPercentage, errPercentage := parseShare(text + "%")
	if err != nil || errPercentage != nil || share == asPercentage {
		return ""
	}
	const format = "The share %s was read as %s. If you meant %s%%, type the %% sign."
	return fmt.Sprintf(format, text, sharePercent(share), text)
}

// shareField returns the text that shows a share in the form's field, and that parseShare reads as the same share.
func shareField(share float64) string {
	// A small percentage keeps its sign, so that it is not taken for a fraction.
	if share < 0.02 {
		return sharePercent(share)
	}
	return strings.TrimSuffix(sharePercent(share), "%")
}

// sharePercent formats a share as a percentage, such as "60%" or "12.5%".
func sharePercent(share float64) string {
	return strconv.FormatFloat(100*share, 'g', 6, 64) + "%"
}
