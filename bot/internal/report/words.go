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
	finding := fmt.Sprintf("Over %s the bot was off by %.2f points on average. Always guessing the team's middle size (the median) was off by %.2f.",
		count(a.Issues, "issue"), a.MAE, a.MedianMAE)
	if a.Verdict == eval.NoBetter {
		return finding + " The gap could be chance."
	}
	return finding
}

// Headline is the verdict in plain words.
func (a Accuracy) Headline() string {
	return map[eval.Verdict]string{
		eval.NotEnough: "Too early to tell", eval.Better: "Better than a fixed guess", eval.NoBetter: "No better than a fixed guess", eval.Worse: "Worse than a fixed guess",
	}[a.Verdict]
}

// Advice says what to do about the verdict.
func (a Accuracy) Advice() string {
	return map[eval.Verdict]string{
		eval.NotEnough: "Size issues before you look at the bot's number, in a refinement room or in on-request mode, or import the team's past points.",
		eval.Better:    "Use its points for a first plan, and spend the team's time on the issues that need a person.",
		eval.NoBetter:  "Its points will do for a rough total, but not for single issues. Keep sizing them yourselves, and it keeps learning.",
		eval.Worse:     "Do not plan with its points. Check the scale, and try another model or none.",
	}[a.Verdict]
}

// Worth says what the model adds, and is empty if there is none.
func (a Accuracy) Worth() string { return a.record.Model.Sentence() }

// Near says what counts as a right estimate on the team's scale.
func (a Accuracy) Near() string { return a.record.Scale.NearWords() }

// Rate is the share that was right, unless there are too few issues for one.
func (l Level) Rate() string {
	const leastIssues = 10
	if l.Issues < leastIssues {
		return "too few"
	}
	return Percent(l.Share())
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
	if i.Points == 0 || len(i.Reasons) > 0 && i.Reasons[0] == Vague {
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
