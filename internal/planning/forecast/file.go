package forecast

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/table"
)

// FromFile forecasts from the records of a file, which may hold the work of several teams. If project is not empty, only
// that project counts. Otherwise a group gets the pace of the projects that have issues in it. teamOf returns a
// project's settings.
func FromFile(
	records workload.Records,
	project string,
	request Request,
	teamOf func(project string) Team,
	now time.Time,
) (Forecast, error) {
	all := projectsOf(records.Issues)
	if project != "" {
		i := slices.IndexFunc(all, func(name string) bool { return strings.EqualFold(name, project) })
		if i < 0 {
			return Forecast{}, fmt.Errorf("the file has no project %q. It has: %s", project, table.List(all))
		}
		all = all[i : i+1]
		records = records.Only(all...)
	}
	pause := pauseAtEnd(records, request)
	if !pause.IsZero() {
		records.Exported = time.Time{}
	}
	forecaster := New(WorkAt(records, request.At, now), commonTeam(all, teamOf))
	request = withFileDefault(request, forecaster.work)
	q, err := forecaster.Ask(request)
	if err != nil {
		return Forecast{}, err
	}

	counted := projectsIn(q.Group, all)
	if len(counted) < len(all) {
		if q.Group.Kind == workload.KindMilestone {
			request.Milestone = q.Group.Name
		}
		forecaster = New(WorkAt(records.Only(counted...), request.At, now), commonTeam(counted, teamOf))
		q, err = forecaster.Ask(request)
		if err != nil {
			return Forecast{}, err
		}
	}
	f := forecaster.Forecast(q)
	if len(all) > 1 {
		f.Notes = append(f.Notes, projectsNote(counted, len(all)))
	}
	if !pause.IsZero() {
		f.Notes = append(f.Notes, forecaster.pauseNote(pause))
	}
	return f, nil
}

// withFileDefault makes a request for the current sprint one for the latest, if there is no current one. An export is
// often made when its sprint is over.
func withFileDefault(request Request, work *workload.Snapshot) Request {
	isForCurrent := len(request.groups()) == 0 && request.Points == 0
	if isForCurrent && work.CurrentSprint() == nil && len(work.Sprints) > 0 {
		request.Milestone = "id:" + work.Sprints[0].ID
	}
	return request
}

// commonTeam returns the settings of some projects together.
func commonTeam(projects []string, teamOf func(project string) Team) Team {
	if len(projects) == 0 {
		return teamOf("")
	}
	teams := make([]Team, len(projects))
	for i, project := range projects {
		teams[i] = teamOf(project)
	}
	return JoinTeams(teams)
}

// projectsIn returns the projects that a group belongs to, or all if there is no group or it has no issues.
func projectsIn(group *workload.Group, all []string) []string {
	switch {
	case group == nil || len(group.Issues) == 0:
		return all
	case group.Sprint != nil:
		return group.Sprint.Projects()
	}
	issues := make([]*workload.Issue, 0, len(group.Issues)+1)
	for _, entry := range group.Issues {
		issues = append(issues, entry.Issue)
	}
	if group.Parent != nil {
		issues = append(issues, group.Parent.Issue)
	}
	return projectsOf(issues)
}

// pauseAtEnd returns the time after a file's end if that counts as a pause in the work. A file of only closed issues may
// be out of date, or the team may have paused. If a day is asked about, a pause is assumed. A file that has open issues
// too is out of date, because it would have gained new ones during a pause.
func pauseAtEnd(records workload.Records, request Request) workload.Gap {
	isOpen := func(issue *workload.Issue) bool { return issue.State == workload.Open }
	if request.At.IsZero() || slices.ContainsFunc(records.Issues, isOpen) {
		return workload.Gap{}
	}
	return records.Gap(request.At)
}

func (f *Forecaster) pauseNote(pause workload.Gap) string {
	const format = "The file ends on %s. It has only closed issues, so with --at the time since then counts as a pause. " +
		"If the file is just out of date, leave out --at."
	return fmt.Sprintf(format, f.formatDayOf(pause.From))
}

// projectsOf returns the names of the projects of some issues, in alphabetical order.
func projectsOf(issues []*workload.Issue) []string {
	names := map[string]bool{}
	for _, issue := range issues {
		names[issue.Project] = true
	}
	return slices.Sorted(maps.Keys(names))
}

func projectsNote(counted []string, inFile int) string {
	if len(counted) == 1 {
		const format = "The file has %d projects. These figures are for %s alone. Choose another with --project."
		return fmt.Sprintf(format, inFile, table.List(counted))
	}
	const format = "These figures add up %d projects, as if they were one team's: %s. Choose one with --project."
	return fmt.Sprintf(format, len(counted), table.List(counted))
}
