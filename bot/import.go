package bot

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"pointbot/bot/internal/store"
	"pointbot/bot/internal/work"
	"pointbot/estimator"
	"pointbot/trackers"
)

// Imported counts what an import found.
type Imported struct {
	// Learned have points that a person set. Skipped are the others that were
	// read: their points are the bot's, in doubt or zero, or the issue is restricted.
	Learned, Skipped int
}

// Import learns the points that a project's issues have. It writes nothing to
// the tracker.
func (b *Bot) Import(ctx context.Context, name string, progress Progress) (Imported, error) {
	project, issues, err := b.list(ctx, name, trackers.Query{}, trackers.Issue.HasPoints)
	if err != nil {
		return Imported{}, err
	}
	var imported Imported
	err = b.visitAll(ctx, project, issues, work.Learn, progress, func(result work.Result) error {
		if result.Learned {
			imported.Learned++
		}
		return nil
	})
	imported.Skipped = len(issues) - imported.Learned
	return imported, err
}

// ImportExamples learns a project's points from an export. Importing it again
// replaces its rows, and an issue that the tracker has taught is skipped.
func (b *Bot) ImportExamples(ctx context.Context, name string, examples []estimator.Example) (Imported, error) {
	project, err := b.meet(ctx, name)
	if err != nil {
		return Imported{}, err
	}
	var rows []store.Example
	for _, example := range examples {
		if !example.Points.Teaches() {
			continue
		}
		id := example.StoryID
		if strings.HasPrefix(id, "row-") {
			// A row's number would make a second file overwrite the first.
			id = fmt.Sprintf("%x", sha256.Sum256([]byte(example.Story.Fingerprint()+example.Created.String())))
		}
		rows = append(rows, store.Example{
			ID: store.FileID(project.Key(), id), Key: example.StoryID,
			Lesson: store.NewLesson(example.Story, example.Points, example.Created),
		})
	}
	learned, err := b.queue.Store.TeachFile(ctx, project.Key(), rows)
	return Imported{Learned: learned, Skipped: len(examples) - learned}, err
}

// Purge deletes all that is stored of a project's issues. The project need
// not exist on its tracker any more.
func (b *Bot) Purge(ctx context.Context, name string) error {
	projects, err := b.queue.Store.Projects(ctx)
	if err != nil {
		return err
	}
	i := slices.IndexFunc(projects, func(project store.Project) bool { return strings.EqualFold(project.Name, name) })
	if i < 0 {
		return fmt.Errorf("nothing is stored of a project %q", name)
	}
	return b.queue.Store.PurgeProject(ctx, projects[i].Key())
}
