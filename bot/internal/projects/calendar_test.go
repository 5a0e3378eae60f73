package projects_test

import (
	"slices"
	"testing"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/policy"
)

func TestATeamHasTheTimeZoneOfMostOfItsProjects(t *testing.T) {
	for want, zones := range map[string][]string{
		"Europe/Berlin":    {"Europe/Berlin", "America/New_York", "Europe/Berlin"},
		"America/New_York": {"Europe/Berlin", "America/New_York", "UTC"},
		"Asia/Tokyo":       {"Asia/Tokyo"},
	} {
		var members []projects.Project
		for _, name := range zones {
			members = append(members, projects.Project{Settings: policy.Settings{Zone: time.FixedZone(name, 0)}})
		}
		forwards := projects.ZoneOf(members).String()
		slices.Reverse(members)
		backwards := projects.ZoneOf(members).String()
		if forwards != want || backwards != want {
			t.Errorf("%v give %s, and in reverse %s, want %s", zones, forwards, backwards, want)
		}
	}
}

func TestAProjectWithoutSettingsHasTheMachinesTimeZone(t *testing.T) {
	if got := projects.ZoneOf([]projects.Project{{}}); got != time.Local {
		t.Errorf("got %s", got)
	}
}
