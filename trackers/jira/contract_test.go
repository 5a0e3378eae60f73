package jira_test

import (
	"testing"

	"pointbot/internal/test/contract"
	standin "pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/trackers"
	"pointbot/trackers/jira"
)

func TestContract(t *testing.T) {
	for _, flavour := range []standin.Flavour{standin.Cloud, standin.DataCenter} {
		t.Run(string(flavour), func(t *testing.T) {
			contract.Run(t, func(t *testing.T) contract.Subject {
				return subject(newSite(t, scene.NewJira(t, flavour)))
			})
		})
	}
}

func subject(s *site) contract.Subject {
	locked := s.connect(func(o *jira.Options) {
		o.Token = "revoked"
		o.WebhookSecret = ""
	})
	return contract.Subject{Scene: s.Jira, Tracker: s.tracker, Locked: locked, Points: trackers.PointsField}
}
