package issuefile

import (
	"regexp"
	"strings"

	"pointbot/estimator/points"
	"pointbot/internal/plumbing/table"
)

const (
	titleNumber = `(\d{1,3}(?:[.,]\d{1,2})?|½)`
	titleUnit   = `(?:sp|pts?|(?:story ?)?points?)`
	// bracketedPoints has three groups: a unit before, the number, and a unit after.
	bracketedPoints = `[\[({]\s*(` + titleUnit + `[:= ]*)?` + titleNumber + `\s*(` + titleUnit + `)?\s*[\])}]`
)

var (
	leadingPoints  = regexp.MustCompile(`(?i)^` + bracketedPoints + `[\s:–—-]*`)
	trailingPoints = regexp.MustCompile(`(?i)[\s–—-]*` + bracketedPoints + `$`)
)

// pointsIn returns a title without the points at its start or end, and those.
// sure says that they have a unit, as in "(5 pts)".
func pointsIn(title string) (rest string, given points.Given, sure bool) {
	if !strings.ContainsAny(title, "[({") {
		return title, 0, false
	}
	for _, pattern := range []*regexp.Regexp{leadingPoints, trailingPoints} {
		if match := pattern.FindStringSubmatch(title); match != nil && match[0] != title {
			if given, _ = (points.Scale{}).Read(match[2]); given <= mostPoints {
				return pattern.ReplaceAllString(title, ""), given, match[1]+match[3] != ""
			}
		}
	}
	return title, 0, false
}

// takePointsFromTitles removes points from titles, where they would leak into an
// estimate, and gives them to the issues if nothing else has any. A bare "(2)" may
// be a part's number, so it counts only in a file where a quarter of the titles
// have one, or where it repeats the issue's points.
func (f *File) takePointsFromTitles() (found bool) {
	const share = 4
	marked, hasPoints := 0, f.pointsFrom != ""
	for _, issue := range f.Issues {
		if _, given, _ := pointsIn(issue.Story.Title); given > 0 {
			marked++
		}
	}
	habit := marked > 1 && marked*share >= len(f.Issues)
	for i := range f.Issues {
		issue := &f.Issues[i]
		rest, given, sure := pointsIn(issue.Story.Title)
		// pointbot's own files have the titles as the bot learns them.
		if rest == issue.Story.Title || !sure && !habit && given != issue.Points || hasPoints && f.table.Source() == table.Pointbot {
			continue
		}
		if issue.Story.Title, found = rest, true; !hasPoints {
			issue.Points = given
		}
	}
	return found
}
