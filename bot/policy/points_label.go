package policy

import (
	"errors"
	"strings"
)

// PointsLabels is the pattern of the points label, with exceptions by project:
// "points/{n},acme/mobile=size/{n}".
type PointsLabels []pointsLabelRule

type pointsLabelRule struct {
	scope
	label string
}

// placeholder stands for the points in a label's pattern.
const placeholder = "{n}"

// UnmarshalText parses the setting. A label's name may hold "," and "=", so a text
// with a single {n} is a single pattern, unless it starts with owner/repo and "=".
func (p *PointsLabels) UnmarshalText(text []byte) error {
	*p = nil
	list := []string{string(text)}
	if strings.Count(string(text), placeholder) > 1 {
		list = entries(string(text))
	}
	for i, entry := range list {
		rule := pointsLabelRule{label: entry}
		if i > 0 || startsWithException(list) {
			where, label, err := cutScope(entry)
			if err != nil {
				return err
			}
			rule = pointsLabelRule{scope: where, label: label}
		}
		if strings.Count(rule.label, placeholder) != 1 {
			return errors.New("each pattern must hold {n} once, as in points/{n} or points/{n},acme/mobile=size/{n}")
		}
		*p = append(*p, rule)
	}
	return nil
}

// startsWithException reports whether the first entry of a list is an exception,
// such as "acme/mobile=size/{n}". If not, it is the default pattern, and any "="
// in it is part of the label's name.
func startsWithException(list []string) bool {
	where, label, err := cutScope(list[0])
	if err != nil || where.isDefault() {
		return false
	}
	// "sp={n}" is a label's name: no exception would give a project the bare number.
	if strings.HasPrefix(label, placeholder) {
		return false
	}
	// On its own, "est=sp{n}" is a label's name too. Only owner/repo is surely a project.
	return len(list) > 1 || strings.Contains(where.pattern, "/")
}

// of returns the pattern of a project's points label, or "" if no rule applies to it.
func (p PointsLabels) of(project string) string {
	rule, _ := ruleFor(p, project)
	return rule.label
}
