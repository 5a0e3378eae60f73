package work

import (
	"context"
	"maps"
	"slices"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/workload"
)

// visibleFamily is an issue's children, as far as its readers may see them.
type visibleFamily struct {
	reconcile.Family
	parent store.Key
	// storedIDs are those of the parent and of all its stored children, the hidden ones too.
	storedIDs []string
	// projects are those of the parent and of the children that are counted, in the order of their keys.
	projects []projects.Project
	// hasHidden says that some children are not counted, and isRestricted that the parent itself is restricted.
	hasHidden, isRestricted bool
}

// readFamily reads the children of one of a project's issues.
func (p Parts) readFamily(ctx context.Context, project projects.Project, parent store.Key) (visibleFamily, error) {
	relatives, err := p.Records.Family(ctx, parent)
	if err != nil {
		return visibleFamily{}, err
	}
	theirProjects, err := p.rereadProjects(ctx, relatives.Issues)
	if err != nil {
		return visibleFamily{}, err
	}
	isVisible := func(issue *workload.Issue) bool {
		return !issue.IsRestricted() && project.MayCite(theirProjects[issue.Project])
	}
	family := visibleFamily{
		Family: reconcile.NewFamily(parent.String(), relatives.Issues, isVisible, p.Store.Now()),
		parent: parent,
	}

	isCounted := make(map[string]bool, len(family.Counted))
	for _, id := range family.Counted {
		isCounted[id] = true
	}
	counted := map[string]projects.Project{project.Key().String(): project}
	for _, issue := range relatives.Issues {
		family.storedIDs = append(family.storedIDs, issue.ID)
		switch {
		case issue.ID == parent.String():
			family.isRestricted = issue.IsRestricted()
		case isCounted[issue.ID]:
			counted[issue.Project] = theirProjects[issue.Project]
		default:
			family.hasHidden = true
		}
	}
	for _, key := range slices.Sorted(maps.Keys(counted)) {
		family.projects = append(family.projects, counted[key])
	}
	return family, nil
}

// rereadProjects returns the projects of some issues, by the issues' field Project. It reads them from the database,
// because another process may only just have found that one has become private.
func (p Parts) rereadProjects(ctx context.Context, issues []*workload.Issue) (map[string]projects.Project, error) {
	all := map[string]projects.Project{}
	for _, issue := range issues {
		if _, isKnown := all[issue.Project]; isKnown {
			continue
		}
		project, err := p.Projects.Reread(ctx, store.ParseKey(issue.Project))
		if err != nil {
			return nil, err
		}
		all[issue.Project] = project
	}
	return all, nil
}
