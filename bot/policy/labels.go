package policy

import (
	"fmt"
	"strings"

	"pointbot/trackers"
)

// defaultLabels applies to the other projects when the setting holds only exceptions.
const defaultLabels = "points,confidence,gco2"

// Labels are the labels to write: "points,confidence,gco2", or "none".
type Labels []trackers.Slot

// UnmarshalText parses the setting. It keeps the default list, and drops any
// exceptions by project.
func (l *Labels) UnmarshalText(text []byte) error {
	var all ProjectLabels
	err := all.UnmarshalText(text)
	// After an error, all still holds the lists that came before the wrong one.
	*l = all.of("", nil)
	return err
}

// ProjectLabels are Labels with exceptions by project: "points,gco2;acme/*=points".
type ProjectLabels []labelsRule

type labelsRule struct {
	scope
	labels Labels
}

// UnmarshalText parses the setting.
func (p *ProjectLabels) UnmarshalText(text []byte) error {
	*p = nil
	for _, list := range scopedLists(string(text), defaultLabels) {
		labels, err := parseLabels(list.text)
		if err != nil {
			return err
		}
		*p = append(*p, labelsRule{scope: list.scope, labels: labels})
	}
	return nil
}

// parseLabels parses one list, such as "points,gco2".
func parseLabels(list string) (Labels, error) {
	var labels Labels
	for _, entry := range entries(list) {
		slot := trackers.Slot(strings.ToLower(entry))
		switch slot {
		case "none":
			continue
		case trackers.PointsLabel, trackers.ConfidenceLabel, trackers.CarbonLabel:
			labels = append(labels, slot)
		default:
			return nil, fmt.Errorf("%q is not a label: use points, confidence, gco2 or none; "+
				"a project's own list follows a semicolon", entry)
		}
	}
	return labels, nil
}

// of returns a project's labels, or fallback if no rule applies to it.
func (p ProjectLabels) of(project string, fallback Labels) Labels {
	rule, found := ruleFor(p, project)
	if !found {
		return fallback
	}
	return rule.labels
}
