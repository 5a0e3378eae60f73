package main

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	"pointbot/estimator/points"
	"pointbot/internal/planning/pointslabel"
	"pointbot/trackers"
)

// issuesSampled is how many of a project's issues are read to find its scale.
const issuesSampled = 1000

// chooseSpelling settles each project's scale and points labels: those of the
// flags, or else those that its team uses already. No other project's change.
func (s *setup) chooseSpelling(ctx context.Context) error {
	patterns, scales := map[string]string{}, map[string]string{}
	for _, project := range s.projects {
		set := s.settings.forProject(project.Name).Spelling
		theirs, err := s.teamSpelling(ctx, project.Project, set)
		if err != nil {
			return err
		}
		patterns[project.Name], scales[project.Name] = s.PointsLabel, s.Scale
		if s.PointsLabel == "" && theirs.Pattern != set.Pattern && s.agrees(ctx, project.Name+" has points labels like "+theirs.Pattern, set.Pattern) {
			patterns[project.Name] = theirs.Pattern
		}
		if s.Scale == "" && theirs.Scale != set.Scale && s.agrees(ctx, fmt.Sprintf("%s has the points %s", project.Name, theirs.Scale.List()), set.Scale.List()) {
			scales[project.Name] = theirs.Scale.String()
		}
	}
	s.setEach("POINTBOT_POINTS_LABEL", patterns)
	s.setEach("POINTBOT_SCALE", scales)
	return s.reload()
}

func (s *setup) agrees(ctx context.Context, found, set string) bool {
	fmt.Println(found + ".")
	return strings.HasPrefix(strings.ToLower(s.ask(ctx, question{text: "Use them in place of " + set + "? (yes or no)", usual: "yes"})), "y")
}

// setEach stores values by project, of which empty ones change nothing. One that
// all of the bot's projects share becomes the default.
func (s *setup) setEach(variable string, values map[string]string) {
	if distinct := slices.Compact(slices.Sorted(maps.Values(values))); s.noOthers && len(distinct) == 1 {
		s.set(variable, distinct[0])
		return
	}
	for _, project := range slices.Sorted(maps.Keys(values)) {
		if values[project] != "" {
			s.except(variable, project, values[project])
		}
	}
}

// teamSpelling returns how a project writes its points, going by its labels and
// its issues. It is the set one where that fits.
func (s *setup) teamSpelling(ctx context.Context, project trackers.Project, set trackers.Spelling) (trackers.Spelling, error) {
	var names []string
	usage, sampled := points.Usage{}, 0
	for issue, err := range s.tracker.Issues(ctx, project, trackers.Query{}) {
		if err != nil {
			return set, err
		}
		for _, mark := range issue.Marks {
			usage[mark.Points()]++
		}
		if names, sampled = append(names, issue.Labels...), sampled+1; sampled == issuesSampled {
			break
		}
	}
	if labels, ok := s.tracker.(trackers.LabelAdmin); ok {
		defined, err := labels.LabelNames(ctx, project)
		if err != nil {
			return set, err
		}
		names = append(names, defined...)
	}
	return spellingOf(names, usage, set), nil
}

// spellingOf takes the pattern that most of the points labels follow, where names
// has a label once for each use. The scale is that of their sizes, or of the points in use.
func spellingOf(names []string, usage points.Usage, set trackers.Spelling) trackers.Spelling {
	found, values := set, map[string][]string{}
	for _, name := range slices.Sorted(slices.Values(names)) {
		if pattern, value, ok := pointslabel.Split(name); ok {
			if values[pattern] = append(values[pattern], value); len(values[pattern]) > len(values[found.Pattern]) {
				found.Pattern = pattern
			}
		}
	}
	if len(values[set.Pattern]) == len(values[found.Pattern]) {
		found.Pattern = set.Pattern
	}
	if sizes, ok := points.ScaleOfSizes(slices.Compact(values[found.Pattern])); ok && !set.Scale.HasNames() {
		found.Scale = sizes
		return found
	}
	if delete(usage, 0); len(usage) == 0 {
		for _, value := range values[found.Pattern] {
			given, _ := set.Scale.Read(value)
			usage[given]++
		}
	}
	if usage.Advice(set.Scale, points.Scale.String) != "" {
		found.Scale = usage.Scale()
	}
	return found
}

func (s *setup) createLabels(ctx context.Context) error {
	labels, ok := s.tracker.(trackers.LabelAdmin)
	if !ok {
		return nil
	}
	for _, project := range s.projects {
		created, err := labels.CreateLabels(ctx, project.Project, s.settings.forProject(project.Name).Needs().Labels)
		if err != nil {
			return fmt.Errorf("creating the labels of %s: %w", project.Name, err)
		}
		if created > 0 {
			fmt.Printf("Created %d labels in %s.\n", created, project.Name)
		}
	}
	return nil
}
