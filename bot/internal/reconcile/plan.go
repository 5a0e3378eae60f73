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

// IsEmpty reports whether there is nothing to write.
func (w Writes) IsEmpty() bool { return len(w.Add)+len(w.Remove) == 0 }

// Split returns the writes to fields, and those to labels.
func (w Writes) Split() (fields, labels Writes) {
	isField := func(mark trackers.Mark) bool { return mark.Slot.IsField() }
	isLabel := func(mark trackers.Mark) bool { return !mark.Slot.IsField() }
	return w.without(isLabel), w.without(isField)
}

func (w Writes) without(drop func(trackers.Mark) bool) Writes {
	return Writes{Add: slices.DeleteFunc(slices.Clone(w.Add), drop), Remove: slices.DeleteFunc(slices.Clone(w.Remove), drop)}
}

// Plan returns the writes that bring an issue's marks in line with the state.
// A person's points are never replaced, except by a later command.
func Plan(issue trackers.Issue, state *State, setting Setting) Writes {
	if !state.MarksDue || setting.Mode == policy.Shadow {
		return Writes{}
	}
	p := planner{issue: issue, state: state, marks: marksOf(issue)}
	choice, chosen := state.Ledger.Choice(issue)
	if chosen {
		p.keepChoice(choice, setting.Labels)
	}
	if shown := state.Estimates.Shown; shown.real() && !state.Display.Hidden && setting.Mode != policy.Suggest {
		for _, mark := range estimateMarks(shown, issue, setting.Labels) {
			if !chosen || mark.Slot == trackers.EstimateField {
				p.showEstimate(mark)
			}
		}
	}
	return p.writes
}

// Settle records that the issue shows what it should.
func (s *State) Settle() {
	s.MarksDue, s.Display.Asked, s.Ledger.Removing = false, false, nil
	if team := s.Ledger.Team; team != nil {
		s.Ledger.Team = &Choice{Mark: team.Mark, Source: team.Source}
	}
}

// Mute drops what waits to be shown, so that leaving shadow mode writes nothing.
func (s *State) Mute() {
	s.Settle()
	s.Ask, s.Posted = nil, s.Revision
}

type planner struct {
	issue  trackers.Issue
	state  *State
	marks  []trackers.Mark
	writes Writes
}

// keepChoice makes the team's points the only ones on the issue.
func (p *planner) keepChoice(choice Choice, labels policy.Labels) {
	commanded := choice.Unwritten && choice.Source == ByCommand
	if choice.Unwritten {
		p.add(choice.Mark)
	}
	if commanded && slices.Contains(labels, trackers.PointsLabel) {
		p.add(trackers.Mark{Slot: trackers.PointsLabel, Value: choice.Mark.Value})
	}
	for _, mark := range p.marks {
		differs := mark.Slot.HoldsPoints() && mark.Slot != trackers.EstimateField && mark.Value != choice.Mark.Value
		if differs && (commanded || p.state.Ledger.owns(mark) && p.mayWrite(mark.Slot)) {
			p.remove(mark)
		}
	}
}

// showEstimate puts a mark in its slot, unless a person filled or emptied it.
func (p *planner) showEstimate(want trackers.Mark) {
	if !p.mayWrite(want.Slot) {
		return
	}
	_, off := p.state.Ledger.Off[want.Slot]
	filled := slices.ContainsFunc(p.marks, func(mark trackers.Mark) bool { return mark.Slot == want.Slot && !p.state.Ledger.owns(mark) })
	wanted := !off && !filled
	if wanted {
		p.add(want)
	}
	for _, mark := range p.marks {
		if mark.Slot == want.Slot && p.state.Ledger.owns(mark) && (mark != want || !wanted) {
			p.remove(mark)
		}
	}
}

func (p *planner) mayWrite(slot trackers.Slot) bool {
	return !slot.IsField() || !p.issue.Started || p.state.Display.Asked
}

func (p *planner) add(mark trackers.Mark) {
	if !slices.Contains(p.marks, mark) && !slices.Contains(p.writes.Add, mark) {
		p.writes.Add = append(p.writes.Add, mark)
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

// Undo returns the removal of the bot's marks, and forgets what was shown.
// Marks that a command or a repair made the team's stay.
func (s *State) Undo(issue trackers.Issue) Writes {
	s.Mute()
	s.Estimates.Shown, s.Redo, s.Reply, s.Advice = nil, Redo{}, "", ""
	team := s.Ledger.Team
	var writes Writes
	for _, mark := range marksOf(issue) {
		teams := team != nil && (team.Mark == mark || team.Source == ByCommand && mark.Slot == trackers.PointsLabel && mark.Value == team.Mark.Value)
		if s.Ledger.owns(mark) && !teams {
			writes.Remove = append(writes.Remove, mark)
		}
	}
	return writes
}

// CommentDue reports whether the comment must be posted or edited.
func (s *State) CommentDue(issue trackers.Issue, setting Setting) bool {
	if setting.Mode == policy.Shadow || s.NoComment {
		return false
	}
	notes := s.OwnNotes(issue, setting.Self)
	if len(notes) == 0 {
		return s.Revision > s.Posted
	}
	marker, _ := readMarker(notes[0].Marker)
	return s.Revision > max(marker.Revision, s.Posted)
}

// Advise has the comment say why a write was refused.
func (s *State) Advise(advice string) {
	if s.Advice == "" {
		s.Advice = advice
		s.Revision++
	}
}
