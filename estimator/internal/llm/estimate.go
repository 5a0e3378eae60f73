package llm

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"pointbot/estimator/points"
)

// Answer is a model's estimate of one story. The zero Answer is none.
type Answer struct {
	Points points.Points
	// Loose says that the model gave a range, or a number off the scale.
	Loose     bool
	Reasoning string
	// The rubric's factors are all set, or none.
	Complexity, Effort, Risk points.Points
	// Source is the story's own entry in a rubric reply.
	Source string
}

// maxReply is how much of a reply is read, from its end: far more than any
// call's limit of tokens lets a model write.
const maxReply = 256 << 10

func (r Reply) spoken() string {
	text := spoken(r.Text)
	return text[max(0, len(text)-maxReply):]
}

// Estimate reads the points of one story. The last JSON object that has them
// wins; prose counts only without one, and only if the model finished it.
func (r Reply) Estimate() Answer {
	text := r.spoken()
	if found := objects(text, func(o object) bool { return !o.answer().Points.IsZero() }); len(found) > 0 {
		return found[len(found)-1].answer()
	}
	declined := objects(text, func(o object) bool { return o.has("points") })
	if r.Cut || len(declined) > 0 {
		return Answer{}
	}
	return stated(text)
}

func (o object) answer() Answer {
	answer := value(o.text("points", "story_points", "storypoints", "predicted_sp", "estimate"))
	answer.Reasoning = o.text("reasoning")
	return answer
}

// value reads a field that should hold a number, and may hold "8 points" or "5-8".
func value(field string) Answer {
	if x, err := strconv.ParseFloat(field, 64); err == nil && !math.IsNaN(x) {
		return answerOf(x)
	}
	return stated(field)
}

func answerOf(x float64) Answer {
	snapped := points.Snap(x)
	return Answer{Points: snapped, Loose: float64(snapped.Int()) != x}
}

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

	hedges = `(?:[\s:="'(~≈-]|\b(?:is|be|of|at|as|an?|about|around|roughly|approximately|probably|likely|would|will|it|this|that|` +
		`the|for|story|task|issue|to)\b)*$`
	pointsWord = `(?:(?:story[ _-]?)?(?:points?|pts?|pointer)|sp)\b`

	beforeVerdict  = regexp.MustCompile(`\b(?:final|overall|total|revised|my|therefore|so,? i|i(?:'d|'ll| would| will)?) ?(?:story points? )?(?:estimate|answer|verdict|` + pointsWord + `|say|give|assign|rate|choose|recommend|suggest|go with)` + hedges)
	beforeEstimate = regexp.MustCompile(`\b(?:estimat(?:e|ed|ion)|answer|verdict|score|size|` + pointsWord + `)` + hedges)
	beforeDenial   = regexp.MustCompile(`\b(?:not|than|instead of|never|scale(?: of| is|:)?(?: from)?|out of|was|were)(?: an?)? \(?$`)
	afterPoints    = regexp.MustCompile(`^[ -]?` + pointsWord)
	afterUnit      = regexp.MustCompile(`^(?:[a-z%]|[.,]\d|, ?\d|[ -](?:(?:more|new|working|business) )?(?:seconds?|minutes?|hours?|days?|weeks?|months?|sprints?|files?|` +
		`endpoints?|lines?|tests?|developers?|people|services?|components?|steps?|tasks?|users?)\b)`)
	listMarker = regexp.MustCompile(`^[.)] +\S`)
	alone      = regexp.MustCompile(`^\W*(?:(?:it(?:'s| is)|about|around|roughly|probably|maybe|an?)\W+)*$`)
)

// stated finds the number that prose gives as its estimate. Each number is
// ranked by the words around it, and among equals the last one wins.
func stated(prose string) Answer {
	text := strings.NewReplacer("*", "", "`", "", "’", "'", "__", "").Replace(strings.ToLower(prose))
	var best Answer
	bestRank := 1
	for _, at := range quantity.FindAllStringSubmatchIndex(text, -1) {
		const reach = 80
		rank := rank(text[max(0, at[0]-reach):at[0]], text[at[1]:min(len(text), at[1]+reach)], at[0] <= reach)
		if rank < bestRank {
			continue
		}
		var ends []float64
		for group := 2; group < len(at); group += 2 {
			if at[group] >= 0 {
				ends = append(ends, numberOf(text[at[group]:at[group+1]]))
			}
		}
		best, bestRank = answerOf(slices.Max(ends)), rank
		best.Loose = best.Loose || len(ends) > 1
	}
	if !best.Points.IsZero() && len(strings.Fields(prose)) > 5 {
		best.Reasoning = strings.TrimSpace(prose)
	}
	return best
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
	for word := range strings.FieldsSeq(strings.ReplaceAll(numeral, "-", " ")) {
		if tens := slices.Index(strings.Fields(tensWords), word); tens >= 0 {
			sum += 20 + 10*tens
		} else {
			sum += slices.Index(strings.Fields(smallWords), word)
		}
	}
	return float64(sum)
}
