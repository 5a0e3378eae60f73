package bot

import (
	"context"

	"pointbot/estimator"
	"pointbot/estimator/story"
	"pointbot/trackers"
)

// model makes one estimate, which also shows where its grams come from.
func (c checker) model(ctx context.Context) {
	if err := c.options.Estimator.Check(ctx); err != nil {
		c.Report(trackers.Broken.Of("model", "%v. POINTBOT_MODEL names the model.", err))
		return
	}
	if warning := c.options.Estimator.Outdated(ctx); warning != "" {
		c.Report(trackers.Warning.Of("model server", "%s", warning))
	}
	if c.options.Estimator.Hosted() {
		c.Report(trackers.Warning.Of("model server", "The model is hosted, so the text of issues leaves your machines, and its grams are a rough guess."))
	}
	trial := c.options.Estimator.Size(ctx, estimator.Request{Story: story.Story{
		Title: "Export orders as CSV", Description: "Accounting wants a monthly file with one row for each order.",
	}})
	switch {
	case trial.Model == estimator.NoModel:
		c.Report(trackers.OK.Of("model", "There is none: estimates come from the team's history alone."))
	case trial.Failure.Cause != "":
		c.Report(trackers.Broken.Of("model", "%s gave no estimate: %s. Raise POINTBOT_TIMEOUT for a slow machine, or set another POINTBOT_MODEL.", trial.Model, trial.Failure.Cause))
		return
	default:
		c.Report(trackers.OK.Of("model", "%s estimated a trial story in %.1f s.", trial.Model, trial.Seconds))
	}
	text := "The trial cost %.2g gCO2, %s."
	if trial.GramsMethod != "measured" {
		text += " Measuring takes a local model and readable RAPL counters: see docs/carbon.md."
	}
	c.Report(trackers.OK.Of("carbon", text, trial.Grams, trial.GramsMethod))
}
