package store

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"pointbot/bot/internal/schedule"
)

// This file tells a look, without reading any issues, which projects it can pass over.

func milestoneCounter(project Key) string { return "work milestones " + project.String() }

// WorkMarks returns a text for each project that changes whenever its issues, its imported rows or its milestones do,
// or those of a project that it has links with.
func (s *Store) WorkMarks(ctx context.Context) (map[Key]string, error) {
	own, err := s.ownWorkMarks(ctx)
	if err != nil {
		return nil, err
	}
	const query = `
		SELECT DISTINCT tracker, project, linked_project FROM issue_links
		WHERE linked_project <> project AND linked_project <> '' ORDER BY 1, 2, 3`
	marks := maps.Clone(own)
	var tracker, from, to string
	add := func() {
		marks[Key{tracker, from}] += own[Key{tracker, to}]
		marks[Key{tracker, to}] += own[Key{tracker, from}]
	}
	err = forEachRow(ctx, s.reader, []any{&tracker, &from, &to}, add, query)
	return marks, err
}

func (s *Store) ownWorkMarks(ctx context.Context) (map[Key]string, error) {
	counters := map[string]int64{}
	var name string
	var value int64
	const countersQuery = `SELECT name, value FROM counters WHERE name LIKE 'work %'`
	err := forEachRow(ctx, s.reader, []any{&name, &value}, func() { counters[name] = value }, countersQuery)
	if err != nil {
		return nil, err
	}
	const query = `
		SELECT tracker, id, coalesce((SELECT max(seq) FROM issues i WHERE i.tracker = p.tracker AND i.project = p.id), 0)
		FROM projects p`
	marks := map[Key]string{}
	var key Key
	var seq int64
	add := func() {
		marks[key] = fmt.Sprintln(
			seq, counters[reloadCounter(key)], counters[importCounter(key)], counters[milestoneCounter(key)])
	}
	err = forEachRow(ctx, s.reader, []any{&key.Tracker, &key.ID, &seq}, add, query)
	return marks, err
}

// HasOpenMilestone reports whether a project has a milestone that is not closed.
func (s *Store) HasOpenMilestone(ctx context.Context, project Key) (bool, error) {
	const query = `SELECT EXISTS (SELECT 1 FROM milestones WHERE ` + ofProject + ` AND NOT closed)`
	var exists bool
	err := s.reader.QueryRowContext(ctx, query, project.Tracker, project.ID).Scan(&exists)
	return exists, err
}

// MayHaveOpenGroups reports false if a project has neither an open milestone nor an issue with a parent or a child.
func (s *Store) MayHaveOpenGroups(ctx context.Context, project Key) (bool, error) {
	hasMilestone, err := s.HasOpenMilestone(ctx, project)
	if err != nil || hasMilestone {
		return hasMilestone, err
	}
	const query = `
		SELECT EXISTS (SELECT 1 FROM issue_links WHERE tracker = $1 AND (project = $2 OR linked_project = $2))`
	var hasLinks bool
	err = s.reader.QueryRowContext(ctx, query, project.Tracker, project.ID).Scan(&hasLinks)
	return hasLinks, err
}

// AwaitsOldIssues reports whether a project's old issues still wait for their visits, those in the background too. A
// few whose visits keep failing do not count, or they would hold the project up for ever. Nor do the visits that only
// rewrite the date in a parent's comment.
func (s *Store) AwaitsOldIssues(ctx context.Context, project Key) (bool, error) {
	const (
		fewIssues    = 10
		manyFailures = 5
	)
	// The hints are JSON, for which the two databases have no function in common.
	const query = `
		SELECT failures FROM visits
		WHERE ` + ofProject + ` AND lane = $3 AND lane > 0
			AND NOT (hints LIKE '%"background":true%' AND hints LIKE '%"date_moved":true%')
		LIMIT $4`
	columns := func(failures *int) []any { return []any{failures} }
	failures, err := collect(
		ctx,
		s.reader,
		columns,
		query,
		project.Tracker,
		project.ID,
		schedule.HistoryLane,
		fewIssues+1,
	)
	if err != nil || len(failures) == 0 {
		return false, err
	}
	return len(failures) > fewIssues || slices.Min(failures) < manyFailures, nil
}
