package forecast

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"pointbot/internal/planning/workload"
)

// Request says what to forecast. The zero Request is the current sprint, as of now.
type Request struct {
	// Milestone, Epic, Label and All each name a group of issues. Set at most one.
	Milestone, Epic, Label string
	All                    bool
	// Points is an amount of work. With a group, it is added to that group's open issues.
	Points float64
	// Without has the keys of issues to leave out of the group.
	Without []string
	// Share is the part of the team's pace that the work is to get. 0 means the part that it has been getting.
	Share float64
	// At is the moment to forecast from, in the team's time zone. The issues are taken as they were then.
	At time.Time
}

const (
	// MaxWithout is the most issues that a request may leave out. Each key costs a search through the group.
	MaxWithout = 500
	// minAmount is the least that a request's points and its share may be.
	minAmount = 0.001
)

// RequestError says that a request makes no sense, whatever the team's issues are.
type RequestError string

func (e RequestError) Error() string { return string(e) }

// Check returns a RequestError if the request makes no sense.
func (r Request) Check() error {
	switch {
	case len(r.groups()) > 1:
		return RequestError("ask about only one of a milestone, an epic, a label and all open work")
	case r.Points < 0 || math.IsNaN(r.Points) || math.IsInf(r.Points, 0):
		return RequestError("points must be a number above 0")
	case r.Share < 0 || r.Share > 1 || math.IsNaN(r.Share):
		return RequestError("the share must be above 0 and at most 1, such as 0.6")
	case isTiny(r.Points) || isTiny(r.Share):
		return RequestError(fmt.Sprintf("points and a share must be at least %v", minAmount))
	case len(r.Without) > MaxWithout:
		return RequestError(fmt.Sprintf("leave out at most %d issues", MaxWithout))
	case r.isAboutPointsAlone() && len(r.Without) > 0:
		return RequestError("to leave issues out and add points, name their milestone, epic or label")
	default:
		return nil
	}
}

func isTiny(amount float64) bool { return amount > 0 && amount < minAmount }

// groupName is a group as a request names it.
type groupName struct {
	kind workload.Kind
	name string
}

func (r Request) groups() []groupName {
	named := []groupName{
		{workload.KindMilestone, r.Milestone},
		{workload.KindEpic, r.Epic},
		{workload.KindLabel, r.Label},
	}
	named = slices.DeleteFunc(named, func(group groupName) bool { return group.name == "" })
	if r.All {
		named = append(named, groupName{kind: workload.KindAll})
	}
	return named
}

func (r Request) isAboutPointsAlone() bool { return len(r.groups()) == 0 && r.Points > 0 }

// Question is a Request whose names have been looked up.
type Question struct {
	// The work to forecast is the open issues of Group, which may be nil, less Without, plus Points.
	Group   *workload.Group
	Without workload.List
	Points  float64
	// Share is as in Request.
	Share float64
	// notOpen are the issues that were to be left out, but are done or dropped.
	notOpen workload.List
	// keepsRestricted is true if a parent that is left out has restricted children. They stay in, because what the total
	// loses with them would give away their size.
	keepsRestricted bool
}

// issues returns the group's issues, without those that the question leaves out.
func (q Question) issues() workload.List {
	if q.Group == nil {
		return nil
	}
	return q.Group.Issues.Without(q.Without)
}

// Ask looks up the names in a request. The error is a RequestError or a workload.NameError.
func (f *Forecaster) Ask(request Request) (Question, error) {
	if err := request.Check(); err != nil {
		return Question{}, err
	}
	group, err := f.groupOf(request)
	if err != nil {
		return Question{}, err
	}
	named, err := findIssues(group, request.Without)
	if err != nil {
		return Question{}, err
	}
	q := Question{Group: group, Points: request.Points, Share: request.Share}
	if len(named) > 0 {
		q.leaveOut(named)
	}
	return q, nil
}

// leaveOut takes the open work of some issues out of the question. A parent takes its children with it.
func (q *Question) leaveOut(named workload.List) {
	open := q.Group.Issues.Among(named).Where((*workload.Entry).IsLeft)
	q.Without = open.Where(func(entry *workload.Entry) bool { return !entry.IsRestricted() })
	q.keepsRestricted = len(q.Without) < len(open)
	q.notOpen = named.Where(func(entry *workload.Entry) bool { return entry.State != workload.Open })
}

// IsWhatIf reports whether the question adds points to a group, leaves issues out or sets its share.
func (q Question) IsWhatIf() bool {
	return q.Group != nil && (q.Points > 0 || q.Share > 0 || len(q.Without) > 0)
}

// groupOf returns nil if the request is about points alone, or about the current sprint while there is none.
func (f *Forecaster) groupOf(request Request) (*workload.Group, error) {
	if named := request.groups(); len(named) > 0 {
		return f.work.FindGroup(named[0].kind, named[0].name)
	}
	if request.isAboutPointsAlone() || f.work.CurrentSprint() == nil {
		return nil, nil
	}
	return f.work.CurrentSprint().Group(), nil
}

// findIssues returns the issues of a group that have some keys.
func findIssues(group *workload.Group, keys []string) (workload.List, error) {
	keys = slices.DeleteFunc(slices.Clone(keys), func(key string) bool { return strings.TrimSpace(key) == "" })
	if len(keys) == 0 {
		return nil, nil
	}
	if group == nil {
		return nil, workload.NameError("there is no current milestone to leave issues out of")
	}
	var named workload.List
	for _, key := range keys {
		entry, err := group.FindIssue(key)
		if err != nil {
			return nil, err
		}
		named = append(named, entry)
	}
	return named, nil
}
