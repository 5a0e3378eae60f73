package reconcile

import (
	"time"

	"pointbot/bot/policy"
	"pointbot/trackers"
)

// Taught returns what an issue teaches, going by the tracker alone, or why it
// teaches nothing. The reader may be a person or the bot, so its account counts
// only where the bot leaves no labels that would give it away.
func Taught(issue trackers.Issue, settings policy.Settings, reader trackers.User, canEdit func(trackers.User) bool) (*Example, Skip) {
	setting := Setting{Settings: settings, Self: trackers.User{ID: "nobody"}}
	if !setting.leavesLabels() {
		setting.Self = reader
	}
	v := NewVisit(Memory{}, Reason{Task: Learn}, time.Now)
	for step := range v.Steps {
		switch step := step.(type) {
		case ReadIssue:
			step.Done(issue, setting)
		case CheckRights:
			step.Done(canEdit(step.User))
		}
	}
	return v.result.Example, v.result.Skip
}
