package learning

import (
	"fmt"
	"path/filepath"
	"testing"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

var start = time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)

// fixture is a real database in which the projects "shop/..." are one team, and any other project is alone.
type fixture struct {
	tb        testing.TB
	db        *store.Store
	directory *projects.Directory
	engine    *estimator.Estimator
	model     *testbed.FakeOllama
}

func newFixture(tb testing.TB, database string) *fixture {
	tb.Helper()
	db, err := store.Open(tb.Context(), database)
	testbed.Check(tb, err)
	tb.Cleanup(func() { testbed.Check(tb, db.Close()) })
	var settings policy.Policy
	testbed.Check(tb, settings.Teams.UnmarshalText([]byte("shop=shop/*")))
	directory, err := projects.Open(tb.Context(), db, settings)
	testbed.Check(tb, err)
	model := testbed.NewFakeOllama(tb, testbed.Always(`{"points": 3}`))
	engine, err := estimator.New(estimator.Options{Model: "scripted", OllamaHost: model.URL})
	testbed.Check(tb, err)
	return &fixture{tb: tb, db: db, directory: directory, engine: engine, model: model}
}

func sqlite(tb testing.TB) string { return filepath.Join(tb.TempDir(), "pointbot.db") }

func (f *fixture) newHistory() *History { return New(f.db, f.directory, f.engine) }

// meet stores a project whose id is its name.
func (f *fixture) meet(name string, public bool) projects.Project {
	f.tb.Helper()
	seen := trackers.Project{ID: name, Name: name, Public: public}
	project, err := f.directory.Meet(f.tb.Context(), "gitea", seen, start)
	testbed.Check(f.tb, err)
	return project
}

// newExample returns an example whose story and points depend on a number.
func newExample(project projects.Project, id string, number int, created time.Time) store.Example {
	title := fmt.Sprintf("Change part%d of area%d", number%17, number%5)
	given := []points.Given{1, 2, 3, 5, 8}[(number+number/7)%5]
	return store.Example{
		ID:      store.Key{Tracker: "gitea", ID: id},
		Project: project.ID,
		Key:     id,
		Example: reconcile.NewExample(story.Story{Title: title}, given, created),
	}
}

// fill gives a project some examples, of which three are created on each day. Their ids are "NAME#0" and so on.
func (f *fixture) fill(project projects.Project, count int) {
	f.tb.Helper()
	examples := make([]store.Example, count)
	for i := range examples {
		examples[i] = newExample(project, fmt.Sprint(project.Name, "#", i), i, start.AddDate(0, 0, i/3))
	}
	_, err := f.db.TeachFile(f.tb.Context(), examples)
	testbed.Check(f.tb, err)
}

func (f *fixture) ready(h *History, project projects.Project) estimator.Request {
	f.tb.Helper()
	request, err := h.Ready(f.tb.Context(), project)
	testbed.Check(f.tb, err)
	request.Story = story.Story{Title: "Change part3 of area2"}
	return request
}

// size returns an estimate without its cost, which differs from call to call.
func (f *fixture) size(request estimator.Request) estimator.Estimate {
	estimate := f.engine.Size(f.tb.Context(), request)
	estimate.Seconds = 0
	estimate.Grams = 0
	return estimate
}

func (f *fixture) record(h *History, project projects.Project) Record {
	f.tb.Helper()
	record, err := h.Record(f.tb.Context(), project)
	testbed.Check(f.tb, err)
	return record
}
