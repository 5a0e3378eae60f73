// Package projects resolves each project's settings, by its id, into one value.
package projects

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

// ErrUnknown says that the database holds no project of a name.
var ErrUnknown = errors.New("nothing is stored of the project")

// Project is a project that the bot has met, with its settings.
type Project struct {
	store.Project
	policy.Settings
	// History names the history that it learns into.
	History string
	// Conflict says why the project is left alone although it is served, or is empty.
	Conflict string
	// Renamed says which settings still go by a former name, or is empty.
	Renamed string
}

// Request returns the part of a request for an estimate that the project decides.
// An internal project is read by more people than a private one, so it sees only
// public examples and its own.
func (p Project) Request() estimator.Request {
	return estimator.Request{Project: p.Name, Team: p.History, Scale: p.Scale, Public: p.Public || p.Internal, Audience: p.Key().String()}
}

// MayCite reports whether another project's issue may be named on one of p's.
func (p Project) MayCite(other Project) bool {
	return other.ID != "" && other.LostSince.IsZero() && other.History == p.History && (other.Key() == p.Key() || other.Public || !p.Public && !p.Internal)
}

// Directory knows the projects. It is safe for concurrent use.
type Directory struct {
	store  *store.Store
	policy policy.Policy
	// known is as of the last Refresh, by name.
	known atomic.Pointer[snapshot]
}

type snapshot struct {
	all   []Project
	byKey map[store.Key]*Project
}

// Open reads the projects from the database.
func Open(ctx context.Context, db *store.Store, settings policy.Policy) (*Directory, error) {
	d := &Directory{store: db, policy: settings}
	_, err := d.Refresh(ctx)
	return d, err
}

// Refresh reads the projects again, as another process may have changed them, and returns them by name.
func (d *Directory) Refresh(ctx context.Context) ([]Project, error) {
	stored, err := d.store.Projects(ctx)
	if err != nil {
		return nil, err
	}
	known := &snapshot{all: make([]Project, len(stored)), byKey: make(map[store.Key]*Project, len(stored))}
	for i := range stored {
		known.all[i] = d.resolve(stored[i])
		known.byKey[stored[i].Key()] = &known.all[i]
	}
	findConflicts(known.all)
	d.known.Store(known)
	return slices.Clone(known.all), nil
}

func (d *Directory) resolve(stored store.Project) Project {
	p := Project{Project: stored, Settings: d.policy.For(stored.Name, stored.FormerNames...), History: stored.Key().String()}
	if p.Team != "" {
		p.History = "team:" + p.Team
	}
	if outdated := d.policy.Outdated(stored.Name, stored.FormerNames...); len(outdated) > 0 {
		p.Renamed = fmt.Sprintf("%s was renamed to %s, and keeps its settings. Update the name in %s.",
			strings.Join(stored.FormerNames, ", once "), stored.Name, strings.Join(outdated, " and "))
	}
	return p
}

// findConflicts takes the scale of most of a team's projects for the team's. Of
// two that are as common, the default wins, and then that of the project met first.
func findConflicts(all []Project) {
	teams := map[string][]*Project{}
	for i := range all {
		if p := &all[i]; p.Served && p.Team != "" {
			teams[p.Team] = append(teams[p.Team], p)
		}
	}
	for team, members := range teams {
		weight := map[points.Scale]float64{{}: 0.5}
		for _, p := range members {
			weight[p.Scale]++
		}
		scale := slices.MaxFunc(members, func(a, b *Project) int {
			return cmp.Or(cmp.Compare(weight[a.Scale], weight[b.Scale]), b.Met.Compare(a.Met))
		}).Scale
		for _, p := range members {
			if p.Scale != scale {
				p.History = p.Key().String()
				p.Conflict = fmt.Sprintf("%s is left alone: its scale is %q, and that of its team %s is %q. Projects that share a history must share a scale, "+
					"so change POINTBOT_SCALE or POINTBOT_TEAMS.", p.Name, p.Scale, team, scale)
			}
		}
	}
}

// Get returns a project as of the last Refresh. It has no ID if it is unknown.
func (d *Directory) Get(key store.Key) Project {
	if p := d.known.Load().byKey[key]; p != nil {
		return *p
	}
	return Project{}
}

// Sharing returns the projects that learn into a history, as of the last Refresh.
func (d *Directory) Sharing(history string) (sharing []Project) {
	for _, p := range d.known.Load().all {
		if p.History == history {
			sharing = append(sharing, p)
		}
	}
	return sharing
}

// Settings returns those of a project as a tracker shows it, which may be new or newly renamed.
func (d *Directory) Settings(tracker string, seen trackers.Project) policy.Settings {
	if known := d.Get(store.Key{Tracker: tracker, ID: seen.ID}); known.Is(seen) {
		return d.policy.For(seen.Name, known.NamesBefore(seen.Name)...)
	}
	return d.policy.For(seen.Name)
}

// Spell has a tracker read and write each project's labels by that project's settings.
func (d *Directory) Spell(tracker trackers.Tracker) {
	if speller, ok := tracker.(trackers.Speller); ok {
		speller.SpellWith(func(project trackers.Project) trackers.Spelling { return d.Settings(tracker.Name(), project).Spelling })
	}
}

// Meet returns a project, brought up to date with what its tracker shows. If it
// is new and served, the bot arrives there at the given time.
func (d *Directory) Meet(ctx context.Context, tracker string, seen trackers.Project, arrived time.Time) (Project, error) {
	key := store.Key{Tracker: tracker, ID: seen.ID}
	stored, err := d.store.Project(ctx, key)
	if err != nil || stored.ID == "" && !d.policy.For(seen.Name).Served {
		return Project{Project: store.Project{Project: seen, Tracker: tracker}}, err
	}
	if stored.Project != seen {
		if stored, err = d.store.Meet(ctx, tracker, seen, arrived); err != nil {
			return Project{}, err
		}
	}
	if known := d.Get(key); known.Project.Project != stored.Project || !known.LostSince.Equal(stored.LostSince) || !slices.Equal(known.FormerNames, stored.FormerNames) {
		_, err = d.Refresh(ctx)
	}
	project := d.Get(key)
	project.Project = stored
	return project, err
}

// Find picks a project by its name, in any letter case, or else by a former name.
func Find(all []Project, name string) (Project, error) {
	isName := func(other string) bool { return strings.EqualFold(other, name) }
	i := slices.IndexFunc(all, func(p Project) bool { return isName(p.Name) && p.LostSince.IsZero() })
	if i < 0 {
		i = slices.IndexFunc(all, func(p Project) bool { return isName(p.Name) || slices.ContainsFunc(p.FormerNames, isName) })
	}
	if i < 0 {
		return Project{}, fmt.Errorf("%w %q", ErrUnknown, name)
	}
	return all[i], nil
}

// Keys returns the projects' keys.
func Keys(all []Project) []store.Key {
	keys := make([]store.Key, len(all))
	for i, p := range all {
		keys[i] = p.Key()
	}
	return keys
}
