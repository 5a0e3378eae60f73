package outlooks

import (
	"crypto/sha256"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/internal/planning/forecast"
)

// This file decides what is looked at, and which chat channel hears of it.
//
// Each project is announced by at most one subject. That is the project itself, unless it shares its channel with
// teammates. Then it is those projects together: the whole team, or a subject of their own that no page shows. So a
// channel hears of a shared milestone or epic once, and gets no figure of a project that has another channel.

// subject is some projects whose work is forecast together.
type subject struct {
	store.Subject
	members []projects.Project
	// isTeam is false for a single project's own subject.
	isTeam bool
	// announces is true if the members' channel hears of this subject's groups.
	announces bool
}

// subjectsOf returns the projects' own subjects, and then those of their teams. In that order, a team's records are
// still in the cache afterwards.
func (k *Keeper) subjectsOf(all []projects.Project) []subject {
	teams := map[string][]projects.Project{}
	for _, project := range all {
		if project.Team != "" {
			teams[project.History] = append(teams[project.History], project)
		}
	}
	var ofTeams []subject
	isAnnounced := map[store.Key]bool{}
	for _, name := range slices.Sorted(maps.Keys(teams)) {
		for _, s := range k.subjectsOfTeam(teams[name]) {
			ofTeams = append(ofTeams, s)
			for _, member := range s.members {
				isAnnounced[member.Key()] = isAnnounced[member.Key()] || s.announces
			}
		}
	}
	var own []subject
	for _, project := range all {
		if k.isFollowed(project) {
			own = append(own, subject{
				Subject:   project.Subject(),
				members:   []projects.Project{project},
				announces: channelOf(project) != "" && !isAnnounced[project.Key()],
			})
		}
	}
	return append(own, ofTeams...)
}

// subjectsOfTeam returns the whole team, and each part of it that shares a channel.
func (k *Keeper) subjectsOfTeam(members []projects.Project) []subject {
	if !slices.ContainsFunc(members, k.isFollowed) {
		return nil
	}
	byChannel := map[string][]projects.Project{}
	for _, member := range members {
		if channel := channelOf(member); channel != "" && k.isFollowed(member) {
			byChannel[channel] = append(byChannel[channel], member)
		}
	}
	subjects := []subject{{Subject: projects.TeamSubject(members), members: members, isTeam: true}}
	for _, part := range byChannel {
		if len(part) == 1 {
			continue
		}
		if len(part) == len(members) {
			subjects[0].announces = true
			continue
		}
		s := subject{Subject: projects.TeamSubject(part), members: part, isTeam: true, announces: true}
		s.Name += " with " + part[0].Key().String()
		subjects = append(subjects, s)
	}
	return subjects
}

// isFollowed reports whether the bot keeps a project's issues up to date. Otherwise its work would seem to stand still.
func (k *Keeper) isFollowed(project projects.Project) bool {
	_, isConnected := k.Trackers[project.Tracker]
	return isConnected && project.Served && project.Conflict == "" && project.LostSince.IsZero()
}

// channelOf returns the address that a project's messages go to, or "" if none are sent. It is a secret.
func channelOf(project projects.Project) string {
	if project.Mode == policy.Shadow || !project.Served {
		return ""
	}
	return project.Notify.Address()
}

// IsAnnounced reports whether a chat channel hears of a project's dates.
func IsAnnounced(project projects.Project) bool { return channelOf(project) != "" }

// owner is the subject's name for people.
func (s subject) owner() string {
	if s.isTeam {
		return "the team " + s.members[0].Team
	}
	return s.members[0].Name
}

// inShadowMode is the audience of a project in that mode.
const inShadowMode = string(policy.Shadow)

// audience returns the keys of the projects that are announced together, one a line, or "shadow", or "". While it stays
// the same, the subject's figures can be compared from one look to the next.
func (s subject) audience() string {
	if !s.isTeam && s.members[0].Mode == policy.Shadow {
		return inShadowMode
	}
	if !s.announces {
		return ""
	}
	var keys []string
	for _, member := range s.members {
		keys = append(keys, member.Key().String())
	}
	slices.Sort(keys)
	return strings.Join(keys, "\n")
}

// inputs returns a digest of all that a look at the subject depends on, given the result of store.WorkMarks.
func (s subject) inputs(today forecast.Date, marks map[store.Key]string) string {
	team := projects.ForecastTeam(s.members)
	parts := []string{today.String(), s.Zone.String(), team.Scale.String(), team.DaysOff.String(), s.audience()}
	for _, member := range s.members {
		parts = append(parts, member.Key().String(), member.History, fmt.Sprint(member.Dropped), marks[member.Key()])
	}
	return digest(parts)
}

func digest(parts []string) string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%q", parts))
	return fmt.Sprintf("%x", sum[:16])
}
