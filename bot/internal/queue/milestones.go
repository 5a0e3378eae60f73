package queue

// This file reads a project's milestones when someone looks at them. No webhook tells of a new name or due date, and a
// quiet project's sweep seldom reads them.

import (
	"context"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
)

const (
	defaultMilestoneWait = 1500 * time.Millisecond
	// milestoneTimeout is how long a read may take in all.
	milestoneTimeout = time.Minute
	// recentRead is how long after one read the milestones still count as current while the next is under way.
	recentRead = time.Minute

	// A project is read up to projectBurst times in quick succession, and then once every projectInterval.
	projectBurst    = 3
	projectInterval = 10 * time.Second
	// The pages that show many projects together cause up to groupBurst reads, and then one every groupInterval.
	groupBurst    = 10
	groupInterval = 10 * time.Second
)

// MilestoneReader reads milestones for the pages and the API. It is safe for concurrent use.
type MilestoneReader struct {
	// Wait is how long after the start of a read a page still waits for it. A slower read goes on alone.
	Wait time.Duration

	queue *Queue
	// ctx is the context of the reads, which outlast the requests that start them. Close ends it.
	ctx    context.Context
	cancel context.CancelFunc
	reads  sync.WaitGroup

	mu         sync.Mutex
	byProject  map[store.Key]*projectReads
	groupLimit *rate.Limiter
}

// projectReads is what the reader remembers of one project.
type projectReads struct {
	limit *rate.Limiter
	// latest is nil until the first read, and startedAt is when that began.
	latest    *milestoneRead
	startedAt time.Time
}

// milestoneRead is one read of a project's milestones.
type milestoneRead struct {
	// done is closed when the read has ended, and err may be read from then on.
	done chan struct{}
	err  error
	// waitUntil is when pages stop waiting for it.
	waitUntil time.Time
	// followsRecent is true if the read before it succeeded, and began no longer than recentRead before it.
	followsRecent bool
}

// NewMilestoneReader returns a reader that shares the queue's pauses. The caller must close it.
func (q *Queue) NewMilestoneReader(ctx context.Context) *MilestoneReader {
	ctx, cancel := context.WithCancel(ctx)
	return &MilestoneReader{
		Wait:       defaultMilestoneWait,
		queue:      q,
		ctx:        ctx,
		cancel:     cancel,
		byProject:  map[store.Key]*projectReads{},
		groupLimit: rate.NewLimiter(rate.Every(groupInterval), groupBurst),
	}
}

// Close stops the reads that are under way, and waits for them.
func (m *MilestoneReader) Close() {
	m.mu.Lock()
	m.cancel()
	m.mu.Unlock()
	m.reads.Wait()
}

// Refresh stores the milestones of some projects as their trackers have them now, as far as the limits above allow. Of
// several projects, those that were read longest ago come first. It waits at most m.Wait, and reports false if
// some may be out of date because a tracker was slower than that, failed, or had asked for a pause.
func (m *MilestoneReader) Refresh(ctx context.Context, shown ...projects.Project) bool {
	answered := true
	var readable []projects.Project
	for _, project := range shown {
		_, isConnected := m.queue.parts.Trackers[project.Tracker]
		if !isConnected || !project.Served || !project.LostSince.IsZero() {
			continue
		}
		if m.queue.pauseLeft(project.Tracker) > 0 {
			answered = false
			continue
		}
		readable = append(readable, project)
	}
	for _, read := range m.startReads(readable) {
		if !read.await(ctx) {
			answered = false
		}
	}
	return answered
}

// startReads starts the reads that the limits allow. It returns them together with those that a page depends on anyway:
// the ones under way, and the latest of a project that has reached its own limit.
func (m *MilestoneReader) startReads(shown []projects.Project) []*milestoneRead {
	m.mu.Lock()
	defer m.mu.Unlock()
	if m.ctx.Err() != nil {
		return nil
	}
	slices.SortStableFunc(shown, func(a, b projects.Project) int {
		return m.readsOf(a).startedAt.Compare(m.readsOf(b).startedAt)
	})
	now := m.queue.parts.Store.Now()
	var reads []*milestoneRead
	for _, project := range shown {
		known := m.readsOf(project)
		isUnderWay := known.latest != nil && !known.latest.hasEnded()
		if isUnderWay || known.limit.TokensAt(now) < 1 {
			reads = append(reads, known.latest)
			continue
		}
		if len(shown) > 1 && !m.groupLimit.AllowN(now, 1) {
			continue
		}
		known.limit.AllowN(now, 1) // This counts the read against the project's limit.
		m.start(project, known, now)
		reads = append(reads, known.latest)
	}
	return reads
}

// readsOf returns what is remembered of a project. The caller must hold m.mu.
func (m *MilestoneReader) readsOf(project projects.Project) *projectReads {
	known, ok := m.byProject[project.Key()]
	if !ok {
		known = &projectReads{limit: rate.NewLimiter(rate.Every(projectInterval), projectBurst)}
		m.byProject[project.Key()] = known
	}
	return known
}

// start begins a read, and makes it the project's latest. The one before it must have ended.
func (m *MilestoneReader) start(project projects.Project, known *projectReads, now time.Time) {
	read := &milestoneRead{done: make(chan struct{}), waitUntil: time.Now().Add(m.Wait)}
	if known.latest != nil && known.latest.err == nil {
		read.followsRecent = now.Sub(known.startedAt) <= recentRead
	}
	known.latest = read
	known.startedAt = now
	m.reads.Go(func() {
		defer close(read.done)
		read.err = m.read(project)
		if read.err != nil && m.ctx.Err() == nil {
			m.queue.noteTrackerError(project.Tracker, read.err)
			m.queue.parts.Log.Warn("could not read the milestones", "project", project.Name, "error", read.err)
		}
	})
}

func (m *MilestoneReader) read(project projects.Project) error {
	ctx, cancel := context.WithTimeout(m.ctx, milestoneTimeout)
	defer cancel()
	// Milestones are asked for by the project's name, which may have passed to another project since the last sweep.
	project, err := m.queue.rereadProject(ctx, project)
	if err != nil {
		return err
	}
	if !project.Served {
		return nil
	}
	return m.queue.worker.ReadMilestones(ctx, project.Project)
}

func (r *milestoneRead) hasEnded() bool {
	select {
	case <-r.done:
		return true
	default:
		return false
	}
}

// await waits for the read until its waitUntil, and reports whether the stored milestones are then current.
func (r *milestoneRead) await(ctx context.Context) bool {
	select {
	case <-r.done:
	case <-ctx.Done():
	case <-time.After(time.Until(r.waitUntil)):
	}
	if !r.hasEnded() {
		return r.followsRecent
	}
	return r.err == nil
}
