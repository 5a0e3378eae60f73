package eval

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/unicode/norm"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/table"
)

// ReadHistory reads a CSV, TSV, xlsx or JSON file of issues with their points,
// and returns them in the file's order. An example's Team is its project
// column. Issues with no points are kept, with Points 0, and teach nothing.
//
// Without a created column every Created is zero, and the order is the time.
func ReadHistory(r io.Reader, order DateOrder) ([]estimator.Example, error) {
	file, err := table.Read(r)
	switch {
	case err != nil:
		return nil, err
	case len(file.Rows) == 0:
		return nil, errors.New("the file holds no issues")
	case !file.Has(table.Points):
		return nil, errors.New(`found no "story_points" column (or "Story Points", "Points", "Weight")`)
	}
	rows := slices.DeleteFunc(file.Rows, func(row table.Row) bool {
		return row.Get(table.Title)+row.Get(table.Description) == ""
	})
	created, err := readDates(rows, order)
	if err != nil {
		return nil, err
	}
	examples, projects := make([]estimator.Example, len(rows)), spellings{}
	for i, row := range rows {
		given, err := readPoints(row.Get(table.Points))
		if err != nil {
			return nil, fmt.Errorf("line %d: %w", row.Line, err)
		}
		examples[i] = estimator.Example{
			StoryID: cmp.Or(row.Get(table.ID), "row-"+strconv.Itoa(i+1)),
			Team:    projects.spelling(row.Get(table.Project)),
			Story: story.Story{
				Title:              row.Get(table.Title),
				Description:        row.Get(table.Description),
				AcceptanceCriteria: row.Get(table.Acceptance),
			},
			Points:  given,
			Created: created[i],
		}
	}
	return examples, nil
}

// spellings makes "Shop", "SHOP" and "shop." one project, named as it was first.
type spellings map[string]string

func (s spellings) spelling(name string) string {
	key := strings.ToLower(strings.TrimRight(norm.NFKC.String(name), "."))
	s[key] = cmp.Or(s[key], name)
	return s[key]
}

var (
	noPoints   = regexp.MustCompile(`(?i)^(|[-–—?]+|#?n/?a|nan|null|none|tbd|\\n)$`)
	somePoints = regexp.MustCompile(`(?i)^\+?(\d*[.,]?\d+(?:e[+-]?\d+)?)\.?\s*(?:sp|pts?|(?:story )?points?)?$`)
	half       = strings.NewReplacer("½", ".5", "1/2", ".5")
)

// readPoints reads "5", "0,5", "½" or "3 pts". A comma is always the decimal
// mark, as no story has thousands of points.
func readPoints(cell string) (points.Given, error) {
	if noPoints.MatchString(cell) {
		return 0, nil
	}
	if match := somePoints.FindStringSubmatch(norm.NFKC.String(half.Replace(cell))); match != nil {
		if number, err := strconv.ParseFloat(strings.Replace(match[1], ",", ".", 1), 64); err == nil {
			return points.Given(number), nil
		}
	}
	return 0, fmt.Errorf("%.40q is not a number of story points: give a number from 0 up, or leave the cell empty", cell)
}
