package work

import (
	"context"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
)

// This file holds the parts of the ports that deal with an issue's children.

func (p storePort) HasChildren(ctx context.Context) (bool, error) {
	return p.Store.HasChildren(ctx, p.claim.Issue)
}

func (p storePort) Family(ctx context.Context, childIDs []string) (reconcile.Family, error) {
	family, err := p.readFamily(ctx, p.project, p.claim.Issue)
	if err != nil {
		return reconcile.Family{}, err
	}
	family.Page = p.pageOf(family)
	family.Unknown = p.unknownAmong(childIDs, family.storedIDs)
	return family.Family, nil
}

// unknownAmong returns those of some ids that belong to none of the stored issues.
func (p storePort) unknownAmong(ids []string, storedIDs []string) []string {
	isStored := make(map[string]bool, len(storedIDs))
	for _, id := range storedIDs {
		isStored[id] = true
	}
	var unknown []string
	for _, id := range ids {
		key := store.Key{Tracker: p.claim.Issue.Tracker, ID: id}
		if !isStored[key.String()] {
			unknown = append(unknown, id)
		}
	}
	return unknown
}

// SeekChild reads the child first, because a visit would try again and again if it may exist but cannot be seen.
func (p trackerPort) SeekChild(ctx context.Context, id string) (bool, error) {
	child, err := p.tracker.Issue(ctx, id)
	if Permanent(err) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	// A visit would bring the bot to a project that it has not met, which a reference from elsewhere must not do.
	project := p.Projects.Get(store.Key{Tracker: p.claim.Issue.Tracker, ID: child.Project.ID})
	if !project.Served || project.Conflict != "" {
		return false, nil
	}
	hint := store.Hint{
		Issue:   store.Key{Tracker: project.Tracker, ID: id},
		Project: child.Project,
		Lane:    schedule.IssueLane,
		Hints:   schedule.Hints{Delivery: "parent"},
	}
	return true, p.Store.WantSoon(ctx, hint)
}
