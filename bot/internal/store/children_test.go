package store

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"

	"pointbot/internal/test/testbed"
)

// Every visit makes this query, so it must not take longer as the links become more.
func TestLookingForChildrenReadsOnlyTheirLinks(t *testing.T) {
	db, err := Open(t.Context(), filepath.Join(t.TempDir(), "pointbot.db"))
	testbed.Check(t, err)
	defer db.Close()
	for _, count := range []int{1, 2, keysAtOnce} {
		issues := make([]Key, count)
		for i := range issues {
			issues[i] = Key{"gitea", fmt.Sprint(i)}
		}
		query, args := linkedAsQuery(childRole, issues)
		detailColumn := func(detail *string) []any { return []any{new(int), new(int), new(int), detail} }
		steps, err := collect(t.Context(), db.reader, detailColumn, "EXPLAIN QUERY PLAN "+query, args...)
		testbed.Check(t, err)
		plan := strings.Join(steps, "\n")
		if !strings.Contains(plan, "tracker=? AND issue=?") || !strings.Contains(plan, "tracker=? AND linked=?") {
			t.Errorf("the plan for %d issues is:\n%s", count, plan)
		}
	}
}
