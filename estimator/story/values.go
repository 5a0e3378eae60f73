package story

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

var (
	difficulties = regexp.MustCompile(`(?i)(\bnot\s+(?:\w+\s+)?|\[ \]\s*)?\b(easy|medium|hard)\b`)
	agents       = regexp.MustCompile(`(?i)(\bnot\s+(?:\w+\s+)?|\[ \]\s*)?\b(sonnet|haiku|opus|glm)(?:\b|\d)`)
)

// choice returns the option that is ticked, or else the first that is named.
// A template's untouched list of the options names none.
func choice(lines []line, options *regexp.Regexp) string {
	var named []string
	otherWords := 0
	for _, line := range lines {
		if line.Box && !line.Ticked {
			continue
		}
		otherWords += len(strings.FieldsFunc(options.ReplaceAllString(line.Text, ""), isNoLetter))
		for _, match := range options.FindAllStringSubmatch(line.Text, -1) {
			if match[1] == "" && line.Ticked {
				return strings.ToLower(match[2])
			} else if match[1] == "" {
				named = append(named, strings.ToLower(match[2]))
			}
		}
	}
	if len(named) == 0 || len(unique(named)) > 2 && otherWords <= 3 {
		return ""
	}
	return named[0]
}

var (
	amount = regexp.MustCompile(`(?i)(?:^|[^\w#.-]|\b-)(?:(\d+(?:\.\d+|,\d\d?)?) ?(k|m|thousand|million)|` +
		`(\d{1,3}(?:[,.'_ \x{a0}\x{202f}]\d{3})+|\d+))(?:\s*(tokens?))?\b`)
	rangeStart = regexp.MustCompile(`\d[\d,.]*[kK]? ?(?:-|–|to) ?(\d)`)
	total      = regexp.MustCompile(`(?i)\b(total|overall|sum)\b`)
	nonDigit   = regexp.MustCompile(`\D`)
)

// tokens returns the last amount that is called a total, or else the first amount.
func tokens(lines []line) int {
	first, sum, announced := 0, 0, false
	for _, line := range lines {
		if line.Text == "" || line.Box && !line.Ticked {
			continue
		}
		text := line.Text[strings.LastIndex(line.Text, "=")+1:]
		found := amountIn(text)
		if at := total.FindStringIndex(text); at != nil {
			found = cmp.Or(amountIn(text[at[1]:]), found)
		}
		first = cmp.Or(first, found)
		if announced = announced || total.MatchString(line.Text); announced && found > 0 {
			sum, announced = found, false
		}
	}
	return cmp.Or(sum, first)
}

// amountIn prefers a number with a unit, and passes over small ones without, as
// in "4 files". Of a range it takes the upper end.
func amountIn(text string) int {
	const smallest = 500
	bare := 0
	for _, match := range amount.FindAllStringSubmatch(rangeStart.ReplaceAllString(text, "$1"), -1) {
		value, _ := strconv.ParseFloat(strings.Replace(match[1], ",", ".", 1)+nonDigit.ReplaceAllString(match[3], ""), 64)
		switch strings.ToLower(match[2]) {
		case "k", "thousand":
			value *= 1e3
		case "m", "million":
			value *= 1e6
		}
		switch {
		case value < 1 || value > math.MaxInt32:
		case match[2] != "" || match[4] != "":
			return int(math.Round(value))
		case value >= smallest:
			bare = cmp.Or(bare, int(value))
		}
	}
	return bare
}

const (
	blocksWords    = `blocks|blocking`
	blockedByWords = `blocked[ _-]by|depends[ _-](?:up)?on|dependent on|requires|waiting (?:on|for)`
	unrelatedWords = `relate[sd]|see also|duplicates?|part of|parent`
)

var (
	// A reference that follows a word or a slash belongs to another repository.
	reference = regexp.MustCompile(`(?i)\b(` + blocksWords + `)\b|\b(` + blockedByWords + `)\b|\b(` + unrelatedWords +
		`)\b|(?:^|[^\w/&])#(\d{1,9})\b`)
	bareNumbers = regexp.MustCompile(`(?i)^((` + blocksWords + `|` + blockedByWords + `): *)?\d+( *, *\d+)*$`)
	digits      = regexp.MustCompile(`\d+`)
)

// addReferences adds issue numbers to the section's list, or to the one that
// the words before them, or a label above them, name.
func (m *Metadata) addReferences(lines []line, section *[]int) {
	for _, line := range lines {
		list, text := section, line.Prose
		if bareNumbers.MatchString(text) {
			text = digits.ReplaceAllString(text, "#$0")
		}
		for _, match := range reference.FindAllStringSubmatch(text, -1) {
			switch n, _ := strconv.Atoi(match[4]); {
			case match[1] != "":
				list = &m.Blocks
			case match[2] != "":
				list = &m.BlockedBy
			case match[3] != "":
				list = new([]int)
			case n > 0:
				*list = append(*list, n)
			}
		}
		if line.heading > 0 || strings.HasSuffix(text, ":") {
			section = list
		}
	}
}

func unique[T comparable](values []T) []T {
	seen := map[T]bool{}
	return slices.DeleteFunc(slices.Clone(values), func(value T) bool {
		again := seen[value]
		seen[value] = true
		return again
	})
}
