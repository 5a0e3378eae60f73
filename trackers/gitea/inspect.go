package gitea

import (
	"context"
	"errors"
	"net/http"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

var (
	_ trackers.Inspector  = (*Tracker)(nil)
	_ trackers.LabelAdmin = (*Tracker)(nil)
)

const scopesFix = "Give the account write access, and its token the scopes write:issue, read:repository, read:organization and read:user."

// Inspect checks the account's access, the labels and the issue templates.
func (t *Tracker) Inspect(ctx context.Context, project trackers.Project, needs trackers.Needs) []trackers.Finding {
	findings := []trackers.Finding{t.inspectAccess(ctx, project, needs)}
	if findings[0].Verdict == trackers.Broken {
		return findings
	}
	if len(needs.Labels) > 0 {
		findings = append(findings, t.inspectLabels(ctx, project, needs.Labels))
	}
	return slices.Concat(findings, t.inspectTeams(ctx, project), t.inspectTemplates(ctx, project))
}

func (t *Tracker) inspectAccess(ctx context.Context, project trackers.Project, needs trackers.Needs) trackers.Finding {
	const subject = "permissions"
	client := t.api.sdk(ctx)
	owner, repo := split(project.Name)
	repository, _, err := client.GetRepo(owner, repo)
	if err == nil && (!repository.HasIssues || repository.ExternalTracker != nil || repository.Archived) {
		return trackers.Broken.Of(subject, "The repository is archived, or does not use Gitea's issues. Change that in its settings, or take it out of POINTBOT_PROJECTS.")
	}
	if err == nil {
		_, _, err = client.ListRepoIssues(owner, repo, sdk.ListIssueOption{ListOptions: sdk.ListOptions{PageSize: 1}})
	}
	if err == nil && needs.Writes {
		err = t.mayWrite(ctx, project)
	}
	if err != nil {
		return trackers.Broken.Of(subject, "%v. %s", plain(err), scopesFix)
	}
	_, _, err = client.ListOrgLabels(owner, sdk.ListOrgLabelsOptions{})
	switch {
	case errors.Is(err, trackers.ErrRefused):
		return trackers.Warning.Of(subject, "The organisation's labels and teams are hidden: %v. %s", plain(err), scopesFix)
	case repository.Permissions != nil && repository.Permissions.Admin:
		return trackers.Warning.Of(subject, "The token's account administers the repository, so it looks like a person's. "+
			"Give the bot an account of its own, with write access.")
	case needs.Writes:
		return trackers.OK.Of(subject, "The account may read and label issues.")
	default:
		return trackers.OK.Of(subject, "The account may read issues.")
	}
}

// mayWrite asks for a label without a name. Gitea checks the token's scope and
// the account's access before it turns that down.
func (t *Tracker) mayWrite(ctx context.Context, project trackers.Project) error {
	err := t.post(ctx, project, "/labels")
	if refusal, ok := errors.AsType[*trackers.Error](err); ok && refusal.Status == http.StatusUnprocessableEntity {
		return nil
	}
	return err
}

func (t *Tracker) inspectLabels(ctx context.Context, project trackers.Project, slots []trackers.Slot) trackers.Finding {
	const subject = "labels"
	wanted := t.labels(project).Marks(slots...)
	known, err := t.listLabels(ctx, project, wanted)
	if err != nil {
		return trackers.Broken.Of(subject, "%v", err)
	}
	if lacking := known.missing(wanted); len(lacking) > 0 {
		return trackers.Warning.Of(subject, "%d of %d are missing, such as %s. pointbot setup creates them, and so does the bot when it needs them.",
			len(lacking), len(wanted), known.Name(lacking[0]))
	}
	for _, mark := range wanted {
		switch label := known.find(mark); {
		case label.IsArchived:
			return trackers.Warning.Of(subject, "%s is archived, so the bot does not set it. Unarchive it, or take it out of POINTBOT_LABELS or POINTBOT_SCALE.", label.Name)
		case strings.Contains(label.Name, "/") && !label.Exclusive:
			return trackers.Warning.Of(subject, "%s is not exclusive, so a person's choice does not replace it. Tick Exclusive on the labels of its scope.", label.Name)
		}
	}
	return trackers.OK.Of(subject, "All %d are there.", len(wanted))
}

// inspectTeams warns where CanEdit cannot tell a team's writers from readers.
func (t *Tracker) inspectTeams(ctx context.Context, project trackers.Project) []trackers.Finding {
	writing, reading, err := t.teams(ctx, project)
	if err != nil || len(reading) == 0 {
		return nil
	}
	isHidden := func(team *sdk.Team) bool {
		_, _, err := t.api.sdk(ctx).ListTeamMembers(team.ID, sdk.ListTeamMembersOptions{})
		return denied(err)
	}
	if !slices.ContainsFunc(writing, isHidden) || !slices.ContainsFunc(reading, isHidden) {
		return nil
	}
	return []trackers.Finding{trackers.Warning.Of("teams", "Gitea does not tell the bot's account who is in the read-only team %s, so it may refuse a writer's "+
		"command whose webhook was lost. Add the account to that team.", reading[slices.IndexFunc(reading, isHidden)].Name)}
}

func (t *Tracker) inspectTemplates(ctx context.Context, project trackers.Project) []trackers.Finding {
	const subject = "templates"
	templates, _, err := t.api.sdk(ctx).GetIssueTemplates(split(project.Name))
	if err != nil {
		return []trackers.Finding{trackers.Warning.Of(subject, "They were not checked: %v", plain(err))}
	}
	var findings []trackers.Finding
	for _, template := range templates {
		for _, label := range template.IssueLabels {
			if mark, ok := t.labels(project).Mark(label); ok && mark.Slot == trackers.PointsLabel {
				findings = append(findings, trackers.Warning.Of(subject,
					"%q adds the label %q, which counts as a person's points, so its issues never get the bot's. Take the label out.", template.Filename, label))
			}
		}
	}
	return findings
}

// LabelNames lists the repository's labels and its organisation's, except archived ones.
func (t *Tracker) LabelNames(ctx context.Context, project trackers.Project) ([]string, error) {
	known, err := t.listLabels(ctx, project, nil)
	var names []string
	for _, label := range known.all {
		if !label.IsArchived {
			names = append(names, label.Name)
		}
	}
	return names, err
}

// CreateLabels creates in the repository what neither it nor its organisation has.
func (t *Tracker) CreateLabels(ctx context.Context, project trackers.Project, slots []trackers.Slot) (int, error) {
	wanted := t.labels(project).Marks(slots...)
	known, err := t.listLabels(ctx, project, wanted)
	if err != nil {
		return 0, err
	}
	_, err = t.ensureLabels(ctx, project, wanted)
	return len(known.missing(wanted)), err
}
