package reconcile

import (
	"slices"

	"pointbot/bot/policy"
	"pointbot/trackers"
)

// Writes are marks to add and marks to remove.
type Writes struct {
	Add, Remove []trackers.Mark
}

func (w Writes) isEmpty() bool { return len(w.Add)+len(w.Remove) == 0 }

func (w Writes) without(drop func(trackers.Mark) bool) Writes {
	return Writes{Add: slices.DeleteFunc(slices.Clone(w.Add), drop), Remove: slices.DeleteFunc(slices.Clone(w.Remove), drop)}
}

// batches parts the writes to fields from those to labels, as a tracker wants them.
func (w Writes) batches() []Writes {
	fields := w.without(func(mark trackers.Mark) bool { return !mark.Slot.IsField() })
	labels := w.without(func(mark trackers.Mark) bool { return mark.Slot.IsField() })
	return slices.DeleteFunc([]Writes{fields, labels}, Writes.isEmpty)
}

// plan returns the writes that bring an issue's marks in line with the state.
// A person's points are never replaced, except by a later command.
func (v *Visit) plan() Writes {
	s := &v.state
	if !s.comment.MarksDue {
		return Writes{}
	}
	p := planner{issue: v.issue, ledger: &s.ledger, asked: s.comment.Display.Asked, marks: marksOf(v.issue)}
	teams, chosen := v.choice()
	if chosen {
		p.keepChoice(teams, v.setting.Labels)
	}
	if shown := s.estimate.Shown; shown.isReal() && !s.comment.Display.Hidden && v.setting.Mode != policy.Suggest && v.setting.Scale.Has(shown.Points) {
		p.showEstimate(estimateMarks(shown, v.issue, v.setting.Labels), chosen)
	}
	if chosen {
		p.removeOwn(trackers.ConfidenceLabel, trackers.Mark{})
	}
	return p.writes
}

type planner struct {
	issue  trackers.Issue
	ledger *ledger
	asked  bool
	marks  []trackers.Mark
	writes Writes
}

// keepChoice makes the team's points the only ones on the issue.
func (p *planner) keepChoice(teams choice, labels policy.Labels) {
	commanded := teams.Unwritten && teams.Source == byCommand
	if teams.Unwritten {
		p.add(teams.Mark)
	}
	if commanded && slices.Contains(labels, trackers.PointsLabel) {
		p.add(trackers.Mark{Slot: trackers.PointsLabel, Value: teams.Mark.Value})
	}
	for _, mark := range p.marks {
		differs := mark.Slot.HoldsPoints() && mark.Slot != trackers.EstimateField && mark.Value != teams.Mark.Value
		if differs && (commanded || p.ledger.owns(mark) && p.mayWrite(mark.Slot)) {
			p.remove(mark)
		}
	}
}

// showEstimate puts each mark in its slot, unless a person filled or emptied it.
// The confidence is there only while the points are the bot's guess.
func (p *planner) showEstimate(wanted []trackers.Mark, chosen bool) {
	isPoints := func(mark trackers.Mark) bool { return mark.Slot.HoldsPoints() }
	showsPoints := !slices.ContainsFunc(wanted, isPoints) || slices.ContainsFunc(wanted, func(mark trackers.Mark) bool { return isPoints(mark) && p.isFree(mark.Slot) })
	for _, mark := range wanted {
		switch {
		case chosen && mark.Slot != trackers.EstimateField || !p.mayWrite(mark.Slot):
		case p.isFree(mark.Slot) && (mark.Slot != trackers.ConfidenceLabel || showsPoints):
			p.add(mark)
			p.removeOwn(mark.Slot, mark)
		default:
			p.removeOwn(mark.Slot, trackers.Mark{})
		}
	}
}

// isFree reports whether no person has filled or emptied a slot.
func (p *planner) isFree(slot trackers.Slot) bool {
	_, emptied := p.ledger.Off[slot]
	return !emptied && !slices.ContainsFunc(p.marks, func(mark trackers.Mark) bool { return mark.Slot == slot && !p.ledger.owns(mark) })
}

func (p *planner) mayWrite(slot trackers.Slot) bool {
	return !slot.IsField() || !p.issue.Started || p.asked
}

func (p *planner) add(mark trackers.Mark) {
	if !slices.Contains(p.marks, mark) && !slices.Contains(p.writes.Add, mark) {
		p.writes.Add = append(p.writes.Add, mark)
	}
}

func (p *planner) removeOwn(slot trackers.Slot, except trackers.Mark) {
	for _, mark := range p.marks {
		if mark.Slot == slot && mark != except && p.ledger.owns(mark) {
			p.remove(mark)
		}
	}
}

func (p *planner) remove(mark trackers.Mark) {
	replaced := mark.Slot.IsField() && slices.ContainsFunc(p.writes.Add, func(added trackers.Mark) bool { return added.Slot == mark.Slot })
	if !replaced {
		p.writes.Remove = append(p.writes.Remove, mark)
	}
}

func estimateMarks(estimate *Estimate, issue trackers.Issue, labels policy.Labels) []trackers.Mark {
	var marks []trackers.Mark
	for _, slot := range labels {
		mark := trackers.Mark{Slot: slot, Value: estimate.Points.String()}
		if slot == trackers.ConfidenceLabel {
			mark.Value = string(estimate.Confidence)
		}
		if slot == trackers.CarbonLabel {
			mark.Value = carbonBand(estimate.Grams)
		}
		marks = append(marks, mark)
	}
	for _, field := range []trackers.Slot{trackers.EstimateField, trackers.PointsField} {
		if slices.Contains(issue.Fields, field) {
			return append(marks, trackers.Mark{Slot: field, Value: estimate.Points.String()})
		}
	}
	return marks
}

func carbonBand(grams float64) string {
	switch {
	case grams < 0.01:
		return "under-0.01"
	case grams < 0.1:
		return "under-0.1"
	case grams < 1:
		return "under-1"
	default:
		return "over-1"
	}
}

// planUndo returns the removal of the bot's marks. Marks that a command or a
// repair made the team's stay.
func (v *Visit) planUndo() (writes Writes) {
	team := v.state.ledger.Team
	for _, mark := range marksOf(v.issue) {
		teams := team != nil && (team.Mark == mark || team.Source == byCommand && mark.Slot == trackers.PointsLabel && mark.Value == team.Mark.Value)
		if v.state.ledger.owns(mark) && !teams {
			writes.Remove = append(writes.Remove, mark)
		}
	}
	return writes
}
