package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"strings"

	"pointbot/trackers"
)

// chooseTracker settles the kind of tracker, its address and the bot's account, and
// checks that they work together.
func (s *setup) chooseTracker(ctx context.Context) error {
	kind, err := s.askKind(ctx)
	if err != nil {
		return err
	}
	s.kind = kind
	oldAddress := s.dotenv.Get(kind.Variable("URL"))
	address, err := s.ask(ctx, question{
		text:     "Its address",
		flag:     "--url",
		given:    s.flags.URL,
		fallback: oldAddress,
	})
	if err != nil {
		return err
	}
	if err := s.chooseUser(ctx); err != nil {
		return err
	}
	if err := s.set(kind.Variable("URL"), address); err != nil {
		return err
	}
	moved := oldAddress != "" && strings.TrimRight(oldAddress, "/") != strings.TrimRight(address, "/")
	if err := s.chooseToken(ctx, moved); err != nil {
		return err
	}
	if err := s.choosePublicURL(); err != nil {
		return err
	}
	if err := s.reload(); err != nil {
		return err
	}
	self, err := s.tracker.Self(ctx)
	if err != nil {
		return err
	}
	fmt.Printf("Signed in to %s as %s.\n", address, self.Login)
	s.printSiteWarnings(ctx)
	return nil
}

// choosePublicURL settles the tracker's address in a browser, if the flag gives one.
func (s *setup) choosePublicURL() error {
	if s.flags.PublicURL != "" && !s.kind.hasPublicURL {
		return usagef("--public-url is not for %s: give its address in a browser as --url", s.kind.title)
	}
	return s.set(s.kind.Variable("PUBLIC_URL"), s.flags.PublicURL)
}

// printSiteWarnings prints what the tracker finds doubtful in its settings.
func (s *setup) printSiteWarnings(ctx context.Context) {
	inspector, ok := s.tracker.(trackers.SiteInspector)
	if !ok {
		return
	}
	for _, finding := range inspector.InspectSite(ctx) {
		if finding.Verdict != trackers.OK {
			fmt.Println(finding.Text)
		}
	}
}

func (s *setup) askKind(ctx context.Context) (trackerKind, error) {
	names := joinKinds(" or ", kindName)
	name, err := s.ask(ctx, question{
		text:     "Tracker (" + names + ")",
		given:    s.flags.Tracker,
		fallback: s.likelyKind().Name,
	})
	if err != nil {
		return trackerKind{}, err
	}
	for _, kind := range kinds {
		if strings.EqualFold(kind.Name, name) {
			return kind, nil
		}
	}
	return trackerKind{}, usagef("--tracker must be %s, not %q", names, name)
}

// likelyKind guesses the kind of tracker: from --url and --user, or else from the form
// of --projects, or else from which tracker already has a token.
func (s *setup) likelyKind() trackerKind {
	for _, kind := range kinds {
		isHosted := kind.HostedAt != "" && strings.Contains(s.flags.URL, kind.HostedAt)
		takesUser := s.flags.User != "" && kind.UserQuestion != ""
		if isHosted || takesUser {
			return kind
		}
	}
	if projects := s.flags.Projects; projects != "" && projects != "*" {
		for _, kind := range kinds {
			if kind.Names(projects) {
				return kind
			}
		}
	}
	for _, kind := range kinds {
		if s.settings.Connection(kind.Kind).Token != "" {
			return kind
		}
	}
	return kinds[0]
}

// chooseUser settles the user that the bot's token belongs to, and the site's id, on a
// tracker that may need them.
func (s *setup) chooseUser(ctx context.Context) error {
	if s.kind.UserQuestion == "" {
		return nil
	}
	before := s.connection()
	err := s.askAndSet(ctx, s.kind.Variable("USER"), question{
		text:     s.kind.UserQuestion,
		given:    s.flags.User,
		fallback: before.User,
		optional: true,
	})
	if err != nil {
		return err
	}
	return s.set(s.kind.Variable("CLOUD_ID"), cmp.Or(s.flags.CloudID, before.CloudID))
}

// chooseToken settles the bot's token. moved says that the tracker's address has changed.
// The stored token was then made for another server, and must not be sent to this one.
func (s *setup) chooseToken(ctx context.Context, moved bool) error {
	variable := s.kind.Variable("TOKEN")
	fallback := s.connection().Token
	if moved && os.Getenv(variable) == "" {
		fallback = ""
	}
	return s.askAndSet(ctx, variable, question{
		text:     "The bot account's token",
		flag:     "--token",
		given:    s.flags.Token,
		fallback: fallback,
		secret:   true,
	})
}
