package bot

import (
	"context"
	"errors"

	"pointbot/trackers"
)

// applicationOn returns the OAuth2 application with which people sign in on a tracker, and
// the means to check it. Those are nil if people do not sign in there.
func (b *Bot) applicationOn(tracker trackers.Tracker) (trackers.Application, trackers.ApplicationAdmin) {
	signIn := b.signIn()
	if signIn == nil || signIn.Tracker != tracker.Name() {
		return trackers.Application{}, nil
	}
	admin, _ := tracker.(trackers.ApplicationAdmin)
	return trackers.Application{ID: signIn.ID, Secret: signIn.Secret, Redirect: b.baseURL() + SignInPath}, admin
}

// logSignInFault warns if a tracker's OAuth2 application does not match the bot's settings. People
// would get the tracker's own error page, so the bot would not otherwise hear of it.
func (b *Bot) logSignInFault(ctx context.Context, tracker trackers.Tracker) {
	application, admin := b.applicationOn(tracker)
	if admin == nil {
		return
	}
	err := admin.CheckApplication(ctx, application)
	if err != nil && ctx.Err() == nil {
		b.parts.Log.Warn("people cannot sign in: run pointbot doctor", "tracker", tracker.Name(), "error", err)
	}
}

// checkSignIn checks that a tracker's OAuth2 application matches the bot's settings, if people sign in there.
func (c checker) checkSignIn(ctx context.Context, tracker trackers.Tracker) {
	application, admin := c.applicationOn(tracker)
	if admin == nil {
		return
	}
	subject := tracker.Name() + " sign-in"
	const runSetup = "Run pointbot setup with --%s-admin-token, and restart the bot."
	err := admin.CheckApplication(ctx, application)
	switch {
	case err == nil:
		c.ok(subject, "The OAuth2 application sends people back to %s.", application.Redirect)
	case errors.Is(err, trackers.ErrUnknownApplication):
		c.broken(subject, "No OAuth2 application has the id in %s. "+runSetup,
			variable(tracker, "OAUTH_CLIENT_ID"), tracker.Name())
	case errors.Is(err, trackers.ErrApplicationSecret):
		c.broken(subject, "%s is not the OAuth2 application's secret. "+runSetup,
			variable(tracker, "OAUTH_CLIENT_SECRET"), tracker.Name())
	case errors.Is(err, trackers.ErrWrongRedirect):
		c.broken(subject, "The OAuth2 application was made for another address than POINTBOT_URL. "+runSetup+
			" Or do it by hand. %s", tracker.Name(), admin.UpdateSteps(application))
	default:
		c.warn(subject, "It could not be checked: %v", err)
	}
}
