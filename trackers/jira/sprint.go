package jira

import (
	"encoding/json"
	"regexp"
	"strings"
)

// sprint is one value of the sprint field, or one of a board's sprints.
type sprint struct {
	ID        id     `json:"id"`
	Name      string `json:"name"`
	State     string `json:"state"`
	Start     moment `json:"startDate"`
	End       moment `json:"endDate"`
	Completed moment `json:"completeDate"`
}

// Data Center sends the field as the text of a Java object:
// "…Sprint@1f[id=4,state=ACTIVE,name=Sprint 4,startDate=…]".
var (
	sprintName = regexp.MustCompile(`[\[,]name=(.*?)(?:,[a-zA-Z]+=|\]$)`)
	sprintPart = regexp.MustCompile(`[\[,](id|state|startDate|endDate|completeDate)=([\w:.+-]+)`)
)

func (s *sprint) UnmarshalJSON(data []byte) error {
	var text string
	if json.Unmarshal(data, &text) != nil {
		type plain sprint
		return json.Unmarshal(data, (*plain)(s))
	}
	if match := sprintName.FindStringSubmatch(text); match != nil {
		s.Name = match[1]
	}
	dates := map[string]*moment{"startDate": &s.Start, "endDate": &s.End, "completeDate": &s.Completed}
	for _, match := range sprintPart.FindAllStringSubmatch(text, -1) {
		switch key, value := match[1], match[2]; key {
		case "id":
			s.ID = id(value)
		case "state":
			s.State = value
		default:
			_ = dates[key].UnmarshalJSON([]byte(value)) // A date that cannot be read stays unknown.
		}
	}
	return nil
}

func (s sprint) active() bool { return strings.EqualFold(s.State, "active") }
func (s sprint) closed() bool { return strings.EqualFold(s.State, "closed") }

func sprintsOf(f issueFields, sprintFields []field) []sprint {
	var all []sprint
	for _, sprintField := range sprintFields {
		var sprints []sprint
		if json.Unmarshal(f.custom[sprintField.id], &sprints) == nil {
			all = append(all, sprints...)
		}
	}
	return all
}

// currentSprint returns the issue's sprint that is not closed, of which Jira
// allows one, or else the one that was completed last.
func currentSprint(f issueFields, sprintFields []field) sprint {
	var last sprint
	for _, s := range sprintsOf(f, sprintFields) {
		if !s.closed() {
			return s
		}
		if !s.Completed.Before(last.Completed.Time) {
			last = s
		}
	}
	return last
}
