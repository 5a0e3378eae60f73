package llm

import (
	"regexp"
	"strings"
)

// This file holds the regular expressions with which prose.go finds an estimate in a
// model's prose. All but nameLikeWord are matched against text in lower case.

// These are the English words for numbers, in order.
const (
	smallWords = "zero one two three four five six seven eight nine ten eleven twelve thirteen " +
		"fourteen fifteen sixteen seventeen eighteen nineteen"
	tensWords = "twenty thirty forty fifty sixty seventy eighty ninety"
)

// anyOf turns words with spaces between them into a pattern that matches any one of them.
func anyOf(words string) string { return `(?:` + strings.ReplaceAll(words, " ", "|") + `)` }

// numeral matches a number below 100 in words, or any number in digits: "2,5", "twenty-one" or "five".
var numeral = `(?:\d+(?:[.,]\d+)?|` +
	anyOf(tensWords) + `(?:[ -](?:one|two|three|four|five|six|seven|eight|nine))?\b|` +
	anyOf(smallWords) + `\b)`

// These are the groups of quantity. A match has the first two, the third, or the last two.
const (
	betweenFromGroup = iota + 1
	betweenToGroup
	fromGroup
	toGroup
)

var (
	// quantity matches a number or a range: "5", "5-8", "five or eight" or "between 3 and 5".
	quantity = regexp.MustCompile(`\b(?:between (` + numeral + `) and (` + numeral + `)|` +
		`(` + numeral + `)(?:(?: ?[-–—~] ?| (?:to|or) )(` + numeral + `))?)`)
	// digitRange matches a range that may be the scale's own, such as "(1-21)" or "1 to 21 points".
	// Its groups are the two ends.
	digitRange = regexp.MustCompile(`\(?\b([\d.]*\d) ?(?:-|–|to) ?([\d.]*\d)\b(?: points)?\)?`)
	// nameLikeWord matches a word that could be the name of a value, such as "XL". It includes
	// apostrophes, so that the "s" of "it's" is not taken for a size.
	nameLikeWord = regexp.MustCompile(`[\pL\pN'+-]+`)
	// pronounOne matches a "one" that is not a number of points, as in "this one" or "one point to note".
	pronounOne = regexp.MustCompile(`\b(?:this|that|which|the|no) one\b|\bone point (?:to|of|is)\b`)
)

const (
	// pointsWord matches the unit of an estimate: "story points", "pts" or "sp".
	pointsWord = `(?:(?:story[ _-]?)?(?:points?|pts?|pointer)|sp)\b`
	// fillerToEnd matches the words and marks that may stand between "estimate" and its number,
	// such as " this story at about ".
	fillerToEnd = `(?:[\s:="'(~≈-]|\b(?:is|be|of|at|as|an?|about|around|roughly|approximately|probably|likely|` +
		`would|will|it|this|that|the|for|story|task|issue|to)\b)*$`
)

// These are matched against the text before a number.
var (
	// beforeVerdict matches words that announce a conclusion, such as "final estimate: " or "i'd give this a ".
	beforeVerdict = regexp.MustCompile(
		`\b(?:final|overall|total|revised|my|therefore|so,? i|i(?:'d|'ll| would| will)?) ?(?:story points? )?` +
			`(?:estimate|answer|verdict|` + pointsWord + `|say|give|assign|rate|choose|recommend|suggest|go with)` +
			fillerToEnd,
	)
	// beforeEstimate matches words that announce any estimate, such as "estimate: " or "the size is ".
	beforeEstimate = regexp.MustCompile(
		`\b(?:estimat(?:e|ed|ion)|answer|verdict|score|size|` + pointsWord + `)` + fillerToEnd,
	)
	// beforeDenial matches words after which a number is not this story's estimate, such as "rather than ",
	// "out of " or "a similar story was ".
	beforeDenial = regexp.MustCompile(
		`\b(?:not|than|instead of|never|scale(?: of| is|:)?(?: from)?|out of|was|were)(?: an?)? \(?$`,
	)
	// inCondition matches a sentence that has a condition, such as "if the api is new, estimate ".
	inCondition = regexp.MustCompile(`\b(?:if|unless|otherwise)\b[^.\n]*$`)
)

// These are matched against the text after a number.
var (
	// afterPoints matches " points" or "-point".
	afterPoints = regexp.MustCompile(`^[ -]?` + pointsWord)
	// afterOtherUnit matches what shows that a number counts something else, such as " days", "%" or "rd",
	// or that it is one in a list of numbers.
	afterOtherUnit = regexp.MustCompile(`^(?:[a-z%]|[.,]\d|, ?\d|[ -](?:(?:more|new|working|business) )?` +
		`(?:seconds?|minutes?|hours?|days?|weeks?|months?|sprints?|files?|` +
		`endpoints?|lines?|tests?|developers?|people|services?|components?|steps?|tasks?|users?)\b)`)
	// afterListNumber matches what follows the number of a list's item, as in "2. Write the tests".
	afterListNumber = regexp.MustCompile(`^[.)] +\S`)
)

// saysNothing matches text that is only punctuation, or words such as "it's about a ".
var saysNothing = regexp.MustCompile(`^\W*(?:(?:it(?:'s| is)|about|around|roughly|probably|maybe|an?)\W+)*$`)
