package bot

import (
	"context"
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"
	"time"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/eval"
	"pointbot/internal/planning/issuefile"
	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/interrupt"
	"pointbot/internal/plumbing/table"
)

// FileOptions say how to read a history file.
type FileOptions struct {
	// Name stands for the file in errors.
	Name string
	// Columns name the file's columns, each as in "points=Size".
	Columns []string
	// Dates may be empty, to let the file's dates decide.
	Dates eval.DateOrder
	// Log gets a line on what was read, and one for each warning. It may be nil.
	Log io.Writer
}

// ImportFile is ImportExamples for a history file. It also counts the file's finished
// work towards the project's pace. Of a file with several projects, it takes only
// the rows of this one.
func (b *Bot) ImportFile(ctx context.Context, name string, r io.Reader, options FileOptions) (Imported, error) {
	settings := b.options.Policy.For(name)
	file, err := interrupt.Run(ctx, func() (*issuefile.File, error) { return options.read(r, settings) })
	if err != nil {
		return Imported{}, fmt.Errorf("%s: %w", options.Name, err)
	}
	options.log(file)
	places, err := placesOf(name, file.Issues)
	if err != nil {
		return Imported{}, err
	}
	project, err := b.findServed(ctx, name)
	if err != nil {
		return Imported{}, err
	}

	records := file.Records(func(string) workload.DroppedWords { return project.Dropped })
	unsizeSplitParents(records, b.parts.Store.Now())
	rows := pick(rowsOf(file), places)
	work := pick(records.Issues, places)
	giveLastingIDs(work, rows)
	alone := workload.Count(workload.Records{Imported: work}, b.parts.Store.Now().In(file.Zone))
	if file.NoPoints != nil && len(alone.Finished) == 0 {
		return Imported{}, fmt.Errorf("%s: %w", options.Name, file.NoPoints)
	}

	if err := b.parts.Store.ImportWork(ctx, project.Key(), work); err != nil {
		return Imported{}, err
	}
	imported, err := b.teachExamples(ctx, project, rows)
	if err != nil {
		return Imported{}, err
	}
	imported.Note, err = b.describePace(ctx, project, work, alone)
	if err != nil {
		return Imported{}, fmt.Errorf("counting what the file added: %w", err)
	}
	return imported, nil
}

// read takes a file that is good for either the points or the pace.
func (o FileOptions) read(r io.Reader, settings policy.Settings) (*issuefile.File, error) {
	columns, err := table.ParseMapping(o.Columns)
	if err != nil {
		return nil, err
	}
	return issuefile.ReadHistory(r, issuefile.Options{
		Columns:        columns,
		Dates:          string(o.Dates),
		Zone:           func(string) *time.Location { return settings.Zone },
		Scale:          settings.Scale,
		Closing:        true,
		Lenient:        true,
		PointsOptional: true,
	})
}

func (o FileOptions) log(file *issuefile.File) {
	if o.Log == nil {
		return
	}
	fmt.Fprintln(o.Log, file.Summary())
	for _, warning := range file.Warnings {
		fmt.Fprintln(o.Log, warning)
	}
}

// placesOf returns where a project's rows are in a file that may hold several projects.
// A file with a single project is taken whole, whatever that project is called in it.
func placesOf(project string, rows []issuefile.Issue) ([]int, error) {
	byProject := map[string][]int{}
	for place, row := range rows {
		name := strings.ToLower(row.Project)
		byProject[name] = append(byProject[name], place)
	}
	names := slices.Sorted(maps.Keys(byProject))
	if len(names) == 1 {
		return byProject[names[0]], nil
	}
	places, ok := byProject[strings.ToLower(project)]
	if !ok {
		return nil, fmt.Errorf("the file holds several projects, %q, and none is %s: "+
			"export one project, or remove the project column", names, project)
	}
	return places, nil
}

// unsizeSplitParents takes the points off the rows whose children count in their place. Those children may belong to
// another project or be on the tracker, where nothing links them to the row any more.
func unsizeSplitParents(file workload.Records, now time.Time) {
	for _, entry := range workload.Count(file, now).Entries {
		if entry.Role == workload.InChildren {
			entry.Issue.Size = workload.Size{}
		}
	}
}

func pick[T any](all []T, places []int) []T {
	picked := make([]T, len(places))
	for i, place := range places {
		picked[i] = all[place]
	}
	return picked
}

// ImportExamples learns a project's points from the rows of a history file.
// Importing the same file again replaces its rows. A row is skipped if the bot has
// already learned that issue from the tracker. Unlike ImportFile, it adds nothing to
// the project's pace.
func (b *Bot) ImportExamples(ctx context.Context, name string, examples []estimator.Example) (Imported, error) {
	project, err := b.findServed(ctx, name)
	if err != nil {
		return Imported{}, err
	}
	rows := make([]fileRow, len(examples))
	for i, example := range examples {
		rows[i] = fileRow{Example: example, dates: issuefile.Dates{Created: example.Created}}
	}
	return b.teachExamples(ctx, project, rows)
}

func (b *Bot) teachExamples(ctx context.Context, project projects.Project, examples []fileRow) (Imported, error) {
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
			ID:      store.FileID(project.Key(), example.id()),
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
		tally.skipped["already learned from the tracker"] = known
	}
	imported := tally.summary(project)
	imported.Learned = learned
	return imported, nil
}
