package jira

import (
	"cmp"
	"context"
	"encoding/hex"
	"errors"
	"net/http"
	"path"
	"slices"
	"strings"

	"pointbot/trackers"
)

var _ trackers.WebhookAdmin = (*Tracker)(nil)

// These are the paths of the API for managing webhooks, which is not under rest/api/2.
// Before version 10, Data Center does not have this path, and cannot sign webhooks.
const (
	cloudHooksPath      = "/rest/webhooks/1.0/webhook"
	dataCenterHooksPath = "/rest/jira-webhook/1.0/webhooks"
)

// hookEvents are the events that the bot's webhook must subscribe to.
var hookEvents = []string{
	"jira:issue_created",
	"jira:issue_updated",
	"jira:issue_deleted",
	"comment_created",
	"comment_updated",
	"comment_deleted",
}

// hook is a webhook that is configured in Jira.
type hook struct {
	// In a webhook that SetWebhook created, Name is the trackers.WebhookTag of its secret.
	Name   string   `json:"name"`
	URL    string   `json:"url"`
	Events []string `json:"events"`

	// Cloud uses these fields. Self is the webhook's URL in the API, and ends in its id.
	Self        string `json:"self,omitempty"`
	Enabled     bool   `json:"enabled,omitempty"`
	ExcludeBody bool   `json:"excludeBody,omitempty"`
	Secret      string `json:"secret,omitempty"`
	Filters     struct {
		JQL string `json:"issue-related-events-section"`
	} `json:"filters,omitzero"`

	// Data Center uses these fields for the same things.
	ID            id                `json:"id,omitempty"`
	Active        bool              `json:"active,omitempty"`
	Configuration hookConfiguration `json:"configuration,omitzero"`
}

type hookConfiguration struct {
	JQL         string `json:"FILTERS"`
	ExcludeBody string `json:"EXCLUDE_BODY"`
	Secret      string `json:"SECRET"`
}

func (h hook) id() string { return cmp.Or(string(h.ID), path.Base(h.Self)) }

// jql returns the query that selects the issues for which the hook is sent.
func (h hook) jql() string { return cmp.Or(h.Filters.JQL, h.Configuration.JQL) }

// wide reports whether the hook is sent for every project on the site.
func (h hook) wide() bool { return h.jql() == "" }

// covers reports whether the hook is wide, or has the JQL that SetWebhook gives the project.
func (h hook) covers(project trackers.Project) bool {
	return h.wide() || h.jql() == projectJQL(project.Name)
}

// tagged reports whether SetWebhook created the hook.
func (h hook) tagged() bool { return strings.HasPrefix(h.Name, trackers.WebhookTagPrefix) }

// fault says why the hook cannot work, as trackers.Webhook.Fault does, or returns "".
func (h hook) fault(currentTag string) string {
	var lacking []string
	for _, event := range hookEvents {
		if !slices.Contains(h.Events, event) {
			lacking = append(lacking, event)
		}
	}
	switch {
	case !h.Enabled && !h.Active:
		return "is disabled"
	case h.ExcludeBody || h.Configuration.ExcludeBody == "true":
		return "excludes the body"
	case len(lacking) > 0:
		return "lacks the events " + strings.Join(lacking, ", ")
	case h.tagged() && h.Name != currentTag:
		return "was made with another secret than JIRA_WEBHOOK_SECRET"
	default:
		return ""
	}
}

// hooks lists the site's webhooks. It also returns the API path under which they are managed.
func (t *Tracker) hooks(ctx context.Context) (all []hook, apiPath string, err error) {
	self, err := t.account(ctx)
	if err != nil {
		return nil, "", err
	}
	apiPath = dataCenterHooksPath
	if self.onCloud() {
		apiPath = cloudHooksPath
	}
	err = t.get(ctx, apiPath, nil, &all)
	if hasStatus(err, http.StatusUnauthorized, http.StatusForbidden) {
		return nil, "", &trackers.Error{
			Status:  http.StatusForbidden,
			Message: "only a Jira administrator may manage webhooks, with a token that has no scopes",
		}
	}
	if err != nil {
		return nil, "", err
	}
	return all, apiPath, nil
}

// Webhook finds the webhook that sends the project's events to a pointbot. Of
// several, it prefers one that was created with the current secret, and then one
// that has no fault.
func (t *Tracker) Webhook(ctx context.Context, project trackers.Project) (trackers.Webhook, error) {
	hooks, _, err := t.hooks(ctx)
	if err != nil {
		return trackers.Webhook{}, err
	}
	var candidates []hook
	for _, h := range hooks {
		// The bot cannot interpret JQL that a person wrote, and assumes that it includes the project.
		includesProject := !h.tagged() || h.covers(project)
		if includesProject && strings.Contains(h.URL, "/webhooks/jira") {
			candidates = append(candidates, h)
		}
	}
	if len(candidates) == 0 {
		return trackers.Webhook{}, nil
	}
	tag := trackers.WebhookTag(t.secret)
	best := preferredHook(candidates, tag)
	// The URL's query is left out, because it may contain the secret.
	address, _, _ := strings.Cut(best.URL, "?")
	return trackers.Webhook{URL: address, Tagged: best.tagged(), Fault: best.fault(tag)}, nil
}

func preferredHook(hooks []hook, tag string) hook {
	for _, h := range hooks {
		if h.Name == tag {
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

// SetWebhook leaves exactly one correct webhook to the address, for the project or,
// if wide is true, for the whole site. It reports whether it changed anything.
func (t *Tracker) SetWebhook(ctx context.Context, project trackers.Project, address string, wide bool) (bool, error) {
	hooks, apiPath, err := t.hooks(ctx)
	if err != nil {
		return false, err
	}
	tag := trackers.WebhookTag(t.secret)
	var ours []hook
	for _, h := range hooks {
		forThisBot := h.URL == address || h.Name == tag
		if forThisBot && h.covers(project) {
			ours = append(ours, h)
		}
	}
	jql := projectJQL(project.Name)
	// Other projects depend on an existing wide webhook, so it must stay wide.
	if wide || slices.ContainsFunc(ours, hook.wide) {
		jql = ""
	}

	correct := slices.IndexFunc(ours, func(h hook) bool {
		sameTarget := h.URL == address && h.jql() == jql
		return sameTarget && h.Name == tag && h.fault(tag) == ""
	})
	changed := false
	if correct < 0 {
		create := request{method: http.MethodPost, path: apiPath, body: t.newHook(apiPath, address, jql)}
		if err := t.call(ctx, create, nil); err != nil {
			return false, err
		}
		changed = true
	}
	var failures []error
	for i, h := range ours {
		if i != correct {
			remove := request{method: http.MethodDelete, path: apiPath + "/" + h.id()}
			failures = append(failures, t.call(ctx, remove, nil))
			changed = true
		}
	}
	return changed, errors.Join(failures...)
}

// newHook describes a new webhook in the form that the API at apiPath expects.
func (t *Tracker) newHook(apiPath, address, jql string) hook {
	h := hook{Name: trackers.WebhookTag(t.secret), URL: address, Events: hookEvents}
	if apiPath == cloudHooksPath {
		h.Secret = t.secret
		h.Filters.JQL = jql
	} else {
		h.Active = true
		h.Configuration = hookConfiguration{JQL: jql, ExcludeBody: "false", Secret: t.secret}
	}
	return h
}

// WebhookSteps says how to fill in Jira's form for a new webhook.
func (*Tracker) WebhookSteps(address string) string {
	return `As a Jira administrator, open System > WebHooks and create one:
  URL      ` + address + `
  Secret   the value of JIRA_WEBHOOK_SECRET; if the form has no such field, add ?secret=VALUE to the URL
  JQL      project = KEY, or empty for all projects
  Events   issue created, updated and deleted; comment created, updated and deleted`
}

// WebhookBlock says which addresses Jira can deliver webhooks to.
func (*Tracker) WebhookBlock(string) string {
	return "Jira Cloud delivers only to a public https:// address, " +
		"and Data Center only to one that its server can reach."
}

// Ping builds a signed webhook with an empty body, which the bot accepts and ignores.
func (t *Tracker) Ping(ctx context.Context, address string) (*http.Request, error) {
	if t.secret == "" {
		return nil, trackers.ErrNoWebhooks
	}
	const body = "{}"
	ping, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(body))
	if err != nil {
		return nil, err
	}
	ping.Header.Set("X-Hub-Signature", "sha256="+hex.EncodeToString(t.sign([]byte(body))))
	return ping, nil
}
