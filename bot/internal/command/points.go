package command

import (
	"fmt"
	"regexp"
	"strings"

	"pointbot/estimator/points"
)

var (
	number = regexp.MustCompile(`^(?:\d* ?[½¼¾]|\d*[.,]?\d+)`)
	name   = regexp.MustCompile(`(?i)^(?:extra )?[^\s.,;:!?()/]+`)
	unit   = regexp.MustCompile(`(?i)^[ -]?(?:story[ -]?)?(?:points?|pts?|sp)\b`)
	// aTime also knows the short forms, as in "3h" and "2 d".
	aTime = regexp.MustCompile(`(?i)^[ -]?(?:(?:man|person|working|work|business|ideal)[ -]?)?(?:[mhdw]|mins?|minutes?|hrs?|hours?|days?|wks?|weeks?|months?|sprints?|pd|md)\b`)
	// choice has the other value as its group.
	choice = regexp.MustCompile(`(?i)^(?: ?[-–—/~+] ?|,? (?:or|to|maybe)(?: maybe| an?)? |\.\.+ ?|, ?| )([^\s.,;:!?)]+)[.,;:!?)]*(?: (?:points?|pts?|sp|because|depending)\b.*)?$`)
	reason = regexp.MustCompile(`^(?:$|[\s.,;:!?)])`)
)

// PointsOn returns the points that a Set asks for. Its error is a sentence for
// the person who typed it, with what to type between backticks.
func (c Command) PointsOn(scale points.Scale) (points.Given, error) {
	if c.Points > 0 {
		return c.Points, nil
	}
	value := number.FindString(c.Argument)
	// A name may start with a digit, as "2XL" does.
	if word := name.FindString(c.Argument); value == "" || len(word) > len(value) && isValue(word, scale) {
		value = word
	}
	given, known := scale.Read(value)
	rest := c.Argument[len(value):]
	rest = rest[len(unit.FindString(rest)):]
	other := choice.FindStringSubmatch(rest)
	example := "`/estimate " + scale.Name(scale.Placeholder()) + "`"
	switch {
	case known && aTime.MatchString(rest):
		return 0, problem("Points are not a time. Use %s, as in %s.", scale.List(), example)
	case known && (other != nil && isValue(other[1], scale) || rangeStart.MatchString(rest)):
		return 0, problem("Choose one value, as in `/estimate %s`.", scale.Name(scale.Snap(given)))
	case !known || !reason.MatchString(rest):
		return 0, c.unknown(scale, example)
	case !scale.Has(given):
		var around []string
		for _, near := range scale.Around(given) {
			around = append(around, scale.Name(near))
		}
		return 0, problem("%s is not on this team's scale. Use %s.", value, strings.Join(around, " or "))
	}
	return given, nil
}

var rangeStart = regexp.MustCompile(`(?i)^(?:[-–—/~]|,? (?:or|to) )\d`)

func isValue(text string, scale points.Scale) bool {
	_, known := scale.Read(text)
	return known
}

func (c Command) unknown(scale points.Scale, example string) error {
	typed := strings.ToLower(name.FindString(c.Argument))
	for _, action := range []Action{Accept, Explain, Split, Help} {
		if isNear(typed, string(action)) {
			return problem("That is not a command. Did you mean `/estimate %s`?", action)
		}
	}
	return problem("That is neither points nor a command. Use %s, as in %s, or see `/estimate help`.", scale.List(), example)
}

func problem(format string, args ...any) error { return fmt.Errorf(format, args...) }
