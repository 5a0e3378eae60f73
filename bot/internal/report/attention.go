package report

import (
	"context"
	"slices"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator/backlog"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

const (
	// readIssues is how many of the newest open issues are looked through.
	readIssues  = 1000
	shownIssues = 10
)

// Reason is why an issue needs a person.
type Reason string

// The reasons. A large issue's is named after the scale, as in "13 or more".
const (
	Vague    Reason = "vague"
	Doubtful Reason = "low confidence"
)

// Attention is the open issues that most need a person.
type Attention struct {
	// Total counts the issues with a reason, of which Issues are the foremost.
	Total  int     `json:"total"`
	Issues []Issue `json:"issues"`
	// Pairs have like titles and points far apart. The smaller comes first.
	Pairs [][2]Issue `json:"inconsistent_pairs"`
}

// Issue is an issue with its team's points, or else the bot's.
type Issue struct {
	Key    string       `json:"story_id"`
	Title  string       `json:"title"`
	URL    string       `json:"url"`
	Points points.Given `json:"points"`
	// Name is that of Points, on a scale with names.
	Name    string   `json:"size,omitempty"`
	ByTeam  bool     `json:"by_team"`
	Reasons []Reason `json:"reasons,omitempty"`

	ID              store.Key `json:"-"`
	Closed, Unsized bool      `json:"-"`
	// Estimate is what the bot had said, where the team has set points since.
	Estimate string `json:"-"`
	secret   bool
}

// openIssues returns those that need a person, the foremost first, and those that have points.
func (r Reporter) openIssues(ctx context.Context, project projects.Project) (needy, sized []Issue, err error) {
	open, err := r.Store.OpenIssues(ctx, project.Key(), readIssues)
	if err == nil && r.Hiding {
		err = r.screen(ctx, open, true)
	}
	needy = []Issue{}
	for _, stored := range open {
		issue := listed(stored, project.Scale)
		if stored.Standing == reconcile.Untouched {
			issue.Reasons = reasons(stored.Summary, project.Scale)
		}
		if len(issue.Reasons) > 0 {
			needy = append(needy, issue)
		}
		if issue.Points.Teaches() && !stored.Vague {
			sized = append(sized, issue)
		}
	}
	slices.SortStableFunc(needy, func(a, b Issue) int { return b.urgency(project.Scale) - a.urgency(project.Scale) })
	return needy, sized, err
}

func (r Reporter) attention(ctx context.Context, project projects.Project) (Attention, error) {
	needy, sized, err := r.openIssues(ctx, project)
	if err != nil {
		return Attention{}, err
	}
	attention := Attention{Total: len(needy), Issues: needy[:min(len(needy), shownIssues)], Pairs: pairs(sized, project.Scale)}
	var shown []store.Key
	named := slices.Clone(attention.Issues)
	for _, pair := range attention.Pairs {
		named = append(named, pair[:]...)
	}
	for _, issue := range named {
		if issue.secret && !r.Hiding {
			shown = append(shown, issue.ID)
		}
	}
	return attention, r.Store.NoteShown(ctx, shown...)
}

func reasons(estimate reconcile.Summary, scale points.Scale) (all []Reason) {
	if estimate.Vague {
		return []Reason{Vague} // Its points are a guess, and its confidence always low.
	}
	if scale.TooLarge(estimate.Points) {
		all = append(all, Reason(scale.Name(scale.LargeFrom())+" or more"))
	}
	if estimate.Confidence == points.Low {
		all = append(all, Doubtful)
	}
	return all
}

// urgency puts first the issues that have no usable estimate, and then those
// with the most points at stake.
func (i Issue) urgency(scale points.Scale) int {
	if slices.Contains(i.Reasons, Vague) {
		return points.MaxSteps * 2
	}
	return scale.Step(i.Points) + len(i.Reasons)
}

// pairs compares titles alone, as the bot keeps no other text of an issue
// that the team has not given points.
func pairs(issues []Issue, scale points.Scale) [][2]Issue {
	rows, byRow := make([]backlog.Row, len(issues)), map[backlog.Row]Issue{}
	for i, issue := range issues {
		rows[i] = backlog.Row{Story: story.Story{Title: issue.Title}, Size: scale.Snap(issue.Points), Scale: scale}
		byRow[rows[i]] = issue
	}
	strongest, _ := backlog.Inconsistencies(rows)
	found := [][2]Issue{}
	for _, pair := range slices.Compact(strongest) {
		found = append(found, [2]Issue{byRow[pair.A], byRow[pair.B]})
	}
	return found
}
