package command

import (
	"fmt"
	"regexp"
	"strings"

	"pointbot/estimator/points"
)

// These match the value at the start of an argument.
var (
	// leadingNumber matches "5", "0.5", "0,5" and "1½".
	leadingNumber = regexp.MustCompile(`^(?:\d* ?[½¼¾]|\d*[.,]?\d+)`)
	// leadingWord matches a size's name, such as "XL" or "extra large".
	leadingWord = regexp.MustCompile(`(?i)^(?:extra )?[^\s.,;:!?()/]+`)
)

// These match what follows the value.
var (
	// pointsUnit matches " points", "pts" and " SP".
	pointsUnit = regexp.MustCompile(`(?i)^[ -]?(?:story[ -]?)?(?:points?|pts?|sp)\b`)
	// timeUnit matches " days", "h" and " man-days".
	timeUnit = regexp.MustCompile(`(?i)^[ -]?(?:(?:man|person|working|work|business|ideal)[ -]?)?` +
		`(?:[mhdw]|mins?|minutes?|hrs?|hours?|days?|wks?|weeks?|months?|sprints?|pd|md)\b`)
	// secondValue matches " or L" and "-8 points", and captures the word that may be a second value.
	secondValue = regexp.MustCompile(`(?i)^(?: ?[-–—/~+] ?|,? (?:or|to|maybe)(?: maybe| an?)? |\.\.+ ?|, ?| )` +
		`([^\s.,;:!?)]+)[.,;:!?)]*(?: (?:points?|pts?|sp|because|depending)\b.*)?$`)
	// secondNumber matches "-8" and " to 8", whatever follows them.
	secondNumber = regexp.MustCompile(`(?i)^(?:[-–—/~]|,? (?:or|to) )\d`)
	// endOfValue matches the end of the argument, or the space or punctuation before a reason.
	endOfValue = regexp.MustCompile(`^(?:$|[\s.,;:!?)])`)
)

// PointsOn returns the points that a Set asks for. Its error is a sentence for the person who typed the command,
// with what to type between backticks.
func (c Command) PointsOn(scale points.Scale) (points.Given, error) {
	if c.Points > 0 {
		return c.Points, nil
	}
	value := leadingValue(c.Argument, scale)
	given, isKnown := scale.Read(value)
	if !isKnown {
		return 0, notPoints(c.Argument, scale)
	}
	rest := strings.TrimPrefix(c.Argument, value)
	rest = strings.TrimPrefix(rest, pointsUnit.FindString(rest))
	switch {
	case timeUnit.MatchString(rest):
		return 0, refusal("Points are not a time. Use %s, as in %s.", scale.List(), Set.Form().Example(scale))
	case hasSecondValue(rest, scale):
		return 0, refusal("Choose one value, as in %s.", Quoted(scale.Name(scale.Snap(given))))
	case !endOfValue.MatchString(rest):
		return 0, notPoints(c.Argument, scale)
	case !scale.Has(given):
		return 0, refusal("%s is not on this team's scale. Use %s.", value, neighbours(given, scale))
	}
	return given, nil
}

// leadingValue returns the number or the word that an argument starts with.
func leadingValue(argument string, scale points.Scale) string {
	number := leadingNumber.FindString(argument)
	word := leadingWord.FindString(argument)
	// A size's name may start with a digit, as "2XL" does.
	isName := len(word) > len(number) && isValue(word, scale)
	if number == "" || isName {
		return word
	}
	return number
}

// hasSecondValue reports whether the text after a value offers another one, as in "5 or 8".
func hasSecondValue(rest string, scale points.Scale) bool {
	if secondNumber.MatchString(rest) {
		return true
	}
	match := secondValue.FindStringSubmatch(rest)
	return match != nil && isValue(match[1], scale)
}

func isValue(text string, scale points.Scale) bool {
	_, isKnown := scale.Read(text)
	return isKnown
}

// neighbours names the values of the scale that lie next to some points: "3 or 5".
func neighbours(given points.Given, scale points.Scale) string {
	var names []string
	for _, near := range scale.Around(given) {
		names = append(names, scale.Name(near))
	}
	return strings.Join(names, " or ")
}

// notPoints returns the refusal of an argument that is not points. It suggests a command if one was misspelt.
func notPoints(argument string, scale points.Scale) error {
	typed := strings.ToLower(leadingWord.FindString(argument))
	for _, form := range Forms() {
		if form.Word != "" && isMisspelling(typed, form.Word) {
			return refusal("That is not a command. Did you mean %s?", form.Example(scale))
		}
	}
	return refusal("That is neither points nor a command. Use %s, as in %s, or see `/estimate help`.",
		scale.List(), Set.Form().Example(scale))
}

// refusal returns an error whose text is whole sentences, because it is posted as a reply.
func refusal(format string, args ...any) error { return fmt.Errorf(format, args...) }
