package projects

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"pointbot/internal/planning/forecast"
)

// ZoneOf returns the time zone in which the days of a project, or of a team's projects, are counted. It is the zone
// that most of them have. In a tie it is the first in the alphabet, so that the order of the projects does not matter.
func ZoneOf(members []Project) *time.Location {
	if len(members) == 0 {
		return time.Local
	}
	zones := make([]*time.Location, len(members))
	votes := map[string]int{}
	for i, member := range members {
		// A project that the directory does not know has no settings.
		zones[i] = cmp.Or(member.Zone, time.Local)
		votes[zones[i].String()]++
	}
	return slices.MaxFunc(zones, func(a, b *time.Location) int {
		return cmp.Or(cmp.Compare(votes[a.String()], votes[b.String()]), strings.Compare(b.String(), a.String()))
	})
}

// ForecastTeam returns what a forecast needs of the settings of a project, or of a team's projects.
func ForecastTeam(members []Project) forecast.Team {
	teams := make([]forecast.Team, len(members))
	for i, member := range members {
		teams[i] = forecast.Team{Scale: member.Scale, DaysOff: member.DaysOff}
	}
	return forecast.JoinTeams(teams)
}
