package gitea

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	sdk "code.gitea.io/sdk/gitea"

	"pointbot/trackers"
)

var _ trackers.WebhookAdmin = (*Tracker)(nil)

// hookEvents are the events that the bot's webhook must subscribe to.
var hookEvents = []string{"issues", "issue_assign", "issue_label", "issue_milestone", "issue_comment"}

// hook is a webhook that is configured in Gitea.
type hook struct {
	*sdk.Hook
	// wide is true if the webhook belongs to the organisation and not to the repository.
	wide bool
}

func (h hook) url() string { return h.Config["url"] }

// tag returns the trackers.WebhookTag that SetWebhook stored in the hook's branch
// filter. The filter does not apply to issue events. It blocks every push except a
// test delivery, which names the tag as its branch.
func (h hook) tag() string { return h.BranchFilter }

// tagged reports whether SetWebhook created the hook.
func (h hook) tagged() bool { return strings.HasPrefix(h.tag(), trackers.WebhookTagPrefix) }

// fault says why the hook cannot work, as trackers.Webhook.Fault does, or returns "".
func (h hook) fault(currentTag string) string {
	var lacking []string
	for _, event := range hookEvents {
		if !slices.Contains(h.Events, event) {
			lacking = append(lacking, event)
		}
	}
	switch {
	case !h.Active:
		return "is not active"
	case len(lacking) > 0:
		return "lacks the events " + strings.Join(lacking, ", ")
	case h.tagged() && h.tag() != currentTag:
		return "was made with another secret than GITEA_WEBHOOK_SECRET"
	default:
		return ""
	}
}

// hooks lists the webhooks of a repository and of its organisation. It is enough
// that the account may see one of the two lists. Even with an error, it returns the
// webhooks that it could list.
func (t *Tracker) hooks(ctx context.Context, project trackers.Project) ([]hook, error) {
	repoHooks, repoErr := t.listHooks(ctx, repoPath(project), false)
	orgHooks, orgErr := t.listHooks(ctx, orgPath(project), true)
	all := slices.Concat(repoHooks, orgHooks)
	switch {
	case isPermanent(orgErr):
		return all, repoErr
	case orgErr != nil:
		return all, orgErr
	case isPermanent(repoErr):
		return all, nil
	default:
		return all, repoErr
	}
}

// listHooks lists the webhooks of the repository or organisation at ownerPath.
func (t *Tracker) listHooks(ctx context.Context, ownerPath string, wide bool) ([]hook, error) {
	hookList := list[*sdk.Hook]{
		path: ownerPath + "/hooks",
		id:   func(h *sdk.Hook) int64 { return h.ID },
	}
	found, err := hookList.all(ctx, t.api)
	if err != nil {
		return nil, err
	}
	hooks := make([]hook, len(found))
	for i, h := range found {
		hooks[i] = hook{Hook: h, wide: wide}
	}
	return hooks, nil
}

// Webhook finds the webhook that sends the repository's events to a pointbot. Of
// several, it prefers one that was created with the current secret, and then one
// that has no fault.
func (t *Tracker) Webhook(ctx context.Context, project trackers.Project) (trackers.Webhook, error) {
	hooks, err := t.hooks(ctx, project)
	if err != nil {
		return trackers.Webhook{}, err
	}
	hooks = slices.DeleteFunc(hooks, func(h hook) bool { return !strings.Contains(h.url(), "/webhooks/gitea") })
	if len(hooks) == 0 {
		return trackers.Webhook{}, nil
	}
	tag := trackers.WebhookTag(t.secret)
	best := preferredHook(hooks, tag)
	return trackers.Webhook{URL: best.url(), Tagged: best.tagged(), Fault: best.fault(tag)}, nil
}

func preferredHook(hooks []hook, tag string) hook {
	for _, h := range hooks {
		if h.tag() == tag {
			return h
		}
	}
	for _, h := range hooks {
		if h.fault(tag) == "" {
			return h
		}
	}
	return hooks[0]
}

// SetWebhook leaves exactly one correct webhook to the address, and reports whether
// it changed anything. It replaces a wrong webhook instead of editing it, because
// Gitea ignores the secret in an edit.
func (t *Tracker) SetWebhook(ctx context.Context, project trackers.Project, address string, wide bool) (bool, error) {
	hooks, err := t.hooks(ctx, project)
	if err != nil {
		return false, err
	}
	tag := trackers.WebhookTag(t.secret)
	ours := slices.DeleteFunc(hooks, func(h hook) bool { return h.url() != address && h.tag() != tag })

	if slices.ContainsFunc(ours, func(h hook) bool { return h.wide }) {
		// Other repositories depend on the organisation's webhook, so it must stay wide.
		wide = true
	} else if wide {
		// Only an organisation can have a wide webhook.
		wide, err = t.belongsToOrganisation(ctx, project)
		if err != nil {
			return false, err
		}
	}

	correct := slices.IndexFunc(ours, func(h hook) bool {
		sameTarget := h.wide == wide && h.url() == address
		return sameTarget && h.tag() == tag && h.fault(tag) == ""
	})
	changed := false
	if correct < 0 {
		if err := t.createHook(ctx, project, address, wide); err != nil {
			return false, err
		}
		changed = true
	}
	var failures []error
	for i, h := range ours {
		if i != correct {
			failures = append(failures, t.deleteHook(ctx, project, h))
			changed = true
		}
	}
	return changed, errors.Join(failures...)
}

func (t *Tracker) belongsToOrganisation(ctx context.Context, project trackers.Project) (bool, error) {
	owner, _ := splitName(project.Name)
	_, _, err := t.api.sdk(ctx).GetOrg(owner)
	if errors.Is(err, trackers.ErrNotFound) {
		return false, nil
	}
	if err != nil {
		return false, unwrapRefusal(err)
	}
	return true, nil
}

func (t *Tracker) createHook(ctx context.Context, project trackers.Project, address string, wide bool) error {
	owner, repo := splitName(project.Name)
	options := sdk.CreateHookOption{
		Type:         sdk.HookTypeGitea,
		Active:       true,
		BranchFilter: trackers.WebhookTag(t.secret),
		Config:       map[string]string{"url": address, "content_type": "json", "secret": t.secret},
		// Gitea sends a test delivery only to a webhook that subscribes to pushes.
		Events: append([]string{"push"}, hookEvents...),
	}
	if wide {
		_, _, err := t.api.sdk(ctx).CreateOrgHook(owner, options)
		return unwrapRefusal(err)
	}
	_, _, err := t.api.sdk(ctx).CreateRepoHook(owner, repo, options)
	return unwrapRefusal(err)
}

func (t *Tracker) deleteHook(ctx context.Context, project trackers.Project, h hook) error {
	owner, repo := splitName(project.Name)
	if h.wide {
		_, err := t.api.sdk(ctx).DeleteOrgHook(owner, h.ID)
		return unwrapRefusal(err)
	}
	_, err := t.api.sdk(ctx).DeleteRepoHook(owner, repo, h.ID)
	return unwrapRefusal(err)
}

// WebhookSteps says how to fill in Gitea's form for a new webhook.
func (*Tracker) WebhookSteps(address string) string {
	return `As an owner of the repository or its organisation, open Settings > Webhooks > Add Webhook > Gitea:
  Target URL   ` + address + `
  Secret       the value of GITEA_WEBHOOK_SECRET
  Trigger On   Custom Events, and all five under Issue Events`
}

// WebhookBlock explains Gitea's ALLOWED_HOST_LIST setting, which is the usual reason why
// webhooks do not arrive. The bot cannot read that setting through the API. Gitea 1.25 reads
// it from [webhook] and newer versions from [security], so setting both is right for all.
func (*Tracker) WebhookBlock(address string) string {
	const format = "Gitea blocks webhooks to private and loopback addresses unless its app.ini allows them: " +
		"set ALLOWED_HOST_LIST = external,%s under both [webhook] and [security], and restart Gitea. " +
		"If a host's name is not enough there, give its IP address."
	return fmt.Sprintf(format, cmp.Or(hostOf(address), "BOT_HOST"))
}
