package reconcile

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"pointbot/bot/internal/short"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

// Citation is a similar issue as it is now.
type Citation struct {
	// ID is the example's.
	ID              string
	Key, URL, Title string
	Points          points.Given
	// Project is the id of its project.
	Project string
}

func (c Citation) link() trackers.Span {
	return trackers.Span{Text: c.Key, Style: trackers.Code, URL: c.URL}
}

func (v *Visit) numberIsHidden() bool {
	return v.state.comment.Display.Hidden && !v.state.comment.Display.Explained
}

// comment returns what the bot's comment should say.
func (v *Visit) comment(cited []Citation) trackers.Comment {
	comment, shown := trackers.Comment{Marker: v.state.marker()}, v.state.estimate.Shown
	teams, chosen := v.choice()
	if chosen && teams.Source != inDoubt {
		line := paragraph(plain("The team's estimate: "), strong(size(v.setting.Scale, teams.Mark.Points())))
		if teams.By != "" {
			line.Spans = append(line.Spans, plain(", set by "+short.Text(teams.By, short.TitleLength)))
		}
		comment.Body = append(comment.Body, line)
	}
	switch {
	case shown == nil:
	case shown.Placeholder:
		comment.Body = append(comment.Body, v.placeholder())
	case v.numberIsHidden():
		comment.Body = append(comment.Body,
			sentence("An estimate is ready, and kept out of sight so that it sways nobody. Reply `/estimate explain` to show it, or `/estimate accept` to take it."))
		comment.Body = append(comment.Body, question(shown, chosen)...)
		comment.Fold, comment.Folded = "Show the estimate", slices.Concat(headline(shown, chosen), v.support(cited, chosen), details(shown))
	default:
		comment.Body = slices.Concat(comment.Body, headline(shown, chosen), question(shown, chosen), v.support(cited, chosen))
		comment.Fold, comment.Folded = "Details", details(shown)
	}
	if advice := v.state.comment.Advice; advice != "" {
		comment.Body = append(comment.Body, paragraph(plain(advice)))
	}
	if shown.isReal() {
		comment.Body, comment.Footer = append(comment.Body, parts(shown.Parts, shown.Scale)...), said("%s · ", maker(shown))
	}
	comment.Footer = append(comment.Footer, sentence("Correct it with `/estimate N`, or see `/estimate help`").Spans...)
	return comment
}

func (v *Visit) placeholder() trackers.Block {
	failure := v.state.estimate.Shown.Failure
	text := ": " + failure.Cause + ". This comment is a placeholder, and no points were set"
	if len(v.state.ledger.Own) > 0 {
		text += "; the labels are those of an earlier estimate"
	}
	if failure.Transient {
		return paragraph(strong("No estimate yet"), plain(text+". The estimate follows when the model is back."))
	}
	return paragraph(strong("No estimate yet"), plain(text+". Reply "), code("/estimate"), plain(" to try again."))
}

func headline(e *Estimate, besideTeams bool) []trackers.Block {
	line := paragraph(strong(size(e.Scale, e.Points)), plain(fmt.Sprintf(" · %s confidence · %s CO2 (%s)", e.Confidence, Mass(e.Grams), e.GramsMethod)))
	if besideTeams {
		line.Spans = append(said("The bot's estimate: "), line.Spans...)
	}
	if e.Failure.Cause != "" {
		return []trackers.Block{line, paragraph(plain("This is from the team's history alone, because " + e.Failure.Cause + "."))}
	}
	return []trackers.Block{line}
}

func question(e *Estimate, besideTeams bool) []trackers.Block {
	switch {
	case e.Question != "" && besideTeams:
		return []trackers.Block{paragraph(said("The story needs more detail: %s", e.Question)...)}
	case e.Question != "":
		return []trackers.Block{paragraph(said("The story needs more detail: %s Answer in a comment, or edit the description, and it is estimated again.", e.Question)...)}
	case e.Thin && e.Confidence == points.Low && !besideTeams:
		return []trackers.Block{paragraph(said("There is little to go on but the title. Add detail to the description, and it is estimated again.")...)}
	default:
		return nil
	}
}

// support is what stands below the number: similar issues, and how far to trust it.
func (v *Visit) support(cited []Citation, besideTeams bool) (blocks []trackers.Block) {
	e := v.state.estimate.Shown
	if len(cited) > 0 {
		blocks = append(blocks, paragraph(plain("Similar issues:")))
	}
	for _, other := range cited {
		blocks = append(blocks, item(other.link(), plain(" "+short.Text(other.Title, short.TitleLength)+" ("+size(e.Scale, other.Points)+")")))
	}
	if e.Scale.TooLarge(e.Points) && e.Question == "" && len(e.Parts) == 0 && !v.state.comment.Display.Split && !besideTeams {
		blocks = append(blocks, sentence("This is a large story. Should it be split? Reply `/estimate split` for a proposal."))
	}
	if e.Untried {
		blocks = append(blocks, sentence("pointbot has not learned this team yet, so it promises nothing. "+
			"Teach it by setting points on a dozen issues, or with `pointbot import`."))
	}
	if words := e.Record.Sentence(e.Scale); words != "" {
		blocks = append(blocks, paragraph(plain(words)))
	}
	return blocks
}

// shortestRecord is the fewest issues that a record is given for.
const shortestRecord = 20

// Sentence says how the bot has done, and on which issues. It is empty for a short record.
func (r Record) Sentence(scale points.Scale) (words string) {
	const fewestCorrections = 3
	if r.Issues >= shortestRecord {
		which := fmt.Sprintf("Replayed on the last %d issues that the team sized without seeing an estimate, pointbot", r.Issues)
		if r.Blind {
			which = fmt.Sprintf("On the last %d issues that the team sized without seeing its estimate, pointbot", r.Issues)
		}
		words = fmt.Sprintf("%s was %s %.0f%% of the time, and off by %.1f points on average; always guessing the team's middle size is off by %.1f. ",
			which, scale.NearWords(), 100*r.Near, r.Error, r.MedianError)
	}
	if r.Corrected >= fewestCorrections && 3*r.Corrected >= r.Answered {
		words += fmt.Sprintf("Lately the team has corrected %d of the %d estimates that it saw and answered.", r.Corrected, r.Answered)
	}
	return strings.TrimSpace(words)
}

func details(e *Estimate) (blocks []trackers.Block) {
	cost := said("Cost: %s gCO2 (%s).", strconv.FormatFloat(short.Number(e.Grams, 3), 'f', -1, 64), e.GramsMethod)
	for _, spans := range [][]trackers.Span{e.factors(), e.reasons(), e.chances(), cost} {
		if len(spans) > 0 {
			blocks = append(blocks, paragraph(spans...))
		}
	}
	return blocks
}

func maker(e *Estimate) string {
	if e.Model == estimator.NoModel || e.Failure.Cause != "" {
		return "pointbot, from the team's history"
	}
	return fmt.Sprintf("pointbot with %s (%s)", e.Model, e.Strategy)
}
