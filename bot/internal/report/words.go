package report

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/estimator/eval"
)

// This file words the figures, alike for the dashboard and for Markdown.

// Finding gives the errors behind the verdict, or says what evidence is missing.
func (a Accuracy) Finding() string {
	if a.Verdict == eval.NotEnough {
		return fmt.Sprintf("A verdict needs %d issues that the team sized without seeing the bot's estimate, and %s can be scored so far.",
			eval.LeastIssues, count(a.Issues, "issue"))
	}
	finding := fmt.Sprintf("Over %s the bot was off by %.2f points on average. Always guessing the team's median was off by %.2f.",
		count(a.Issues, "issue"), a.MAE, a.MedianMAE)
	if a.Verdict == eval.NoBetter {
		return finding + " The gap could be chance."
	}
	return finding
}

// Evidence says what the verdict rests on.
func (a Accuracy) Evidence() string {
	if a.Basis == Blind {
		return "Based on blind estimates: the bot's real ones, which the team had not seen when it set its points."
	}
	return "Based on a replay: each of the team's issues is estimated from those before it, with the model's answer where it was tried."
}

// Gap is the bot's error minus the median's, with its 95% interval.
func (a Accuracy) Gap() string {
	return fmt.Sprintf("%+.2f (95%% interval %+.2f to %+.2f)", a.MAE-a.MedianMAE, a.Interval[0], a.Interval[1])
}

// Meaning explains the standing's name.
func (s Standing) Meaning() string {
	switch s.Name {
	case reconcile.Blind:
		return "Sized without seeing the estimate"
	case reconcile.Accepted:
		return "Seen, and agreed with"
	case reconcile.Corrected:
		return "Seen, and changed"
	default:
		return "No answer, which is not agreement"
	}
}

// OffBy is the mean error, or a dash.
func (s Standing) OffBy() string {
	if s.MAE == nil {
		return "–"
	}
	return fmt.Sprintf("%.2f", *s.MAE)
}

// Size is the issue's points. A vague issue's are not worth showing.
func (i Issue) Size() string {
	if len(i.Reasons) > 0 && i.Reasons[0] == Vague {
		return "?"
	}
	return cmp.Or(i.Name, i.Points.String())
}

// Whose says who gave the issue its points.
func (i Issue) Whose() string {
	if i.ByTeam {
		return "team"
	}
	return "bot"
}

// Span is the range, or the total where the team has sized all of it.
func (m Milestone) Span() string {
	if m.Range[0] == m.Range[1] {
		return m.Range[0].String()
	}
	return m.Range[0].String() + "–" + m.Range[1].String()
}

// Emissions is the grams to three digits or more, and never with an exponent.
func (p Project) Emissions() string {
	if p.Grams <= 0 {
		return "0"
	}
	return strconv.FormatFloat(p.Grams, 'f', max(0, 2-int(math.Floor(math.Log10(p.Grams)))), 64)
}

// Age follows the number of issues in the queue.
func (q Queue) Age() string {
	if q.Issues == 0 {
		return "waiting"
	}
	return "waiting since " + moment(q.Since)
}

// Struck says what failed, and when it last did.
func (f Failure) Struck() string {
	what := count(f.Issues, "issue")
	switch {
	case f.Issues == 0:
		what = "The search for missed events"
	case f.Issues == 1 && f.Example != "":
		what = f.Example
	case f.Example != "":
		what += ", such as " + f.Example
	}
	return what + ", at " + moment(f.At)
}

func moment(at time.Time) string { return at.UTC().Format("2006-01-02 15:04 UTC") }

func count(n int, thing string) string {
	if n != 1 {
		thing += "s"
	}
	return fmt.Sprint(n, " ", thing)
}

// Percent writes a share from 0 to 1.
func Percent(share float64) string { return fmt.Sprintf("%.0f%%", 100*share) }
