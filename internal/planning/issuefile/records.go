package issuefile

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/moments"
)

// Records returns the file's facts for the model of work, with one workload.Issue for each of f.Issues, in their order.
// Where the file tells teams apart, each team is a project of the records. own returns a project's own words for
// dropped work, and may be nil.
func (f *File) Records(own func(project string) workload.DroppedWords) workload.Records {
	records := workload.Records{Milestones: f.milestones()}
	ownWords := map[string]workload.DroppedWords{}
	for _, issue := range f.Issues {
		_, isKnown := ownWords[issue.Project]
		if !isKnown && own != nil {
			ownWords[issue.Project] = own(issue.Project)
		}
		records.Issues = append(records.Issues, issue.facts(ownWords[issue.Project]))
		for _, moment := range []time.Time{issue.Created, issue.Closed, issue.Updated} {
			records.Exported = moments.Later(records.Exported, moment)
		}
	}
	f.link(records.Issues)
	return records
}

// link gives the facts of each issue their ParentID and ChildIDs.
func (f *File) link(facts []*workload.Issue) {
	if !slices.ContainsFunc(f.Issues, Issue.hasLinks) {
		return
	}
	issues := newDirectory(f.Issues)
	for i, issue := range f.Issues {
		for _, reference := range issue.Children {
			if child, found := issues.byID(issue.Project, reference); found {
				facts[i].ChildIDs = append(facts[i].ChildIDs, facts[child].ID)
			}
		}
		for n, reference := range issue.Parents {
			parent, found := issues.byID(issue.Project, reference)
			switch {
			case n == 0 && found:
				facts[i].ParentID = facts[parent].ID
			case n == 0:
				// The model treats a sub-task whose parent is elsewhere differently from one that has none.
				facts[i].ParentID = Issue{ID: reference, Project: issue.Project}.uniqueID()
			case found:
				facts[parent].ChildIDs = append(facts[parent].ChildIDs, facts[i].ID)
			}
		}
	}
}

func (i Issue) hasLinks() bool { return len(i.Parents) > 0 || len(i.Children) > 0 }

// owner is the team that does the issue, or else its project.
func (i Issue) owner() string { return cmp.Or(i.Team, i.Project) }

func (i Issue) facts(own workload.DroppedWords) *workload.Issue {
	facts := &workload.Issue{
		ID:       i.uniqueID(),
		Key:      i.ID,
		URL:      i.URL,
		Project:  i.owner(),
		Level:    i.Level,
		Type:     i.Type,
		Labels:   i.Status.Labels,
		State:    i.Status.State(own),
		Created:  i.Created,
		Due:      i.Due,
		Size:     i.Size,
		SprintID: i.Milestone.Name,
		Epic:     i.Epic,
	}
	if !i.Restricted {
		facts.Title = i.Story.Title
	}
	if facts.State != workload.Open {
		facts.Closed = cmp.Or(i.Closed, i.ended)
	}
	return facts
}

// uniqueID tells the issue from those of the file's other projects, which may have the same numbers.
func (i Issue) uniqueID() string { return strconv.Quote(i.Project) + i.ID }

// milestones returns one milestone for each project and name. Each of its dates comes from the first row that has it.
func (f *File) milestones() []workload.Milestone {
	type key struct{ project, name string }
	var milestones []workload.Milestone
	indexes := map[key]int{}
	for _, issue := range f.Issues {
		own := issue.Milestone
		if own.Name == "" {
			continue
		}
		index, seen := indexes[key{issue.owner(), own.Name}]
		if !seen {
			index = len(milestones)
			indexes[key{issue.owner(), own.Name}] = index
			milestones = append(milestones, workload.Milestone{ID: own.Name, Project: issue.owner(), Name: own.Name})
		}
		milestone := &milestones[index]
		milestone.Start = cmp.Or(milestone.Start, own.Start)
		milestone.Due = cmp.Or(milestone.Due, own.Due)
		milestone.Closed = milestone.Closed || own.Closed
		milestone.ClosedAt = cmp.Or(milestone.ClosedAt, own.ClosedAt)
	}
	return milestones
}
