package bot

import (
	"context"

	"pointbot/estimator"
	"pointbot/estimator/story"
)

// checkModel checks that the model is there and makes one estimate with it. That
// estimate also shows how its grams of CO2 were found.
func (c checker) checkModel(ctx context.Context) {
	engine := c.options.Estimator
	if err := engine.Check(ctx); err != nil {
		c.broken("model", "%v. POINTBOT_MODEL names the model.", err)
		return
	}
	if warning := engine.Outdated(ctx); warning != "" {
		c.warn("model server", "%s", warning)
	}
	if engine.Hosted() {
		c.warn("model server", "The model is hosted, so the text of issues leaves your machines, "+
			"and its CO2 figures are a rough guess.")
	}
	sample := story.Story{
		Title:       "Export orders as CSV",
		Description: "Accounting wants a monthly file with one row for each order.",
	}
	trial := engine.Size(ctx, estimator.Request{Story: sample})
	switch {
	case trial.Model == estimator.NoModel:
		c.ok("model", "There is none: estimates come from the team's history alone.")
	case trial.Failure.Cause != "":
		c.broken("model", "%s gave no estimate: %s. "+
			"Raise POINTBOT_TIMEOUT for a slow machine, or set another POINTBOT_MODEL.",
			trial.Model, trial.Failure.Cause)
		return
	default:
		c.ok("model", "%s estimated a trial story in %.1f s.", trial.Model, trial.Seconds)
	}
	hint := ""
	if trial.GramsMethod != "measured" {
		hint = " To measure it you need a local model and readable RAPL counters: see docs/reference/carbon.md."
	}
	c.ok("carbon", "The trial cost %.2g gCO2, %s.%s", trial.Grams, trial.GramsMethod, hint)
}
