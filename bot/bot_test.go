package bot_test

import (
	"log/slog"
	"path/filepath"
	"slices"
	"testing"

	"pointbot/bot"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/records"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/internal/planning/workload"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

// terminal is a bot that serves nothing, as a command has it, with a second connection to its database.
type terminal struct {
	*bot.Bot
	t       *testing.T
	scene   *memory.Scene
	store   *store.Store
	choices policy.Policy
}

func newTerminal(t *testing.T, s *memory.Scene, choices policy.Policy) terminal {
	t.Helper()
	return newTerminalOn(t, filepath.Join(t.TempDir(), "pointbot.db"), s, choices)
}

func newTerminalOn(t *testing.T, database string, s *memory.Scene, choices policy.Policy) terminal {
	t.Helper()
	b, err := bot.New(t.Context(), bot.Options{
		Database: database,
		Trackers: []trackers.Tracker{s.Tracker()},
		Policy:   choices,
		Logger:   slog.New(slog.DiscardHandler),
	})
	testbed.Check(t, err)
	t.Cleanup(func() { testbed.Check(t, b.Close()) })
	db, err := store.Open(t.Context(), database)
	testbed.Check(t, err)
	t.Cleanup(func() { testbed.Check(t, db.Close()) })
	return terminal{Bot: b, t: t, scene: s, store: db, choices: choices}
}

func (c terminal) project() store.Key {
	return store.Key{Tracker: c.scene.Tracker().Name(), ID: c.scene.Info().ID}
}

// records returns what the bot has stored of the project's work.
func (c terminal) records() workload.Records {
	c.t.Helper()
	directory, err := projects.Open(c.t.Context(), c.store, c.choices)
	testbed.Check(c.t, err)
	project, err := directory.Reread(c.t.Context(), c.project())
	testbed.Check(c.t, err)
	stored, err := records.New(c.store, directory).Read(c.t.Context(), project)
	testbed.Check(c.t, err)
	return stored
}

// learned returns the titles that the bot has learned from, in alphabetical order.
func (c terminal) learned() []string {
	c.t.Helper()
	examples, err := c.Examples(c.t.Context(), c.scene.Project())
	testbed.Check(c.t, err)
	var titles []string
	for _, example := range examples {
		titles = append(titles, example.Story.Title)
	}
	slices.Sort(titles)
	return titles
}

// open has the maintainer open an issue. With 0 points it is unsized.
func open(s *memory.Scene, title string, points float64) memory.Ticket {
	return s.OpenWith(scene.Maintainer, scene.Draft{Title: title, Points: points}, memory.Details{})
}
