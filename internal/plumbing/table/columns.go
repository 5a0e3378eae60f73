package table

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pointbot/internal/plumbing/words"
)

// Column is a thing that pointbot reads from a table, under whatever header.
type Column int

// The columns. Package words has their headers.
const (
	ID Column = iota
	Title
	Description
	Acceptance
	Points
	Created
	Closed
	Project
	Milestone
	MilestoneStart
	MilestoneDue
	Type
	Labels
	Priority
	Resolution
	Security
	URL
	Team
	Archived
	columns
)

var fieldNames = [columns]string{
	"id", "title", "description", "acceptance", "points", "created", "closed", "project", "milestone", "milestone_start", "milestone_due",
	"type", "labels", "priority", "resolution", "security", "url", "team", "archived",
}

// String returns the column's name in --column.
func (c Column) String() string { return fieldNames[c] }

func columnNamed(field string) (Column, bool) {
	i := slices.Index(fieldNames[:], field)
	return Column(i), i >= 0
}

// Mapping holds the headers that the user named for columns. An empty header
// leaves its column unread.
type Mapping map[Column]string

// ParseMapping reads the values of --column, such as "title=Betreff". A field
// may go by any of its headers: "story_points" is "points".
func ParseMapping(pairs []string) (Mapping, error) {
	mapping := Mapping{}
	for _, pair := range pairs {
		field, name, paired := strings.Cut(pair, "=")
		column, known := columnNamed(strings.ToLower(strings.TrimSpace(field)))
		if found, ok := meaningOf(field); ok && !known {
			column, known = found.column, true
		}
		if !paired || !known {
			return nil, fmt.Errorf("--column %q is not FIELD=HEADER, as in title=Summary. The fields are %s", pair, strings.Join(fieldNames[:URL], ", "))
		}
		mapping[column] = strings.TrimSpace(name)
	}
	return mapping, nil
}

// meaning is the column that a header stands for. The lower its rank, the surer.
type meaning struct {
	column Column
	rank   int
}

const (
	mappedRank = 0
	// issueKeyRank is that of the id column in Jira's exports.
	issueKeyRank = 2
	// weakTitleRank is the first rank of title headers such as "Story".
	weakTitleRank = 4
	// unnamedRank is that of a Jira field such as customfield_10016, which may
	// hold points or anything else.
	unnamedRank = 100
)

var (
	bracketed   = regexp.MustCompile(`^(.*?)[(（]([^()]*)[)）]$`)
	fieldPrefix = regexp.MustCompile(`^(?i:fields[._ ]|System\.|Microsoft\.VSTS\.\w+\.)`)
	unnamed     = regexp.MustCompile(`^customfield\d+$`)
)

// meaningOf reads a header cell: "story_points", "Custom field (Story Points)",
// "Created At (UTC)", "System.Title".
func meaningOf(name string) (meaning, bool) {
	name = strings.TrimSpace(name)
	if strings.HasPrefix(name, "-") || strings.HasPrefix(name, "* ") || strings.HasPrefix(name, "[") || strings.HasPrefix(name, "•") {
		return meaning{}, false // A list's entry is no header.
	}
	folded := words.Fold(name[len(fieldPrefix.FindString(name)):])
	if found, ok := lookUp(folded); ok || folded == "" {
		return found, ok
	}
	if parts := bracketed.FindStringSubmatch(name); parts != nil {
		inner, innerKnown := lookUp(parts[2])
		outer, outerKnown := lookUp(parts[1])
		if words.KindOf(parts[1]) == words.CustomField || innerKnown && inner.column == Points {
			return inner, innerKnown && inner.column != Team
		}
		return outer, outerKnown && words.KindOf(parts[2]) != words.TimeUnit
	}
	return meaning{Points, unnamedRank}, unnamed.MatchString(folded)
}

func lookUp(name string) (meaning, bool) {
	header := words.HeaderOf(name)
	column, known := columnNamed(header.Field)
	return meaning{max(column, 0), header.Rank}, known
}

// meaningOf is as the function, but the user's word comes first.
func (m Mapping) meaningOf(name string) (meaning, bool) {
	for column := range columns {
		if header := m[column]; header != "" && sameHeader(header, name) {
			return meaning{column, mappedRank}, true
		}
	}
	found, ok := meaningOf(name)
	_, taken := m[found.column]
	return found, ok && !taken
}

func sameHeader(a, b string) bool {
	return a == strings.TrimSpace(b) || words.Fold(a) != "" && words.Fold(a) == words.Fold(b)
}
