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

// The administrators' webhooks are outside the REST API proper. Data Center
// before version 10 has neither this path nor signatures.
const (
	cloudHooks      = "/rest/webhooks/1.0/webhook"
	dataCenterHooks = "/rest/jira-webhook/1.0/webhooks"
)

var hookEvents = []string{
	"jira:issue_created", "jira:issue_updated", "jira:issue_deleted", "comment_created", "comment_updated", "comment_deleted",
}

// hook is a webhook in the spellings of both Cloud and Data Center.
type hook struct {
	Name   string   `json:"name"`
	URL    string   `json:"url"`
	Events []string `json:"events"`

	Self        string `json:"self,omitempty"`
	Enabled     bool   `json:"enabled,omitempty"`
	ExcludeBody bool   `json:"excludeBody,omitempty"`
	Secret      string `json:"secret,omitempty"`
	Filters     struct {
		JQL string `json:"issue-related-events-section"`
	} `json:"filters,omitzero"`

	ID            id                `json:"id,omitempty"`
	Active        bool              `json:"active,omitempty"`
	Configuration hookConfiguration `json:"configuration,omitzero"`
}

type hookConfiguration struct {
	JQL         string `json:"FILTERS"`
	ExcludeBody string `json:"EXCLUDE_BODY"`
	Secret      string `json:"SECRET"`
}

func (h hook) jql() string { return cmp.Or(h.Filters.JQL, h.Configuration.JQL) }

// tagged reports whether SetWebhook made the hook. The tag is its name.
func (h hook) tagged() bool { return strings.HasPrefix(h.Name, trackers.WebhookTagPrefix) }

func (h hook) fault(tag string) string {
	lacking := slices.DeleteFunc(slices.Clone(hookEvents), func(event string) bool { return slices.Contains(h.Events, event) })
	switch {
	case !h.Enabled && !h.Active:
		return "is disabled"
	case h.ExcludeBody || h.Configuration.ExcludeBody == "true":
		return "excludes the body"
	case len(lacking) > 0:
		return "lacks the events " + strings.Join(lacking, ", ")
	case h.tagged() && h.Name != tag:
		return "was made with another secret than JIRA_WEBHOOK_SECRET"
	default:
		return ""
	}
}

func projectJQL(project trackers.Project) string { return "project = " + quote(project.Name) }

// hooks lists the site's webhooks, and returns their path.
func (t *Tracker) hooks(ctx context.Context) (all []hook, at string, err error) {
	self, err := t.account(ctx)
	if err != nil {
		return nil, "", err
	}
	if at = dataCenterHooks; self.onCloud() {
		at = cloudHooks
	}
	err = t.get(ctx, at, nil, &all)
	if hasStatus(err, http.StatusUnauthorized, http.StatusForbidden) {
		err = &trackers.Error{Status: http.StatusForbidden, Message: "only a Jira administrator may manage webhooks, with a token that has no scopes"}
	}
	return all, at, err
}

// Webhook prefers one that was made with the secret, and then one that can work.
func (t *Tracker) Webhook(ctx context.Context, project trackers.Project) (trackers.Webhook, error) {
	hooks, _, err := t.hooks(ctx)
	hooks = slices.DeleteFunc(hooks, func(h hook) bool {
		// A person's JQL is not interpreted, and is taken to cover the project.
		return !strings.Contains(h.URL, "/webhooks/jira") || h.tagged() && h.jql() != "" && h.jql() != projectJQL(project)
	})
	if err != nil || len(hooks) == 0 {
		return trackers.Webhook{}, err
	}
	tag := trackers.WebhookTag(t.secret)
	best := slices.IndexFunc(hooks, func(h hook) bool { return h.Name == tag })
	if best < 0 {
		best = max(slices.IndexFunc(hooks, func(h hook) bool { return h.fault(tag) == "" }), 0)
	}
	address, _, _ := strings.Cut(hooks[best].URL, "?") // The query may hold the secret.
	return trackers.Webhook{URL: address, Tagged: hooks[best].tagged(), Fault: hooks[best].fault(tag)}, nil
}

// SetWebhook makes a webhook for the project, or a wide one for the whole site.
func (t *Tracker) SetWebhook(ctx context.Context, project trackers.Project, address string, wide bool) (bool, error) {
	hooks, at, err := t.hooks(ctx)
	if err != nil {
		return false, err
	}
	tag, jql := trackers.WebhookTag(t.secret), projectJQL(project)
	ours := slices.DeleteFunc(hooks, func(h hook) bool {
		return h.URL != address && h.Name != tag || h.jql() != "" && h.jql() != jql
	})
	if wide || slices.ContainsFunc(ours, func(h hook) bool { return h.jql() == "" }) {
		jql = ""
	}
	good := slices.IndexFunc(ours, func(h hook) bool { return h.URL == address && h.Name == tag && h.jql() == jql && h.fault(tag) == "" })
	if good >= 0 {
		ours = slices.Delete(ours, good, good+1)
	} else if err := t.call(ctx, request{method: http.MethodPost, path: at, body: t.newHook(at, address, jql)}, nil); err != nil {
		return false, err
	}
	for _, old := range ours {
		err = errors.Join(err, t.call(ctx, request{method: http.MethodDelete, path: at + "/" + cmp.Or(string(old.ID), path.Base(old.Self))}, nil))
	}
	return good < 0 || len(ours) > 0, err
}

func (t *Tracker) newHook(at, address, jql string) hook {
	h := hook{Name: trackers.WebhookTag(t.secret), URL: address, Events: hookEvents}
	if at == cloudHooks {
		h.Secret, h.Filters.JQL = t.secret, jql
	} else {
		h.Active, h.Configuration = true, hookConfiguration{JQL: jql, ExcludeBody: "false", Secret: t.secret}
	}
	return h
}

// WebhookSteps describes Jira's form.
func (*Tracker) WebhookSteps(address string) string {
	return `As a Jira administrator, open System > WebHooks and create one:
  URL      ` + address + `
  Secret   the value of JIRA_WEBHOOK_SECRET; if the form has no such field, add ?secret=VALUE to the URL
  JQL      project = KEY, or empty for all projects
  Events   issue created, updated and deleted; comment created, updated and deleted`
}

// WebhookBlock names Cloud's rule for addresses.
func (*Tracker) WebhookBlock(string) string {
	return "Jira Cloud delivers only to a public https:// address, and Data Center only to one that its server can reach."
}

// Ping is an event without a name or an issue.
func (t *Tracker) Ping(ctx context.Context, address string) (*http.Request, error) {
	if t.secret == "" {
		return nil, trackers.ErrNoWebhooks
	}
	const body = "{}"
	ping, err := http.NewRequestWithContext(ctx, http.MethodPost, address, strings.NewReader(body))
	if err == nil {
		ping.Header.Set("X-Hub-Signature", "sha256="+hex.EncodeToString(t.sign([]byte(body))))
	}
	return ping, err
}
