// Package refine runs refinement rooms: it picks their issues, reads their
// stories, and hands their results to the bot as commands. Package room has the rules.
package refine

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/patrickmn/go-cache"
	"golang.org/x/sync/errgroup"
	"golang.org/x/sync/singleflight"

	"pointbot/bot/internal/command"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/report"
	"pointbot/bot/internal/room"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

const (
	// storyLife is how long a story is shown without asking the tracker again.
	storyLife = 15 * time.Second
	// A room of varied issues has a dozen, picked from so many open ones.
	variedIssues, variedFrom = 12, 500
)

// RefusalError is a reason that is fit to show to whoever asked.
type RefusalError string

func (r RefusalError) Error() string { return string(r) }

// ChangedError says that someone set other points on the tracker while the room was at it.
type ChangedError struct{ To points.Given }

func (c ChangedError) Error() string { return "the points on the tracker are now " + c.To.String() }

// Queue takes hints.
type Queue interface {
	Add(ctx context.Context, hint store.Hint) error
}

// Rooms is safe for concurrent use, and any number of processes may share its rooms.
type Rooms struct {
	store    *store.Store
	trackers map[string]trackers.Tracker
	queue    Queue
	reporter report.Reporter
	// recent holds stories and velocities, which every page of a room needs.
	recent  *cache.Cache
	reading singleflight.Group
}

// New returns the rooms of a database.
func New(reporter report.Reporter, all map[string]trackers.Tracker, queue Queue) *Rooms {
	reporter.HideSilent = true
	return &Rooms{store: reporter.Store, trackers: all, queue: queue, reporter: reporter, recent: cache.New(storyLife, time.Minute)}
}

// Source says which issues a room is for: a milestone's id, or one of these.
type Source string

// The sources that are no milestone.
const (
	NeedAPerson Source = "attention"
	Varied      Source = "varied"
)

// Open returns the id of a new room, and has the bot estimate its issues silently.
func (r *Rooms) Open(ctx context.Context, project projects.Project, source Source) (string, error) {
	opened, err := r.pick(ctx, project, source)
	if err != nil {
		return "", err
	}
	if len(opened.Items) == 0 {
		return "", RefusalError("No open issue there is waiting for the team's points.")
	}
	opened.Items = opened.Items[:min(len(opened.Items), room.MaxItems)]
	var hints errgroup.Group
	for _, item := range opened.Items {
		hints.Go(func() error {
			return r.queue.Add(ctx, hint(project, item, schedule.IssueLane, schedule.Hints{Quiet: true}))
		})
	}
	if err := hints.Wait(); err != nil {
		return "", err
	}
	return r.store.AddRoom(ctx, project.Key(), opened)
}

func hint(project projects.Project, item room.Item, lane schedule.Lane, hints schedule.Hints) store.Hint {
	hints.Delivery = "room"
	return store.Hint{Issue: store.Key{Tracker: project.Tracker, ID: item.IssueID}, Project: project.Project.Project, Lane: lane, Hints: hints}
}

func (r *Rooms) pick(ctx context.Context, project projects.Project, source Source) (room.Room, error) {
	if source == Varied {
		return r.pickVaried(ctx, project)
	}
	picked, which := room.Room{Title: "Issues that need a person"}, report.Selection{Attention: true}
	if source != NeedAPerson {
		milestones, err := r.store.Milestones(ctx, project.Key())
		i := slices.IndexFunc(milestones, func(m trackers.Milestone) bool { return m.ID == string(source) })
		if i < 0 {
			return picked, cmp.Or(err, error(RefusalError("There is no such milestone.")))
		}
		picked.Title, which = milestones[i].Name, report.Selection{Milestone: string(source)}
	}
	issues, err := r.reporter.List(ctx, project, which, math.MaxInt32)
	for _, issue := range issues {
		if !issue.Closed && !issue.Unsized && (!issue.ByTeam || issue.Points == 0) {
			picked.Items = append(picked.Items, room.Item{IssueID: issue.ID.ID, Key: issue.Key})
		}
	}
	return picked, err
}

// pickVaried asks the tracker, since the bot keeps nothing of old issues without points.
func (r *Rooms) pickVaried(ctx context.Context, project projects.Project) (room.Room, error) {
	picked := room.Room{Title: "A dozen varied issues"}
	tracker, err := r.trackerOf(project)
	if err != nil {
		return picked, err
	}
	var items []room.Item
	var texts []string
	for issue, err := range tracker.Issues(ctx, project.Project.Project, trackers.Query{OpenOnly: true}) {
		if err != nil {
			return picked, err
		}
		if len(items) == variedFrom {
			break
		}
		stored, err := r.store.Issue(ctx, store.Key{Tracker: project.Tracker, ID: issue.ID})
		if err != nil {
			return picked, err
		}
		if !issue.Restricted && !issue.Unsized && project.Ignore.Match(issue) == "" && stored.Team == 0 && (!issue.HasPoints() || stored.Standing == reconcile.Untouched) {
			items, texts = append(items, room.Item{IssueID: issue.ID, Key: issue.Key}), append(texts, issue.Title+" "+issue.Body)
		}
	}
	for _, i := range room.Varied(texts, variedIssues) {
		picked.Items = append(picked.Items, items[i])
	}
	return picked, nil
}

func (r *Rooms) trackerOf(project projects.Project) (trackers.Tracker, error) {
	if tracker := r.trackers[project.Tracker]; tracker != nil {
		return tracker, nil
	}
	return nil, RefusalError("The bot is not connected to this project's tracker.")
}

// read returns an item's issue as it is now, if a room may show it.
func (r *Rooms) read(ctx context.Context, project projects.Project, opened store.Room, item room.Item) (trackers.Issue, error) {
	tracker, err := r.trackerOf(project)
	if err != nil {
		return trackers.Issue{}, err
	}
	issue, err := tracker.Issue(ctx, item.IssueID)
	// The issue may have been moved, or a restored tracker may have given its id to a later one.
	const skew = time.Hour
	if errors.Is(err, trackers.ErrNotFound) || err == nil && (issue.Restricted || !project.Is(issue.Project) || issue.Created.After(opened.Created.Add(skew))) {
		return trackers.Issue{}, RefusalError("This issue is gone, or may no longer be shown here.")
	}
	return issue, err
}

// Change applies one of the room's rules.
func (r *Rooms) Change(ctx context.Context, opened store.Room, change func(*room.Room) error) error {
	_, err := r.store.ChangeRoom(ctx, opened.ID, change)
	return err
}

// Reveal ends a round.
func (r *Rooms) Reveal(ctx context.Context, opened store.Room, turn room.Turn) error {
	item, err := opened.At(turn)
	if err != nil {
		return err
	}
	shown, err := r.store.WasShown(ctx, store.Key{Tracker: opened.Project.Tracker, ID: item.IssueID})
	if err != nil {
		return err
	}
	return r.Change(ctx, opened, func(changed *room.Room) error { return changed.Reveal(turn, !shown) })
}

// Write makes points the team's. It fails with ChangedError if someone has set others
// on the tracker, unless those are the ones that the lead agreed to replace.
func (r *Rooms) Write(ctx context.Context, project projects.Project, opened store.Room, turn room.Turn, result room.Result, replace points.Given) error {
	item, err := opened.At(turn)
	if err != nil || item.Result != nil {
		return room.ErrStale
	}
	issue, err := r.read(ctx, project, opened, *item)
	if err != nil {
		return err
	}
	if rule := project.Ignore.Match(issue); rule != "" || !project.Served || project.Conflict != "" {
		return RefusalError("The bot is set to leave this issue alone, so it cannot write its points.")
	}
	issue.Unsized = false
	if theirs, _ := reconcile.Taught(issue, project.Settings, trackers.User{}, func(trackers.User) bool { return true }); theirs != nil &&
		!slices.Contains([]points.Given{item.Seen, replace, result.Points}, theirs.Points) && !r.isGuess(ctx, project, issue) {
		return ChangedError{To: theirs.Points}
	}
	result.At = r.store.Now()
	if opened, err = r.store.ChangeRoom(ctx, opened.ID, func(changed *room.Room) error { return changed.Write(turn, result) }); err != nil {
		return err
	}
	return r.handOver(ctx, project, opened)
}

// isGuess reports whether the database knows an issue's points for the bot's own.
func (r *Rooms) isGuess(ctx context.Context, project projects.Project, issue trackers.Issue) bool {
	stored, err := r.store.Issue(ctx, store.Key{Tracker: project.Tracker, ID: issue.ID})
	return err == nil && stored.Standing == reconcile.Untouched && stored.OnTracker == reconcile.PointsOn(issue)
}

// handOver gives the bot a command for each result that it lacks. The command's
// id is the round's, so it runs once however often a kill makes this repeat.
func (r *Rooms) handOver(ctx context.Context, project projects.Project, opened store.Room) error {
	for i, item := range opened.Items {
		if item.Result == nil || item.Result.Queued {
			continue
		}
		set := hint(project, item, schedule.CommandLane, schedule.Hints{})
		set.Command = &reconcile.Command{
			Command: command.Command{Action: command.Set, Points: item.Result.Points}, ID: fmt.Sprintf("room/%s/%d/%d", opened.ID, i, item.Round),
			OnPage: true, By: trackers.User{ID: "room", Login: item.Result.By}, At: item.Result.At, Rights: trackers.Editor, Vote: item.Blind,
		}
		if err := r.queue.Add(ctx, set); err != nil {
			return err
		}
		err := r.Change(ctx, opened, func(changed *room.Room) error {
			if now := changed.Items[i]; now.Round == item.Round {
				now.Result.Queued = true
			}
			return nil
		})
		if err != nil {
			return err
		}
	}
	return nil
}
