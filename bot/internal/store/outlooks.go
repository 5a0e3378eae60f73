package store

import (
	"context"
	"database/sql"
	"slices"
	"time"

	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// This file keeps one outlook a day for each open milestone and epic. No silent estimate is part of one.

// outlooksAtOnce is the most outlooks that one transaction writes, so that none holds up a webhook.
const outlooksAtOnce = 200

// Subject is a project or a team whose outlooks are kept. Package projects makes one.
type Subject struct {
	Name string
	// Zone is the time zone of the dates that are read.
	Zone *time.Location
}

// GroupKey names one of a subject's milestones or epics.
type GroupKey struct {
	Kind workload.Kind
	ID   string
}

// GroupKeyOf returns a group's key.
func GroupKeyOf(group *workload.Group) GroupKey { return GroupKey{Kind: group.Kind, ID: group.ID} }

// DailyOutlook is a group's last outlook of one day.
type DailyOutlook struct {
	forecast.Outlook
	// IsAfterwards is true if the outlook was worked out on a later day, and so with that day's links and due dates.
	IsAfterwards bool
}

// Outlooks returns the stored days of one group, the oldest first.
func (s *Store) Outlooks(
	ctx context.Context, subject Subject, kind workload.Kind, groupID string,
) ([]DailyOutlook, error) {
	const query = `
		SELECT ` + outlookColumns + ` FROM outlooks WHERE subject = $1 AND kind = $2 AND group_id = $3 ORDER BY day`
	var row outlookRow
	var days []DailyOutlook
	add := func() { days = append(days, row.load(subject.Zone)) }
	err := forEachRow(ctx, s.reader, row.targets(), add, query, subject.Name, string(kind), text(groupID))
	return days, err
}

// OutlooksOn returns, for each of a subject's groups, the latest outlook on or before a day, or else its earliest. The
// groups that are no longer open are among them.
func (s *Store) OutlooksOn(ctx context.Context, subject Subject, day forecast.Date) (map[GroupKey]DailyOutlook, error) {
	// The query starts from the groups, so its time does not grow with the number of days. CROSS JOIN holds SQLite to
	// that order.
	const query = `
		SELECT g.kind, g.group_id, ` + outlookColumns + `
		FROM outlook_groups g CROSS JOIN outlooks o
		WHERE g.subject = $1 AND o.subject = g.subject AND o.kind = g.kind AND o.group_id = g.group_id
			AND o.day = coalesce(
				(SELECT max(d.day) FROM outlooks d WHERE ` + isDayOfGroup + ` AND d.day <= $2),
				(SELECT min(d.day) FROM outlooks d WHERE ` + isDayOfGroup + `))`
	var key GroupKey
	var row outlookRow
	outlooks := map[GroupKey]DailyOutlook{}
	targets := append([]any{&key.Kind, &key.ID}, row.targets()...)
	add := func() { outlooks[key] = row.load(subject.Zone) }
	err := forEachRow(ctx, s.reader, targets, add, query, subject.Name, day.String())
	return outlooks, err
}

// isDayOfGroup is the condition that the row d of "outlooks" belongs to the row g.
const isDayOfGroup = `d.subject = g.subject AND d.kind = g.kind AND d.group_id = g.group_id`

// HasOutlookBetween reports whether any of a subject's groups has an outlook from one day until another, both included.
func (s *Store) HasOutlookBetween(ctx context.Context, subject Subject, first, last forecast.Date) (bool, error) {
	const query = `
		SELECT EXISTS (
			SELECT 1 FROM outlook_groups g CROSS JOIN outlooks d
			WHERE g.subject = $1 AND ` + isDayOfGroup + ` AND d.day >= $2 AND d.day <= $3
		)`
	var exists bool
	err := s.reader.QueryRowContext(ctx, query, subject.Name, first.String(), last.String()).Scan(&exists)
	return exists, err
}

// GroupOutlook is an outlook with the milestone or the epic that it is about.
type GroupOutlook struct {
	Group *workload.Group
	DailyOutlook
}

// PutOutlooks stores some outlooks. Each replaces the one that its group has for its day.
func (s *Store) PutOutlooks(ctx context.Context, subject Subject, outlooks ...GroupOutlook) error {
	for some := range slices.Chunk(outlooks, outlooksAtOnce) {
		err := s.inTx(ctx, func(tx *sql.Tx) error {
			for _, outlook := range some {
				if err := putOutlook(ctx, tx, subject, outlook); err != nil {
					return err
				}
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}

func putOutlook(ctx context.Context, tx *sql.Tx, subject Subject, outlook GroupOutlook) error {
	const addGroup = `
		INSERT INTO outlook_groups (subject, kind, group_id, tracker, project, issue, created, watch)
		VALUES ($1, $2, $3, $4, $5, $6, $7, '') ON CONFLICT DO NOTHING`
	const clearDay = `DELETE FROM outlooks WHERE ` + ofGroup + ` AND day = $4`
	origin := OriginOf(outlook.Group)
	key := GroupKeyOf(outlook.Group).args(subject)
	place := slices.Concat(key, []any{origin.Project.Tracker, origin.Project.ID, origin.Issue})
	if _, err := tx.ExecContext(ctx, addGroup, slices.Concat(place, []any{nanos(origin.Created)})...); err != nil {
		return err
	}
	if _, err := tx.ExecContext(ctx, clearDay, slices.Concat(key, []any{outlook.At.String()})...); err != nil {
		return err
	}
	row := outlookRow{Outlook: storedOutlook(outlook.Outlook), afterwards: outlook.IsAfterwards}
	args := slices.Concat(place, []any{weekEnd(outlook.At)}, row.values())
	const columns = `subject, kind, group_id, tracker, project, issue, week_end, ` + outlookColumns
	//nolint:gosec // Only placeholders are added to the statement.
	statement := `INSERT INTO outlooks (` + columns + `) VALUES (` + placeholders(
		1,
		len(args),
	) + `) ON CONFLICT DO NOTHING`
	_, err := tx.ExecContext(ctx, statement, args...)
	return err
}

// ofGroup selects the rows of one group. It takes the values of GroupKey.args.
const ofGroup = `subject = $1 AND kind = $2 AND group_id = $3`

func (k GroupKey) args(subject Subject) []any { return []any{subject.Name, string(k.Kind), text(k.ID)} }

// weekEnd returns the Sunday on or after a day.
func weekEnd(day forecast.Date) string {
	const week = 7
	return day.AddDays((week - int(day.Weekday())) % week).String()
}

// Origin says where a group is on its tracker.
type Origin struct {
	// Project is an epic's own, or that of the first of a sprint's milestones.
	Project Key
	// Issue is an epic's id on the tracker, and is empty for a milestone.
	Issue   string
	Created time.Time
}

// OriginOf returns the origin of a milestone or an epic.
func OriginOf(group *workload.Group) Origin {
	switch {
	case group.Parent != nil:
		epic := group.Parent
		return Origin{Project: ParseKey(epic.Project), Issue: ParseKey(epic.ID).ID, Created: epic.Created}
	case group.Sprint != nil && len(group.Sprint.Milestones) > 0:
		first := group.Sprint.Milestones[0]
		return Origin{Project: ParseKey(first.Project), Created: first.Created}
	default:
		return Origin{}
	}
}
