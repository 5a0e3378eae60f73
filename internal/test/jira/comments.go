package jira

import (
	"encoding/json"
	"errors"
	"maps"
	"net/http"
	"strings"
	"unicode/utf8"
)

// maxComment is the most characters that Jira takes in a comment.
const maxComment = 32767

type commentHandler func(*http.Request, *Issue, *Comment) reply

// onComment returns a handler that finds the request's comment, and passes it to handle.
// Some routes name the comment's issue too, and others do not.
func (s *Server) onComment(handle commentHandler) func(*http.Request) reply {
	return func(r *http.Request) reply {
		for _, issue := range s.issues {
			rightIssue := r.PathValue("issue") == "" || s.findIssue(r.PathValue("issue")) == issue
			c := issue.findComment(r.PathValue("comment"))
			if c != nil && rightIssue && s.signedIn(r) {
				return handle(r, issue, c)
			}
		}
		return refuse(http.StatusNotFound, "Can not find a comment for the id: "+r.PathValue("comment")+".")
	}
}

func (s *Server) onOwnComment(handle commentHandler) func(*http.Request) reply {
	return s.onComment(func(r *http.Request, issue *Issue, c *Comment) reply {
		if c.Author != Bot {
			return refuse(http.StatusBadRequest, "You do not have the permission to edit this comment.")
		}
		return handle(r, issue, c)
	})
}

func (s *Server) listComments(r *http.Request, issue *Issue) reply {
	from, to := window(r, r.FormValue("startAt"), len(issue.Comments))
	return ok(s.commentsJSON(issue, from, to, expands(r, "properties")))
}

// readComment returns the text and the properties of the comment in a request.
func readComment(r *http.Request) (string, map[string]json.RawMessage, error) {
	var body struct {
		Body       string
		Properties []struct {
			Key   string
			Value json.RawMessage
		}
	}
	if err := json.NewDecoder(r.Body).Decode(&body); err != nil {
		return "", nil, err
	}
	if strings.TrimSpace(body.Body) == "" || utf8.RuneCountInString(body.Body) > maxComment {
		return "", nil, errors.New("the comment is empty or too long")
	}
	properties := map[string]json.RawMessage{}
	for _, p := range body.Properties {
		properties[p.Key] = p.Value
	}
	return body.Body, properties, nil
}

func badComment() reply {
	return refuseField("comment", "Comment body can not be empty, nor longer than 32,767 characters.")
}

func (s *Server) postComment(r *http.Request, issue *Issue) reply {
	body, properties, err := readComment(r)
	if err != nil {
		return badComment()
	}
	issue.Mails++
	added := s.addComment(Bot, issue, body, properties)
	return reply{status: http.StatusCreated, body: s.commentJSON(issue, added, expands(r, "properties"))}
}

// putComment edits a comment. Only Cloud takes properties with the edit, and only Cloud can leave out the mail.
func (s *Server) putComment(r *http.Request, issue *Issue, c *Comment) reply {
	body, properties, err := readComment(r)
	if err != nil {
		return badComment()
	}
	if s.Flavour == Cloud {
		maps.Copy(c.properties, properties)
	}
	quiet := s.Flavour == Cloud && r.FormValue("notifyUsers") == "false" && issue.project.BotAdministers
	if !quiet {
		issue.Mails++
	}
	s.editComment(issue, c, body)
	return ok(s.commentJSON(issue, *c, expands(r, "properties")))
}

func (s *Server) removeComment(_ *http.Request, issue *Issue, c *Comment) reply {
	s.deleteComment(issue, *c)
	return reply{status: http.StatusNoContent}
}

func getProperty(r *http.Request, _ *Issue, c *Comment) reply {
	key := r.PathValue("key")
	if value, found := c.properties[key]; found {
		return ok(object{"key": key, "value": value})
	}
	return refuse(http.StatusNotFound, "The property with key '"+key+"' does not exist.")
}

func putProperty(r *http.Request, _ *Issue, c *Comment) reply {
	var value json.RawMessage
	if json.NewDecoder(r.Body).Decode(&value) != nil {
		return badJSON()
	}
	status := http.StatusCreated
	if _, found := c.properties[r.PathValue("key")]; found {
		status = http.StatusOK
	}
	c.properties[r.PathValue("key")] = value
	return reply{status: status, body: object{}}
}
