// Package policy holds the administrator's choices: which projects the bot
// serves, in which mode, and what it leaves alone. Each type reads the
// comma-separated spelling of its setting.
package policy

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// Policy is all of the choices. The zero Policy serves every project, writes
// no labels and ignores nothing.
type Policy struct {
	Projects Projects
	Modes    Modes
	Teams    Teams
	Ignore   Ignore
	// Labels are those of a project for which ProjectLabels has none.
	Labels        Labels
	ProjectLabels ProjectLabels
	PointsLabels  PointsLabels
	Scales        Scales
}

// Projects is an allow-list of project names with globs: "acme/*,SHOP".
type Projects []string

// UnmarshalText reads the list.
func (p *Projects) UnmarshalText(text []byte) error {
	*p = entries(text)
	for _, pattern := range *p {
		if err := checkPattern(pattern); err != nil {
			return err
		}
	}
	return nil
}

// Allow reports whether the list is empty or matches the project.
func (p Projects) Allow(project string) bool {
	return len(p) == 0 || slices.ContainsFunc(p, func(pattern string) bool { return matches(pattern, project) })
}

// IsPattern reports whether an entry may match more than one project.
func IsPattern(entry string) bool { return strings.ContainsAny(entry, "*?[") }

// Teams says which projects share one history: "core=acme/*,SHOP,web=site/*".
// A pattern without a name belongs to the team before it.
type Teams []membership

type membership struct {
	scope
	team string
}

// UnmarshalText reads the list.
func (t *Teams) UnmarshalText(text []byte) error {
	*t = nil
	var team string
	for _, pattern := range entries(text) {
		if name, rest, named := strings.Cut(pattern, "="); named {
			team, pattern = strings.TrimSpace(name), strings.TrimSpace(rest)
		}
		if team == "" {
			return fmt.Errorf("%q belongs to no team: write TEAM=%s", pattern, pattern)
		}
		if err := checkPattern(pattern); err != nil {
			return err
		}
		*t = append(*t, membership{scope{pattern}, team})
	}
	return nil
}

// Of returns the first team that matches the project, or "".
func (t Teams) Of(project string) string {
	for _, member := range t {
		if matches(member.pattern, project) {
			return member.team
		}
	}
	return ""
}

func entries(text []byte) []string {
	var list []string
	for entry := range strings.SplitSeq(string(text), ",") {
		if entry = strings.TrimSpace(entry); entry != "" {
			list = append(list, entry)
		}
	}
	return list
}

func checkPattern(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil || pattern == "" || strings.ContainsAny(pattern, " ;=") {
		return fmt.Errorf("%q is not a project or a pattern such as acme/*; separate several with commas", pattern)
	}
	return nil
}

// matches ignores letter case, as the trackers do. A lone * matches every project.
func matches(pattern, project string) bool {
	matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(project))
	return matched || pattern == "*"
}
