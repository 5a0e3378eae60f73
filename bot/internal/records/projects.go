package records

import (
	"context"
	"slices"

	"pointbot/bot/internal/store"
	"pointbot/internal/planning/workload"
)

// heldProject is a project's issues and imported rows, as they were at one store.WorkVersion.
type heldProject struct {
	seq, reloads, imports int64
	// words are those for dropped work by which the issues got their states.
	words            workload.DroppedWords
	issues, imported sortedIssues
}

func (p heldProject) size() int { return len(p.issues) + len(p.imported) }

// projects returns all of the team's projects, given those that are held.
func (u update) projects(ctx context.Context, held map[store.Key]heldProject) (map[store.Key]heldProject, error) {
	// Projects that were last read together are at the same change, so one query finds the changes of them all.
	behind := map[int64][]store.Key{}
	current := make(map[store.Key]heldProject, len(u.team.keys))
	for _, key := range u.team.keys {
		project, isHeld := held[key]
		// The number goes back if the database is replaced with an older copy.
		isHeld = isHeld && project.seq <= u.version.Seq
		if !isHeld || project.imports != u.version.Imports[key] {
			imported, err := u.view.Imported(ctx, key)
			if err != nil {
				return nil, err
			}
			project.imported = sortByID(imported)
		}
		if !isHeld || !u.canFollow(key, project) {
			issues, err := u.view.ProjectIssues(ctx, key)
			if err != nil {
				return nil, err
			}
			project.issues = sortByID(issues)
		} else if project.seq < u.version.Seq {
			behind[project.seq] = append(behind[project.seq], key)
		}
		project.seq = u.version.Seq
		project.reloads = u.version.Reloads[key]
		project.imports = u.version.Imports[key]
		project.words = u.team.wordsOf(key)
		current[key] = project
	}

	for seq, keys := range behind {
		if err := u.applyChanges(ctx, current, keys, seq); err != nil {
			return nil, err
		}
	}
	for key, project := range current {
		project.issues = project.issues.dueIn(u.team.zone)
		current[key] = project
	}
	return current, nil
}

// canFollow reports whether reading the changed issues is enough to bring a project up to date.
func (u update) canFollow(key store.Key, project heldProject) bool {
	return project.reloads == u.version.Reloads[key] && slices.Equal(project.words, u.team.wordsOf(key))
}

// applyChanges updates the projects with some keys with all changes after one.
func (u update) applyChanges(ctx context.Context, all map[store.Key]heldProject, keys []store.Key, after int64) error {
	changes, err := u.view.Changes(ctx, keys, after)
	if err != nil {
		return err
	}
	byProject := map[store.Key][]store.WorkChange{}
	for _, change := range changes {
		byProject[change.Project] = append(byProject[change.Project], change)
	}
	for key, changes := range byProject {
		project := all[key]
		project.issues = project.issues.with(changes)
		all[key] = project
	}
	return nil
}
