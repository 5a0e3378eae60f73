package store

import (
	"context"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/estimator/points"
)

// Activity is what the bot has done in a project, and has yet to do.
type Activity struct {
	Project
	Estimates int
	// Modelled is the part of Grams that was not measured.
	Grams, Modelled float64
	Waiting         int
	WaitingSince    time.Time
}

// Activities returns that of every project, by name.
func (s *Store) Activities(ctx context.Context) ([]Activity, error) {
	const waiting = ` FROM issues i WHERE i.tracker = p.tracker AND i.project = p.id AND i.wanted > i.done`
	return collect(ctx, s.reader, func(a *Activity) []any {
		return append(a.columns(), &a.Estimates, &a.Grams, &a.Modelled, &a.Waiting, instant{&a.WaitingSince})
	}, `SELECT `+projectColumns+`, estimates, grams, modelled, (SELECT count(*)`+waiting+`), (SELECT min(wanted_at)`+waiting+`)
		FROM projects p ORDER BY name, tracker`)
}

// Judged is a lesson, with the estimate that the bot had made of its issue.
type Judged struct {
	Lesson
	Standing   reconcile.Standing
	Estimate   points.Points
	Confidence points.Confidence
}

// NewestLessons returns a project's lessons, the newest first.
func (s *Store) NewestLessons(ctx context.Context, project Key, limit int) ([]Judged, error) {
	return collect(ctx, s.reader, func(j *Judged) []any {
		return []any{document[Lesson]{&j.Lesson}, &j.Standing, onScale{&j.Estimate}, &j.Confidence}
	}, `SELECT e.body, coalesce(i.standing, ''), i.bot_points, coalesce(i.confidence, '')
		FROM examples e LEFT JOIN issues i ON i.tracker = e.tracker AND i.id = e.id
		WHERE e.tracker = $1 AND e.project = $2 AND e.body <> ''
		ORDER BY e.created DESC, e.seq DESC LIMIT $3`, project.Tracker, project.ID, limit)
}

// ExampleID returns the id of the example that people know by a key, or "".
func (s *Store) ExampleID(ctx context.Context, project Key, key string) (string, error) {
	id := Key{Tracker: project.Tracker}
	err := s.reader.QueryRowContext(ctx, `SELECT id FROM examples WHERE tracker = $1 AND project = $2 AND issue_key = $3 AND issue_key <> ''`,
		project.Tracker, project.ID, text(key)).Scan(&id.ID)
	if err != nil {
		return "", ignoreNoRows(err)
	}
	return id.String(), nil
}

// Tally counts the issues that have one standing, estimate and team's points.
type Tally struct {
	Standing reconcile.Standing
	Estimate points.Points
	Team     points.Given
	Issues   int
}

// Tallies counts all of a project's estimated issues.
func (s *Store) Tallies(ctx context.Context, project Key) ([]Tally, error) {
	return collect(ctx, s.reader, func(t *Tally) []any { return []any{&t.Standing, onScale{&t.Estimate}, &t.Team, &t.Issues} }, `
		SELECT standing, bot_points, team_points, count(*) FROM issues WHERE tracker = $1 AND project = $2 AND standing <> ''
		GROUP BY standing, bot_points, team_points`, project.Tracker, project.ID)
}

// OpenIssue is an issue that is neither closed nor restricted.
type OpenIssue struct {
	Key, URL string
	reconcile.Summary
}

// OpenIssues returns a project's open issues, the newest first.
func (s *Store) OpenIssues(ctx context.Context, project Key, limit int) ([]OpenIssue, error) {
	return collect(ctx, s.reader, func(o *OpenIssue) []any {
		return []any{&o.Key, &o.URL, &o.Title, &o.Standing, onScale{&o.Points}, &o.Confidence, &o.Vague, &o.Team}
	}, `SELECT issue_key, url, title, standing, bot_points, confidence, vague, team_points FROM issues
		WHERE tracker = $1 AND project = $2 AND NOT closed AND title <> '' ORDER BY created DESC, id LIMIT $3`, project.Tracker, project.ID, limit)
}

// Milestones returns the names of a project's milestones: those with open
// issues first, and then by their newest issue.
func (s *Store) Milestones(ctx context.Context, project Key, limit int) ([]string, error) {
	return collect(ctx, s.reader, func(name *string) []any { return []any{name} }, `
		SELECT milestone FROM issues WHERE tracker = $1 AND project = $2 AND milestone <> '' GROUP BY milestone
		ORDER BY min(CASE WHEN closed THEN 1 ELSE 0 END), max(created) DESC, milestone DESC LIMIT $3`, project.Tracker, project.ID, limit)
}

// MilestoneIssue is an issue's part in a milestone's total.
type MilestoneIssue struct {
	Closed bool
	reconcile.Summary
}

// MilestoneIssues returns the issues of a milestone.
func (s *Store) MilestoneIssues(ctx context.Context, project Key, milestone string) ([]MilestoneIssue, error) {
	return collect(ctx, s.reader, func(m *MilestoneIssue) []any {
		return []any{&m.Closed, &m.Standing, onScale{&m.Points}, &m.Vague, document[points.Distribution]{&m.Distribution}, &m.Team}
	}, `SELECT closed, standing, bot_points, vague, distribution, team_points FROM issues
		WHERE tracker = $1 AND project = $2 AND milestone = $3 AND milestone <> ''`, project.Tracker, project.ID, milestone)
}

// Failure is a cause that still holds, with the issues that it struck.
type Failure struct {
	Cause string
	// Issues is 0 where the sweep failed, and Example is then empty.
	Issues  int
	Example string
	At      time.Time
}

// Failures returns a project's failures, the latest first.
func (s *Store) Failures(ctx context.Context, project Key, limit int) ([]Failure, error) {
	return collect(ctx, s.reader, func(f *Failure) []any { return []any{&f.Cause, &f.Issues, &f.Example, instant{&f.At}} }, `
		SELECT failure, count(*), max(issue_key), max(failed_at) FROM issues WHERE tracker = $1 AND project = $2 AND failure <> '' GROUP BY failure
		UNION ALL
		SELECT failure, 0, '', failed_at FROM projects WHERE tracker = $1 AND id = $2 AND failure <> ''
		ORDER BY 4 DESC LIMIT $3`, project.Tracker, project.ID, limit)
}

// onScale scans a column of the bot's points, in which 0 and NULL are none.
type onScale struct{ into *points.Points }

func (o onScale) Scan(value any) (err error) {
	if n, _ := value.(int64); n != 0 {
		*o.into, err = points.New(int(n))
	}
	return err
}
