// Package jira adapts Jira Cloud and Jira Data Center to trackers.Tracker,
// through version 2 of the REST API, which both serve.
package jira

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	gojira "github.com/andygrunwald/go-jira"
	"github.com/patrickmn/go-cache"

	"pointbot/trackers"
)

const (
	// scopedGateway is the only address at which Cloud accepts scoped tokens.
	scopedGateway  = "https://api.atlassian.com/ex/jira/"
	requestTimeout = time.Minute
	// keep is how long the site's configuration is taken to stand still.
	keep = 10 * time.Minute
)

// Options say where Jira is and how to use it.
type Options struct {
	// URL is the site's address, as people open it.
	URL string
	// User is the email address that goes with a Cloud API token. Without
	// one, Token is sent as a bearer token.
	User  string
	Token string
	// WebhookSecret proves a webhook's origin. Without one, all are refused.
	WebhookSecret string
	// PointsField is the id or name of the field that estimates go into. By
	// default it is each project's story points field.
	PointsField string
	// CloudID is the site's id, which scoped Cloud tokens need.
	CloudID string
	// PointsLabel is the team's pattern for the points label. The default,
	// "points/{n}", is spelt "points-{n}" on Jira.
	PointsLabel string
}

// Tracker is one Jira site.
type Tracker struct {
	client     *gojira.Client
	siteURL    string
	secret     string
	namedField string
	// pattern is the points label of projects whose spelling names none.
	pattern string
	// spelling is a pointer so that Tracker stays comparable, as it was released.
	spelling *func(trackers.Project) trackers.Spelling

	// self is the account as Jira last described it.
	self atomic.Pointer[user]
	// known holds what was learned of the site and its projects, and nothing
	// of single issues.
	known *cache.Cache
}

var (
	_ trackers.Tracker = (*Tracker)(nil)
	_ trackers.Speller = (*Tracker)(nil)
)

// New returns a Tracker. It makes no request.
func New(options Options) (*Tracker, error) {
	site, err := url.Parse(strings.TrimSpace(options.URL))
	if err != nil || site.Host == "" || site.Scheme != "http" && site.Scheme != "https" {
		return nil, errors.New("JIRA_URL must be the site's address, such as https://example.atlassian.net")
	}
	if site.User != nil {
		return nil, errors.New("JIRA_URL must not hold credentials: put them in JIRA_USER and JIRA_TOKEN")
	}
	if options.Token == "" {
		return nil, errors.New("JIRA_TOKEN is not set: create an API token on Cloud, or a personal access token on Data Center")
	}
	site.RawQuery, site.Fragment = "", ""
	if strings.HasSuffix(site.Hostname(), ".atlassian.net") {
		site.Path = "" // A Cloud site has no context path; this is a pasted page.
	}
	siteURL := strings.TrimRight(site.String(), "/")
	api := siteURL
	if options.CloudID != "" {
		api = scopedGateway + url.PathEscape(options.CloudID)
	}
	client, err := gojira.NewClient(httpClient(options), api)
	if err != nil {
		return nil, fmt.Errorf("JIRA_URL: %w", err)
	}
	return &Tracker{
		client:     client,
		siteURL:    siteURL,
		secret:     options.WebhookSecret,
		namedField: strings.TrimSpace(options.PointsField),
		pattern:    options.PointsLabel,
		spelling:   new(func(trackers.Project) trackers.Spelling { return trackers.Spelling{} }),
		known:      cache.New(keep, 0),
	}, nil
}

// httpClient follows no redirect: one would turn a write into a read that
// reports success, and would take the token to wherever it points.
func httpClient(options Options) *http.Client {
	var transport http.RoundTripper = &gojira.BearerAuthTransport{Token: options.Token}
	if options.User != "" {
		transport = &gojira.BasicAuthTransport{Username: options.User, Password: options.Token}
	}
	return &http.Client{
		Transport:     transport,
		Timeout:       requestTimeout,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}
}

// labelPattern spells a pattern for Jira, whose labels cannot hold spaces.
func labelPattern(pattern string) string {
	if pattern == "points/{n}" {
		pattern = ""
	}
	return cmp.Or(strings.Join(strings.Fields(pattern), "-"), "points-{n}")
}

// SpellWith gives each project its own points labels.
func (t *Tracker) SpellWith(spelling func(trackers.Project) trackers.Spelling) {
	t.spelling = &spelling
}

func (t *Tracker) labels(project trackers.Project) trackers.Labels {
	spelling := (*t.spelling)(project)
	return trackers.Labels{Points: labelPattern(cmp.Or(spelling.Pattern, t.pattern)), Separator: "-", Scale: spelling.Scale}
}

// Name returns "jira".
func (*Tracker) Name() string { return "jira" }

// Self asks Jira whose token it is, so it also proves that the token works.
func (t *Tracker) Self(ctx context.Context) (trackers.User, error) {
	var self user
	if err := t.send(ctx, request{method: http.MethodGet, path: "myself"}, &self); err != nil {
		return trackers.User{}, err
	}
	if self.user().ID == "" {
		return trackers.User{}, t.tokenError()
	}
	t.self.Store(&self)
	return self.user(), nil
}

// account returns the bot's account, and asks for it only once.
func (t *Tracker) account(ctx context.Context) (user, error) {
	if t.self.Load() == nil {
		if _, err := t.Self(ctx); err != nil {
			return user{}, err
		}
	}
	return *t.self.Load(), nil
}

// recall returns what is known under a key.
func recall[T any](t *Tracker, key string) (T, bool) {
	entry, _ := t.known.Get(key)
	value, ok := entry.(T)
	return value, ok
}
