package store_test

import (
	"database/sql"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/internal/testbed"
	"pointbot/trackers"
)

// fromDump makes a SQLite file from a dump, and further statements.
func fromDump(t *testing.T, dump, more string) string {
	t.Helper()
	statements, err := os.ReadFile(dump)
	testbed.Check(t, err)
	file := filepath.Join(t.TempDir(), "an odd ?#% name.db")
	plain := filepath.Join(t.TempDir(), "plain.db")
	db, err := sql.Open("sqlite", plain)
	testbed.Check(t, err)
	_, err = db.Exec(string(statements) + more)
	testbed.Check(t, err)
	testbed.Check(t, db.Close())
	testbed.Check(t, os.Rename(plain, file))
	return file
}

// Each dump holds the same project: issue 1, estimated at 3 and set to 8 by a
// command, and issue 2, estimated at 3, whose confidence label was removed.
func TestEveryReleasedFormatOpensWhole(t *testing.T) {
	dumps, err := filepath.Glob("testdata/format-*.sql")
	testbed.Check(t, err)
	migrations, err := filepath.Glob("migrations/*.sql")
	if err != nil || len(dumps) != len(migrations) {
		t.Fatalf("%d migrations need as many dumps, not %d (%v)", len(migrations), len(dumps), err)
	}
	for _, dump := range dumps {
		file, postgres := fromDump(t, dump, ""), testbed.NewDatabase(t)
		testbed.Check(t, store.Restore(t.Context(), file, postgres))
		for name, database := range map[string]string{"SQLite": file, "PostgreSQL": postgres} {
			t.Run(filepath.Base(dump)+" in "+name, func(t *testing.T) { checkContents(t, database) })
		}
	}
}

func checkContents(t *testing.T, database string) {
	ctx := t.Context()
	db, err := store.Open(ctx, database)
	testbed.Check(t, err)
	defer db.Close()

	projects, err := db.Projects(ctx)
	if err != nil || len(projects) != 1 || !projects[0].Public || projects[0].Arrived.IsZero() || projects[0].Cursor.Since.IsZero() {
		t.Errorf("projects: %+v, %v", projects, err)
	}
	learned, err := db.LearnedAfter(ctx, 0, 10)
	if err != nil || len(learned) != 1 {
		t.Fatalf("examples: %+v, %v", learned, err)
	}
	lesson := learned[0].Lesson
	if lesson.Points != 8 || lesson.ModelPoints.Int() != 3 || !lesson.Anchored || lesson.Created.IsZero() {
		t.Errorf("the lesson is %+v", lesson)
	}

	set, err := db.ClaimNow(ctx, store.Key{Tracker: "gitea", ID: "1/1"}, "1")
	testbed.Check(t, err)
	if state := set.State; state.Ledger.Team.Mark.Value != "8" || state.Ledger.Team.Source != reconcile.ByCommand || state.Score.Points.Int() != 3 ||
		state.NoteID == "" || state.NeedsEstimate(lesson.Story.Fingerprint(), time.Now()) {
		t.Errorf("issue 1 is %+v", state)
	}
	commands, err := set.Commands(ctx)
	if err != nil || len(commands) != 1 || commands[0].Outcome != reconcile.Ran || commands[0].Points.Int() != 8 || commands[0].By.Login == "" {
		t.Errorf("commands: %+v, %v", commands, err)
	}

	guessed, err := db.ClaimNow(ctx, store.Key{Tracker: "gitea", ID: "1/2"}, "1")
	testbed.Check(t, err)
	ledger, shown := guessed.State.Ledger, guessed.State.Estimates.Shown
	if len(ledger.Own) != 2 || ledger.Off[trackers.ConfidenceLabel].IsZero() || ledger.Read.IsZero() ||
		shown.Points.Int() != 3 || shown.Reasoning == "" || shown.Distribution.IsZero() || len(shown.Cites) != 1 {
		t.Errorf("issue 2 is %+v, showing %+v", ledger, shown)
	}
}

func TestADatabaseFromANewerReleaseIsRefused(t *testing.T) {
	file := fromDump(t, "testdata/format-1.sql", "INSERT INTO goose_db_version (version_id, is_applied) VALUES (999, 1);")
	if _, err := store.Open(t.Context(), file); err == nil || !strings.Contains(err.Error(), "newer release") {
		t.Fatalf("got %v", err)
	}
}
