package reconcile

import (
	"fmt"
	"math"
	"strconv"
	"strings"

	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

const (
	// maxQuoted limits, in characters, any text that the comment quotes.
	maxQuoted = 1500
	maxTitle  = 120
)

// Comment returns what the bot's comment should say.
func (s *State) Comment(issue trackers.Issue, cited []Citation) trackers.Comment {
	comment := trackers.Comment{Marker: s.marker()}
	shown := s.Estimates.Shown
	choice, chosen := s.Ledger.Choice(issue)
	if chosen && choice.Source != InDoubt {
		comment.Body = append(comment.Body, paragraph(plain("The team's estimate: "), strong(count(choice.Mark.Value))))
	}
	switch {
	case shown == nil:
	case shown.Fallback:
		comment.Body = append(comment.Body, s.placeholder())
	case s.Display.Explained:
		comment.Body = append(append(comment.Body, summary(shown, cited, chosen)...), details(shown, true)...)
	case s.Display.Hidden:
		comment.Body = append(comment.Body, paragraph(plain("An estimate is ready, and kept out of sight so that it sways nobody. Reply "),
			code("/estimate explain"), plain(" to show it, or "), code("/estimate accept"), plain(" to take it.")))
		comment.Body = append(comment.Body, question(shown)...)
		comment.Fold, comment.Folded = "Show the estimate", append(summary(shown, cited, chosen), details(shown, false)...)
	default:
		comment.Body = append(comment.Body, summary(shown, cited, chosen)...)
		comment.Fold, comment.Folded = "Details", details(shown, false)
	}
	if shown != nil {
		comment.Body = append(comment.Body, parts(shown.Parts)...)
	}
	if s.Advice != "" {
		comment.Body = append(comment.Body, paragraph(plain(s.Advice)))
	}
	comment.Body = append(comment.Body, reply(s.Reply)...)
	if shown.real() {
		comment.Footer = []trackers.Span{plain(maker(shown) + " · ")}
	}
	comment.Footer = append(comment.Footer, plain("Correct it with "), code("/estimate N"), plain(", or see "), code("/estimate help"))
	return comment
}

func (s *State) placeholder() trackers.Block {
	text := ": " + s.Estimates.Shown.Failure.Cause + ". This comment is a placeholder, and no points were set"
	if len(s.Ledger.Own) > 0 {
		text += "; the labels are those of an earlier estimate"
	}
	if s.Estimates.Shown.Failure.Passing {
		return paragraph(strong("No estimate yet"), plain(text+". The estimate follows when the model is back."))
	}
	return paragraph(strong("No estimate yet"), plain(text+". Reply "), code("/estimate"), plain(" to try again."))
}

func summary(estimate *Estimate, cited []Citation, besideTeams bool) []trackers.Block {
	headline := paragraph(strong(count(estimate.Points.String())),
		plain(fmt.Sprintf(" · %s confidence · %s gCO2 (%s)", estimate.Confidence, grams(estimate.Grams), estimate.GramsMethod)))
	if besideTeams {
		headline.Spans = append([]trackers.Span{plain("The bot's estimate: ")}, headline.Spans...)
	}
	blocks := []trackers.Block{headline}
	if cause := estimate.Failure.Cause; cause != "" {
		blocks = append(blocks, paragraph(plain("This is from the team's history alone, because "+cause+".")))
	}
	blocks = append(append(blocks, question(estimate)...), similar(cited)...)
	if estimate.TooLarge() && len(estimate.Parts) == 0 && !besideTeams {
		blocks = append(blocks, paragraph(plain("This is a large story. Should it be split? Reply "), code("/estimate split"), plain(" for a proposal.")))
	}
	if record := estimate.Record; record.Issues > 0 {
		blocks = append(blocks, paragraph(plain(fmt.Sprintf(
			"On the team's last %d issues the estimate was within one step %.0f%% of the time, and off by %.1f points on average; always guessing the median is off by %.1f.",
			record.Issues, 100*record.WithinStep, record.Error, record.MedianError))))
	}
	return blocks
}

func question(estimate *Estimate) []trackers.Block {
	if estimate.Question == "" {
		return nil
	}
	return []trackers.Block{paragraph(plain("The story needs more detail: " + cut(estimate.Question, maxQuoted)))}
}

func similar(cited []Citation) []trackers.Block {
	if len(cited) == 0 {
		return nil
	}
	blocks := []trackers.Block{paragraph(plain("Similar issues:"))}
	for _, other := range cited {
		name := trackers.Span{Text: other.Key, Style: trackers.Code, URL: other.URL}
		blocks = append(blocks, item(name, plain(" "+cut(other.Title, maxTitle)+" ("+count(other.Points.String())+")")))
	}
	return blocks
}

// details lists what lies behind an estimate. When asked for, it also says how
// to get what this strategy does not give.
func details(estimate *Estimate, asked bool) []trackers.Block {
	var blocks []trackers.Block
	if f := estimate.Factors; f != (estimator.Factors{}) {
		blocks = append(blocks, paragraph(plain(fmt.Sprintf("Factors: complexity %s, effort %s, risk %s.", f.Complexity, f.Effort, f.Risk))))
	} else if asked {
		blocks = append(blocks, paragraph(plain("Factors: none with this strategy; "), code("/estimate rubric"), plain(" scores them.")))
	}
	if estimate.Reasoning != "" {
		blocks = append(blocks, paragraph(plain("Reasoning: "+cut(estimate.Reasoning, maxQuoted))))
	} else if asked {
		blocks = append(blocks, paragraph(plain("Reasoning: none with this strategy; "), code("/estimate cot"), plain(" gives it.")))
	}
	if !estimate.Distribution.IsZero() {
		chances := make([]string, points.Steps)
		for step, mass := range estimate.Distribution {
			chances[step] = fmt.Sprintf("%s: %.0f%%", points.At(step), 100*mass)
		}
		blocks = append(blocks, paragraph(plain("Distribution: "+strings.Join(chances, " · "))))
	} else if asked {
		blocks = append(blocks, paragraph(plain("Distribution: none until the team has set some points.")))
	}
	return blocks
}

func parts(proposed []Part) []trackers.Block {
	if len(proposed) == 0 {
		return nil
	}
	blocks := []trackers.Block{paragraph(plain("It could be split into:"))}
	for _, part := range proposed {
		size := "not estimated"
		if !part.Points.IsZero() {
			size = count(part.Points.String())
		}
		blocks = append(blocks, item(plain(cut(part.Title, maxTitle)+" ("+size+")")))
	}
	return blocks
}

func maker(estimate *Estimate) string {
	if estimate.Model == estimator.NoModel || estimate.Failure.Cause != "" {
		return "pointbot, from the team's history"
	}
	return fmt.Sprintf("pointbot with %s (%s)", estimate.Model, estimate.Strategy)
}

func count(n string) string {
	if n == "1" {
		return "1 point"
	}
	return n + " points"
}

// grams gives two significant digits, and never an exponent.
func grams(g float64) string {
	if g <= 0 {
		return "0"
	}
	return strconv.FormatFloat(g, 'f', max(0, 1-int(math.Floor(math.Log10(g)))), 64)
}

func cut(text string, limit int) string {
	if runes := []rune(text); len(runes) > limit {
		return string(runes[:limit]) + "…"
	}
	return text
}

func plain(text string) trackers.Span  { return trackers.Span{Text: text} }
func strong(text string) trackers.Span { return trackers.Span{Text: text, Style: trackers.Strong} }
func code(text string) trackers.Span   { return trackers.Span{Text: text, Style: trackers.Code} }

func paragraph(spans ...trackers.Span) trackers.Block { return trackers.Block{Spans: spans} }
func item(spans ...trackers.Span) trackers.Block      { return trackers.Block{Item: true, Spans: spans} }
