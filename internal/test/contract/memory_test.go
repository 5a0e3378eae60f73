package contract_test

import (
	"testing"

	"pointbot/internal/test/contract"
	"pointbot/internal/test/memory"
	"pointbot/trackers"
)

// The bot's own tests rely on the in-memory tracker to behave as the adapters do.
func TestTheInMemoryTracker(t *testing.T) {
	for name, slot := range map[string]trackers.Slot{"like-gitea": trackers.PointsLabel, "like-jira": trackers.PointsField} {
		t.Run(name, func(t *testing.T) {
			contract.Run(t, func(t *testing.T) contract.Subject {
				s := memory.New(t, memory.Options{LikeJira: slot.IsField()})
				return contract.Subject{
					Scene:   s,
					Tracker: s.Tracker(),
					Locked:  s.Connect(memory.Connection{Revoked: true}),
					Points:  slot,
				}
			})
		})
	}
}
