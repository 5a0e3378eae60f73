package gitea

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

// Mark adds labels by id, creating the missing ones, and then removes others.
func (t *Tracker) Mark(ctx context.Context, issue trackers.Issue, add, remove []trackers.Mark) error {
	client, at := t.api.sdk(ctx), locate(issue)
	present, err := t.addLabels(ctx, issue, add)
	if err != nil {
		return err
	}
	for _, label := range present {
		if mark, ok := t.labels.Mark(label.Name); ok && slices.Contains(remove, mark) {
			if _, err := client.DeleteIssueLabel(at.owner, at.repo, at.number, label.ID); err != nil {
				return plain(err)
			}
		}
	}
	return nil
}

// addLabels returns the labels that the issue has afterwards.
func (t *Tracker) addLabels(ctx context.Context, issue trackers.Issue, add []trackers.Mark) ([]*sdk.Label, error) {
	client, at := t.api.sdk(ctx), locate(issue)
	if len(add) == 0 {
		present, _, err := client.GetIssueLabels(at.owner, at.repo, at.number, sdk.ListLabelsOptions{ListOptions: unpaged})
		return present, plain(err)
	}
	known, err := t.ensureLabels(ctx, issue.Project, add)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, mark := range add {
		ids = append(ids, known.id(t.labels.Name(mark)))
	}
	present, _, err := client.AddIssueLabels(at.owner, at.repo, at.number, sdk.IssueLabelsOption{Labels: ids})
	return present, plain(err)
}

// labelSet is the labels that a repository can use, in order of preference.
type labelSet []*sdk.Label

// id returns the first label of that name, or 0.
func (s labelSet) id(name string) int64 {
	for _, label := range s {
		if strings.EqualFold(label.Name, name) {
			return label.ID
		}
	}
	return 0
}

func (t *Tracker) missing(known labelSet, marks []trackers.Mark) []trackers.Mark {
	return slices.DeleteFunc(slices.Clone(marks), func(mark trackers.Mark) bool { return known.id(t.labels.Name(mark)) != 0 })
}

// listLabels returns the repository's labels, oldest first, and then its
// organisation's if some of the wanted ones are not among those.
func (t *Tracker) listLabels(ctx context.Context, project trackers.Project, wanted []trackers.Mark) (labelSet, error) {
	owner, repo := split(project.Name)
	own, _, err := t.api.sdk(ctx).ListRepoLabels(owner, repo, sdk.ListLabelsOptions{ListOptions: unpaged})
	slices.SortFunc(own, func(a, b *sdk.Label) int { return cmp.Compare(a.ID, b.ID) })
	if err != nil || len(t.missing(own, wanted)) == 0 {
		return own, plain(err)
	}
	shared, _, err := t.api.sdk(ctx).ListOrgLabels(owner, sdk.ListOrgLabelsOptions{ListOptions: unpaged})
	if denied(err) {
		return own, nil // The owner is a person, or an organisation that hides its labels.
	}
	return append(own, shared...), plain(err)
}

// ensureLabels creates what is missing of the wanted labels, with the rest of
// their scopes, so that the team has the whole scale to choose from.
func (t *Tracker) ensureLabels(ctx context.Context, project trackers.Project, wanted []trackers.Mark) (labelSet, error) {
	known, err := t.listLabels(ctx, project, wanted)
	if err != nil || len(t.missing(known, wanted)) == 0 {
		return known, err
	}
	t.creating.Lock()
	defer t.creating.Unlock()
	if known, err = t.listLabels(ctx, project, wanted); err != nil {
		return nil, err
	}
	owner, repo := split(project.Name)
	var created labelSet
	for _, mark := range withScopes(t.missing(known, wanted)) {
		name := t.labels.Name(mark)
		if known.id(name) != 0 || created.id(name) != 0 {
			continue
		}
		label, _, err := t.api.sdk(ctx).CreateLabel(owner, repo, newLabel(name, mark))
		if err != nil {
			return nil, plain(err)
		}
		created = append(created, label)
	}
	return t.dropDuplicates(ctx, project, wanted, created)
}

// dropDuplicates deletes the created labels that another process created first.
func (t *Tracker) dropDuplicates(ctx context.Context, project trackers.Project, wanted []trackers.Mark, created labelSet) (labelSet, error) {
	known, err := t.listLabels(ctx, project, wanted)
	if err != nil {
		return nil, err
	}
	owner, repo := split(project.Name)
	for _, label := range created {
		if known.id(label.Name) != label.ID {
			if _, err := t.api.sdk(ctx).DeleteLabel(owner, repo, label.ID); err != nil {
				return nil, plain(err)
			}
		}
	}
	if lacking := t.missing(known, wanted); len(lacking) > 0 {
		return nil, fmt.Errorf("label %s vanished from %s as it was created", t.labels.Name(lacking[0]), project.Name)
	}
	return known, nil
}

// withScopes puts the wanted marks last, so that a creation that is cut short
// is taken up again by the next try.
func withScopes(marks []trackers.Mark) []trackers.Mark {
	var all []trackers.Mark
	for _, mark := range marks {
		for _, value := range mark.Slot.Values() {
			all = append(all, trackers.Mark{Slot: mark.Slot, Value: value})
		}
	}
	return append(slices.DeleteFunc(all, func(mark trackers.Mark) bool { return slices.Contains(marks, mark) }), marks...)
}

func newLabel(name string, mark trackers.Mark) sdk.CreateLabelOption {
	label := sdk.CreateLabelOption{Name: name, Exclusive: strings.Contains(name, "/")}
	switch mark.Slot {
	case trackers.ConfidenceLabel:
		label.Color, label.Description = "#4b5563", "How sure pointbot is of its estimate"
	case trackers.CarbonLabel:
		label.Color, label.Description = "#2d8a4e", "Grams of CO2 that pointbot's estimate cost"
	default:
		label.Color, label.Description = "#1f6feb", "Story points"
	}
	return label
}
