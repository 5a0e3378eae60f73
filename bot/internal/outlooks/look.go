package outlooks

import (
	"context"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// look is one look at one subject.
type look struct {
	*Keeper
	subject subject
	// now is in the subject's time zone.
	now time.Time
	// before is what the last look left, and inputs is the digest of what this one depends on.
	before store.SubjectState
	inputs string
	// handover is zero unless the subject announces other projects than at its last look.
	handover handover
}

// present is a subject's work at the time of a look.
type present struct {
	forecaster *forecast.Forecaster
	// open has today's outlook of each open group.
	open []store.GroupOutlook
}

func (l look) run(ctx context.Context) error {
	hasUnreadIssues, err := l.hasUnreadIssues(ctx, l.subject)
	if err != nil || hasUnreadIssues {
		return err
	}
	known, err := l.Store.KnownGroups(ctx, l.subject.Subject)
	if err != nil {
		return err
	}
	needsRecords, err := l.needsRecords(ctx, known)
	if err != nil {
		return err
	}
	if !needsRecords {
		return l.Store.SaveLook(ctx, l.outcome())
	}

	records, err := l.Records.Read(ctx, l.subject.members...)
	if err != nil {
		return err
	}
	records = records.WithoutSilent()
	p := l.forecastToday(records)
	if err := l.forgetReusedIDs(ctx, known, p.open); err != nil {
		return err
	}
	// The past comes first, so that a page never finds today's outlook without it.
	if len(known) == 0 || l.before.Day != forecast.DateOf(l.now).String() {
		if err := l.fillInPast(ctx, records, p.open); err != nil {
			return err
		}
	}
	if err := l.storeToday(ctx, p.open); err != nil {
		return err
	}
	outcome := l.outcome()
	if l.subject.announces {
		formerWatches, err := l.formerWatches(ctx)
		if err != nil {
			return err
		}
		l.announce(&outcome, p, known, formerWatches)
	}
	return l.Store.SaveLook(ctx, outcome)
}

// needsRecords reports false for a subject that has no use for milestones or epics, whose issues are then not loaded.
func (l look) needsRecords(ctx context.Context, known map[store.GroupKey]store.KnownGroup) (bool, error) {
	if len(known) > 0 {
		return true, nil
	}
	for _, member := range l.subject.members {
		mayHaveGroups, err := l.Store.MayHaveOpenGroups(ctx, member.Key())
		if err != nil || mayHaveGroups {
			return mayHaveGroups, err
		}
	}
	return false, nil
}

// outcome returns the outcome of a look that has nothing to tell.
func (l look) outcome() store.Look {
	return store.Look{
		Subject: l.subject.Subject,
		Project: l.subject.members[0].Key(),
		State: store.SubjectState{
			Looks:    l.before.Looks,
			Day:      forecast.DateOf(l.now).String(),
			Inputs:   l.inputs,
			Audience: l.subject.audience(),
		},
		Groups:  map[store.GroupKey]store.KnownGroup{},
		Retired: l.handover.retired,
	}
}

// forecasterAt returns a forecaster for the subject's work at a moment, or now if that moment is zero.
func (l look) forecasterAt(records workload.Records, at time.Time) *forecast.Forecaster {
	return forecast.New(forecast.WorkAt(records, at, l.now), projects.ForecastTeam(l.subject.members))
}

func (l look) forecastToday(records workload.Records) present {
	p := present{forecaster: l.forecasterAt(records, time.Time{})}
	for _, group := range p.forecaster.Work().OpenGroups() {
		today := store.DailyOutlook{Outlook: p.forecaster.Outlook(group)}
		p.open = append(p.open, store.GroupOutlook{Group: group, DailyOutlook: today})
	}
	return p
}

// forgetReusedIDs deletes what is known of the groups whose ids a restored tracker has given to others.
func (l look) forgetReusedIDs(
	ctx context.Context, known map[store.GroupKey]store.KnownGroup, open []store.GroupOutlook,
) error {
	for _, outlook := range open {
		key := store.GroupKeyOf(outlook.Group)
		old, isKnown := known[key]
		if !isKnown || store.SameTime(old.Origin.Created, store.OriginOf(outlook.Group).Created) {
			continue
		}
		if err := l.Store.ForgetGroup(ctx, l.subject.Subject, key); err != nil {
			return err
		}
		delete(known, key)
	}
	return nil
}

// storeToday writes those of today's outlooks that differ from the stored ones.
func (l look) storeToday(ctx context.Context, open []store.GroupOutlook) error {
	latest, err := l.Store.OutlooksOn(ctx, l.subject.Subject, forecast.DateOf(l.now))
	if err != nil {
		return err
	}
	var changed []store.GroupOutlook
	for _, outlook := range open {
		if !store.IsSameOutlook(latest[store.GroupKeyOf(outlook.Group)], outlook.DailyOutlook) {
			changed = append(changed, outlook)
		}
	}
	return l.Store.PutOutlooks(ctx, l.subject.Subject, changed...)
}
