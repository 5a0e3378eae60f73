package projects

import (
	"cmp"
	"fmt"
	"slices"

	"pointbot/estimator/points"
)

// markConflicts finds the served projects whose scale differs from their team's. It
// sets their Conflict, and takes them out of the team's history.
func markConflicts(all []Project) {
	teams := map[string][]*Project{}
	for i := range all {
		p := &all[i]
		if p.Served && p.Team != "" {
			teams[p.Team] = append(teams[p.Team], p)
		}
	}
	for team, members := range teams {
		scale := teamScale(members)
		for _, p := range members {
			if p.Scale == scale {
				continue
			}
			p.History = p.Key().String()
			p.Conflict = fmt.Sprintf("%s is left alone: its scale is %q, and that of its team %s is %q. "+
				"Projects that share a history must share a scale, so change POINTBOT_SCALE or POINTBOT_TEAMS.",
				p.Name, p.Scale, team, scale)
		}
	}
}

// teamScale returns the scale that most of a team's projects have. In a tie the
// default scale wins, and after it the scale of the project that was stored first.
func teamScale(members []*Project) points.Scale {
	var defaultScale points.Scale
	// Half a vote breaks a tie, but never outweighs a project.
	votes := map[points.Scale]float64{defaultScale: 0.5}
	for _, p := range members {
		votes[p.Scale]++
	}
	winner := slices.MaxFunc(members, func(a, b *Project) int {
		return cmp.Or(cmp.Compare(votes[a.Scale], votes[b.Scale]), b.Met.Compare(a.Met))
	})
	return winner.Scale
}
