package store

import (
	"context"
	"database/sql"
	"fmt"
	"strings"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/stored"
	"pointbot/estimator/points"
	"pointbot/internal/planning/forecast"
)

// Activity is what the bot has done in a project, and has yet to do.
type Activity struct {
	Estimates int
	// Modelled is the part of Grams that was not measured.
	Grams, Modelled float64
	Waiting         int
	WaitingSince    time.Time
}

// Activities returns that of every project.
func (s *Store) Activities(ctx context.Context) (map[Key]Activity, error) {
	const waiting = ` FROM visits v WHERE v.tracker = p.tracker AND v.project = p.id AND v.lane > 0`
	type row struct {
		Key
		Activity
	}
	rows, err := collect(ctx, s.reader, func(r *row) []any {
		return []any{&r.Tracker, &r.ID, &r.Estimates, &r.Grams, &r.Modelled, &r.Waiting, instant{&r.WaitingSince}}
	}, `SELECT tracker, id, estimates, grams, modelled, (SELECT count(*)`+waiting+`), (SELECT min(since)`+waiting+`) FROM projects p`)
	activities := make(map[Key]Activity, len(rows))
	for _, r := range rows {
		activities[r.Key] = r.Activity
	}
	return activities, err
}

// Tally counts the issues that have one standing, estimate and team's points.
type Tally struct {
	Standing             reconcile.Standing
	Estimate, Team, Vote points.Given
	Issues               int
}

// Tallies counts all of a project's estimated issues.
func (s *Store) Tallies(ctx context.Context, project Key) ([]Tally, error) {
	return collect(ctx, s.reader, func(t *Tally) []any { return []any{&t.Standing, &t.Estimate, &t.Team, &t.Vote, &t.Issues} }, `
		SELECT standing, bot_points, team_points, blind_vote, count(*) FROM issues WHERE tracker = $1 AND project = $2 AND standing <> ''
		GROUP BY standing, bot_points, team_points, blind_vote`, project.Tracker, project.ID)
}

// Issue is what reports know of an issue.
type Issue struct {
	ID       Key
	Project  string
	Key, URL string
	reconcile.Summary
	// Milestone is the name that its milestone had at its last visit.
	Milestone, MilestoneID string
	Created, ClosedAt      time.Time
	Closed, Dropped        bool
	// Unsized is as in trackers.Issue.
	Unsized bool
	Tracked time.Duration
}

func (i *Issue) columns() []any {
	return []any{
		&i.ID.Tracker, &i.ID.ID, &i.Project, &i.Key, &i.URL, &i.Title, &i.Points, &i.Confidence, &i.Vague, asDocument(&i.Chances), &i.Standing,
		&i.Silent, &i.Removed, &i.Team, &i.Vote, instant{&i.TeamSetAt}, &i.OnTracker, &i.Milestone, &i.MilestoneID,
		instant{&i.Created}, instant{&i.ClosedAt}, &i.Closed, &i.Dropped, &i.Unsized, &i.Tracked,
	}
}

const selectIssues = `
	SELECT tracker, id, project, issue_key, url, title, bot_points, confidence, vague, distribution, standing,
		silent, removed, team_points, blind_vote, team_set_at, tracker_points, milestone, milestone_id,
		created, closed_at, closed, dropped, unsized, tracked
	FROM issues WHERE `

// issues returns those of a project that meet a condition, which may use $3 onwards.
func (s *Store) issues(ctx context.Context, project Key, condition string, args ...any) ([]Issue, error) {
	return collect(ctx, s.reader, (*Issue).columns, selectIssues+`tracker = $1 AND project = $2 AND `+condition, append([]any{project.Tracker, project.ID}, args...)...)
}

// Issue returns one issue, which has no ID if it is unknown or missing.
func (s *Store) Issue(ctx context.Context, id Key) (issue Issue, err error) {
	err = s.reader.QueryRowContext(ctx, selectIssues+`tracker = $1 AND id = $2 AND missing_since = 0`, id.Tracker, id.ID).Scan(issue.columns()...)
	return issue, ignoreNoRows(err)
}

// OpenIssues returns a project's open issues that are not restricted, the newest first.
func (s *Store) OpenIssues(ctx context.Context, project Key, limit int) ([]Issue, error) {
	return s.issues(ctx, project, `NOT closed AND title <> '' AND missing_since = 0 ORDER BY created DESC, id LIMIT $3`, limit)
}

// MilestoneIssues returns the issues of a milestone, the oldest first.
func (s *Store) MilestoneIssues(ctx context.Context, project Key, milestoneID string) ([]Issue, error) {
	return s.issues(ctx, project, `milestone_id = $3 AND milestone_id <> '' AND missing_since = 0 ORDER BY created, id`, milestoneID)
}

// AnsweredIssues returns the issues whose points the team set after an estimate was made, the latest first.
func (s *Store) AnsweredIssues(ctx context.Context, project Key, limit int) ([]Issue, error) {
	return s.issues(ctx, project, `standing <> '' AND team_points > 0 ORDER BY team_set_at DESC LIMIT $3`, limit)
}

// IssuesStanding returns a page of the issues with a standing, the newest first.
func (s *Store) IssuesStanding(ctx context.Context, project Key, standing reconcile.Standing, limit int) ([]Issue, error) {
	return s.issues(ctx, project, `standing = $3 AND standing <> '' AND missing_since = 0 ORDER BY created DESC, id LIMIT $4`, string(standing), limit)
}

// ClosedIssues returns the issues that were closed from one time and before another, the latest first.
func (s *Store) ClosedIssues(ctx context.Context, project Key, from, before time.Time, limit int) ([]Issue, error) {
	return s.issues(ctx, project, `closed_at > 0 AND closed_at >= $3 AND closed_at < $4 AND missing_since = 0 ORDER BY closed_at DESC LIMIT $5`,
		nanos(from), nanos(before), limit)
}

// FinishedByDay sums the points that a project finished on each day between two
// times. Days start at midnight in the zone of the second.
func (s *Store) FinishedByDay(ctx context.Context, project Key, from, before time.Time) ([]forecast.Finished, error) {
	_, offset := before.Zone()
	return collect(ctx, s.reader, func(f *forecast.Finished) []any { return []any{instant{&f.At}, &f.Points} }, `
		SELECT (min(closed_at) + (max(closed_at) - min(closed_at)) / 2), sum(CASE WHEN tracker_points > 0 THEN tracker_points ELSE team_points END) FROM issues
		WHERE tracker = $1 AND project = $2 AND closed_at > 0 AND closed_at >= $3 AND closed_at < $4 AND NOT dropped AND NOT removed AND NOT unsized AND missing_since = 0
		GROUP BY (closed_at + $5) / 86400000000000`, project.Tracker, project.ID, nanos(from), nanos(before), int64(offset)*int64(time.Second))
}

// Issues returns those of some ids that are on record.
func (s *Store) Issues(ctx context.Context, project Key, ids []string) ([]Issue, error) {
	places, args := []string{"''"}, make([]any, len(ids))
	for i, id := range ids {
		places, args[i] = append(places, fmt.Sprint("$", i+3)), id
	}
	return s.issues(ctx, project, `id IN (`+strings.Join(places, ", ")+`) AND missing_since = 0`, args...)
}

// WasShown reports whether an issue's estimate has been shown anywhere: on the issue, in a report or in a room.
func (s *Store) WasShown(ctx context.Context, issue Key) (shown bool, _ error) {
	var state stored.State
	err := s.reader.QueryRowContext(ctx, `SELECT shown_at > 0, state FROM issues WHERE tracker = $1 AND id = $2`, issue.Tracker, issue.ID).Scan(&shown, asDocument(&state))
	return shown || state.Revealed, ignoreNoRows(err)
}

// NoteShown records that estimates were shown outside their issues, so that the
// team's points for them no longer count as blind.
func (s *Store) NoteShown(ctx context.Context, issues ...Key) error {
	if len(issues) == 0 {
		return nil
	}
	return s.inTx(ctx, func(tx *sql.Tx) (err error) {
		for _, issue := range issues {
			if err == nil {
				_, err = tx.ExecContext(ctx, `UPDATE issues SET shown_at = $3 WHERE tracker = $1 AND id = $2 AND shown_at = 0`, issue.Tracker, issue.ID, nanos(s.Now()))
			}
		}
		return err
	})
}

// Failure is a cause that still holds, with the issues that it struck.
type Failure struct {
	Cause string
	// Issues is 0 for a failure of the whole project, and Example is then empty.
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

// LatestPoints counts the points of a project's newest examples.
func (s *Store) LatestPoints(ctx context.Context, project Key) (points.Usage, error) {
	const latest = 200
	examples, err := s.NewestExamples(ctx, Model{}, project, latest)
	usage := points.Usage{}
	for _, example := range examples {
		usage[example.Points]++
	}
	return usage, err
}
