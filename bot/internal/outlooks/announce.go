package outlooks

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"pointbot/bot/internal/chat"
	"pointbot/bot/internal/grouppage"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/slips"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// announce adds to a look's outcome the messages that are due, and the watches that have changed.
func (l look) announce(outcome *store.Look, p present, known map[store.GroupKey]store.KnownGroup, former watches) {
	ended := maps.Clone(known)
	for _, now := range p.open {
		key := store.GroupKeyOf(now.Group)
		delete(ended, key)
		watch := known[key].Watch
		next, news := l.see(watch, former, now)
		next.HasHeldRestricted = next.HasHeldRestricted || now.Group.HoldsRestricted()
		if !store.IsSameWatch(watch, next) {
			outcome.Groups[key] = store.KnownGroup{Origin: store.OriginOf(now.Group), Watch: next}
		}
		if next.NeedsAnotherLook() {
			outcome.State.Inputs = ""
		}
		if news != (slips.News{}) {
			outcome.Messages = append(outcome.Messages, l.message(p, now.Group, watch, news))
		}
	}
	maps.DeleteFunc(
		ended,
		func(_ store.GroupKey, g store.KnownGroup) bool { return g.Watch.IsZero() || g.Watch.IsOver },
	)
	if len(ended) > 0 {
		l.announceEnds(outcome, p, ended)
	}
}

func (l look) see(watch slips.Watch, former watches, now store.GroupOutlook) (slips.Watch, slips.News) {
	switch {
	case now.Group.IsRestricted():
		return slips.Baseline(now.Outlook), slips.News{}
	case !l.isNewAudience():
		return watch.See(now.Outlook)
	case l.isRiskUntold(watch, former, now.Group):
		return slips.BaselineWithRiskUntold(now.Outlook).See(now.Outlook)
	default:
		return baselineAfter(append(former.of(now.Group), watch), now.Outlook), slips.News{}
	}
}

// announceEnds handles the groups that were open at the last look, and are no longer.
func (l look) announceEnds(outcome *store.Look, p present, ended map[store.GroupKey]store.KnownGroup) {
	work := p.forecaster.Work()
	groups := map[store.GroupKey]*workload.Group{}
	for _, group := range slices.Concat(work.Groups(workload.KindMilestone), work.Groups(workload.KindEpic)) {
		groups[store.GroupKeyOf(group)] = group
	}
	for key, old := range ended {
		group := groups[key]
		if group == nil || group.IsRestricted() || l.isNewAudience() {
			outcome.Groups[key] = store.KnownGroup{Origin: old.Origin, Watch: old.Watch.Over()}
			continue
		}
		next, news := old.Watch.End(p.forecaster.Outlook(group), group.IsClosed())
		outcome.Groups[key] = store.KnownGroup{Origin: old.Origin, Watch: next}
		if news != (slips.News{}) {
			outcome.Messages = append(outcome.Messages, l.message(p, group, old.Watch, news))
		}
	}
}

// message words the news of a group, given the watch that it had before.
func (l look) message(p present, group *workload.Group, watch slips.Watch, news slips.News) store.Message {
	words := slips.Message{
		News:  news,
		Group: group,
		Owner: l.subject.owner(),
		Told:  watch.Told,
		Now:   p.forecaster.Outlook(group),
		Move:  p.forecaster.Move(group, watch.Told, forecast.Sure),

		HasHeldRestricted: watch.HasHeldRestricted,
	}
	origin := store.OriginOf(group)
	return store.Message{
		Project: origin.Project,
		Issue:   origin.Issue,
		Topic:   strings.Join([]string{origin.Project.String(), string(group.Kind), group.ID}, " "),
		Sources: projects.Keys(l.subject.members),
		Text:    chat.Format(words.Lines(), l.link(group)),
	}
}

// link returns the address of a group's page, or else of the group on its tracker.
func (l look) link(group *workload.Group) string {
	if l.URL == "" && group.Sprint != nil {
		return cmp.Or(group.URL, group.Sprint.Milestones[0].URL)
	}
	if l.URL == "" {
		return group.URL
	}
	page := grouppage.Page{Subject: l.subject.members[0].Name, Kind: group.Kind, ID: group.ID, Key: group.Key}
	if l.subject.isTeam {
		page.Subject, page.IsTeam = l.subject.members[0].Team, true
	}
	return l.URL + "/" + page.Address()
}
