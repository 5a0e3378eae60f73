package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pointbot/bot"
	"pointbot/trackers"
)

// chooseSignIn turns on signing in, once the bot's address in a browser is known.
// That may differ from the address at which the tracker reaches it.
func (s *setup) chooseSignIn(ctx context.Context) error {
	s.set("POINTBOT_URL", cmp.Or(s.PageURL, s.settings.URL))
	if err := s.reload(); err != nil {
		return err
	}
	signIn, offered := s.tracker.(trackers.SignIn)
	switch {
	case s.settings.URL == "":
		fmt.Println("For sign-in and links to the pages, run pointbot setup with --page-url.")
		return nil
	case !offered || s.settings.oauthClient().id != "":
		return nil
	}
	admins, err := s.settings.adminTrackers(s.admins)
	if err != nil {
		return err
	}
	if admin, ok := s.among(admins).(trackers.SignIn); ok {
		signIn = admin
	}
	redirect := strings.TrimRight(s.settings.URL, "/") + bot.SignInPath
	id, secret, err := signIn.Register(ctx, redirect)
	if err != nil {
		fmt.Printf("Signing in could not be set up (%v).\nPass --%s-admin-token with the scope write:user, or do it by hand. %s\n", err, s.kind.Name, signIn.RegisterSteps(redirect))
		return nil
	}
	fmt.Printf("People can sign in at %s.\n", s.settings.URL)
	s.set(s.kind.Variable("OAUTH_CLIENT_ID"), id)
	s.set(s.kind.Variable("OAUTH_CLIENT_SECRET"), secret)
	return nil
}
