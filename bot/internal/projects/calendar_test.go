package projects_test

import (
	"slices"
	"testing"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/policy"
	"pointbot/internal/test/testbed"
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

func TestATeamHasTheDaysOffThatAllItsProjectsHave(t *testing.T) {
	var p policy.Policy
	testbed.Check(t, p.DaysOff.UnmarshalText([]byte("2026-12-24..2027-01-01;SHOP=2026-12-28..2027-01-08;WEB=none")))
	for want, names := range map[string][]string{
		"2026-12-28..2027-01-08": {"SHOP"},
		"2026-12-28..2027-01-01": {"SHOP", "APP"},
		"":                       {"SHOP", "APP", "WEB"},
	} {
		var members []projects.Project
		for _, name := range names {
			members = append(members, projects.Project{Settings: p.For(name)})
		}
		if got := projects.ForecastTeam(members).DaysOff.String(); got != want {
			t.Errorf("%v have %q off, want %q", names, got, want)
		}
	}
}
