package jira

import (
	"net/http"
	"path"
	"slices"
	"strings"
)

// ClassicScopes are the scopes for Jira's own API. They do not cover Jira Software's.
var ClassicScopes = []string{"read:jira-work", "write:jira-work", "read:jira-user"}

// SetScopes makes the bot's token one that has just these scopes. With none, it is a token without scopes, which may
// do all that its account may.
func (s *Server) SetScopes(scopes ...string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.scopes = scopes
}

// lacksScope reports whether a request comes from a valid token whose scopes do not allow it.
func (s *Server) lacksScope(r *http.Request) bool {
	if len(s.scopes) == 0 || !s.signedIn(r) || s.administers(r) {
		return false
	}
	return slices.ContainsFunc(scopesFor(r), func(scope string) bool { return !slices.Contains(s.scopes, scope) })
}

// scopesFor returns the scopes that an operation needs.
func scopesFor(r *http.Request) []string {
	if strings.HasPrefix(r.URL.Path, "/rest/agile/") {
		return map[string][]string{
			"board":         {"read:board-scope:jira-software", "read:project:jira"},
			"sprint":        {"read:sprint:jira-software"},
			"configuration": {"read:board-scope.admin:jira-software", "read:project:jira"},
			"estimation":    {"write:issue:jira-software", "read:issue-details:jira"},
		}[path.Base(r.URL.Path)]
	}
	operation := strings.TrimPrefix(r.URL.Path, "/rest/api/2/")
	switch {
	case operation == "myself" || operation == "user/assignable/search":
		return []string{"read:jira-user"}
	case r.Method == http.MethodGet || operation == "jql/parse":
		return []string{"read:jira-work"}
	default:
		return []string{"write:jira-work"}
	}
}

// scopeMismatch is the reply of Atlassian's gateway, whose errors do not have Jira's form.
func scopeMismatch() reply {
	body := object{"code": http.StatusUnauthorized, "message": "Unauthorized; scope does not match"}
	return reply{status: http.StatusUnauthorized, body: body}
}
