package eval

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"pointbot/internal/planning/issuefile"
	"pointbot/internal/plumbing/interrupt"
	"pointbot/internal/plumbing/table"
)

// classSize is the number of rows that are sampled from each class.
const classSize = 50

// dataset is the recipe for a subset of one public data set. The rows are divided
// into classes by the value of one column, and each class is sampled separately.
type dataset struct {
	// file is the name of the subset's file.
	file    string
	columns []subsetColumn
	// classColumn is the column that the rows are divided by.
	classColumn table.Column
	// classes are the values of that column to keep, in the order that pandas sorts them.
	classes []string
	// classOf converts a cell of that column to the spelling in classes.
	classOf func(cell string) string
	// check fails if the sample, which has a group of rows for each class, is not fit for use.
	check func(groups [][]table.Row, classes []string) error
}

// subsetColumn is a column of a subset's file, and the column of the export that it is taken from.
type subsetColumn struct {
	header string
	source table.Column
}

var datasets = map[string]dataset{
	"jira-sr": {
		file: "jira_sr_subset_seed42.csv",
		columns: []subsetColumn{
			{"issue_id", table.ID},
			{"summary", table.Title},
			{"description", table.Description},
			{"priority", table.Priority},
		},
		classColumn: table.Priority,
		classes:     []string{"Critical", "High", "Low", "Medium"},
		classOf:     func(cell string) string { return cell },
		check:       checkFullClasses,
	},
	"tawos": {
		file: "tawos_subset_seed42.csv",
		columns: []subsetColumn{
			{"story_id", table.ID},
			{"title", table.Title},
			{"description", table.Description},
			{"acceptance_criteria", table.Acceptance},
			{"story_points", table.Points},
			{"project", table.Project},
		},
		classColumn: table.Points,
		classes:     []string{"1", "2", "3", "5", "8", "13", "21"},
		classOf:     pointsClass,
		check:       checkDescribed,
	},
}

// pointsClass spells "2.0" as "2". It returns "" for a cell that is not a number.
func pointsClass(cell string) string {
	given, err := issuefile.ReadPoints(cell)
	if err != nil {
		return ""
	}
	return given.String()
}

// Subset describes the file that MakeSubset wrote.
type Subset struct {
	Path   string
	Rows   int
	SHA256 string
}

// MakeSubset writes a reproducible sample of a "jira-sr" or "tawos" export into
// dir, and records its SHA-256 in checksums.txt there. If the export has too few
// usable rows, nothing is written.
func MakeSubset(name string, export io.Reader, dir string) (Subset, error) {
	return MakeSubsetWith(name, export, dir, nil)
}

// MakeSubsetWith is like MakeSubset, but lets the caller say which headers the export's
// columns have. Each of columns has the form "FIELD=HEADER", such as "title=Betreff".
func MakeSubsetWith(name string, export io.Reader, dir string, columns []string) (Subset, error) {
	return MakeSubsetContext(context.Background(), name, export, dir, columns)
}

// MakeSubsetContext is like MakeSubsetWith. If ctx ends while it reads the export, it
// returns at once and writes nothing. A read that is under way is then left to go on.
func MakeSubsetContext(
	ctx context.Context, name string, export io.Reader, dir string, columns []string,
) (Subset, error) {
	mapping, err := table.ParseMapping(columns)
	if err != nil {
		return Subset{}, err
	}
	recipe, ok := datasets[name]
	if !ok {
		return Subset{}, fmt.Errorf("%q is not a data set: use jira-sr or tawos", name)
	}
	records, err := interrupt.Run(ctx, func() ([][]string, error) { return recipe.read(export, mapping) })
	if err != nil {
		return Subset{}, err
	}
	var content bytes.Buffer
	if err := table.WriteCSV(&content, records); err != nil {
		return Subset{}, err
	}
	subset, err := store(dir, recipe.file, content.Bytes())
	if err != nil {
		return Subset{}, err
	}
	subset.Rows = len(records) - 1
	return subset, nil
}

// read returns the records of an export's subset.
func (d dataset) read(export io.Reader, mapping table.Mapping) ([][]string, error) {
	source, err := table.Read(export, mapping)
	if err != nil {
		return nil, err
	}
	if !source.Has(d.classColumn) {
		return nil, fmt.Errorf("found no %q column", d.classHeader())
	}
	groups := d.sample(source.Rows)
	if err := d.check(groups, d.classes); err != nil {
		return nil, fmt.Errorf("%w, so nothing was written", err)
	}
	return d.records(groups), nil
}

// classHeader returns the subset's header for the class column.
func (d dataset) classHeader() string {
	i := slices.IndexFunc(d.columns, func(column subsetColumn) bool { return column.source == d.classColumn })
	return d.columns[i].header
}

// sample returns, for each class, a sample of its rows that have a title.
func (d dataset) sample(rows []table.Row) [][]table.Row {
	groups := make([][]table.Row, len(d.classes))
	for _, row := range rows {
		class := d.classOf(row.Get(d.classColumn))
		i := slices.IndexFunc(d.classes, func(name string) bool { return strings.EqualFold(name, class) })
		if i >= 0 && hasValue(row.Get(table.Title)) {
			groups[i] = append(groups[i], row)
		}
	}
	for i := range groups {
		groups[i] = sample(groups[i], classSize)
	}
	return groups
}

// records returns the subset's header, followed by the rows of each class.
func (d dataset) records(groups [][]table.Row) [][]string {
	var header []string
	for _, column := range d.columns {
		header = append(header, column.header)
	}
	records := [][]string{header}
	for i, group := range groups {
		for _, row := range group {
			records = append(records, d.record(row, d.classes[i]))
		}
	}
	return records
}

func (d dataset) record(row table.Row, class string) []string {
	record := make([]string, len(d.columns))
	for i, column := range d.columns {
		cell := row.Get(column.source)
		if column.source == d.classColumn {
			record[i] = class
		} else if hasValue(cell) {
			record[i] = cell
		}
	}
	return record
}

// missingValues are the cells that pandas reads as having no value. They must be
// the same here, because one row more or less in a class changes its whole sample.
var missingValues = []string{
	"", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
	"<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null",
}

func hasValue(cell string) bool { return !slices.Contains(missingValues, cell) }

// checkFullClasses requires classSize rows in every class.
func checkFullClasses(groups [][]table.Row, classes []string) error {
	var short []string
	for i, group := range groups {
		if len(group) < classSize {
			short = append(short, fmt.Sprintf("%s has %d", classes[i], len(group)))
		}
	}
	if short != nil {
		return fmt.Errorf("each priority needs %d rows with a summary, but %s", classSize, strings.Join(short, " and "))
	}
	return nil
}

// checkDescribed requires that at least 90% of the rows have a description.
func checkDescribed(groups [][]table.Row, _ []string) error {
	rows := slices.Concat(groups...)
	total := len(rows)
	if total == 0 {
		return errors.New("no row has a title and 1, 2, 3, 5, 8, 13 or 21 story points")
	}
	described := 0
	for _, row := range rows {
		if hasValue(row.Get(table.Description)) {
			described++
		}
	}
	if 10*described < 9*total {
		return fmt.Errorf("90%% of the sampled rows need a title and a description, but only %d of %d have both",
			described, total)
	}
	return nil
}
