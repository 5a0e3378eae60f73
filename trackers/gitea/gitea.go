// Package gitea adapts Gitea to the trackers vocabulary: webhooks in, API
// calls out, and the bot's comment in Gitea's Markdown.
package gitea

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"strings"
	"sync"
	"time"

	sdk "code.gitea.io/sdk/gitea"
	"github.com/patrickmn/go-cache"

	"pointbot/trackers"
)

// Options say where Gitea is and how to talk to it.
type Options struct {
	URL   string
	Token string
	// WebhookSecret signs webhooks. Without it none is accepted.
	WebhookSecret string
	// PointsLabel is the team's pattern; by default "points/{n}".
	PointsLabel string
}

// Tracker is one Gitea server.
type Tracker struct {
	api    api
	secret string
	// pattern is the points label of projects whose spelling names none.
	pattern string
	// spelling is a pointer so that Tracker stays comparable, as it was released.
	spelling *func(trackers.Project) trackers.Spelling
	// repositories spares a look-up for each of the reads around one write.
	repositories *cache.Cache
	// creating keeps two workers from creating the same label twice.
	creating sync.Mutex
}

var (
	_ trackers.Tracker = (*Tracker)(nil)
	_ trackers.Reactor = (*Tracker)(nil)
	_ trackers.Speller = (*Tracker)(nil)
)

// repositoryLife bounds how stale a repository's visibility can be.
const repositoryLife = 2 * time.Second

// New returns a Tracker. It makes no request.
func New(options Options) (*Tracker, error) {
	if options.URL == "" || options.Token == "" {
		return nil, errors.New("GITEA_URL and GITEA_TOKEN must both be set")
	}
	return &Tracker{
		api:          newAPI(strings.TrimRight(options.URL, "/"), options.Token),
		secret:       options.WebhookSecret,
		pattern:      cmp.Or(options.PointsLabel, "points/{n}"),
		spelling:     new(func(trackers.Project) trackers.Spelling { return trackers.Spelling{} }),
		repositories: cache.New(repositoryLife, time.Minute),
	}, nil
}

// Name returns "gitea".
func (*Tracker) Name() string { return "gitea" }

// SpellWith gives each project its own points labels.
func (t *Tracker) SpellWith(spelling func(trackers.Project) trackers.Spelling) {
	t.spelling = &spelling
}

func (t *Tracker) labels(project trackers.Project) trackers.Labels {
	spelling := (*t.spelling)(project)
	return trackers.Labels{Points: cmp.Or(spelling.Pattern, t.pattern), Separator: "/", Scale: spelling.Scale}
}

// Self returns the token's account.
func (t *Tracker) Self(ctx context.Context) (trackers.User, error) {
	self, _, err := t.api.sdk(ctx).GetMyUserInfo()
	return user(self), plain(err)
}

func user(account *sdk.User) trackers.User {
	if account == nil {
		return trackers.User{}
	}
	return trackers.User{ID: formatID(account.ID), Login: account.UserName}
}

func formatID(id int64) string { return strconv.FormatInt(id, 10) }
