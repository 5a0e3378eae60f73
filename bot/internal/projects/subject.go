package projects

import (
	"strings"

	"pointbot/bot/internal/store"
)

// Subject returns what the project's own daily outlooks are kept under.
func (p Project) Subject() store.Subject {
	return store.Subject{Name: p.Key().String(), Zone: ZoneOf([]Project{p})}
}

// TeamSubject returns what a team's daily outlooks are kept under, given one or more of its projects. The outlooks add
// up all of the team's projects, so they are only for a reader who may see them all.
func TeamSubject(members []Project) store.Subject {
	return store.Subject{Name: "team:" + strings.ToLower(members[0].Team), Zone: ZoneOf(members)}
}
