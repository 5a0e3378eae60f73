package policy

import (
	"slices"
	"strings"

	"pointbot/trackers"
)

// Settings are the choices that hold for one project.
type Settings struct {
	// Served says that the allow-list admits it.
	Served bool
	Mode   Mode
	// Team is the team whose history it shares, or "".
	Team   string
	Ignore Ignore
	Labels Labels
	trackers.Spelling
}

// For resolves a project's settings. A renamed project keeps the settings of
// its former names, the latest first, until a setting names it anew.
func (p Policy) For(name string, formerNames ...string) Settings {
	nameIn := func(patterns []string) string { return lookUpName(patterns, name, formerNames) }
	settings := Settings{
		Served: p.Projects.Allow(nameIn(p.Projects)),
		Mode:   p.Modes.Of(nameIn(patternsOf(p.Modes))),
		Team:   p.Teams.Of(nameIn(patternsOf(p.Teams))),
		Ignore: p.Ignore.of(nameIn(patternsOf(p.Ignore))),
		Labels: p.Labels,
	}
	if rule, ok := ruleFor(p.ProjectLabels, nameIn(patternsOf(p.ProjectLabels))); ok {
		settings.Labels = rule.labels
	}
	if rule, ok := ruleFor(p.PointsLabels, nameIn(patternsOf(p.PointsLabels))); ok {
		settings.Pattern = rule.label
	}
	if rule, ok := ruleFor(p.Scales, nameIn(patternsOf(p.Scales))); ok {
		settings.Scale = rule.scale
	}
	return settings
}

// Outdated returns the variables that give a renamed project its settings only
// through a former name.
func (p Policy) Outdated(name string, formerNames ...string) []string {
	kept, fresh := p.For(name, formerNames...), p.For(name)
	var variables []string
	for variable, same := range map[string]bool{
		"POINTBOT_PROJECTS":     kept.Served == fresh.Served,
		"POINTBOT_MODE":         kept.Mode == fresh.Mode,
		"POINTBOT_TEAMS":        kept.Team == fresh.Team,
		"POINTBOT_IGNORE":       slices.Equal(kept.Ignore, fresh.Ignore),
		"POINTBOT_LABELS":       slices.Equal(kept.Labels, fresh.Labels),
		"POINTBOT_POINTS_LABEL": kept.Pattern == fresh.Pattern,
		"POINTBOT_SCALE":        kept.Scale == fresh.Scale,
	} {
		if !same {
			variables = append(variables, variable)
		}
	}
	slices.Sort(variables)
	return variables
}

// lookUpName returns the name under which a setting with these patterns is
// looked up for a project.
func lookUpName(patterns []string, name string, formerNames []string) string {
	for _, candidate := range append([]string{name}, formerNames...) {
		if slices.ContainsFunc(patterns, func(pattern string) bool { return strings.EqualFold(pattern, candidate) }) {
			return candidate
		}
	}
	for _, former := range formerNames {
		if slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, former) && !matches(pattern, name) }) {
			return former
		}
	}
	return name
}
