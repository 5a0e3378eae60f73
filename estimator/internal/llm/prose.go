package llm

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pointbot/estimator/points"
)

const (
	smallWords = "zero one two three four five six seven eight nine ten eleven twelve thirteen " +
		"fourteen fifteen sixteen seventeen eighteen nineteen"
	tensWords = "twenty thirty forty fifty sixty seventy eighty ninety"
)

var (
	numeral = `(?:\d+(?:[.,]\d+)?|(?:` + strings.ReplaceAll(tensWords, " ", "|") + `)(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?\b|(?:` +
		strings.ReplaceAll(smallWords, " ", "|") + `)\b)`
	// quantity is a number or a range, with its two ends as groups.
	quantity = regexp.MustCompile(`\b(?:between (` + numeral + `) and (` + numeral + `)|(` + numeral +
		`)(?:(?: ?[-–—~] ?| (?:to|or) )(` + numeral + `))?)`)
	span = regexp.MustCompile(`\(?\b([\d.]*\d) ?(?:-|–|to) ?([\d.]*\d)\b(?: points)?\)?`)
	word = regexp.MustCompile(`[\pL\pN'+-]+`)
	// pronoun is a "one" that is no number.
	pronoun = regexp.MustCompile(`\b(?:this|that|which|the|no) one\b|\bone point (?:to|of|is)\b`)

	hedges = `(?:[\s:="'(~≈-]|\b(?:is|be|of|at|as|an?|about|around|roughly|approximately|probably|likely|would|will|it|this|that|` +
		`the|for|story|task|issue|to)\b)*$`
	pointsWord = `(?:(?:story[ _-]?)?(?:points?|pts?|pointer)|sp)\b`

	beforeVerdict  = regexp.MustCompile(`\b(?:final|overall|total|revised|my|therefore|so,? i|i(?:'d|'ll| would| will)?) ?(?:story points? )?(?:estimate|answer|verdict|` + pointsWord + `|say|give|assign|rate|choose|recommend|suggest|go with)` + hedges)
	beforeEstimate = regexp.MustCompile(`\b(?:estimat(?:e|ed|ion)|answer|verdict|score|size|` + pointsWord + `)` + hedges)
	beforeDenial   = regexp.MustCompile(`\b(?:not|than|instead of|never|scale(?: of| is|:)?(?: from)?|out of|was|were)(?: an?)? \(?$`)
	inCondition    = regexp.MustCompile(`\b(?:if|unless|otherwise)\b[^.\n]*$`)
	afterPoints    = regexp.MustCompile(`^[ -]?` + pointsWord)
	afterUnit      = regexp.MustCompile(`^(?:[a-z%]|[.,]\d|, ?\d|[ -](?:(?:more|new|working|business) )?(?:seconds?|minutes?|hours?|days?|weeks?|months?|sprints?|files?|` +
		`endpoints?|lines?|tests?|developers?|people|services?|components?|steps?|tasks?|users?)\b)`)
	listMarker = regexp.MustCompile(`^[.)] +\S`)
	alone      = regexp.MustCompile(`^\W*(?:(?:it(?:'s| is)|about|around|roughly|probably|maybe|an?)\W+)*$`)
)

// stated finds the number that prose gives as its estimate. Each number is
// ranked by the words around it, and among equals the last one wins.
func stated(prose string, scale points.Scale) Answer {
	text := strings.NewReplacer("*", "", "`", "", "’", "'", "__", "").Replace(prose)
	if given, ok := scale.Read(strings.Trim(text, " .\n\"")); ok {
		return answerOf(float64(given), scale)
	}
	text = withoutEnds(strings.ToLower(numbered(text, scale)), scale)
	text = pronoun.ReplaceAllString(text, "")
	var best Answer
	bestRank := 1
	for _, at := range quantity.FindAllStringSubmatchIndex(text, -1) {
		var ends []float64
		for group := 2; group < len(at); group += 2 {
			if at[group] >= 0 {
				ends = append(ends, numberOf(text[at[group]:at[group+1]]))
			}
		}
		if len(ends) == 2 && ends[1] < ends[0] && at[6] >= 0 { // "3 - 2 files change" is no range.
			ends, at[1] = ends[:1], at[7]
		}
		const reach = 80
		if rank := rank(text[max(0, at[0]-reach):at[0]], text[at[1]:min(len(text), at[1]+reach)], at[0] <= reach); rank >= bestRank {
			best, bestRank = answerOf(slices.Max(ends), scale), rank
			best.Loose = best.Loose || len(ends) > 1
		}
	}
	if best.Points > 0 && len(strings.Fields(prose)) > 5 {
		best.Reasoning = strings.TrimSpace(prose)
	}
	return best
}

// numbered replaces the scale's names, where they are spelt as on the scale, by their numbers.
func numbered(text string, scale points.Scale) string {
	if !scale.HasNames() {
		return text
	}
	names := scale.Names()
	return word.ReplaceAllStringFunc(text, func(found string) string {
		if step := slices.Index(names, found); step >= 0 {
			return scale.At(step).String()
		}
		return found
	})
}

// withoutEnds removes mentions of the scale itself, such as "1 to 21".
func withoutEnds(text string, scale points.Scale) string {
	return span.ReplaceAllStringFunc(text, func(found string) string {
		if ends := span.FindStringSubmatch(found); ends[1] == scale.At(0).String() && ends[2] == scale.At(scale.Len()).String() {
			return ""
		}
		return found
	})
}

// rank says how surely the number between before and after is the estimate; 0
// for one that is not.
func rank(before, after string, nearStart bool) int {
	inPoints := afterPoints.MatchString(after)
	line := before[strings.LastIndexByte(before, '\n')+1:]
	rest, _, _ := strings.Cut(after, "\n")
	numbering := strings.TrimSpace(line) == "" && listMarker.MatchString(after)
	rank := 0
	switch {
	case !inPoints && afterUnit.MatchString(after), beforeDenial.MatchString(before), numbering && strings.Contains(before, "\n"):
		return 0
	case inCondition.MatchString(before):
	case beforeVerdict.MatchString(before):
		rank = 6
	case beforeEstimate.MatchString(before):
		rank = 4
	case nearStart && alone.MatchString(before) && (inPoints || strings.HasPrefix(after, " -") || strings.HasPrefix(after, ", ")):
		rank = 2
	case alone.MatchString(line) && alone.MatchString(rest):
		rank = 2
	}
	if inPoints {
		rank++
	}
	return rank
}

func numberOf(numeral string) float64 {
	if x, err := strconv.ParseFloat(strings.Replace(numeral, ",", ".", 1), 64); err == nil || math.IsInf(x, 1) {
		return x
	}
	sum := 0
	for part := range strings.FieldsSeq(strings.ReplaceAll(numeral, "-", " ")) {
		if tens := slices.Index(strings.Fields(tensWords), part); tens >= 0 {
			sum += 20 + 10*tens
		} else {
			sum += slices.Index(strings.Fields(smallWords), part)
		}
	}
	return float64(sum)
}
