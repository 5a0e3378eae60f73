package outlooks

import (
	"context"
	"slices"
	"strings"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/slips"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// This file handles a subject whose audience has changed: it has got a channel, or announces other projects than
// before. Its dates cannot be compared with the earlier ones, so they are no news. A risk that has not been told is.

// maxAgeOfNewGroup is for how long a group counts as new to a channel that begins to hear of it.
const maxAgeOfNewGroup = 7 * 24 * time.Hour

// handover says how a subject's projects were announced until now.
type handover struct {
	// from names the subjects that announced any of them, which may include the subject itself.
	from []string
	// retired names those of them that are no longer looked at. If one comes back, what it knew is out of date.
	retired []string
	// isFirstChannel is true if none of the projects had a channel or was in shadow mode.
	isFirstChannel bool
}

func handoverTo(s subject, all []subject, states map[string]store.SubjectState) handover {
	isMember := map[string]bool{}
	for _, member := range s.members {
		isMember[member.Key().String()] = true
	}
	var h handover
	for name, state := range states {
		if !slices.ContainsFunc(strings.Split(state.Audience, "\n"), func(key string) bool { return isMember[key] }) {
			continue
		}
		h.from = append(h.from, name)
		if !slices.ContainsFunc(all, func(other subject) bool { return other.Name == name }) {
			h.retired = append(h.retired, name)
		}
	}
	wasInShadowMode := func(member projects.Project) bool { return states[member.Subject().Name].Audience == inShadowMode }
	h.isFirstChannel = len(h.from) == 0 && !slices.ContainsFunc(s.members, wasInShadowMode)
	return h
}

func (l look) isNewAudience() bool { return l.subject.audience() != l.before.Audience }

// watches holds the watches that some subjects have of each group.
type watches map[store.GroupKey][]slips.Watch

// formerWatches returns the watches of the subjects that announced this one's projects until now.
func (l look) formerWatches(ctx context.Context) (watches, error) {
	former := watches{}
	for _, name := range l.handover.from {
		known, err := l.Store.KnownGroups(ctx, store.Subject{Name: name, Zone: l.subject.Zone})
		if err != nil {
			return nil, err
		}
		for key, group := range known {
			if !group.Watch.IsZero() {
				former[key] = append(former[key], group.Watch)
			}
		}
	}
	return former, nil
}

// of returns a group's watches. A milestone that projects share may have been known by the id of any of its parts.
func (w watches) of(group *workload.Group) []slips.Watch {
	found := slices.Clone(w[store.GroupKeyOf(group)])
	if group.Sprint != nil {
		for _, part := range group.Sprint.Milestones {
			found = append(found, w[store.GroupKey{Kind: group.Kind, ID: part.ID}]...)
		}
	}
	return found
}

// isRiskUntold reports whether the channel is to hear if a group is at risk. own is the subject's own watch of it.
func (l look) isRiskUntold(own slips.Watch, former watches, group *workload.Group) bool {
	if earlier := former.of(group); len(earlier) > 0 {
		return !slices.ContainsFunc(earlier, func(watch slips.Watch) bool { return watch.IsAtRisk })
	}
	mayBeUnheard := l.handover.isFirstChannel || slices.Contains(l.handover.from, l.subject.Name)
	// The own watch knows of a message if a replica without the channel has made a look since.
	return mayBeUnheard && l.isNew(group) && !own.IsAtRisk
}

// baselineAfter returns the baseline of a group that had some watches before. A risk that one of them told stays told,
// so that the channel hears of its end.
func baselineAfter(earlier []slips.Watch, now forecast.Outlook) slips.Watch {
	baseline := slips.Baseline(now)
	if slices.ContainsFunc(earlier, slips.Watch.HasToldRisk) {
		baseline.IsRiskUnheard = false
	}
	return baseline
}

func (l look) isNew(group *workload.Group) bool {
	began := store.OriginOf(group).Created
	// Jira does not say when a sprint was made.
	if began.IsZero() && group.Sprint != nil {
		began = group.Sprint.Start
	}
	return l.now.Sub(began) < maxAgeOfNewGroup
}
