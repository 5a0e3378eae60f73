package issuefile

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"pointbot/estimator/points"
	"pointbot/internal/planning/pointslabel"
	"pointbot/internal/plumbing/table"
	"pointbot/internal/plumbing/words"
)

// mostPoints is the largest number that is taken for points without a warning.
const mostPoints = 150

// readPoints takes the points from the table's columns, or else from its labels, or else from its titles.
func (f *File) readPoints(scale points.Scale) error {
	headers, err := f.pointsColumns(scale)
	if err != nil {
		return err
	}
	if len(headers) > 0 {
		f.pointsFrom, err = table.List(headers), f.readColumns(headers, scale)
	} else if f.readLabels(scale) {
		f.pointsFrom = "the labels"
	}
	if f.takePointsFromTitles() && f.pointsFrom == "" {
		f.pointsFrom = "the titles"
	}
	if f.pointsFrom == "" && f.table.Has(table.Points) && !f.table.PointsColumns[0].Unnamed() {
		f.pointsFrom = table.List(f.table.Headers(table.Points))
	}
	if f.pointsFrom == "" {
		return fmt.Errorf(`found no "story_points" column among %s, and no points in labels or titles: name the column with --column points=NAME`, table.List(f.table.Names))
	}
	return err
}

func (i Issue) cell(header string) string {
	for _, cell := range i.row.Points {
		if cell.Header == header {
			return cell.Text
		}
	}
	return ""
}

// columnUse says how a column that may hold points is filled.
type columnUse struct {
	// filled counts its cells with a value, and shared those of rows where a surer column has one too.
	filled, shared int
	// odd says that a cell cannot be points.
	odd bool
}

// pointsColumns returns the surest column that is filled, and each other that
// holds points where those before it hold none, as for another type of issue.
func (f *File) pointsColumns(scale points.Scale) (headers []string, _ error) {
	var first table.PointsColumn
	var unnamed []string
	uses := f.columnUses(scale)
	for _, column := range f.table.PointsColumns {
		switch use := uses[column.Header]; {
		case use.filled == 0:
		case column.Unnamed():
			if !use.odd {
				unnamed = append(unnamed, column.Header)
			}
		case headers == nil:
			first, headers = column, []string{column.Header}
		case column.SameRank(first) || !use.odd && use.shared == 0:
			headers = append(headers, column.Header)
		}
	}
	switch {
	case headers != nil:
		return headers, nil
	case len(unnamed) > 1:
		return nil, fmt.Errorf("the points could be in any of %s: say which with --column points=%s", table.List(unnamed), unnamed[0])
	default:
		return unnamed, nil
	}
}

func (f *File) columnUses(scale points.Scale) map[string]columnUse {
	uses := map[string]columnUse{}
	for _, issue := range f.Issues {
		surer := false
		for _, cell := range issue.row.Points {
			given, ok := readCell(cell.Text, scale)
			if ok && given == 0 {
				continue
			}
			use := uses[cell.Header]
			if use.filled++; surer {
				use.shared++
			}
			use.odd = use.odd || !ok || given > mostPoints
			uses[cell.Header], surer = use, true
		}
	}
	return uses
}

func (f *File) readColumns(headers []string, scale points.Scale) error {
	sizes := map[string]bool{}
	for i := range f.Issues {
		issue := &f.Issues[i]
		for _, header := range headers {
			cell := issue.cell(header)
			given, ok := readCell(cell, scale)
			if !ok {
				return fmt.Errorf("%s: %.40q is not a number of story points: give a number from 0 up, or leave the cell empty. "+
					`For sizes with names use --scale, as in --scale "S:1 M:3 L:8", and for another column --column points=NAME`, f.table.Place(issue.row), cell)
			}
			if issue.Points = cmp.Or(issue.Points, given); given > 0 && !strings.ContainsAny(cell, "0123456789½") {
				sizes[withoutEmoji(cell)] = true
			}
		}
	}
	if found, ok := points.ScaleOfSizes(slices.Sorted(maps.Keys(sizes))); ok && !scale.HasNames() {
		f.Sizes = found
	}
	return nil
}

var (
	blank      = regexp.MustCompile(`^(\\N|-1|[^\pL\pN]*)$`)
	somePoints = regexp.MustCompile(`(?i)^\+?(\d*[.,]?\d+(?:e[+-]?\d+)?)\.?\s*(?:sp|pts?|(?:story )?points?)?$`)
	half       = strings.NewReplacer("½", ".5", "1/2", ".5")
)

// ReadPoints reads "5", "0,5", "½" or "3 pts". A comma is always the decimal
// mark, as no story has thousands of points.
func ReadPoints(cell string) (points.Given, error) {
	match := somePoints.FindStringSubmatch(norm.NFKC.String(half.Replace(cell)))
	if match == nil {
		return 0, strconv.ErrSyntax
	}
	number, err := strconv.ParseFloat(strings.Replace(match[1], ",", ".", 1), 64)
	return points.Given(number), err
}

// readCell also reads sizes such as "XL". A pause card, such as a cup of coffee, is 0.
func readCell(cell string, scale points.Scale) (points.Given, bool) {
	if given, err := ReadPoints(cell); err == nil {
		return given, true
	}
	if blank.MatchString(cell) || words.KindOf(cell) == words.NoPoints {
		return 0, true
	}
	return scale.ReadSize(withoutEmoji(cell))
}

func withoutEmoji(cell string) string {
	return strings.TrimFunc(cell, func(r rune) bool { return unicode.In(r, unicode.So, unicode.Mn, unicode.Z) })
}

// readLabels reports whether any issue has points in a label. Beside a confidence
// label they are the bot's own guess, and two that differ say nothing.
func (f *File) readLabels(scale points.Scale) (found bool) {
	for i := range f.Issues {
		var values []points.Given
		labels := f.Issues[i].row.Get(table.Labels)
		for label := range strings.FieldsFuncSeq(labels, func(r rune) bool { return strings.ContainsRune("\n,;", r) }) {
			if given, ok := pointslabel.Read(strings.Trim(label, `[]"' `), scale); ok {
				values, found = append(values, given), true
			}
		}
		if values = slices.Compact(values); len(values) == 1 && !confidenceLabel.MatchString(labels) {
			f.Issues[i].Points = values[0]
		}
	}
	return found
}

var confidenceLabel = regexp.MustCompile(`\bconfidence[/-](low|medium|high)\b`)

func (f *File) warnOfHugeNumbers() {
	var huge []Issue
	for _, issue := range f.Issues {
		if issue.Points > mostPoints {
			huge = append(huge, issue)
		}
	}
	if len(huge) > 0 {
		f.Warnings = append(f.Warnings, fmt.Sprintf("Numbers such as %s (%s) are too large for a scale of story points, and %d of the issues have one. "+
			"If they are minutes or ids, name the right column with --column points=NAME.", huge[0].Points, table.Printable(huge[0].ID), len(huge)))
	}
}
