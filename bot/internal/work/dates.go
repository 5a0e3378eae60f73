package work

import (
	"context"
	"fmt"
	"slices"

	"pointbot/bot/internal/grouppage"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
)

// This file makes the forecasts for parents' comments. A visit and the sweep make them in the same way, so the sweep
// asks for no visit that would find nothing to write.

func (p storePort) CommentDates(ctx context.Context) (reconcile.CommentDates, error) {
	family, err := p.readFamily(ctx, p.project, p.claim.Issue)
	if err != nil {
		return reconcile.CommentDates{}, err
	}
	dates, err := p.datesOf(ctx, []visibleFamily{family})
	return dates[p.claim.Issue], err
}

// ParentsWithMovedDates returns those of a project's parents whose comments give dates that are no longer good enough.
// It asks the tracker nothing.
func (w *Worker) ParentsWithMovedDates(ctx context.Context, project projects.Project) ([]store.Key, error) {
	shown, err := w.parts.Store.FollowedDates(ctx, project.Key())
	if err != nil {
		return nil, err
	}
	var families []visibleFamily
	for parent := range shown {
		family, err := w.parts.readFamily(ctx, project, parent)
		if err != nil {
			return nil, err
		}
		// A parent with nothing left is visited because of the child that changed.
		if family.MayHaveDates {
			families = append(families, family)
		}
	}
	dates, err := w.parts.datesOf(ctx, families)
	if err != nil {
		return nil, err
	}
	var moved []store.Key
	for parent, present := range dates {
		if shown[parent].IsOutdatedBy(present) {
			moved = append(moved, parent)
		}
	}
	return moved, nil
}

// datesOf returns the present dates of each family, by its parent. Families that have the same forecastInput share
// one count of the work.
func (p Parts) datesOf(ctx context.Context, families []visibleFamily) (map[store.Key]reconcile.CommentDates, error) {
	byInput := map[forecastInput][]visibleFamily{}
	for _, family := range families {
		input := forecastInputOf(family)
		byInput[input] = append(byInput[input], family)
	}
	dates := make(map[store.Key]reconcile.CommentDates, len(families))
	for input, sharing := range byInput {
		members := sharing[0].projects
		records, err := p.Records.Read(ctx, members...)
		if err != nil {
			return nil, err
		}
		work := workload.Count(input.limit(records), p.Store.Now().In(projects.ZoneOf(members)))
		forecaster := forecast.New(work, projects.ForecastTeam(members))
		epics := openEpicsByID(work)
		for _, family := range sharing {
			outlook := forecast.Outlook{At: forecast.DateOf(work.At)}
			epic, isOpen := epics[family.parent.String()]
			if isOpen {
				outlook = forecaster.Outlook(epic)
			}
			dates[family.parent] = reconcile.NewCommentDates(outlook)
		}
	}
	return dates, nil
}

func openEpicsByID(work *workload.Snapshot) map[string]*workload.Group {
	epics := map[string]*workload.Group{}
	for _, group := range work.OpenGroups() {
		if group.Kind == workload.KindEpic {
			epics[group.ID] = group
		}
	}
	return epics
}

// forecastInput says which records a family's forecast is made from.
type forecastInput struct {
	// projects names the family's projects. It is text, so that a forecastInput can be a map's key.
	projects string
	// leavesOutHidden is for a family with children that the parent's readers may not see. It leaves out all issues
	// that could be such a child, so that those families can share a count too.
	leavesOutHidden bool
	// restrictedParent is the ID of the parent, if that would otherwise be left out with them.
	restrictedParent string
}

func forecastInputOf(family visibleFamily) forecastInput {
	input := forecastInput{
		projects:        fmt.Sprintf("%q", projects.Keys(family.projects)),
		leavesOutHidden: family.hasHidden,
	}
	if family.hasHidden && family.isRestricted {
		input.restrictedParent = family.parent.String()
	}
	return input
}

// limit returns the records without what the parent's readers must not learn.
func (input forecastInput) limit(records workload.Records) workload.Records {
	if input.leavesOutHidden {
		records.Relatives = nil
		records.Issues = slices.DeleteFunc(records.Issues, func(issue *workload.Issue) bool {
			return issue.IsRestricted() && issue.ID != input.restrictedParent
		})
	}
	return records.WithoutSilent()
}

// pageOf returns the address of a family's forecast page. It returns "" if the bot does not know its own address, or
// if the parent is restricted, because no page shows such an issue.
func (p storePort) pageOf(family visibleFamily) string {
	if p.URL == "" || family.isRestricted {
		return ""
	}
	page := grouppage.Page{Subject: p.project.Name, Kind: workload.KindEpic, Key: p.issue.Key}
	if len(family.projects) > 1 {
		page.Subject, page.IsTeam = p.project.Team, true
	}
	return p.URL + "/" + page.Address()
}
