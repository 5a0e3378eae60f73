package reconcile

import (
	"fmt"
	"strings"

	"pointbot/bot/internal/short"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

// explanation says how an estimate came about, stage by stage.
func explanation(e *Estimate, cited []Citation) []trackers.Block {
	blocks := []trackers.Block{paragraph(plain("Why "), strong(size(e.Scale, e.Points)), plain(fmt.Sprintf(", with %s confidence:", e.Confidence)))}
	for _, spans := range [][]trackers.Span{e.usually(), e.votes(cited), e.modelsPart(), e.factors(), e.reasons(), e.chances(), e.whatWouldChange()} {
		if len(spans) > 0 {
			blocks = append(blocks, item(spans...))
		}
	}
	return blocks
}

func said(format string, args ...any) []trackers.Span {
	return []trackers.Span{plain(fmt.Sprintf(format, args...))}
}

func (e *Estimate) moved(from, to points.Given) string {
	switch {
	case to > from:
		return "moved it up to " + e.Scale.Name(to)
	case to < from:
		return "moved it down to " + e.Scale.Name(to)
	default:
		return "left it at " + e.Scale.Name(to)
	}
}

func (e *Estimate) usually() []trackers.Span {
	switch b := e.Basis; {
	case b.Examples > 0:
		return said("The team usually gives %s, going by its latest %s. This story's words and length %s.",
			size(e.Scale, b.Usual), count(b.Examples, "issue"), e.moved(b.Usual, b.Worded))
	case e.Untried:
		return said("The team had given no points yet, so there was nothing to compare this story with.")
	default:
		return said("The steps behind this estimate were not kept.")
	}
}

func (e *Estimate) votes(cited []Citation) []trackers.Span {
	if e.Basis.Examples == 0 {
		return nil
	}
	if len(cited) == 0 {
		return said("No earlier issue is much like it. The nearest ones %s.", e.moved(e.Basis.Worded, e.Basis.Voted))
	}
	spans := said("Similar issues %s: ", e.moved(e.Basis.Worded, e.Basis.Voted))
	for i, other := range cited {
		end := ", "
		if i == len(cited)-1 {
			end = "."
		}
		spans = append(spans, other.link(), plain(" got "+e.Scale.Name(other.Points)+end))
	}
	return spans
}

func (e *Estimate) modelsPart() []trackers.Span {
	switch b := e.Basis; {
	case e.Model == estimator.NoModel:
		return said("No language model is in use.")
	case e.ModelPoints == 0:
		return said("The model had no say, because %s.", e.Failure.Cause)
	case b.Examples == 0:
		return said("The model, %s, said %s.", e.Model, e.Scale.Name(e.ModelPoints))
	default:
		return said("The model, %s, said %s. After %s on this team's issues it counted for %.0f%%, which %s.",
			e.Model, e.Scale.Name(e.ModelPoints), count(b.ModelTrials, "trial"), 100*b.ModelShare, e.moved(b.Voted, e.Points))
	}
}

func (e *Estimate) factors() []trackers.Span {
	f := e.Factors
	if f == (estimator.Scores{}) {
		return nil
	}
	spans := said("The model's factors: complexity %s, effort %s, risk %s.", e.Scale.Name(f.Complexity), e.Scale.Name(f.Effort), e.Scale.Name(f.Risk))
	if max(f.Complexity, f.Effort, f.Risk) != e.Points {
		spans = append(spans, plain(" The estimate is not the highest of them, because the team's own points count as well."))
	}
	return spans
}

func (e *Estimate) reasons() []trackers.Span {
	if e.Reasoning == "" {
		return nil
	}
	return said("The model's reasoning: %s", short.Text(e.Reasoning, maxQuoted))
}

func (e *Estimate) chances() []trackers.Span {
	var chances []string
	for step, mass := range e.Chances.Masses() {
		if mass >= 0.005 {
			chances = append(chances, fmt.Sprintf("%s: %.0f%%", e.Scale.Name(e.Chances.Scale().At(step)), 100*mass))
		}
	}
	if len(chances) == 0 {
		return nil
	}
	return said("The chance of each size: %s", strings.Join(chances, " · "))
}

func (e *Estimate) whatWouldChange() []trackers.Span {
	if e.Thin || e.Question != "" {
		return sentence("What would change it: more detail in the description, or the team's points on issues like it (`/estimate N`).").Spans
	}
	return sentence("What would change it: a change of scope in the description, or the team's points on issues like it (`/estimate N`).").Spans
}
