package store

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pointbot/internal/test/testbed"
)

// A table that the list lacks would be left out of backups, and would outlive a purge.
func TestTheListOfTablesMatchesTheSchema(t *testing.T) {
	t.Parallel()
	db, err := Open(t.Context(), filepath.Join(t.TempDir(), "pointbot.db"))
	testbed.Check(t, err)
	defer db.Close()
	inSchema, err := collect(t.Context(), db.reader, func(name *string) []any { return []any{name} }, `
		SELECT name FROM sqlite_schema
		WHERE type = 'table' AND name NOT LIKE 'river%' AND name NOT LIKE 'goose%' AND name NOT LIKE 'sqlite%'
		ORDER BY name`)
	testbed.Check(t, err)

	var listed []string
	for _, table := range tables() {
		listed = append(listed, table.name)
	}
	slices.Sort(listed)
	if diff := cmp.Diff(inSchema, listed); diff != "" {
		t.Error(diff)
	}
}
