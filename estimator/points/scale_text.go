package points

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// namedScales are the scales that a setting can give by name.
var namedScales = [...]struct{ name, values string }{
	{"fibonacci", "1 2 3 5 8 13 21"},
	{"modified-fibonacci", "0.5 1 2 3 5 8 13 20 40 100"},
	{"powers-of-two", "1 2 4 8 16 32"},
	{"linear", "1 2 3 4 5 6 7 8 9 10"},
	{"t-shirt", "XS:1 S:2 M:3 L:5 XL:8 XXL:13"},
}

// howToWriteAScale ends the error about text that is not a scale.
const howToWriteAScale = `give numbers with spaces between them ("1 2 4 8"), ` +
	`names with their numbers ("S:1 M:3 L:8"), ` +
	"or one of fibonacci, modified-fibonacci, powers-of-two, linear, t-shirt"

// ParseScale reads a scale: numbers ("1 2 4 8"), names with their numbers
// ("S:1 M:3 L:8"), or one of fibonacci, modified-fibonacci, powers-of-two,
// linear and t-shirt. Blank text gives the default scale.
func ParseScale(text string) (Scale, error) {
	for _, named := range namedScales {
		if folded(text) == folded(named.name) {
			text = named.values
		}
	}
	var values []Given
	var names []string
	for field := range strings.FieldsSeq(text) {
		number := field
		if name, afterName, hasName := strings.Cut(field, ":"); hasName {
			names = append(names, name)
			number = afterName
		}
		// A comma is refused, because "1,5" could be two values or one and a half.
		value, ok := readNumber(number)
		if !ok || strings.Contains(number, ",") {
			return Scale{}, fmt.Errorf("%.40q is not a scale or a value of one: %s", field, howToWriteAScale)
		}
		values = append(values, value)
	}
	if values == nil {
		return Scale{}, nil
	}
	return NewScale(values, names)
}

// validName matches a value's name, such as "XL", "M+" or "Très-grand": up to 24
// letters, digits, emoji, plus signs and hyphens. A name goes into labels,
// commands, prompts and Markdown, so it must hold nothing that is special there.
var validName = regexp.MustCompile(`^[\pL\pN\p{So}][\pL\pM\pN\p{So}+-]{0,23}$`)

// NewScale returns the scale of values, which must rise. Names is nil, or has
// a name for each value.
func NewScale(values []Given, names []string) (Scale, error) {
	if err := checkValues(values); err != nil {
		return Scale{}, err
	}
	if len(names) > 0 && len(names) != len(values) {
		return Scale{}, errors.New(`either every value of a scale has a name ("S:1 M:3 L:8") or none has`)
	}
	if err := checkNames(names); err != nil {
		return Scale{}, err
	}
	return scaleOf(values, names), nil
}

func checkValues(values []Given) error {
	if len(values) < 2 || len(values) > MaxSteps {
		return fmt.Errorf("a scale has 2 to %d values, not %d", MaxSteps, len(values))
	}
	for i, value := range values {
		if !value.Teaches() {
			return fmt.Errorf("a scale's values are above 0, and %v is not", value)
		}
		if slices.Contains(values[:i], value) {
			return fmt.Errorf("the scale has %v twice", value)
		}
		// Values must differ by more than Step allows for rounding, or it could not tell them apart.
		if i > 0 && value < values[i-1]*slack*slack*slack {
			return fmt.Errorf("a scale goes from small to large, but %v comes after %v", value, values[i-1])
		}
	}
	return nil
}

func checkNames(names []string) error {
	const rule = "use up to 24 letters, digits and hyphens, and not a number"
	for i, name := range names {
		_, isNumber := readNumber(name)
		if isNumber || !validName.MatchString(name) {
			return fmt.Errorf("%.40q cannot name a value: %s", name, rule)
		}
		if indexOfName(names[:i], name) >= 0 {
			return fmt.Errorf("the scale has the name %s twice", name)
		}
	}
	return nil
}

// indexOfName finds a name however it is typed, as "extra large" for
// "Extra-Large". It returns -1 if names does not have it.
func indexOfName(names []string, name string) int {
	return slices.IndexFunc(names, func(other string) bool { return folded(other) == folded(name) })
}

// String returns text that ParseScale reads as s: the scale's own name if it
// has one.
func (s Scale) String() string {
	fields := s.Names()
	if s.HasNames() {
		for step := range fields {
			fields[step] += ":" + s.At(step).String()
		}
	}
	text := strings.Join(fields, " ")
	for _, named := range namedScales {
		if text == named.values {
			return named.name
		}
	}
	return text
}

// MarshalText writes what String returns.
func (s Scale) MarshalText() ([]byte, error) { return []byte(s.String()), nil }

// UnmarshalText reads what ParseScale reads.
func (s *Scale) UnmarshalText(text []byte) error {
	var err error
	*s, err = ParseScale(string(text))
	return err
}

// Read returns the points that text stands for. That is a name on the scale in
// any letter case, another spelling of a T-shirt size on it ("Large" for L), or
// a number: 5, 0.5, 0,5, ½ or 1½. The number may be 0 or off the scale.
func (s Scale) Read(text string) (Given, bool) {
	if number, ok := readNumber(strings.TrimSpace(text)); ok {
		return number, true
	}
	if !s.HasNames() {
		return 0, false
	}
	names := s.Names()
	if step := indexOfName(names, text); step >= 0 {
		return s.At(step), true
	}
	size := shirtSize(text)
	if size == 0 {
		return 0, false
	}
	for step, name := range names {
		if shirtSize(name) == size {
			return s.At(step), true
		}
	}
	return 0, false
}

// ReadSize is Read for text that is known to be a size. A T-shirt size that
// the scale lacks counts as its usual points, from 0.5 for XXS to 21 for XXXL.
func (s Scale) ReadSize(text string) (Given, bool) {
	if given, ok := s.Read(text); ok {
		return given, true
	}
	size := shirtSize(text)
	return size, size > 0
}

var (
	// decimal matches a number without a sign or an exponent, such as "5", "0.5", "0,5" or ".5".
	decimal = regexp.MustCompile(`^(\d{1,15}([.,]\d{1,17})?|\.\d{1,17})$`)
	// fraction matches "½", "1½" or "1 ¾". Its groups are the whole number and the fraction.
	fraction = regexp.MustCompile(`^(\d{0,15}) ?([½¼¾])$`)

	fractionsAsDecimals = strings.NewReplacer("½", ".5", "¼", ".25", "¾", ".75")
)

// readNumber reads a number of points as people write it, and reports whether text is one.
func readNumber(text string) (Given, bool) {
	if parts := fraction.FindStringSubmatch(text); parts != nil {
		text = parts[1] + fractionsAsDecimals.Replace(parts[2])
	}
	if !decimal.MatchString(text) {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	if err != nil {
		return 0, false
	}
	return Given(number), true
}

// folded returns a name in lower case and without spaces, hyphens and
// underscores, so that the ways of typing it compare equal.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '-' || r == '_' || r == '\t' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// shirtSize returns the usual points of a T-shirt size, or 0 if name is not a size.
func shirtSize(name string) Given {
	switch strings.ReplaceAll(folded(name), "extra", "x") {
	case "xxs", "2xs", "xxsmall":
		return 0.5
	case "xs", "xsmall", "tiny":
		return 1
	case "s", "small":
		return 2
	case "m", "medium":
		return 3
	case "l", "large":
		return 5
	case "xl", "xlarge", "huge":
		return 8
	case "xxl", "2xl", "xxlarge":
		return 13
	case "xxxl", "3xl", "xxxlarge":
		return 21
	}
	return 0
}
