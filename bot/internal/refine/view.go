package refine

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"pointbot/bot/internal/access"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/room"
	"pointbot/bot/internal/store"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/planning/forecast"
	"pointbot/trackers"
)

// View is all that a page of a room may say. Until the reveal it holds no vote,
// no estimate and no similar issue, so no template can leak one.
type View struct {
	ID, Title string
	Version   int64
	room.Turn
	Current int
	List    []Entry

	// Story is empty if there is a Problem.
	Key, URL string
	Story    story.Story
	Problem  string
	// Voters are those who have voted in this round, and Voted says that the viewer has.
	Voters []string
	Voted  bool
	// Reveal is nil until then.
	Reveal *Reveal
	Result *room.Result

	Total points.Given
	// Usual is what the team usually finishes in a sprint, if that is known.
	Usual *[2]float64
}

// Entry is an item in the room's list.
type Entry struct {
	Place      int
	Key, Title string
	Votes      int
	Skipped    bool
	Result     points.Given
}

// Reveal is the outcome of a round.
type Reveal struct {
	Votes  []room.Vote
	Middle points.Given
	// Lowest and Highest are empty if the votes agree.
	Lowest, Highest []string
	// Estimate is nil if the bot has none.
	Estimate *reconcile.Estimate
	Similar  []reconcile.Citation
}

// View returns what a viewer sees of one of a room's items.
func (r *Rooms) View(ctx context.Context, project projects.Project, opened store.Room, place int, viewer access.Viewer) (View, error) {
	if err := r.handOver(ctx, project, opened); err != nil {
		return View{}, err
	}
	item := opened.Items[place]
	view := View{
		ID: opened.ID, Title: opened.Title, Version: opened.Version, Turn: room.Turn{Item: place, Round: item.Round}, Current: opened.Current,
		Result: item.Result, Total: opened.Total(),
	}
	var err error
	if view.List, err = r.list(ctx, opened); err != nil {
		return view, err
	}
	velocity, err := recently(r, "velocity "+project.Key().String(), func() (forecast.Velocity, error) {
		return r.reporter.Velocity(context.WithoutCancel(ctx), project.Key())
	})
	if view.Usual = velocity.Usual; err != nil {
		return view, err
	}
	issue, err := recently(r, opened.ID+" "+item.IssueID, func() (trackers.Issue, error) { return r.read(context.WithoutCancel(ctx), project, opened, item) })
	refusal, refused := errors.AsType[RefusalError](err)
	switch {
	case refused || !slices.ContainsFunc(view.List, func(entry Entry) bool { return entry.Place == place }):
		view.Problem, view.Result = cmp.Or(string(refusal), "This issue may no longer be shown here."), nil
		return view, nil
	case err != nil:
		view.Problem = "The tracker does not answer, so the story cannot be shown. Votes still count."
	}
	view.Key, view.URL = item.Key, issue.URL
	view.Story, _ = story.Parse(issue.Title, issue.Body)
	for _, vote := range item.Votes {
		view.Voters, view.Voted = append(view.Voters, vote.Name), view.Voted || vote.Voter == viewer.ID
	}
	if !item.Revealed {
		return view, nil
	}
	view.Reveal, err = r.reveal(ctx, project, item, viewer)
	return view, err
}

// recently returns a value that may be storyLife old. Pages that ask at once share one reading.
func recently[T any](r *Rooms, key string, read func() (T, error)) (T, error) {
	cached, _ := r.recent.Get(key)
	if value, ok := cached.(T); ok {
		return value, nil
	}
	shared, err, _ := r.reading.Do(key, func() (any, error) { return read() })
	if err == nil {
		r.recent.SetDefault(key, shared)
	}
	value, _ := shared.(T)
	return value, err
}

// list leaves out the issues that have got a security level.
func (r *Rooms) list(ctx context.Context, opened store.Room) (entries []Entry, _ error) {
	ids := make([]string, len(opened.Items))
	for i, item := range opened.Items {
		ids[i] = item.IssueID
	}
	stored, err := r.store.Issues(ctx, opened.Project, ids)
	for place, item := range opened.Items {
		entry := Entry{Place: place, Key: item.Key, Votes: len(item.Votes), Skipped: item.Skipped}
		if item.Result != nil {
			entry.Result = item.Result.Points
		}
		i := slices.IndexFunc(stored, func(issue store.Issue) bool { return issue.ID.ID == item.IssueID && issue.Key != "" })
		if i >= 0 {
			entry.Title = stored[i].Title
		}
		if i < 0 || entry.Title != "" {
			entries = append(entries, entry)
		}
	}
	return entries, err
}

// reveal records that the bot's number is shown before it hands it out.
func (r *Rooms) reveal(ctx context.Context, project projects.Project, item room.Item, viewer access.Viewer) (*Reveal, error) {
	numbers := item.NumericVotes()
	reveal := &Reveal{Votes: append(numbers, slices.DeleteFunc(slices.Clone(item.Votes), func(vote room.Vote) bool { return vote.Points > 0 })...), Middle: item.Median()}
	for _, vote := range numbers {
		switch low, high := numbers[0].Points, numbers[len(numbers)-1].Points; {
		case low == high:
		case vote.Points == low:
			reveal.Lowest = append(reveal.Lowest, vote.Name)
		case vote.Points == high:
			reveal.Highest = append(reveal.Highest, vote.Name)
		}
	}
	issue := store.Key{Tracker: project.Tracker, ID: item.IssueID}
	estimates, err := r.store.Estimates(ctx, issue)
	if err != nil || estimates.Latest == nil || estimates.Latest.Placeholder {
		return reveal, err
	}
	if err := r.store.NoteShown(ctx, issue); err != nil {
		return nil, err
	}
	reveal.Estimate = estimates.Latest
	cited, err := r.reporter.History.Citations(ctx, project, reveal.Estimate.Cites)
	reveal.Similar = slices.DeleteFunc(cited, func(other reconcile.Citation) bool {
		return !viewer.May(access.View, store.Key{Tracker: store.ParseKey(other.ID).Tracker, ID: other.Project})
	})
	return reveal, err
}
