package gitea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

var _ trackers.WebhookAdmin = (*Tracker)(nil)

var hookEvents = []string{"issues", "issue_assign", "issue_label", "issue_milestone", "issue_comment"}

// hook is a webhook of a repository, or of its organisation.
type hook struct {
	*sdk.Hook
	wide bool
}

func (h hook) url() string { return h.Config["url"] }

// tagged reports whether SetWebhook made the hook. The tag is its branch
// filter, which issue events pass, and of pushes only a test delivery.
func (h hook) tagged() bool { return strings.HasPrefix(h.BranchFilter, trackers.WebhookTagPrefix) }

func (h hook) fault(tag string) string {
	lacking := slices.DeleteFunc(slices.Clone(hookEvents), func(event string) bool { return slices.Contains(h.Events, event) })
	switch {
	case !h.Active:
		return "is not active"
	case len(lacking) > 0:
		return "lacks the events " + strings.Join(lacking, ", ")
	case h.tagged() && h.BranchFilter != tag:
		return "was made with another secret than GITEA_WEBHOOK_SECRET"
	default:
		return ""
	}
}

// hooks lists the webhooks that fire for a repository. It fails if the account
// may see neither the repository's nor the organisation's.
func (t *Tracker) hooks(ctx context.Context, project trackers.Project) ([]hook, error) {
	own, ownErr := t.listHooks(ctx, repoPath(project), false)
	shared, err := t.listHooks(ctx, orgPath(project), true)
	if denied(err) || !denied(ownErr) && err == nil {
		err = ownErr
	}
	return append(own, shared...), err
}

func (t *Tracker) listHooks(ctx context.Context, path string, wide bool) ([]hook, error) {
	found, err := list[*sdk.Hook]{path: path + "/hooks", id: func(h *sdk.Hook) int64 { return h.ID }}.all(ctx, t.api)
	all := make([]hook, len(found))
	for i := range found {
		all[i] = hook{found[i], wide}
	}
	return all, err
}

// Webhook prefers one that was made with the secret, and then one that can work.
func (t *Tracker) Webhook(ctx context.Context, project trackers.Project) (trackers.Webhook, error) {
	hooks, err := t.hooks(ctx, project)
	tag := trackers.WebhookTag(t.secret)
	hooks = slices.DeleteFunc(hooks, func(h hook) bool { return !strings.Contains(h.url(), "/webhooks/gitea") })
	if err != nil || len(hooks) == 0 {
		return trackers.Webhook{}, err
	}
	best := slices.IndexFunc(hooks, func(h hook) bool { return h.BranchFilter == tag })
	if best < 0 {
		best = max(slices.IndexFunc(hooks, func(h hook) bool { return h.fault(tag) == "" }), 0)
	}
	return trackers.Webhook{URL: hooks[best].url(), Tagged: hooks[best].tagged(), Fault: hooks[best].fault(tag)}, nil
}

// SetWebhook updates a webhook by replacing it, because Gitea ignores the
// secret in an edit.
func (t *Tracker) SetWebhook(ctx context.Context, project trackers.Project, address string, wide bool) (bool, error) {
	hooks, err := t.hooks(ctx, project)
	if err != nil {
		return false, err
	}
	tag := trackers.WebhookTag(t.secret)
	ours := slices.DeleteFunc(hooks, func(h hook) bool { return h.url() != address && h.BranchFilter != tag })
	// An organisation's webhook serves other repositories, so it stays one.
	hasWide := slices.ContainsFunc(ours, func(h hook) bool { return h.wide })
	if wide && !hasWide {
		if wide, err = t.inOrganisation(ctx, project); err != nil {
			return false, err
		}
	}
	wide = wide || hasWide
	good := slices.IndexFunc(ours, func(h hook) bool {
		return h.wide == wide && h.url() == address && h.BranchFilter == tag && h.fault(tag) == ""
	})
	if good >= 0 {
		ours = slices.Delete(ours, good, good+1)
	} else if err := t.createHook(ctx, project, address, wide); err != nil {
		return false, err
	}
	for _, old := range ours {
		err = errors.Join(err, t.deleteHook(ctx, project, old))
	}
	return good < 0 || len(ours) > 0, err
}

func (t *Tracker) inOrganisation(ctx context.Context, project trackers.Project) (bool, error) {
	owner, _ := split(project.Name)
	_, _, err := t.api.sdk(ctx).GetOrg(owner)
	if errors.Is(err, trackers.ErrNotFound) {
		return false, nil
	}
	return err == nil, plain(err)
}

func (t *Tracker) createHook(ctx context.Context, project trackers.Project, address string, wide bool) (err error) {
	owner, repo := split(project.Name)
	options := sdk.CreateHookOption{
		Type: sdk.HookTypeGitea, Active: true, BranchFilter: trackers.WebhookTag(t.secret),
		Config: map[string]string{"url": address, "content_type": "json", "secret": t.secret},
		// Gitea sends a test delivery only to a webhook that takes pushes.
		Events: append([]string{"push"}, hookEvents...),
	}
	if wide {
		_, _, err = t.api.sdk(ctx).CreateOrgHook(owner, options)
	} else {
		_, _, err = t.api.sdk(ctx).CreateRepoHook(owner, repo, options)
	}
	return plain(err)
}

func (t *Tracker) deleteHook(ctx context.Context, project trackers.Project, h hook) (err error) {
	if owner, repo := split(project.Name); h.wide {
		_, err = t.api.sdk(ctx).DeleteOrgHook(owner, h.ID)
	} else {
		_, err = t.api.sdk(ctx).DeleteRepoHook(owner, repo, h.ID)
	}
	return plain(err)
}

// WebhookSteps describes Gitea's form.
func (*Tracker) WebhookSteps(address string) string {
	return `As an owner of the repository or its organisation, open Settings > Webhooks > Add Webhook > Gitea:
  Target URL   ` + address + `
  Secret       the value of GITEA_WEBHOOK_SECRET
  Trigger On   Custom Events, and all five under Issue Events`
}

// WebhookBlock describes ALLOWED_HOST_LIST, which the API does not show.
func (*Tracker) WebhookBlock(address string) string {
	var host string
	if parsed, err := url.Parse(address); err == nil {
		host = parsed.Hostname()
	}
	return fmt.Sprintf("Gitea blocks webhooks to private and loopback addresses unless its app.ini allows them: "+
		"under [webhook], set ALLOWED_HOST_LIST = external,%s and restart Gitea.", cmp.Or(host, "BOT_HOST"))
}
