package scene

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"testing"

	"code.gitea.io/sdk/gitea"

	"pointbot/internal/testbed"
)

// Gitea is a public repository of an organisation on the shared real Gitea.
type Gitea struct {
	URL  string
	Team *testbed.Team

	tb    testing.TB
	users map[Role]*testbed.User
}

// NewGitea makes a team with a repository.
func NewGitea(tb testing.TB) *Gitea {
	tb.Helper()
	server, team := testbed.SharedGitea(tb), testbed.NewTeam(tb)
	author, err := server.NewUser(strings.Replace(team.Stranger.Name, string(Stranger), string(Author), 1))
	testbed.Check(tb, err)
	users := map[Role]*testbed.User{Maintainer: team.Owner, Author: author, Stranger: team.Stranger, Bot: team.Bot}
	return &Gitea{URL: server.URL, Team: team, tb: tb, users: users}
}

func (s *Gitea) Project() string        { return s.Team.Repo.String() }
func (s *Gitea) Login(role Role) string { return s.users[role].Name }

func (s *Gitea) Env() []string {
	return []string{"GITEA_URL=" + s.URL, "GITEA_TOKEN=" + s.Team.Bot.Token, "GITEA_WEBHOOK_SECRET=" + Secret}
}

func (s *Gitea) Hook(botURL string) {
	_, err := s.Team.Repo.AddWebhook(botURL+"/webhooks/gitea", Secret)
	testbed.Check(s.tb, err)
}

func (s *Gitea) Open(by Role, draft Draft) Issue {
	issue := giteaIssue{scene: s, client: s.users[Maintainer].Client, owner: s.Team.Repo.Owner, repo: s.Team.Repo.Name}
	options := gitea.CreateIssueOption{Title: draft.Title, Body: draft.Body}
	for _, name := range draft.Labels {
		options.Labels = append(options.Labels, issue.labelID(name))
	}
	if draft.Points != 0 {
		options.Labels = append(options.Labels, issue.labelID(pointsLabel(draft.Points)))
	}
	if draft.Assigned {
		options.Assignees = []string{s.Login(Maintainer)}
	}
	opened, _, err := s.users[by].Client.CreateIssue(issue.owner, issue.repo, options)
	issue.check(err)
	issue.number = opened.Index
	return issue
}

const pointsScope = "points/"

func pointsLabel(points float64) string { return fmt.Sprint(pointsScope, points) }

type giteaIssue struct {
	scene       *Gitea
	client      *gitea.Client
	owner, repo string
	number      int64
}

func (i giteaIssue) check(err error) {
	i.scene.tb.Helper()
	testbed.Check(i.scene.tb, err)
}

func (i giteaIssue) edit(options gitea.EditIssueOption) {
	_, _, err := i.client.EditIssue(i.owner, i.repo, i.number, options)
	i.check(err)
}

func (i giteaIssue) ID() string  { return fmt.Sprintf("%d/%d", i.scene.Team.Repo.ID, i.number) }
func (i giteaIssue) Key() string { return fmt.Sprintf("%s#%d", i.scene.Project(), i.number) }
func (i giteaIssue) Close()      { i.edit(gitea.EditIssueOption{State: new(gitea.StateClosed)}) }
func (i giteaIssue) Reopen()     { i.edit(gitea.EditIssueOption{State: new(gitea.StateOpen)}) }

func (i giteaIssue) Edit(title, body string) {
	i.edit(gitea.EditIssueOption{Title: title, Body: &body})
}
func (i giteaIssue) SetPoints(points float64) { i.AddLabel(pointsLabel(points)) }

func (i giteaIssue) Assign() {
	i.edit(gitea.EditIssueOption{Assignees: []string{i.scene.Login(Maintainer)}})
}

func (i giteaIssue) Delete() {
	_, err := i.client.DeleteIssue(i.owner, i.repo, i.number)
	i.check(err)
}

func (i giteaIssue) RemovePoints() {
	for _, name := range i.Look().Labels {
		if strings.HasPrefix(name, pointsScope) {
			i.RemoveLabel(name)
		}
	}
}

// labelID returns the repository's label of a name, making it if need be.
func (i giteaIssue) labelID(name string) int64 {
	labels, _, err := i.client.ListRepoLabels(i.owner, i.repo, gitea.ListLabelsOptions{ListOptions: gitea.ListOptions{Page: -1}})
	i.check(err)
	if at := slices.IndexFunc(labels, func(label *gitea.Label) bool { return label.Name == name }); at >= 0 {
		return labels[at].ID
	}
	label, _, err := i.client.CreateLabel(i.owner, i.repo, gitea.CreateLabelOption{Name: name, Color: "#cccccc", Exclusive: strings.Contains(name, "/")})
	i.check(err)
	return label.ID
}

func (i giteaIssue) AddLabel(name string) {
	_, _, err := i.client.AddIssueLabels(i.owner, i.repo, i.number, gitea.IssueLabelsOption{Labels: []int64{i.labelID(name)}})
	i.check(err)
}

func (i giteaIssue) RemoveLabel(name string) {
	_, err := i.client.DeleteIssueLabel(i.owner, i.repo, i.number, i.labelID(name))
	i.check(err)
}

func (i giteaIssue) Comment(by Role, text string) string {
	comment, _, err := i.scene.users[by].Client.CreateIssueComment(i.owner, i.repo, i.number, gitea.CreateIssueCommentOption{Body: text})
	i.check(err)
	return strconv.FormatInt(comment.ID, 10)
}

func (i giteaIssue) commentID(id string) int64 {
	n, err := strconv.ParseInt(id, 10, 64)
	i.check(err)
	return n
}

func (i giteaIssue) EditComment(id, text string) {
	_, _, err := i.client.EditIssueComment(i.owner, i.repo, i.commentID(id), gitea.EditIssueCommentOption{Body: text})
	i.check(err)
}

func (i giteaIssue) DeleteComment(id string) {
	_, err := i.client.DeleteIssueComment(i.owner, i.repo, i.commentID(id))
	i.check(err)
}

// Look reads the comments first, so that a view with a comment also has the
// labels that were written before it.
func (i giteaIssue) Look() View {
	var view View
	comments, _, err := i.client.ListIssueComments(i.owner, i.repo, i.number, gitea.ListIssueCommentOptions{})
	i.check(err)
	roles := map[string]Role{}
	for role, user := range i.scene.users {
		roles[user.Name] = role
	}
	for _, comment := range comments {
		view.Comments = append(view.Comments, Comment{ID: strconv.FormatInt(comment.ID, 10), By: roles[comment.Poster.UserName], Text: comment.Body})
	}
	labels, _, err := i.client.GetIssueLabels(i.owner, i.repo, i.number, gitea.ListLabelsOptions{})
	i.check(err)
	for _, label := range labels {
		view.Labels = append(view.Labels, label.Name)
		if digits, ok := strings.CutPrefix(label.Name, pointsScope); ok {
			view.Points, err = strconv.ParseFloat(digits, 64)
			i.check(err)
		}
	}
	slices.Sort(view.Labels)
	return view
}
