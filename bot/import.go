package bot

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"strings"

	"pointbot/bot/internal/learning"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/planning/issuefile"
	"pointbot/trackers"
)

// Imported counts what an import found.
type Imported struct {
	// Learned have points that a person set. Skipped are the others that were
	// read: their points are the bot's, in doubt or zero, or the issue is restricted.
	Learned, Skipped int
	// Reasons lists how many were skipped for each reason, as in "2 with a security level, 1 with 0 points".
	Reasons string
	// Advice says which scale to set, if the project's does not fit its points.
	Advice string
}

// importTally counts what is taken and what is left out.
type importTally struct {
	usage   points.Usage
	skipped issuefile.Reasons
}

func newImportTally() importTally { return importTally{points.Usage{}, issuefile.Reasons{}} }

func (t importTally) add(result reconcile.Result) {
	if result.Example != nil {
		t.usage[result.Example.Points]++
	} else {
		t.skipped[cmp.Or(string(result.Skip), "that could not be read")]++
	}
}

func (t importTally) imported(project projects.Project) Imported {
	imported := Imported{Reasons: t.skipped.String(), Advice: learning.ScaleAdvice(project, t.usage)}
	for _, count := range t.usage {
		imported.Learned += count
	}
	for _, count := range t.skipped {
		imported.Skipped += count
	}
	return imported
}

// Import learns the points that a project's issues have. It writes nothing to
// the tracker.
func (b *Bot) Import(ctx context.Context, name string, progress Progress) (Imported, error) {
	// A forecast needs the issues of a milestone, sized or not.
	project, issues, err := b.list(ctx, name, trackers.Query{}, func(_ projects.Project, issue trackers.Issue) bool {
		return issue.HasPoints() || issue.MilestoneID != ""
	})
	if err != nil {
		return Imported{}, err
	}
	tally := newImportTally()
	err = b.visitAll(ctx, project, issues, reconcile.Learn, progress, func(result reconcile.Result) error {
		if result.Skip != reconcile.NoPoints {
			tally.add(result)
		}
		return nil
	})
	return tally.imported(project), err
}

// ImportExamples learns a project's points from an export. Importing it again
// replaces its rows, and an issue that the tracker has taught is skipped.
func (b *Bot) ImportExamples(ctx context.Context, name string, examples []estimator.Example) (Imported, error) {
	project, err := b.meet(ctx, name)
	if err != nil {
		return Imported{}, err
	}
	var rows []store.Example
	tally := newImportTally()
	for _, example := range examples {
		if !example.Points.Teaches() {
			tally.skipped[string(reconcile.NoPoints)]++
			continue
		}
		id := example.StoryID
		if strings.HasPrefix(id, "row-") {
			// A row's number would make a second file overwrite the first.
			id = fmt.Sprintf("%x", sha256.Sum256([]byte(example.Story.Fingerprint()+example.Created.String())))
		}
		tally.usage[example.Points]++
		rows = append(rows, store.Example{
			ID: store.FileID(project.Key(), id), Project: project.ID, Key: example.StoryID,
			Example: reconcile.NewExample(example.Story, example.Points, example.Created),
		})
	}
	learned, err := b.parts.Store.TeachFile(ctx, rows)
	if known := len(rows) - learned; known > 0 {
		tally.skipped["that the tracker has taught already"] = known
	}
	imported := tally.imported(project)
	imported.Learned = learned
	return imported, err
}

// Purge deletes all that is stored of a project's issues. The project need
// not exist on its tracker any more.
func (b *Bot) Purge(ctx context.Context, name string) error {
	project, err := b.stored(ctx, name)
	if err != nil {
		return err
	}
	return b.parts.Store.PurgeProject(ctx, project.Key())
}

// stored finds a project in the database.
func (b *Bot) stored(ctx context.Context, name string) (projects.Project, error) {
	all, err := b.parts.Projects.Refresh(ctx)
	if err != nil {
		return projects.Project{}, err
	}
	return projects.Find(all, name)
}
