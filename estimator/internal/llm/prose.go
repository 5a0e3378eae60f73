package llm

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"pointbot/estimator/points"
)

// withoutMarkup removes Markdown's emphasis and code marks, and straightens apostrophes.
var withoutMarkup = strings.NewReplacer("*", "", "`", "", "’", "'", "__", "")

// readProse finds the number that prose gives as its estimate. Each number is ranked by
// the words around it. The highest rank wins, and among equals the last number.
func readProse(prose string, scale points.Scale) Answer {
	text := withoutMarkup.Replace(prose)
	if given, ok := scale.Read(strings.Trim(text, " .\n\"")); ok {
		// The whole text is one number or one name of the scale.
		return answerOf(float64(given), scale)
	}
	text = namesAsNumbers(text, scale)
	text = strings.ToLower(text)
	text = withoutScaleRange(text, scale)
	text = pronounOne.ReplaceAllString(text, "")

	var best Answer
	bestRank := notTheEstimate + 1
	for _, match := range quantity.FindAllStringSubmatchIndex(text, -1) {
		found := mentionAt(text, match)
		rank := found.rank()
		if rank < bestRank {
			continue
		}
		bestRank = rank
		best = answerOf(slices.Max(found.numbers), scale)
		if len(found.numbers) > 1 {
			best.Loose = true
		}
	}
	// A few words, such as "about 5 story points", are only the answer and give no reasons.
	const mostWordsOfBareAnswer = 5
	if best.Points > 0 && len(strings.Fields(prose)) > mostWordsOfBareAnswer {
		best.Reasoning = strings.TrimSpace(prose)
	}
	return best
}

// namesAsNumbers replaces the scale's names by their numbers, where they are spelt as on the scale.
func namesAsNumbers(text string, scale points.Scale) string {
	if !scale.HasNames() {
		return text
	}
	names := scale.Names()
	return nameLikeWord.ReplaceAllStringFunc(text, func(word string) string {
		if step := slices.Index(names, word); step >= 0 {
			return scale.At(step).String()
		}
		return word
	})
}

// withoutScaleRange removes mentions of the scale itself, such as "1 to 21".
func withoutScaleRange(text string, scale points.Scale) string {
	smallest := scale.At(0).String()
	largest := scale.At(scale.Len() - 1).String()
	return digitRange.ReplaceAllStringFunc(text, func(found string) string {
		ends := digitRange.FindStringSubmatch(found)
		if ends[1] == smallest && ends[2] == largest {
			return ""
		}
		return found
	})
}

// contextBytes is how much of the text on each side of a number is looked at.
const contextBytes = 80

// mention is a number or a range in prose, with the text around it.
type mention struct {
	// numbers holds the number, or the two ends of the range.
	numbers       []float64
	before, after string
	// nearStart says that before is all the text from the start.
	nearStart bool
}

// mentionAt reads a match of quantity, given as the start and end of the match and of each group.
func mentionAt(text string, match []int) mention {
	start := match[0]
	end := match[1]
	var numbers []float64
	for group := betweenFromGroup; group <= toGroup; group++ {
		if match[2*group] >= 0 {
			numbers = append(numbers, numberOf(text[match[2*group]:match[2*group+1]]))
		}
	}
	// Two falling numbers, as in "3 - 2 files change", are not a range. Only the first counts.
	hasToGroup := match[2*toGroup] >= 0
	if hasToGroup && numbers[1] < numbers[0] {
		numbers = numbers[:1]
		end = match[2*fromGroup+1]
	}
	return mention{
		numbers:   numbers,
		before:    text[max(0, start-contextBytes):start],
		after:     text[end:min(len(text), end+contextBytes)],
		nearStart: start <= contextBytes,
	}
}

// A mention's rank says how surely it is the estimate. The ranks are two apart, because
// a number that is followed by "points" gets one more.
const (
	notTheEstimate = 0
	// standingAlone is the rank of a number that opens the reply or has a line to itself.
	standingAlone = 2
	// calledEstimate is that of "Estimate: 5".
	calledEstimate = 4
	// calledVerdict is that of "My final estimate is 5".
	calledVerdict = 6
)

func (m mention) rank() int {
	inPoints := afterPoints.MatchString(m.after)
	countsSomethingElse := !inPoints && afterOtherUnit.MatchString(m.after)
	if countsSomethingElse || beforeDenial.MatchString(m.before) || m.numbersAListItem() {
		return notTheEstimate
	}
	rank := m.rankByWordsBefore(inPoints)
	if inPoints {
		rank++
	}
	return rank
}

func (m mention) rankByWordsBefore(inPoints bool) int {
	switch {
	case inCondition.MatchString(m.before):
		return notTheEstimate
	case beforeVerdict.MatchString(m.before):
		return calledVerdict
	case beforeEstimate.MatchString(m.before):
		return calledEstimate
	case m.opensReply(inPoints), m.isAloneOnLine():
		return standingAlone
	default:
		return notTheEstimate
	}
}

// opensReply reports whether the reply starts with the number, as "3 - a small change" does.
func (m mention) opensReply(inPoints bool) bool {
	setOff := inPoints || strings.HasPrefix(m.after, " -") || strings.HasPrefix(m.after, ", ")
	return m.nearStart && setOff && saysNothing.MatchString(m.before)
}

func (m mention) isAloneOnLine() bool {
	restOfLine, _, _ := strings.Cut(m.after, "\n")
	return saysNothing.MatchString(m.startOfLine()) && saysNothing.MatchString(restOfLine)
}

// numbersAListItem reports whether the mention is the number of a list's item. On the first
// line it is not taken for one, since "5. It is a large change" may be the answer.
func (m mention) numbersAListItem() bool {
	startsLaterLine := strings.Contains(m.before, "\n") && strings.TrimSpace(m.startOfLine()) == ""
	return startsLaterLine && afterListNumber.MatchString(m.after)
}

// startOfLine returns the text before the mention on its own line.
func (m mention) startOfLine() string { return m.before[strings.LastIndexByte(m.before, '\n')+1:] }

// numberOf returns the value of a number in digits or in words, such as "2,5" or "twenty-one".
func numberOf(text string) float64 {
	number, err := strconv.ParseFloat(strings.Replace(text, ",", ".", 1), 64)
	// Too many digits give an error, but also infinity, which is a fair reading of them.
	if err == nil || math.IsInf(number, 1) {
		return number
	}
	sum := 0
	for word := range strings.FieldsSeq(strings.ReplaceAll(text, "-", " ")) {
		if tens := slices.Index(strings.Fields(tensWords), word); tens >= 0 {
			sum += 20 + 10*tens
		} else {
			sum += slices.Index(strings.Fields(smallWords), word)
		}
	}
	return float64(sum)
}
