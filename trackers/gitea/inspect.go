package gitea

import (
	"context"
	"errors"
	"net/http"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

var _ trackers.Inspector = (*Tracker)(nil)

// accessFix tells the user what to do when Gitea refuses the bot a request.
const accessFix = "Give the account write access, and its token the scopes " + neededScopes + "."

// Inspect checks the account's access, and the repository's labels, teams and issue templates.
func (t *Tracker) Inspect(ctx context.Context, project trackers.Project, needs trackers.Needs) []trackers.Finding {
	access := t.inspectAccess(ctx, project, needs)
	findings := []trackers.Finding{access}
	if access.Verdict == trackers.Broken {
		return findings
	}
	if len(needs.Labels) > 0 {
		findings = append(findings, t.inspectLabels(ctx, project, needs.Labels))
	}
	findings = append(findings, t.inspectTeams(ctx, project)...)
	findings = append(findings, t.inspectTemplates(ctx, project)...)
	return findings
}

func (t *Tracker) inspectAccess(ctx context.Context, project trackers.Project, needs trackers.Needs) trackers.Finding {
	const subject = "permissions"
	client := t.api.sdk(ctx)
	owner, repo := splitName(project.Name)
	repository, _, err := client.GetRepo(owner, repo)
	if err != nil {
		return trackers.Broken.Of(subject, "%v. %s", unwrapRefusal(err), accessFix)
	}
	usesGiteaIssues := repository.HasIssues && repository.ExternalTracker == nil
	if !usesGiteaIssues || repository.Archived {
		const text = "The repository is archived, or does not use Gitea's issues. " +
			"Change that in its settings, or take it out of POINTBOT_PROJECTS."
		return trackers.Broken.Of(subject, text)
	}
	oneIssue := sdk.ListIssueOption{ListOptions: sdk.ListOptions{PageSize: 1}}
	if _, _, err := client.ListRepoIssues(owner, repo, oneIssue); err != nil {
		return trackers.Broken.Of(subject, "%v. %s", unwrapRefusal(err), accessFix)
	}
	if needs.Writes {
		if err := t.checkWriteAccess(ctx, project); err != nil {
			return trackers.Broken.Of(subject, "%v. %s", err, accessFix)
		}
	}
	_, _, err = client.ListOrgLabels(owner, sdk.ListOrgLabelsOptions{})
	if errors.Is(err, trackers.ErrRefused) {
		const format = "The account cannot see the organisation's labels and teams: %v. %s"
		return trackers.Warning.Of(subject, format, unwrapRefusal(err), accessFix)
	}
	if repository.Permissions != nil && repository.Permissions.Admin {
		const text = "The token's account administers the repository, so it may be a person's own account. " +
			"Give the bot an account of its own, with write access."
		return trackers.Warning.Of(subject, text)
	}
	if needs.Writes {
		return trackers.OK.Of(subject, "The account may read and label issues.")
	}
	return trackers.OK.Of(subject, "The account may read issues.")
}

// checkWriteAccess returns an error unless the token and its account may both edit the
// repository's issues. It writes nothing.
func (t *Tracker) checkWriteAccess(ctx context.Context, project trackers.Project) error {
	// Gitea checks the token's scope before it refuses a label that has no name.
	err := t.api.postEmpty(ctx, repoPath(project)+"/labels")
	if err != nil && !hasStatus(err, http.StatusUnprocessableEntity) {
		return err
	}
	// That does not settle the account's access, since the right to edit pull requests is enough to create labels.
	_, access, err := t.Person(ctx, t.api.token, []trackers.Project{project})
	if err != nil {
		return err
	}
	if access[project.ID] < trackers.Edits {
		return errors.New("the account's teams have no write access to the unit Issues")
	}
	return nil
}

func (t *Tracker) inspectLabels(ctx context.Context, project trackers.Project, slots []trackers.Slot) trackers.Finding {
	const subject = "labels"
	wanted := t.labels(project).Marks(slots...)
	known, err := t.listLabels(ctx, project, wanted)
	if err != nil {
		return trackers.Broken.Of(subject, "%v", err)
	}
	if missing := known.missing(wanted); len(missing) > 0 {
		const format = "%d of the bot's %d labels are missing, such as %s. " +
			"Run pointbot setup to create them now, or the bot will create them when it needs them."
		return trackers.Warning.Of(subject, format, len(missing), len(wanted), known.spelling.Name(missing[0]))
	}
	for _, mark := range wanted {
		label := known.find(mark)
		if label.IsArchived {
			const format = "%s is archived, so the bot does not set it. " + archivedFix
			return trackers.Warning.Of(subject, format, label.Name)
		}
		if hasScope(label.Name) && !label.Exclusive {
			const format = "%s is not exclusive, so it stays on an issue when a person picks another value. " +
				"Tick Exclusive on it and on the other labels with the same prefix."
			return trackers.Warning.Of(subject, format, label.Name)
		}
	}
	return trackers.OK.Of(subject, "All %d are there.", len(wanted))
}

// inspectTeams warns if Gitea hides from the bot the members of both a team that can edit
// issues and one that cannot. CanEdit may then be unable to tell the two apart.
func (t *Tracker) inspectTeams(ctx context.Context, project trackers.Project) []trackers.Finding {
	teams, err := t.teams(ctx, project)
	if err != nil {
		return nil // Without the teams there is nothing to warn about.
	}
	hidden := t.hiddenTeams(ctx, teams.reading)
	if len(hidden) == 0 || len(t.hiddenTeams(ctx, teams.writing)) == 0 {
		return nil
	}
	const format = "Gitea does not tell the bot's account who is in these teams, which cannot edit issues: %s. " +
		"So the bot may refuse a command from someone who can. Add the account to each of them."
	return []trackers.Finding{trackers.Warning.Of("teams", format, strings.Join(hidden, ", "))}
}

// hiddenTeams returns the names of the teams whose members Gitea refuses to list for the bot.
func (t *Tracker) hiddenTeams(ctx context.Context, teams []*sdk.Team) []string {
	var names []string
	for _, team := range teams {
		_, _, err := t.api.sdk(ctx).ListTeamMembers(team.ID, sdk.ListTeamMembersOptions{})
		if isPermanent(err) {
			names = append(names, team.Name)
		}
	}
	return names
}

// inspectTemplates warns about each issue template that adds a points label. The
// bot would treat that label as the author's own estimate, and never replace it.
func (t *Tracker) inspectTemplates(ctx context.Context, project trackers.Project) []trackers.Finding {
	const subject = "templates"
	owner, repo := splitName(project.Name)
	templates, _, err := t.api.sdk(ctx).GetIssueTemplates(owner, repo)
	if err != nil {
		const format = "The issue templates could not be checked: %v"
		return []trackers.Finding{trackers.Warning.Of(subject, format, unwrapRefusal(err))}
	}
	const format = "%q adds the label %q. The bot treats that as a person's estimate, and will not replace it. " +
		"Remove the label from the template."
	var findings []trackers.Finding
	for _, template := range templates {
		for _, label := range template.IssueLabels {
			mark, ok := t.labels(project).Mark(label)
			if ok && mark.Slot == trackers.PointsLabel {
				findings = append(findings, trackers.Warning.Of(subject, format, template.Filename, label))
			}
		}
	}
	return findings
}
