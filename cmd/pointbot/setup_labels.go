package main

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"pointbot/trackers"
)

// choosePointsLabel offers the team's own points labels in place of new ones.
func (s *setup) choosePointsLabel(ctx context.Context) error {
	labels, ok := s.tracker.(trackers.LabelAdmin)
	// One pattern serves all projects, so only the first ones can choose it.
	if s.PointsLabel != "" || !ok || s.dotenv.Stored("POINTBOT_PROJECTS") {
		s.set("POINTBOT_POINTS_LABEL", s.PointsLabel)
		return s.reload()
	}
	var names []string
	for _, project := range s.projects {
		more, err := labels.LabelNames(ctx, project.Project)
		if err != nil {
			return err
		}
		names = append(names, more...)
	}
	theirs := teamPattern(names, s.settings.PointsLabel)
	if theirs != "" {
		fmt.Printf("The team has points labels like %s.\n", strings.Replace(theirs, "{n}", "3", 1))
		answer := s.ask(ctx, question{text: "Use them in place of " + s.settings.PointsLabel + "? (yes or no)", usual: "yes"})
		if strings.HasPrefix(strings.ToLower(answer), "y") {
			s.set("POINTBOT_POINTS_LABEL", theirs)
		}
	}
	return s.reload()
}

var labelNumber = regexp.MustCompile(`\d+(?:[.,]\d+)?`)

// teamPattern returns the pattern that most of the points labels follow, or ""
// if there are none or some already follow the current one.
func teamPattern(names []string, current string) string {
	var best string
	counts := map[string]int{}
	for _, name := range slices.Sorted(slices.Values(names)) {
		mark, ok := trackers.Labels{Points: current, Separator: "/"}.Mark(name)
		if !ok || mark.Slot != trackers.PointsLabel {
			continue
		}
		if mark.Label == "" {
			return ""
		}
		pattern := labelNumber.ReplaceAllLiteralString(name, "{n}")
		if counts[pattern]++; counts[pattern] > counts[best] {
			best = pattern
		}
	}
	return best
}

func (s *setup) createLabels(ctx context.Context) error {
	labels, ok := s.tracker.(trackers.LabelAdmin)
	if !ok {
		return nil
	}
	for _, project := range s.projects {
		created, err := labels.CreateLabels(ctx, project.Project, s.settings.Policy().Needs(project.Name).Labels)
		if err != nil {
			return fmt.Errorf("creating the labels of %s: %w", project.Name, err)
		}
		if created > 0 {
			fmt.Printf("Created %d labels in %s.\n", created, project.Name)
		}
	}
	return nil
}
