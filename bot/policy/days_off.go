package policy

import (
	"fmt"
	"strings"

	"pointbot/internal/planning/daysoff"
)

// DaysOff lists the breaks in a team's work: "2026-12-24..2027-01-01,2027-04-05", or "none". Exceptions by project
// follow a semicolon: "2027-04-05;SHOP=2027-02-12".
type DaysOff []daysOffRule

type daysOffRule struct {
	scope
	breaks daysoff.List
}

// UnmarshalText parses the setting.
func (d *DaysOff) UnmarshalText(text []byte) error {
	*d = nil
	for _, list := range scopedLists(string(text), "") {
		breaks, err := parseBreaks(list.text)
		if err != nil {
			return err
		}
		*d = append(*d, daysOffRule{scope: list.scope, breaks: breaks})
	}
	return nil
}

// parseBreaks parses one list.
func parseBreaks(list string) (daysoff.List, error) {
	if strings.ContainsAny(list, ";=") {
		return nil, fmt.Errorf("%q is not a list of days: commas separate those, and a project's own list "+
			"follows a semicolon, as in 2026-12-24..2027-01-01,2027-04-05;SHOP=2027-02-12", list)
	}
	return daysoff.Parse(list)
}

// of returns a project's days off.
func (d DaysOff) of(project string) daysoff.List {
	rule, _ := ruleFor(d, project)
	return rule.breaks
}
