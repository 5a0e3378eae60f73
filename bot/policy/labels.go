package policy

import (
	"errors"
	"fmt"
	"strings"

	"pointbot/trackers"
)

// Labels are the labels to write: "points,confidence,gco2", or "none".
type Labels []trackers.Slot

// UnmarshalText reads the list. Of a text with exceptions it keeps the default.
func (l *Labels) UnmarshalText(text []byte) error {
	var all ProjectLabels
	err := all.UnmarshalText(text)
	rule, _ := ruleFor(all, "")
	*l = rule.labels
	return err
}

// ProjectLabels are Labels with exceptions by project: "points,gco2;acme/*=points".
type ProjectLabels []labelsRule

type labelsRule struct {
	scope
	labels Labels
}

// UnmarshalText reads the lists.
func (p *ProjectLabels) UnmarshalText(text []byte) error {
	*p = nil
	lists := scopedLists(string(text))
	if lists[0].pattern != "" {
		lists = append(lists, scopedList{text: "points,confidence,gco2"})
	}
	for _, list := range lists {
		rule := labelsRule{scope: list.scope}
		for _, entry := range entries([]byte(list.text)) {
			switch slot := trackers.Slot(strings.ToLower(entry)); slot {
			case trackers.PointsLabel, trackers.ConfidenceLabel, trackers.CarbonLabel:
				rule.labels = append(rule.labels, slot)
			case "none":
			default:
				return fmt.Errorf("%q is not a label: use points, confidence, gco2 or none; a project's own list follows a semicolon", entry)
			}
		}
		*p = append(*p, rule)
	}
	return nil
}

// of returns a project's labels, or fallback if no rule applies to it.
func (p ProjectLabels) of(project string, fallback Labels) Labels {
	rule, found := ruleFor(p, project)
	if !found {
		return fallback
	}
	return rule.labels
}

// PointsLabels is the pattern of the points label, with exceptions by project:
// "points/{n},acme/mobile=size/{n}".
type PointsLabels []pointsLabelRule

type pointsLabelRule struct {
	scope
	label string
}

const placeholder = "{n}"

// UnmarshalText reads the list. A label's name may hold "," and "=", so a text
// with one {n} is one pattern, unless it starts with owner/repo and "=".
func (p *PointsLabels) UnmarshalText(text []byte) error {
	*p = nil
	list := entries(text)
	if strings.Count(string(text), placeholder) <= 1 {
		list = []string{string(text)}
	}
	for i, entry := range list {
		where, label, err := cutScope(entry)
		if i == 0 && (err != nil || strings.HasPrefix(label, placeholder) || len(list) == 1 && !strings.Contains(where.pattern, "/")) {
			where, label, err = scope{}, entry, nil
		}
		if err == nil && strings.Count(label, placeholder) != 1 {
			err = errors.New("each pattern must hold {n} once, as in points/{n} or points/{n},acme/mobile=size/{n}")
		}
		if err != nil {
			return err
		}
		*p = append(*p, pointsLabelRule{where, label})
	}
	return nil
}

// of returns the pattern of a project's points label, or "" if no rule applies to it.
func (p PointsLabels) of(project string) string {
	rule, _ := ruleFor(p, project)
	return rule.label
}
