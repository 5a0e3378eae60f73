package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"

	"pointbot/bot"
	"pointbot/trackers"
)

// choosePageURL settles the bot's address in a browser, which signing in and links need.
// It may differ from the address at which the tracker reaches the bot.
func (s *setup) choosePageURL(context.Context) error {
	if err := s.set("POINTBOT_URL", cmp.Or(s.flags.PageURL, s.settings.URL)); err != nil {
		return err
	}
	if err := s.reload(); err != nil {
		return err
	}
	if s.settings.URL == "" {
		fmt.Println("For sign-in and links to the pages, run pointbot setup with --page-url.")
	}
	return nil
}

// setUpSignIn makes sure that the tracker has an OAuth2 application for the bot's present
// address, if it offers signing in. Where the tracker refuses a change, it prints how to
// make that by hand, and setup goes on.
func (s *setup) setUpSignIn(ctx context.Context) error {
	if s.settings.URL == "" {
		return nil
	}
	client := s.settings.oauthClient()
	application := trackers.Application{
		ID:       client.id,
		Secret:   client.secret,
		Redirect: strings.TrimRight(s.settings.URL, "/") + bot.SignInPath,
	}
	checker, offered := s.tracker.(trackers.ApplicationAdmin)
	if !offered {
		s.remindOfOtherSignIn()
		return nil
	}
	if application.ID == "" {
		return s.registerApplication(ctx, application.Redirect)
	}
	err := checker.CheckApplication(ctx, application)
	switch {
	case err == nil:
		fmt.Println("Signing in is up to date.")
		return nil
	case errors.Is(err, trackers.ErrUnknownApplication):
		return s.registerApplication(ctx, application.Redirect)
	case errors.Is(err, trackers.ErrWrongRedirect), errors.Is(err, trackers.ErrApplicationSecret):
		return s.updateApplication(ctx, application, err)
	default:
		return fmt.Errorf("checking the OAuth2 application: %w", err)
	}
}

// remindOfOtherSignIn is for a run that gives the bot's address while it sets up a tracker
// which people do not sign in with. The other tracker's application may then be out of date.
func (s *setup) remindOfOtherSignIn() {
	if s.flags.PageURL != "" && s.settings.oauthClient().id != "" {
		fmt.Println("If --page-url is new, run pointbot setup for the tracker that people sign in with, too.")
	}
}

// registerApplication creates the bot's OAuth2 application, and saves its id and secret.
func (s *setup) registerApplication(ctx context.Context, redirect string) error {
	admin, err := s.adminTracker()
	if err != nil {
		return err
	}
	// admin is of the same kind as s.tracker, which offers signing in.
	signIn, _ := admin.(trackers.SignIn)
	if err := s.checkSavable("OAUTH_CLIENT_ID", "OAUTH_CLIENT_SECRET"); err != nil {
		fmt.Printf("Signing in could not be set up (%v). %s\n", err, signIn.RegisterSteps(redirect))
		return nil
	}
	id, secret, err := signIn.Register(ctx, redirect)
	if err != nil {
		fmt.Printf("Signing in could not be set up (%v).\n", err)
		fmt.Printf("Pass %s with the scope write:user, or do it by hand. %s\n",
			s.kind.adminTokenFlag(), signIn.RegisterSteps(redirect))
		return nil
	}
	return s.saveApplication(id, secret)
}

// updateApplication corrects a fault of the bot's OAuth2 application, and saves its new secret.
func (s *setup) updateApplication(ctx context.Context, application trackers.Application, fault error) error {
	tracker, err := s.adminTracker()
	if err != nil {
		return err
	}
	admin, _ := tracker.(trackers.ApplicationAdmin)
	const broken = "People cannot sign in: %v. Setup could not correct it (%v).\n"
	// The update ends the old secret, so it must be certain that the new one can take its place.
	if err := s.checkSavable("OAUTH_CLIENT_SECRET"); err != nil {
		fmt.Printf(broken, fault, err)
		fmt.Println(admin.UpdateSteps(application))
		return nil
	}
	secret, err := admin.UpdateApplication(ctx, application)
	if err != nil {
		fmt.Printf(broken, fault, err)
		fmt.Printf("Pass its owner's token as %s, with the scope write:user, or do it by hand. %s\n",
			s.kind.adminTokenFlag(), admin.UpdateSteps(application))
		return nil
	}
	fmt.Println("Updated the OAuth2 application. It has a new secret, so a running bot must be restarted.")
	return s.saveApplication(application.ID, secret)
}

// checkSavable returns an error if one of the tracker's settings comes from somewhere that
// wins over .env, so that setup cannot change it.
func (s *setup) checkSavable(suffixes ...string) error {
	for _, suffix := range suffixes {
		variable := s.kind.Variable(suffix)
		if os.Getenv(variable) != "" || s.dotenv.Get(variable+"_FILE") != "" {
			return fmt.Errorf("%s would change, and is set outside .env", variable)
		}
	}
	return nil
}

// saveApplication writes the OAuth2 application's id and secret to .env. If that fails, the
// next run of setup finds the application missing or its secret wrong, and tries again.
func (s *setup) saveApplication(id, secret string) error {
	if err := s.set(s.kind.Variable("OAUTH_CLIENT_ID"), id); err != nil {
		return err
	}
	if err := s.set(s.kind.Variable("OAUTH_CLIENT_SECRET"), secret); err != nil {
		return err
	}
	if err := s.save(); err != nil {
		return err
	}
	fmt.Printf("People can sign in at %s.\n", s.settings.URL)
	return nil
}
