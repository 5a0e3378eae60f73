package forecast

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
	"strings"

	"pointbot/internal/plumbing/table"
)

// Day words a date, with its year if that is not the forecast's.
func (f Forecast) Day(date Date) string {
	if date.Year() != f.At.Year() && date.daysSince(f.At) > 300 || f.At.daysSince(date) > 300 {
		return date.Format("2 January 2006")
	}
	return date.Format("2 January")
}

// Headline says how much is left, and when it will be done.
func (f Forecast) Headline() string {
	switch {
	case f.Remaining == 0 && f.Milestone == "":
		return fmt.Sprintf("Lately the team finishes %v points a week.", f.Pace)
	case f.Remaining == 0 && f.Unsized == 0:
		return "Nothing is left."
	}
	words := count(f.Remaining, "point") + " left."
	if f.Unsized > 0 {
		words = "About " + count(math.Round(f.Remaining), "point") + " left."
	}
	if f.Finish.P50.IsZero() {
		return words
	}
	words += fmt.Sprintf(" Half the time by %s, 85%% by %s.", f.Day(f.Finish.P50), f.Day(f.Finish.P85))
	switch {
	case f.DueChance == nil:
		return words
	case f.Due.Before(f.At.Time):
		return words + fmt.Sprintf(" The due date, %s, has passed.", f.Day(f.Due))
	default:
		return words + fmt.Sprintf(" The due date, %s, has %s chance.", f.Day(f.Due), withArticle(Chance(f.DueChance)))
	}
}

func withArticle(chance string) string {
	if bound, percent, found := strings.Cut(chance, " "); found {
		return bound + " a " + percent
	}
	if chance[0] == '8' || chance == "11%" || chance == "18%" {
		return "an " + chance
	}
	return "a " + chance
}

// Chance words a chance, and never as a certainty.
func Chance(chance *float64) string {
	switch {
	case chance == nil:
		return ""
	case *chance < 0.05:
		return "under 5%"
	case *chance > 0.95:
		return "over 95%"
	default:
		return fmt.Sprintf("%.0f%%", 100**chance)
	}
}

// Capacity sets the sprint beside what the team usually finishes, if that is known.
func (f Forecast) Capacity() string {
	usual := f.Velocity.Usual
	if usual == nil {
		return ""
	}
	words := fmt.Sprintf("You usually finish %v to %v in a sprint.", usual[0], usual[1])
	if usual[0] == usual[1] {
		words = fmt.Sprintf("You usually finish %v in a sprint.", usual[0])
	}
	if f.Milestone != "" {
		words += fmt.Sprintf(" This one holds %v.", f.Total())
	}
	return words
}

// Total is what is done and what is left.
func (f Forecast) Total() float64 {
	if f.Unsized > 0 {
		return math.Round(f.Done + f.Remaining)
	}
	return rounded(f.Done + f.Remaining)
}

// Left is Remaining as Total counts it.
func (f Forecast) Left() float64 { return rounded(f.Total() - f.Done) }

// Promise says how the 85% date has done for this team.
func (f Forecast) Promise() string {
	const tooFew = 5
	switch {
	case f.Finish.P85.IsZero():
		return ""
	case f.Record.Dates < tooFew:
		return "The team's past is too short to show how often such an 85% date holds."
	default:
		return fmt.Sprintf("Of %d such 85%% dates in the past, %d held.", f.Record.Dates, f.Record.Held)
	}
}

func (f Forecast) notes(dated bool, guessed int, usual float64) []string {
	notes := []string{}
	if !dated {
		notes = append(notes, fmt.Sprintf("There is too little history for a date. It takes %d weeks of finished issues with points, and some in %d of the last twelve weeks.", leastWeeks, leastActive))
	} else if !f.Finish.P50.IsZero() {
		notes = append(notes, "The dates assume that the team works on nothing else, and that nothing is added.")
	}
	if guessed > 0 {
		notes = append(notes, fmt.Sprintf("The bot's points count with their uncertainty, for %s.", count(float64(guessed), "issue")))
	}
	if f.Unsized > 0 {
		notes = append(notes, fmt.Sprintf("The team's average size, %.1f, stands in for %s without points.", usual, count(float64(f.Unsized), "issue")))
	}
	return notes
}

func count(n float64, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// Markdown writes the forecast, and the velocity behind it.
func (f Forecast) Markdown() string {
	blocks := []string{table.Plain(f.Headline()), strings.TrimSpace(f.Capacity() + " " + f.Promise()), strings.Join(f.Notes, " ")}
	open, sprints, weeks := [][]string{{"Open issue", "Points", "Done by the due date"}}, [][]string{{"Sprint", "Points finished"}}, [][]string{{"Week from", "Points finished"}}
	for _, issue := range f.Open {
		if issue.Chance != nil {
			open = append(open, []string{issue.Key + " " + issue.Title, issue.Size(), Chance(issue.Chance)})
		}
	}
	for _, sprint := range f.Velocity.Sprints {
		sprints = append(sprints, []string{sprint.Name, fmt.Sprint(sprint.Points)})
	}
	for _, week := range f.Velocity.Weeks {
		weeks = append(weeks, []string{week.Date.String(), fmt.Sprint(week.Points)})
	}
	for _, rows := range [][][]string{open, sprints, weeks} {
		if len(rows) > 1 {
			blocks = append(blocks, strings.TrimSpace(table.Markdown(rows)))
		}
	}
	return strings.Join(slices.DeleteFunc(blocks, func(block string) bool { return block == "" }), "\n\n") + "\n"
}

// Size is the issue's points, or "?".
func (r Reach) Size() string {
	if r.Points == 0 {
		return "?"
	}
	return cmp.Or(r.Name, r.Points.String())
}

// Write writes the forecast as "markdown" or "json".
func (f Forecast) Write(w io.Writer, format string) error {
	if format == "json" {
		return table.WriteJSON(w, f)
	}
	_, err := io.WriteString(w, f.Markdown())
	return err
}
