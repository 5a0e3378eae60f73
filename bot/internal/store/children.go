package store

import (
	"context"
	"database/sql"
	"slices"

	"pointbot/internal/planning/workload"
)

// This file follows the stored links in one direction: down to an issue's children, or up to its parents. It takes the
// links as they are stored, and leaves it to package workload to say what counts.

// HasChildren reports whether any stored link makes an issue the parent of another.
func (s *Store) HasChildren(ctx context.Context, issue Key) (bool, error) {
	children, err := linkedAs(ctx, s.reader, childRole, []Key{issue})
	return len(children) > 0, err
}

// Family returns an issue and its descendants, in no order. It returns nothing if the issue is unknown or missing.
func (v *WorkView) Family(ctx context.Context, issue Key) ([]*workload.Issue, error) {
	top, err := v.Issues(ctx, []Key{issue})
	if err != nil || len(top) == 0 {
		return nil, err
	}
	keys, err := reachableAs(ctx, v.tx, childRole, []Key{issue})
	if err != nil {
		return nil, err
	}
	descendants, err := v.Issues(ctx, keys)
	if err != nil {
		return nil, err
	}
	return append(top, descendants...), nil
}

// hasChangedDescendant reports whether any of an issue's children, or of theirs, has changed since links are kept.
func hasChangedDescendant(ctx context.Context, tx *sql.Tx, issue Key) (bool, error) {
	descendants, err := reachableAs(ctx, tx, childRole, []Key{issue})
	if err != nil {
		return false, err
	}
	for some := range slices.Chunk(descendants, keysAtOnce) {
		isDescendant, args := isAnyOf("id", some, nil)
		query := `SELECT EXISTS (SELECT 1 FROM issues WHERE has_changed AND ` + isDescendant + `)`
		var found bool
		if err := tx.QueryRowContext(ctx, query, args...).Scan(&found); err != nil {
			return false, err
		}
		if found {
			return true, nil
		}
	}
	return false, nil
}

// reachableAs returns the descendants of some issues for childRole, and their ancestors for parentRole. It returns each
// once, and none of the issues that it starts from, so a cycle is harmless.
func reachableAs(ctx context.Context, q querier, role string, start []Key) ([]Key, error) {
	seen := map[Key]bool{}
	for _, issue := range start {
		seen[issue] = true
	}
	var found []Key
	for latest := start; len(latest) > 0; {
		linked, err := linkedAs(ctx, q, role, latest)
		if err != nil {
			return nil, err
		}
		latest = nil
		for _, issue := range linked {
			if !seen[issue] {
				seen[issue] = true
				latest = append(latest, issue)
			}
		}
		found = append(found, latest...)
	}
	return found, nil
}

// linkedAs returns the children or the parents of some issues, whichever end records the link. One whose link is
// recorded at both ends comes twice.
func linkedAs(ctx context.Context, q querier, role string, issues []Key) ([]Key, error) {
	var all []Key
	for some := range slices.Chunk(issues, keysAtOnce) {
		query, args := linkedAsQuery(role, some)
		ends, err := collect(ctx, q, (*LinkEnd).columns, query, args...)
		if err != nil {
			return nil, err
		}
		for _, end := range ends {
			all = append(all, end.Issue)
		}
	}
	return all, nil
}

// linkedAsQuery also selects each end's project, and leaves duplicates in. Without either, SQLite prefers to read all
// of the tracker's links from an index that has the wanted columns or their order.
func linkedAsQuery(role string, issues []Key) (query string, args []any) {
	from, args := isAnyOf("issue", issues, []any{role})
	to, _ := isAnyOf("linked", issues, []any{role})
	return selectLinked + `role = $1 AND ` + from + ` UNION ALL ` + selectLinking + `role <> $1 AND ` + to, args
}

func keyColumns(k *Key) []any { return []any{&k.Tracker, &k.ID} }
