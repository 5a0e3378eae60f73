package jira

import (
	"context"
	"fmt"
	"maps"
	"math"
	"net/http"
	"slices"
	"strings"
	"time"

	"pointbot/trackers"
)

// This file finds a project's sprints in its issues, for when its boards do not show them.

const (
	// scanEvery is how often all of a project's issues are searched for sprints.
	scanEvery = 24 * time.Hour
	// indexLag is how late an update may turn up in a search.
	indexLag = 2 * time.Minute
)

// knownSprints is what the cache holds of the sprints in a project's issues. It is never changed once it is cached.
type knownSprints struct {
	byID map[id]sprint
	// scanned is when all issues were last searched, and checked is when the recently updated ones were.
	scanned, checked time.Time
}

// sprintsOfIssues returns the sprints that the project's issues are or were in. It searches all issues once a day. In
// between it searches those that were updated, for new sprints, and one issue of each sprint that is not closed.
func (t *Tracker) sprintsOfIssues(ctx context.Context, project trackers.Project) ([]sprint, error) {
	fields, err := t.catalog(ctx)
	if err != nil {
		return nil, err
	}
	if len(fields.sprints) == 0 {
		return nil, nil
	}
	search := sprintSearch{tracker: t, project: project, fields: fields.sprints, found: map[id]sprint{}}
	now := time.Now()
	fresh := knownSprints{byID: search.found, scanned: now, checked: now}

	cacheKey := "sprints " + project.ID
	known, _ := cached[knownSprints](t, cacheKey)
	if now.Sub(known.scanned) < scanEvery {
		fresh.scanned = known.scanned
		err = search.update(ctx, known)
	} else {
		err = search.addAll(ctx, "sprint IS NOT EMPTY")
	}
	if err != nil {
		return nil, err
	}
	t.cache.Set(cacheKey, fresh, scanEvery)
	return slices.Collect(maps.Values(fresh.byID)), nil
}

// sprintSearch collects sprints from the sprint fields of a project's issues.
type sprintSearch struct {
	tracker *Tracker
	project trackers.Project
	fields  []field
	found   map[id]sprint
}

// update collects the known sprints as they are now, and the new ones.
func (s sprintSearch) update(ctx context.Context, known knownSprints) error {
	for _, old := range known.byID {
		if old.closed() {
			s.found[old.ID] = old
		}
	}
	// A time that is relative to the present depends on neither the bot's clock nor its account's time zone.
	minutes := math.Ceil((time.Since(known.checked) + indexLag).Minutes())
	if err := s.addAll(ctx, fmt.Sprintf("sprint IS NOT EMPTY AND updated >= -%.0fm", minutes)); err != nil {
		return err
	}
	// Starting, renaming or completing a sprint need not update any of its issues.
	for sprintID := range known.byID {
		if _, isFound := s.found[sprintID]; isFound {
			continue
		}
		if err := s.addOne(ctx, sprintID); err != nil {
			return err
		}
	}
	return nil
}

// addAll collects the sprints of all issues that meet a JQL condition.
func (s sprintSearch) addAll(ctx context.Context, condition string) error {
	for raw, err := range s.tracker.search(ctx, s.jql(condition), s.fieldIDs()) {
		if err != nil {
			return err
		}
		s.add(raw)
	}
	return nil
}

// addOne collects a sprint from the first issue in it. It collects nothing if the sprint is empty or deleted.
func (s sprintSearch) addOne(ctx context.Context, sprintID id) error {
	for raw, err := range s.tracker.search(ctx, s.jql("sprint = "+string(sprintID)), s.fieldIDs()) {
		if hasStatus(err, http.StatusBadRequest) {
			return nil // Data Center refuses a query that names a deleted sprint.
		}
		if err != nil {
			return err
		}
		s.add(raw)
		break
	}
	return nil
}

func (s sprintSearch) add(raw rawIssue) {
	for _, found := range sprintsOf(raw.Fields, s.fields) {
		s.found[found.ID] = found
	}
}

func (s sprintSearch) jql(condition string) string {
	return projectJQL(s.project.Name) + " AND " + condition + " ORDER BY created ASC"
}

func (s sprintSearch) fieldIDs() string {
	ids := make([]string, len(s.fields))
	for i, f := range s.fields {
		ids[i] = f.id
	}
	return strings.Join(ids, ",")
}
