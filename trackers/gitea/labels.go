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
	client, at, spelling := t.api.sdk(ctx), locate(issue), t.labels(issue.Project)
	present, err := t.addLabels(ctx, issue, add)
	if err != nil {
		return err
	}
	for _, label := range present {
		if slices.ContainsFunc(remove, func(mark trackers.Mark) bool { return strings.EqualFold(spelling.Name(mark), label.Name) }) {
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
		found, _, err := client.GetIssue(at.owner, at.repo, at.number)
		if err != nil {
			return nil, plain(err)
		}
		return found.Labels, nil
	}
	known, err := t.ensureLabels(ctx, issue.Project, add)
	if err != nil {
		return nil, err
	}
	var ids []int64
	for _, mark := range add {
		label := known.find(mark)
		if label.IsArchived {
			return nil, &trackers.LabelError{Mark: mark, Advice: fmt.Sprintf(
				"The label %s is archived, so it was not set. Unarchive it, or take it out of POINTBOT_LABELS or POINTBOT_SCALE.", label.Name)}
		}
		ids = append(ids, label.ID)
	}
	present, _, err := client.AddIssueLabels(at.owner, at.repo, at.number, sdk.IssueLabelsOption{Labels: ids})
	return present, plain(err)
}

// labelSet is the labels that a repository can use, in order of preference.
type labelSet struct {
	trackers.Labels
	all []*sdk.Label
}

// find returns the first label for a mark that is not archived, or else an
// archived one, or nil.
func (s labelSet) find(mark trackers.Mark) (found *sdk.Label) {
	for _, label := range s.all {
		if strings.EqualFold(label.Name, s.Name(mark)) && (found == nil || found.IsArchived && !label.IsArchived) {
			found = label
		}
	}
	return found
}

func (s labelSet) missing(marks []trackers.Mark) []trackers.Mark {
	return slices.DeleteFunc(slices.Clone(marks), func(mark trackers.Mark) bool { return s.find(mark) != nil })
}

func (s labelSet) usable(marks []trackers.Mark) bool {
	return !slices.ContainsFunc(marks, func(mark trackers.Mark) bool { return s.find(mark) == nil || s.find(mark).IsArchived })
}

// listLabels returns the repository's labels, oldest first, and then its
// organisation's, unless the repository has all the wanted ones.
func (t *Tracker) listLabels(ctx context.Context, project trackers.Project, wanted []trackers.Mark) (labelSet, error) {
	own, err := labelsAt(repoPath(project)).all(ctx, t.api)
	slices.SortFunc(own, func(a, b *sdk.Label) int { return cmp.Compare(a.ID, b.ID) })
	known := labelSet{t.labels(project), own}
	if err != nil || len(wanted) > 0 && known.usable(wanted) {
		return known, err
	}
	shared, err := labelsAt(orgPath(project)).all(ctx, t.api)
	if denied(err) {
		return known, nil // The owner is a person, or an organisation that hides its labels.
	}
	known.all = append(known.all, shared...)
	return known, err
}

// ensureLabels creates what is missing of the wanted labels, with the rest of
// their scopes, so that the team has the whole scale to choose from.
func (t *Tracker) ensureLabels(ctx context.Context, project trackers.Project, wanted []trackers.Mark) (labelSet, error) {
	known, err := t.listLabels(ctx, project, wanted)
	if err != nil || len(known.missing(wanted)) == 0 {
		return known, err
	}
	t.creating.Lock()
	defer t.creating.Unlock()
	if known, err = t.listLabels(ctx, project, wanted); err != nil {
		return known, err
	}
	owner, repo := split(project.Name)
	created := map[trackers.Mark]int64{}
	for _, mark := range known.withScopes(known.missing(wanted)) {
		if known.find(mark) != nil {
			continue
		}
		label, _, err := t.api.sdk(ctx).CreateLabel(owner, repo, known.newLabel(mark))
		if err != nil {
			return known, plain(err)
		}
		known.all, created[mark] = append(known.all, label), label.ID
	}
	return t.dropDuplicates(ctx, project, wanted, created)
}

// dropDuplicates deletes the created labels that another process created first.
func (t *Tracker) dropDuplicates(ctx context.Context, project trackers.Project, wanted []trackers.Mark, created map[trackers.Mark]int64) (labelSet, error) {
	known, err := t.listLabels(ctx, project, wanted)
	if err != nil {
		return known, err
	}
	owner, repo := split(project.Name)
	for mark, id := range created {
		if first := known.find(mark); first != nil && first.ID != id {
			if _, err := t.api.sdk(ctx).DeleteLabel(owner, repo, id); err != nil {
				return known, plain(err)
			}
		}
	}
	if lacking := known.missing(wanted); len(lacking) > 0 {
		return known, fmt.Errorf("label %s vanished from %s as it was created", known.Name(lacking[0]), project.Name)
	}
	return known, nil
}

// withScopes puts the wanted marks last, so that a creation that is cut short
// is taken up again by the next try.
func (s labelSet) withScopes(marks []trackers.Mark) []trackers.Mark {
	var all []trackers.Mark
	for _, mark := range marks {
		all = append(all, s.Marks(mark.Slot)...)
	}
	return append(slices.DeleteFunc(all, func(mark trackers.Mark) bool { return slices.Contains(marks, mark) }), marks...)
}

func (s labelSet) newLabel(mark trackers.Mark) sdk.CreateLabelOption {
	name := s.Name(mark)
	label := sdk.CreateLabelOption{Name: name, Exclusive: strings.Contains(name, "/")}
	switch mark.Slot {
	case trackers.ConfidenceLabel:
		label.Color, label.Description = "#4b5563", "How sure pointbot is of its estimate"
	case trackers.CarbonLabel:
		label.Color, label.Description = "#2d8a4e", "Grams of CO2 that pointbot's estimate cost"
	default:
		label.Color = shade(float64(s.Scale.Step(mark.Points())) / float64(s.Scale.Len()-1))
		label.Description = "Story points: " + mark.Value
	}
	return label
}

// shade returns a blue, from pale at 0 to dark at 1.
func shade(depth float64) string {
	mix := func(pale, dark float64) int { return int(pale + (dark-pale)*depth) }
	return fmt.Sprintf("#%02x%02x%02x", mix(0xcf, 0x0a), mix(0xe4, 0x30), mix(0xff, 0x85))
}
