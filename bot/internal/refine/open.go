package refine

import (
	"context"
	"math"
	"slices"

	"golang.org/x/sync/errgroup"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/report"
	"pointbot/bot/internal/room"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/trackers"
)

const (
	// variedIssues is how many issues a room of varied issues gets.
	variedIssues = 12
	// maxVariedCandidates is the most open issues that the varied ones are picked from.
	maxVariedCandidates = 500
)

// Source says which issues a new room gets. It is a milestone's id, or one of the constants below.
type Source string

const (
	// NeedAPerson picks the open issues whose estimate is vague, large or uncertain.
	NeedAPerson Source = "attention"
	// Varied picks open issues that differ from each other in their length and in the words that they use.
	Varied Source = "varied"
)

// IsMilestone reports whether the source is a milestone's id.
func (s Source) IsMilestone() bool {
	return s != NeedAPerson && s != Varied
}

// Open stores a new room and returns its id. It also queues the room's issues for an estimate, which the bot does not
// put on the issue.
func (r *Rooms) Open(ctx context.Context, project projects.Project, source Source) (string, error) {
	picked, err := r.pick(ctx, project, source)
	if err != nil {
		return "", err
	}
	if len(picked.Items) == 0 {
		return "", RefusalError("No open issue there still needs the team's points.")
	}
	if len(picked.Items) > room.MaxItems {
		picked.Items = picked.Items[:room.MaxItems]
	}

	var queueing errgroup.Group
	for _, item := range picked.Items {
		hint := newHint(project, item, schedule.IssueLane)
		hint.Quiet = true
		queueing.Go(func() error { return r.queue.Add(ctx, hint) })
	}
	if err := queueing.Wait(); err != nil {
		return "", err
	}
	return r.store.AddRoom(ctx, project.Key(), picked)
}

// pick returns a room, not stored yet, with the issues of a source.
func (r *Rooms) pick(ctx context.Context, project projects.Project, source Source) (room.Room, error) {
	switch source {
	case Varied:
		return r.pickVaried(ctx, project)
	case NeedAPerson:
		return r.pickListed(ctx, project, "Issues that need a person", report.Selection{Attention: true})
	default:
		return r.pickMilestone(ctx, project, string(source))
	}
}

func (r *Rooms) pickMilestone(ctx context.Context, project projects.Project, id string) (room.Room, error) {
	milestones, err := r.store.Milestones(ctx, project.Key())
	if err != nil {
		return room.Room{}, err
	}
	i := slices.IndexFunc(milestones, func(m trackers.Milestone) bool { return m.ID == id })
	if i < 0 {
		return room.Room{}, RefusalError("There is no such milestone.")
	}
	return r.pickListed(ctx, project, milestones[i].Name, report.Selection{Milestone: id})
}

// pickListed returns a room with those issues of one of the dashboard's lists that are open and that the team has not
// sized.
func (r *Rooms) pickListed(
	ctx context.Context,
	project projects.Project,
	title string,
	selection report.Selection,
) (room.Room, error) {
	const noLimit = math.MaxInt32
	issues, err := r.reporter.List(ctx, project, selection, noLimit)
	if err != nil {
		return room.Room{}, err
	}
	picked := room.Room{Title: title}
	for _, issue := range issues {
		sizedByTeam := issue.ByTeam && issue.Points != 0
		if issue.Closed || issue.Unsized || sizedByTeam {
			continue
		}
		picked.Items = append(picked.Items, room.Item{IssueID: issue.ID.ID, Key: issue.Key})
	}
	return picked, nil
}

// pickVaried returns a room of varied issues. It lists them on the tracker, because the database holds nothing about
// old issues without points.
func (r *Rooms) pickVaried(ctx context.Context, project projects.Project) (room.Room, error) {
	tracker, err := r.trackerOf(project)
	if err != nil {
		return room.Room{}, err
	}
	var candidates []room.Item
	var texts []string
	for issue, err := range tracker.Issues(ctx, project.Project.Project, trackers.Query{OpenOnly: true}) {
		if err != nil {
			return room.Room{}, err
		}
		if len(candidates) == maxVariedCandidates {
			break
		}
		stored, err := r.store.Issue(ctx, issueKey(project, issue.ID))
		if err != nil {
			return room.Room{}, err
		}
		if awaitsTeamPoints(project, issue, stored) {
			candidates = append(candidates, room.Item{IssueID: issue.ID, Key: issue.Key})
			texts = append(texts, issue.Title+" "+issue.Body)
		}
	}

	picked := room.Room{Title: "A dozen varied issues"}
	for _, i := range room.Varied(texts, variedIssues) {
		picked.Items = append(picked.Items, candidates[i])
	}
	return picked, nil
}

// awaitsTeamPoints reports whether an issue may be sized in a room, and has either no points or only the bot's.
func awaitsTeamPoints(project projects.Project, issue trackers.Issue, stored store.Issue) bool {
	if issue.Restricted || issue.Unsized {
		return false
	}
	if project.Ignore.Match(issue) != "" {
		return false
	}
	if stored.Team != 0 {
		return false
	}
	return !issue.HasPoints() || stored.Standing == reconcile.Untouched
}
