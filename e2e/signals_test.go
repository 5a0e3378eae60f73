//go:build unix

package e2e

import (
	"database/sql"
	"fmt"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// interrupt runs a command, and sends it SIGTERM once isBusy says so. The command must then fail.
func (w *world) interrupt(isBusy func() bool, args ...string) {
	w.t.Helper()
	var output testbed.Output
	command := w.bot.Command(w.t.Context(), args...)
	command.Stderr = &output
	testbed.Check(w.t, command.Start())
	testbed.Eventually(w.t, "the work of "+args[0], isBusy)
	testbed.Check(w.t, command.Process.Signal(syscall.SIGTERM))
	ended := make(chan error, 1)
	go func() { ended <- command.Wait() }()
	err := testbed.Receive(w.t, "the end of "+args[0], ended)
	if command.ProcessState.ExitCode() != 1 || !output.Holds("pointbot: interrupted") {
		w.t.Fatalf("%s ended with %v: %s", args[0], err, &output)
	}
}

// isFilling returns a check that a long transaction is under way in a SQLite file. Its
// log then grows larger than the migrations alone make it.
func (w *world) isFilling(file string) func() bool {
	return func() bool {
		log, err := os.Stat(filepath.Join(w.bot.Dir, file+"-wal"))
		return err == nil && log.Size() > 2<<20
	}
}

func (w *world) openSQLite(file string) *sql.DB {
	database, err := sql.Open("sqlite", filepath.Join(w.bot.Dir, file))
	testbed.Check(w.t, err)
	w.t.Cleanup(func() { _ = database.Close() })
	return database
}

// wantRows checks how many rows a table of a SQLite file has. The table may be followed by a WHERE clause.
func (w *world) wantRows(file, table string, want int) {
	w.t.Helper()
	var got int
	testbed.Check(w.t, w.openSQLite(file).QueryRowContext(w.t.Context(), "SELECT COUNT(*) FROM "+table).Scan(&got))
	if got != want {
		w.t.Errorf("%s has %d rows in %s, want %d", file, got, table, want)
	}
}

func TestAnInterruptedBackfillReleasesItsIssue(t *testing.T) {
	t.Parallel()
	scene.Each(t, func(t *testing.T, s scene.Scene) {
		issue := s.Open(scene.Maintainer, export)
		w := newWorld(t, s)
		release := w.model.Hold()
		waitsForModel := func() bool { return len(w.model.Requests()) > 0 }
		w.interrupt(waitsForModel, "backfill", s.Project(), "--yes")
		w.wantUntouched(issue)
		w.wantRows("pointbot.db", "visits WHERE lease <> ''", 0)

		release()
		w.run("backfill", s.Project(), "--yes")
		w.wantPoints(issue, 3)
	})
}

func TestAnInterruptedImportOfAFileLearnsNothing(t *testing.T) {
	t.Parallel()
	w := newWorld(t, scene.NewGitea(t))
	history := []byte("title,points\n")
	for row := range 50_000 {
		history = fmt.Appendf(history, "Export report %d,3\n", row)
	}
	testbed.Check(t, os.WriteFile(filepath.Join(w.bot.Dir, "old.csv"), history, 0o600))
	w.interrupt(w.isFilling("pointbot.db"), "import", w.Project(), "old.csv")
	w.wantRows("pointbot.db", "examples", 0)
}

func TestAnInterruptedRestoreLeavesTheDatabaseEmpty(t *testing.T) {
	t.Parallel()
	scratch := t.TempDir()
	w := newWorld(t, scene.NewGitea(t), "TMPDIR="+scratch)
	w.run("import", w.Project())
	w.run("backup", "backup.db")
	_, err := w.openSQLite("backup.db").ExecContext(t.Context(), `
		WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers LIMIT 200000)
		INSERT INTO counters SELECT printf('%0100d', n), n FROM numbers`)
	testbed.Check(t, err)

	w.bot.Env = append(w.bot.Env, "POINTBOT_DATABASE=restored.db")
	w.interrupt(w.isFilling("restored.db"), "restore", "backup.db")
	w.wantRows("restored.db", "projects", 0)
	if left, err := os.ReadDir(scratch); err != nil || len(left) > 0 {
		t.Errorf("the temporary folder holds %v (%v)", left, err)
	}
}
