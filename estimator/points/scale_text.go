package points

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var namedScales = [...]struct{ name, values string }{
	{"fibonacci", "1 2 3 5 8 13 21"},
	{"modified-fibonacci", "0.5 1 2 3 5 8 13 20 40 100"},
	{"powers-of-two", "1 2 4 8 16 32"},
	{"linear", "1 2 3 4 5 6 7 8 9 10"},
	{"t-shirt", "XS:1 S:2 M:3 L:5 XL:8 XXL:13"},
}

const spellings = `give numbers with spaces between them ("1 2 4 8"), names with their numbers ("S:1 M:3 L:8"), ` +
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
		name, number, hasName := strings.Cut(field, ":")
		if hasName {
			names = append(names, name)
		} else {
			number = name
		}
		// A comma could as well separate two values as start a fraction.
		value, ok := readNumber(number)
		if !ok || strings.Contains(number, ",") {
			return Scale{}, fmt.Errorf("%.40q is not a scale or a value of one: %s", field, spellings)
		}
		values = append(values, value)
	}
	if values == nil {
		return Scale{}, nil
	}
	return NewScale(values, names)
}

// A name goes into labels, commands, prompts and Markdown, so it has no
// character that means something there.
var validName = regexp.MustCompile(`^[\pL\pN\p{So}][\pL\pM\pN\p{So}+-]{0,23}$`)

// NewScale returns the scale of values, which must rise. Names is nil, or has
// a name for each value.
func NewScale(values []Given, names []string) (Scale, error) {
	if len(values) < 2 || len(values) > MaxSteps {
		return Scale{}, fmt.Errorf("a scale has 2 to %d values, not %d", MaxSteps, len(values))
	}
	for i, value := range values {
		switch {
		case !value.Teaches():
			return Scale{}, fmt.Errorf("a scale's values are above 0, and %v is not", value)
		case slices.Contains(values[:i], value):
			return Scale{}, fmt.Errorf("the scale has %v twice", value)
		case i > 0 && value < values[i-1]*slack*slack*slack:
			return Scale{}, fmt.Errorf("a scale goes from small to large, but %v comes after %v", value, values[i-1])
		}
	}
	if len(names) > 0 && len(names) != len(values) {
		return Scale{}, errors.New(`either every value of a scale has a name ("S:1 M:3 L:8") or none has`)
	}
	for i, name := range names {
		if _, isNumber := readNumber(name); isNumber || !validName.MatchString(name) {
			return Scale{}, fmt.Errorf("%.40q cannot name a value: use up to 24 letters, digits and hyphens, and not a number", name)
		}
		if slices.ContainsFunc(names[:i], func(other string) bool { return folded(other) == folded(name) }) {
			return Scale{}, fmt.Errorf("the scale has the name %s twice", name)
		}
	}
	return scaleOf(values, names), nil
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
func (s *Scale) UnmarshalText(text []byte) (err error) {
	*s, err = ParseScale(string(text))
	return err
}

// Read returns the points that text stands for. That is a name on the scale in
// any letter case, another spelling of a T-shirt size on it ("Large" for L), or
// a number: 5, 0.5, 0,5, ½ or 1½. The number may be 0 or off the scale.
func (s Scale) Read(text string) (Given, bool) {
	if number, ok := readNumber(strings.TrimSpace(text)); ok || !s.HasNames() {
		return number, ok
	}
	names := s.Names()
	step := slices.IndexFunc(names, func(name string) bool { return folded(name) == folded(text) })
	if size := shirtSize(text); step < 0 && size > 0 {
		step = slices.IndexFunc(names, func(name string) bool { return shirtSize(name) == size })
	}
	if step < 0 {
		return 0, false
	}
	return s.At(step), true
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
	decimal  = regexp.MustCompile(`^(\d{1,15}([.,]\d{1,17})?|\.\d{1,17})$`)
	fraction = regexp.MustCompile(`^(\d{0,15}) ?([½¼¾])$`)
)

func readNumber(text string) (Given, bool) {
	if parts := fraction.FindStringSubmatch(text); parts != nil {
		text = parts[1] + strings.NewReplacer("½", ".5", "¼", ".25", "¾", ".75").Replace(parts[2])
	}
	if !decimal.MatchString(text) {
		return 0, false
	}
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	return Given(number), err == nil
}

// folded removes what people vary when they type a name.
func folded(name string) string {
	return strings.Map(func(r rune) rune {
		if r == ' ' || r == '-' || r == '_' || r == '\t' {
			return -1
		}
		return r
	}, strings.ToLower(name))
}

// shirtSize returns the usual points of a T-shirt size, or 0 if name is none.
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
