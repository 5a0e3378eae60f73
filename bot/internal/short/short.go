// Package short shortens texts and numbers.
package short

import "strconv"

// TitleLength is how many characters of an issue's title are stored and shown.
const TitleLength = 120

// Text cuts a text to a number of characters, and adds an ellipsis if it was longer.
func Text(text string, limit int) string {
	if letters := []rune(text); len(letters) > limit {
		return string(letters[:limit]) + "…"
	}
	return text
}

// Number rounds a number to some significant digits.
func Number(x float64, digits int) float64 {
	// ParseFloat cannot fail on what FormatFloat wrote.
	rounded, _ := strconv.ParseFloat(strconv.FormatFloat(x, 'g', digits, 64), 64)
	return rounded
}
