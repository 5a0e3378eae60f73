package learning

import (
	"fmt"

	"pointbot/bot/internal/comment"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
)

// Worth says how much a model helps a team, and at what cost.
type Worth struct {
	Model store.Model
	comparison
	// addsNothing is the verdict on the model.
	addsNothing bool
	// Spared says that the model is asked about only a sample of the team's issues.
	Spared bool
	// Cost is that of one answer.
	Cost estimator.Cost
}

// worthOf returns what a team's track record says of the model. It leaves out the cost.
func (h *History) worthOf(project projects.Project, track estimator.Track) Worth {
	worth := Worth{
		Model:       h.model,
		comparison:  compare(track.ModelTrials),
		addsNothing: addsNothing(track.ModelTrials),
	}
	worth.Spared = worth.addsNothing && h.maySpare(project)
	return worth
}

// AddsNothing reports whether the team's record says that the model does not help.
func (w Worth) AddsNothing() bool { return w.addsNothing }

// Sentence says what the model is worth. It is empty if no model is in use.
func (w Worth) Sentence() string {
	if w.Model.Name == estimator.NoModel {
		return ""
	}
	if w.Issues == 0 {
		return w.Model.Name + " has not been tried on this team's issues yet."
	}
	const format = "On %d of the team's issues the history alone is off by %.2f points on average, " +
		"and with %s (%s) by %.2f."
	words := fmt.Sprintf(format, w.Issues, w.Without, w.Model.Name, w.Model.Strategy, w.With)
	words += fmt.Sprintf(" The model takes %.1f s and %s CO2 an issue.", w.Cost.Seconds, comment.Mass(w.Cost.Grams))
	const advice = " Try a larger model, or POINTBOT_STRATEGY=team."
	switch {
	case w.Spared:
		return words + " It adds nothing here, so it is spared: " +
			"the bot asks it about one new issue in ten, and on a command." + advice
	case w.AddsNothing():
		return words + " It adds nothing here. Set POINTBOT_MODEL_USE=when-useful to save most of its cost." + advice
	case w.Issues < enoughTrials:
		return words + " That is too few issues to judge it by."
	case w.showsNoGain():
		return words + " Its latest answers are good, so it may soon do better."
	default:
		return words
	}
}
