package jira

import (
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"
)

// routeBoards serves Jira Software's API. A project's working board has the project's id.
func (s *Server) routeBoards(mux *http.ServeMux) {
	for pattern, handle := range map[string]func(*http.Request) reply{
		"GET /rest/agile/1.0/board":                       s.listBoards,
		"GET /rest/agile/1.0/board/{board}/configuration": s.onBoard(boardConfiguration),
		"GET /rest/agile/1.0/board/{board}/sprint":        s.onBoard(listSprints),
		"PUT /rest/agile/1.0/issue/{issue}/estimation":    s.onIssue(s.putEstimation),
	} {
		mux.HandleFunc(pattern, func(w http.ResponseWriter, r *http.Request) { handle(r).write(w) })
	}
}

func (s *Server) listBoards(r *http.Request) reply {
	keyOrID := r.FormValue("projectKeyOrId")
	p := s.findProject(keyOrID)
	if !s.browses(r, p) {
		return refuse(http.StatusBadRequest, "No project could be found with key or id '"+keyOrID+"'.")
	}
	boards := []object{}
	if p.BrokenBoard != 0 {
		boards = append(boards, object{"id": json.Number(brokenBoardID(p)), "name": "Old board", "type": "scrum"})
	}
	if !p.NoBoard {
		boards = append(boards, object{"id": json.Number(p.id), "name": p.Key + " board", "type": "scrum"})
	}
	return pageOf(r, boards)
}

func brokenBoardID(p *Project) string { return p.id + "000" }

// refuseBoard returns Jira's refusal of a board with a status.
func refuseBoard(status int) reply {
	switch status {
	case http.StatusBadRequest:
		return refuse(status, "The board does not support sprints")
	case http.StatusUnprocessableEntity:
		return refuse(status, "This board has no columns with a mapped status.")
	default:
		const message = "The requested board cannot be viewed because it either does not exist " +
			"or you do not have permission to view it."
		return refuse(status, message)
	}
}

// onBoard returns a handler that finds the project of the request's board, and passes it to handle.
func (s *Server) onBoard(handle func(*http.Request, *Project) reply) func(*http.Request) reply {
	return func(r *http.Request) reply {
		for _, p := range s.projects {
			if p.BrokenBoard != 0 && brokenBoardID(p) == r.PathValue("board") {
				return refuseBoard(p.BrokenBoard)
			}
		}
		p := s.findProject(r.PathValue("board"))
		if !s.browses(r, p) || p.NoBoard {
			return refuseBoard(http.StatusNotFound)
		}
		return handle(r, p)
	}
}

func boardConfiguration(_ *http.Request, p *Project) reply {
	field := object{"fieldId": p.PointsField(), "displayName": "Story Points"}
	return ok(object{"estimation": object{"type": "field", "field": field}})
}

// listSprints returns a page of a board's sprints. Unlike Jira's other lists, it has no total.
func listSprints(r *http.Request, p *Project) reply {
	from, to := window(r, r.FormValue("startAt"), len(p.Sprints))
	values := []object{}
	for _, sprint := range p.Sprints[from:to] {
		values = append(values, sprint.json())
	}
	return ok(object{"values": values, "startAt": from, "maxResults": PageSize, "isLast": to == len(p.Sprints)})
}

// putEstimation writes the board's field, whether or not it is on the screen.
func (s *Server) putEstimation(r *http.Request, issue *Issue) reply {
	var body struct{ Value *string }
	switch {
	case json.NewDecoder(r.Body).Decode(&body) != nil:
		return badJSON()
	case r.FormValue("boardId") != issue.project.id || issue.project.NoBoard:
		return refuse(http.StatusBadRequest, "The boardId was not provided, or the board does not exist.")
	case issue.project.BotOnlyComments:
		return refuse(http.StatusForbidden, "You do not have permission to edit issues in this project.")
	}
	fields := issue.clone()
	id := issue.project.PointsField()
	delete(fields.Numbers, id)
	if body.Value != nil {
		n, err := strconv.ParseFloat(*body.Value, 64)
		if err != nil {
			return refuse(http.StatusBadRequest, "The value is not a number.")
		}
		fields.Numbers[id] = n
	}
	if s.update(Bot, issue, fields) {
		issue.Mails++
	}
	return ok(object{"fieldId": id, "value": fields.Numbers[id]})
}

func (s Sprint) dates() map[string]time.Time {
	return map[string]time.Time{"startDate": s.Start, "endDate": s.End, "completeDate": s.Completed}
}

func (s Sprint) json() object {
	value := object{"id": s.ID, "name": s.Name, "state": s.State}
	for key, at := range s.dates() {
		if !at.IsZero() {
			value[key] = at.UTC().Format("2006-01-02T15:04:05.000Z")
		}
	}
	return value
}

// javaText returns the sprint as Data Center writes it in an issue's sprint field: the text form of a Java object.
func (s Sprint) javaText() string {
	parts := []string{
		fmt.Sprintf("com.atlassian.greenhopper.service.sprint.Sprint@5e1f[id=%d", s.ID),
		"rapidViewId=1",
		"state=" + strings.ToUpper(s.State),
		"name=" + s.Name,
	}
	for _, key := range []string{"startDate", "endDate", "completeDate"} {
		value := "<null>"
		if at := s.dates()[key]; !at.IsZero() {
			value = at.In(accountZone()).Format("2006-01-02T15:04:05.000-07:00")
		}
		parts = append(parts, key+"="+value)
	}
	return strings.Join(parts, ",") + ",sequence=1,goal=]"
}

// sprints returns the issue's sprints as its board has them now. A sprint whose id
// the board lacks was deleted, and is left out. A sprint without an id is given one.
func (i *Issue) sprints() []Sprint {
	var sprints []Sprint
	for n, sprint := range i.Sprints {
		at := slices.IndexFunc(i.project.Sprints, func(known Sprint) bool { return known.ID == sprint.ID })
		if at >= 0 {
			sprints = append(sprints, i.project.Sprints[at])
		} else if sprint.ID == 0 {
			sprint.ID = n + 1
			sprints = append(sprints, sprint)
		}
	}
	return sprints
}

func (s *Server) sprintsJSON(i *Issue) []any {
	var values []any
	for _, sprint := range i.sprints() {
		if s.Flavour == Cloud {
			values = append(values, sprint.json())
		} else {
			values = append(values, sprint.javaText())
		}
	}
	return values
}

// ClosedSprints returns the closed sprints that an issue has been in.
func (s *Server) ClosedSprints(id string) []Sprint {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.DeleteFunc(s.findIssue(id).sprints(), func(sprint Sprint) bool { return sprint.State != "closed" })
}
