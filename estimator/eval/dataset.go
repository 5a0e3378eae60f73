package eval

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"pointbot/internal/planning/issuefile"
	"pointbot/internal/plumbing/table"
)

const classSize = 50

// dataset is the recipe of one subset.
type dataset struct {
	file string
	// header names the subset's columns, which are taken from sources.
	header  []string
	sources []table.Column
	// class is the column that rows are grouped by, and classes are the groups
	// to keep, in the order that pandas sorts them.
	class   table.Column
	classes []string
	// classOf spells a cell of the class column as classes does.
	classOf func(cell string) string
	check   func(groups [][]table.Row, classes []string) error
}

var datasets = map[string]dataset{
	"jira-sr": {
		file:    "jira_sr_subset_seed42.csv",
		header:  []string{"issue_id", "summary", "description", "priority"},
		sources: []table.Column{table.ID, table.Title, table.Description, table.Priority},
		class:   table.Priority,
		classes: []string{"Critical", "High", "Low", "Medium"},
		classOf: func(cell string) string { return cell },
		check:   checkFullClasses,
	},
	"tawos": {
		file:    "tawos_subset_seed42.csv",
		header:  []string{"story_id", "title", "description", "acceptance_criteria", "story_points", "project"},
		sources: []table.Column{table.ID, table.Title, table.Description, table.Acceptance, table.Points, table.Project},
		class:   table.Points,
		classes: []string{"1", "2", "3", "5", "8", "13", "21"},
		classOf: func(cell string) string {
			given, _ := issuefile.ReadPoints(cell) // What is no number is in no class.
			return given.String()
		},
		check: checkDescribed,
	},
}

// Subset is a data set's file, as written.
type Subset struct {
	Path   string
	Rows   int
	SHA256 string
}

// MakeSubset writes the seeded subset of a "jira-sr" or "tawos" export into
// dir, and records its SHA-256 in checksums.txt there. If the subset fails its
// check, nothing is written.
func MakeSubset(name string, export io.Reader, dir string) (Subset, error) {
	return MakeSubsetWith(name, export, dir, nil)
}

// MakeSubsetWith is MakeSubset for an export whose columns have to be named, each as "FIELD=HEADER".
func MakeSubsetWith(name string, export io.Reader, dir string, columns []string) (Subset, error) {
	mapping, err := table.ParseMapping(columns)
	if err != nil {
		return Subset{}, err
	}
	recipe, ok := datasets[name]
	if !ok {
		return Subset{}, fmt.Errorf("%q is not a data set: use jira-sr or tawos", name)
	}
	source, err := table.Read(export, mapping)
	if err != nil {
		return Subset{}, err
	}
	if !source.Has(recipe.class) {
		return Subset{}, fmt.Errorf("found no %q column", recipe.header[slices.Index(recipe.sources, recipe.class)])
	}
	groups := recipe.sample(source.Rows)
	if err := recipe.check(groups, recipe.classes); err != nil {
		return Subset{}, fmt.Errorf("%w, so nothing was written", err)
	}
	records := recipe.records(groups)
	var content bytes.Buffer
	if err := table.WriteCSV(&content, records); err != nil {
		return Subset{}, err
	}
	subset, err := store(dir, recipe.file, content.Bytes())
	subset.Rows = len(records) - 1
	return subset, err
}

func (d dataset) sample(rows []table.Row) [][]table.Row {
	groups := make([][]table.Row, len(d.classes))
	for _, row := range rows {
		class := d.classOf(row.Get(d.class))
		i := slices.IndexFunc(d.classes, func(name string) bool { return strings.EqualFold(name, class) })
		if i >= 0 && present(row.Get(table.Title)) {
			groups[i] = append(groups[i], row)
		}
	}
	for i := range groups {
		groups[i] = sample(groups[i], classSize)
	}
	return groups
}

func (d dataset) records(groups [][]table.Row) [][]string {
	records := [][]string{d.header}
	for class, group := range groups {
		for _, row := range group {
			record := make([]string, len(d.sources))
			for i, column := range d.sources {
				if column == d.class {
					record[i] = d.classes[class]
				} else if present(row.Get(column)) {
					record[i] = row.Get(column)
				}
			}
			records = append(records, record)
		}
	}
	return records
}

// missing are the cells that pandas reads as no value. One row more or less in
// a class would change its whole sample.
var missing = []string{
	"", "#N/A", "#N/A N/A", "#NA", "-1.#IND", "-1.#QNAN", "-NaN", "-nan", "1.#IND", "1.#QNAN",
	"<NA>", "N/A", "NA", "NULL", "NaN", "None", "n/a", "nan", "null",
}

func present(cell string) bool { return !slices.Contains(missing, cell) }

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

func checkDescribed(groups [][]table.Row, _ []string) error {
	rows := slices.Concat(groups...)
	total := len(rows)
	if total == 0 {
		return errors.New("no row has a title and 1, 2, 3, 5, 8, 13 or 21 story points")
	}
	described := len(slices.DeleteFunc(rows, func(row table.Row) bool { return !present(row.Get(table.Description)) }))
	if 10*described < 9*total {
		return fmt.Errorf("90%% of the sampled rows need a title and a description, but only %d of %d have both", described, total)
	}
	return nil
}
