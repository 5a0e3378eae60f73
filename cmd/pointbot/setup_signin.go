package main

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"pointbot/bot"
	"pointbot/trackers"
)

// chooseSignIn turns on signing in, if the tracker offers it and the bot's address in a
// browser is known. That address may differ from the one at which the tracker reaches
// the bot.
func (s *setup) chooseSignIn(ctx context.Context) error {
	if err := s.set("POINTBOT_URL", cmp.Or(s.flags.PageURL, s.settings.URL)); err != nil {
		return err
	}
	if err := s.reload(); err != nil {
		return err
	}
	if s.settings.URL == "" {
		fmt.Println("For sign-in and links to the pages, run pointbot setup with --page-url.")
		return nil
	}
	_, offered := s.tracker.(trackers.SignIn)
	registered := s.settings.oauthClient().id != ""
	if !offered || registered {
		return nil
	}
	return s.registerSignIn(ctx)
}

// registerSignIn creates the bot's OAuth2 application on the tracker, and stores its id
// and secret. If the tracker refuses, it prints how to do that by hand, and setup goes on.
func (s *setup) registerSignIn(ctx context.Context) error {
	admin, err := s.adminTracker()
	if err != nil {
		return err
	}
	// admin is of the same kind as s.tracker, which offers signing in.
	signIn, _ := admin.(trackers.SignIn)
	redirect := strings.TrimRight(s.settings.URL, "/") + bot.SignInPath
	id, secret, err := signIn.Register(ctx, redirect)
	if err != nil {
		fmt.Printf("Signing in could not be set up (%v).\n", err)
		fmt.Printf("Pass %s with the scope write:user, or do it by hand. %s\n",
			s.kind.adminTokenFlag(), signIn.RegisterSteps(redirect))
		return nil
	}
	fmt.Printf("People can sign in at %s.\n", s.settings.URL)
	if err := s.set(s.kind.Variable("OAUTH_CLIENT_ID"), id); err != nil {
		return err
	}
	return s.set(s.kind.Variable("OAUTH_CLIENT_SECRET"), secret)
}
