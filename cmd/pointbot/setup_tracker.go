package main

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"slices"
	"strings"
)

// likelyKind goes by the flags, and then by the only tracker that has a token.
func (s *setup) likelyKind() trackerKind {
	for _, fits := range []func(trackerKind) bool{
		func(kind trackerKind) bool {
			return kind.HostedAt != "" && strings.Contains(s.URL, kind.HostedAt) || s.User != "" && kind.UserQuestion != ""
		},
		func(kind trackerKind) bool { return s.Projects != "" && s.Projects != "*" && kind.Names(s.Projects) },
		func(kind trackerKind) bool { return s.settings.Connection(kind.Kind).Token != "" },
	} {
		if i := slices.IndexFunc(kinds, fits); i >= 0 {
			return kinds[i]
		}
	}
	return kinds[0]
}

// chooseTracker gets an address and a token that work together.
func (s *setup) chooseTracker(ctx context.Context) error {
	names := joinKinds(" or ", kindName)
	name := s.ask(ctx, question{text: "Tracker (" + names + ")", given: s.Tracker, usual: s.likelyKind().Name})
	i := slices.IndexFunc(kinds, func(kind trackerKind) bool { return strings.EqualFold(kind.Name, name) })
	if i < 0 {
		return usagef("--tracker must be %s, not %q", names, name)
	}
	s.kind = kinds[i]
	before, known := s.settings.Connection(s.kind.Kind), s.dotenv.Get(s.kind.Variable("URL"))
	address := s.ask(ctx, question{text: "Its address", flag: "--url", given: s.URL, usual: known})
	if s.kind.UserQuestion != "" {
		s.set(s.kind.Variable("USER"), s.ask(ctx, question{text: s.kind.UserQuestion, given: s.User, usual: before.User, optional: true}))
		s.set(s.kind.Variable("CLOUD_ID"), cmp.Or(s.CloudID, before.CloudID))
	}
	if known != "" && strings.TrimRight(known, "/") != strings.TrimRight(address, "/") && os.Getenv(s.kind.Variable("TOKEN")) == "" {
		before.Token = "" // It was made for another server.
	}
	s.set(s.kind.Variable("URL"), address)
	s.set(s.kind.Variable("TOKEN"), s.ask(ctx, question{text: "The bot account's token", flag: "--token", given: s.Token, usual: before.Token, secret: true}))
	if err := s.reload(); err != nil {
		return err
	}
	self, err := s.tracker.Self(ctx)
	if err == nil {
		fmt.Printf("Signed in to %s as %s.\n", address, self.Login)
	}
	return err
}
