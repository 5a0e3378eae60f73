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
	"pointbot/bot/internal/visit"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/planning/issuefile"
	"pointbot/trackers"
)

// Imported counts what an import found.
type Imported struct {
	// Learned counts the issues whose points a person set. Skipped counts the others
	// that were read: their points are the bot's, in doubt or zero, or the issue is
	// restricted.
	Learned, Skipped int
	// Reasons lists how many were skipped for each reason, as in "2 with a security level, 1 with 0 points".
	Reasons string
	// Advice says which scale to set, if the project's does not fit its points.
	Advice string
}

// importTally counts the learned issues by their points, and the skipped ones by reason.
type importTally struct {
	usage   points.Usage
	skipped issuefile.Reasons
}

func newImportTally() importTally {
	return importTally{usage: points.Usage{}, skipped: issuefile.Reasons{}}
}

func (t importTally) add(result visit.Result) {
	if result.Example != nil {
		t.usage[result.Example.Points]++
		return
	}
	reason := cmp.Or(string(result.Skip), "that could not be read")
	t.skipped[reason]++
}

// summary adds the counts up. The project's scale decides the advice.
func (t importTally) summary(project projects.Project) Imported {
	imported := Imported{Reasons: t.skipped.String(), Advice: learning.ScaleAdvice(project, t.usage)}
	for _, count := range t.usage {
		imported.Learned += count
	}
	for _, count := range t.skipped {
		imported.Skipped += count
	}
	return imported
}

// Import learns the points that a project's issues have. It writes nothing to the
// tracker. If it stops part of the way, it returns the counts so far with the error.
func (b *Bot) Import(ctx context.Context, name string, progress Progress) (Imported, error) {
	project, err := b.findServed(ctx, name)
	if err != nil {
		return Imported{}, err
	}
	ids, err := b.listIDs(ctx, project, trackers.Query{}, func(issue trackers.Issue) bool {
		// A forecast needs all issues of a milestone, also those without points.
		return issue.HasPoints() || issue.MilestoneID != ""
	})
	if err != nil {
		return Imported{}, err
	}
	tally := newImportTally()
	err = b.visitAll(ctx, bulkVisit{
		project:  project,
		ids:      ids,
		task:     reconcile.Learn,
		atOnce:   issuesAtOnce,
		progress: progress,
		onResult: func(result visit.Result) error {
			if result.Skip != reconcile.NoPoints {
				tally.add(result)
			}
			return nil
		},
	})
	return tally.summary(project), err
}

// ImportExamples learns a project's points from the rows of a history file.
// Importing the same file again replaces its rows. A row is skipped if the bot has
// already learned that issue from the tracker.
func (b *Bot) ImportExamples(ctx context.Context, name string, examples []estimator.Example) (Imported, error) {
	project, err := b.findServed(ctx, name)
	if err != nil {
		return Imported{}, err
	}
	var rows []store.Example
	tally := newImportTally()
	for _, example := range examples {
		if err := ctx.Err(); err != nil {
			return Imported{}, err
		}
		if !example.Points.Teaches() {
			tally.skipped[string(reconcile.NoPoints)]++
			continue
		}
		tally.usage[example.Points]++
		rows = append(rows, store.Example{
			ID:      store.FileID(project.Key(), rowID(example)),
			Project: project.ID,
			Key:     example.StoryID,
			Example: reconcile.NewExample(example.Story, example.Points, example.Created),
		})
	}
	learned, err := b.parts.Store.TeachFile(ctx, rows)
	if err != nil {
		return Imported{}, err
	}
	if known := len(rows) - learned; known > 0 {
		tally.skipped["that were already learned from the tracker"] = known
	}
	imported := tally.summary(project)
	imported.Learned = learned
	return imported, nil
}

// rowID returns the id under which a row of a history file is stored. In a file
// without ids the rows are called "row-1" and so on, and a second such file would
// overwrite the first. Those rows are identified by a hash of their story and date.
func rowID(example estimator.Example) string {
	if !strings.HasPrefix(example.StoryID, "row-") {
		return example.StoryID
	}
	content := example.Story.Fingerprint() + example.Created.String()
	return fmt.Sprintf("%x", sha256.Sum256([]byte(content)))
}
