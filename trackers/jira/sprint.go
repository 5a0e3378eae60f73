package jira

import (
	"encoding/json"
	"regexp"
	"strings"
)

// sprint is one value of the sprint field.
type sprint struct {
	Name  string `json:"name"`
	State string `json:"state"`
}

// Data Center sends a sprint as the text of a Java object:
// "…Sprint@1f[id=4,state=ACTIVE,name=Sprint 4,startDate=…]".
var (
	sprintName  = regexp.MustCompile(`[\[,]name=(.*?)(?:,[a-zA-Z]+=|\]$)`)
	sprintState = regexp.MustCompile(`[\[,]state=(\w+)`)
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
	if match := sprintState.FindStringSubmatch(text); match != nil {
		s.State = match[1]
	}
	return nil
}

func (s sprint) active() bool { return strings.EqualFold(s.State, "active") }

// currentSprint returns the issue's sprint that is not closed, of which Jira
// allows one, or else its last.
func currentSprint(f issueFields, sprintFields []field) sprint {
	var last sprint
	for _, sprintField := range sprintFields {
		var sprints []sprint
		if json.Unmarshal(f.custom[sprintField.id], &sprints) != nil {
			continue
		}
		for _, last = range sprints {
			if !strings.EqualFold(last.State, "closed") {
				return last
			}
		}
	}
	return last
}
