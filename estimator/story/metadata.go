package story

import (
	"cmp"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Metadata is what an issue says about how it is to be worked on. It has no
// part in the estimate.
type Metadata struct {
	// EstimatedContext is in tokens.
	EstimatedContext int `json:"estimated_context"`
	// Difficulty is easy, medium or hard.
	Difficulty string `json:"difficulty"`
	// AssignedAgent is sonnet, haiku, opus or glm.
	AssignedAgent string `json:"assigned_agent"`
	// Blocks and BlockedBy are issue numbers of the same repository.
	Blocks    []int `json:"blocks"`
	BlockedBy []int `json:"blocked_by"`
}

func defaults() Metadata {
	return Metadata{EstimatedContext: 50000, Difficulty: "medium", AssignedAgent: "sonnet", Blocks: []int{}, BlockedBy: []int{}}
}

// Stated returns only the metadata that a body states; the other fields are zero.
func Stated(body string) Metadata {
	return readSections(body).metadata()
}

// Or returns m, with other's value in each field that m leaves empty.
func (m Metadata) Or(other Metadata) Metadata {
	m.EstimatedContext = cmp.Or(m.EstimatedContext, other.EstimatedContext)
	m.Difficulty = cmp.Or(m.Difficulty, other.Difficulty)
	m.AssignedAgent = cmp.Or(m.AssignedAgent, other.AssignedAgent)
	if len(m.Blocks) == 0 {
		m.Blocks = other.Blocks
	}
	if len(m.BlockedBy) == 0 {
		m.BlockedBy = other.BlockedBy
	}
	return m
}

func (s sections) metadata() Metadata {
	m := Metadata{
		EstimatedContext: tokens(s.values[contextSection]),
		Difficulty:       choice(s.values[difficultySection], difficulties),
		AssignedAgent:    choice(s.values[agentSection], agents),
	}
	for _, line := range s.values[blocksSection] {
		m.addReferences(line.Prose, &m.Blocks)
	}
	for _, line := range s.values[blockedBySection] {
		m.addReferences(line.Prose, &m.BlockedBy)
	}
	m.Blocks, m.BlockedBy = unique(m.Blocks), unique(m.BlockedBy)
	return m
}

var (
	difficulties = regexp.MustCompile(`(?i)\b(not\s+(?:\w+\s+)?)?(easy|medium|hard)\b`)
	agents       = regexp.MustCompile(`(?i)\b(not\s+(?:\w+\s+)?)?(sonnet|haiku|opus|glm)(?:\b|\d)`)
)

// choice returns the option that is ticked, or else the first that is named.
// A template's untouched "easy | medium | hard" names none.
func choice(lines []line, options *regexp.Regexp) string {
	chosen := ""
	for _, line := range lines {
		var named []string
		for _, match := range options.FindAllStringSubmatch(line.Text, 4) {
			if match[1] == "" {
				named = append(named, strings.ToLower(match[2]))
			}
		}
		switch {
		case len(named) == 0 || len(unique(named)) > 2 && strings.ContainsAny(line.Text, "|/"):
		case line.Ticked:
			return named[0]
		case !line.Box:
			chosen = cmp.Or(chosen, named[0])
		}
	}
	return chosen
}

const number = `(\d{1,3}(?:[,.'_ \x{a0}\x{202f}]\d{3})+\b|\d+(?:[.,]\d+)?)`

var (
	amount = regexp.MustCompile(`(?i)(?:^|[^\w#.])` + number + `\s*(k|m|thousand|million)?\b\s*(tokens?)?`)
	total  = regexp.MustCompile(`(?i)\b(total|overall|sum)\b`)
	group  = regexp.MustCompile(`\D(\d{3})\b`)
)

// tokens returns the amount on the last line that gives a total, or else the
// first amount.
func tokens(lines []line) int {
	first, sum := 0, 0
	for _, line := range lines {
		if line.Box && !line.Ticked {
			continue
		}
		text := line.Text[strings.LastIndex(line.Text, "=")+1:]
		first = cmp.Or(first, firstAmount(text))
		if at := total.FindStringIndex(text); at != nil {
			sum = cmp.Or(firstAmount(text[at[1]:]), firstAmount(text), sum)
		} else if total.MatchString(line.Text) {
			sum = cmp.Or(firstAmount(text), sum)
		}
	}
	return cmp.Or(sum, first)
}

// firstAmount passes over small numbers without a unit, as in "4 files".
func firstAmount(text string) int {
	for _, match := range amount.FindAllStringSubmatch(text, -1) {
		digits := strings.Replace(group.ReplaceAllString(match[1], "$1"), ",", ".", 1)
		value, _ := strconv.ParseFloat(digits, 64)
		switch strings.ToLower(match[2]) {
		case "k", "thousand":
			value *= 1e3
		case "m", "million":
			value *= 1e6
		}
		if value >= 1 && value <= math.MaxInt32 && (value >= 500 || match[3] != "") {
			return int(math.Round(value))
		}
	}
	return 0
}

const (
	blocksWords    = `blocks|blocking`
	blockedByWords = `blocked[ _-]by|depends[ _-](?:up)?on|dependent on|requires|waiting (?:on|for)`
	unrelatedWords = `relate[sd]|see also|duplicates?|part of|parent`
)

// A reference that follows a word or a slash belongs to another repository.
var reference = regexp.MustCompile(`(?i)\b(` + blocksWords + `)\b|\b(` + blockedByWords + `)\b|\b(` + unrelatedWords +
	`)\b|(?:^|[^\w/&])#(\d{1,9})\b`)

// addReferences adds a line's issue numbers to list, or to the list that the
// words before them name.
func (m *Metadata) addReferences(text string, list *[]int) {
	for _, match := range reference.FindAllStringSubmatch(text, -1) {
		switch {
		case match[1] != "":
			list = &m.Blocks
		case match[2] != "":
			list = &m.BlockedBy
		case match[3] != "":
			list = new([]int)
		default:
			if n, _ := strconv.Atoi(match[4]); n > 0 {
				*list = append(*list, n)
			}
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
