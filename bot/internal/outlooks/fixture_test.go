package outlooks_test

import (
	"fmt"
	"testing"
	"time"

	"pointbot/bot/internal/rig"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/workload"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
)

// world is a rig with a chat channel. Its team has finished 10 points in each of the last twelve weeks.
type world struct {
	*rig.Rig
	channel *testbed.FakeChat
	// heard is how many of each channel's messages have been checked.
	heard map[*testbed.FakeChat]int
}

// newWorld returns a world whose bot has imported the project, and has made no look.
func newWorld(t *testing.T, settings ...string) *world {
	t.Helper()
	t.Parallel()
	return worldOf(rig.New(t, "MODEL=none", "TIME_ZONE=UTC"), settings...)
}

func worldOf(r *rig.Rig, settings ...string) *world {
	w := &world{Rig: r, channel: testbed.NewFakeChat(r.T), heard: map[*testbed.FakeChat]int{}}
	w.Restart(append([]string{"NOTIFY=" + w.channel.URL}, settings...)...)
	w.Deaf = true
	w.givePace(w.Scene)
	w.Deaf = false
	w.Pass(day) // A full listing is then due.
	w.Sweep()
	return w
}

func (w *world) givePace(project *memory.Scene) {
	for i := range 24 {
		closed := w.Now().Add(-time.Duration(24-i) * week / 2)
		var issue scene.Issue
		project.At(closed.Add(-week), func() { issue = project.Open(scene.Maintainer, story(5)) })
		project.At(closed, issue.Close)
	}
}

func story(points float64) scene.Draft {
	return scene.Draft{Title: fmt.Sprint("A story of ", points), Points: points}
}

// newProject adds a project with the same pace, and has the bot import it.
func (w *world) newProject(name string) *memory.Scene {
	project := w.NewProject(name)
	w.Deaf = true
	w.givePace(project)
	w.Deaf = false
	w.meet(project)
	w.Sweep()
	return project
}

func (w *world) meet(project *memory.Scene) {
	_, err := w.Projects.Meet(w.T.Context(), w.Tracker().Name(), project.Info(), w.Now())
	testbed.Check(w.T, err)
}

// milestone is one of a project's.
type milestone struct {
	project *memory.Scene
	id      string
	issues  []scene.Issue
}

// newMilestone returns a milestone with 10 points. It is safe if it is due in a year, and lost once it is swamped.
func (w *world) newMilestone(project *memory.Scene, name string, dueIn time.Duration) *milestone {
	m := &milestone{project: project, id: project.AddMilestone(name, w.Now().Add(dueIn))}
	m.add(1, 5)
	m.add(1, 5)
	return m
}

// oldMilestone is newMilestone for one that was made and filled some weeks ago.
func (w *world) oldMilestone(name string, weeks int, dueIn time.Duration) *milestone {
	var m *milestone
	w.At(w.Now().AddDate(0, 0, -7*weeks), func() { m = w.newMilestone(w.Scene, name, dueIn) })
	return m
}

func (m *milestone) add(count int, points float64) {
	for range count {
		issue := m.project.Open(scene.Maintainer, story(points))
		issue.MoveTo(m.id)
		m.issues = append(m.issues, issue)
	}
}

// swamp adds more than a year's work.
func (m *milestone) swamp() { m.add(2, 315) }

// look sweeps, and makes enough looks for any message to be made.
func (w *world) look() {
	w.T.Helper()
	w.Sweep()
	for range 4 {
		testbed.Check(w.T, w.Queue.Look(w.T.Context()))
	}
}

// post posts all that is due.
func (w *world) post() {
	w.T.Helper()
	for tried := 1; tried > 0; {
		var err error
		tried, err = w.Queue.Post(w.T.Context())
		testbed.Check(w.T, err)
	}
}

// hears looks and posts. It wants one new message in the world's channel with some phrases, or none without any.
func (w *world) hears(phrases ...string) {
	w.T.Helper()
	w.look()
	w.post()
	w.heardIn(w.channel, phrases...)
}

func (w *world) heardIn(channel *testbed.FakeChat, phrases ...string) {
	w.T.Helper()
	news := channel.Messages()[w.heard[channel]:]
	if len(news) != min(len(phrases), 1) {
		w.T.Fatalf("the channel got %q, want a message only if with %q", news, phrases)
	}
	for _, message := range news {
		w.Holds(message, phrases...)
		w.heard[channel]++
	}
}

func (w *world) days(subject store.Subject, m *milestone) []store.DailyOutlook {
	w.T.Helper()
	days, err := w.Store.Outlooks(w.T.Context(), subject, workload.KindMilestone, m.id)
	testbed.Check(w.T, err)
	return days
}

func (w *world) ownDays(m *milestone) []store.DailyOutlook {
	w.T.Helper()
	return w.days(w.Served(m.project).Subject(), m)
}
