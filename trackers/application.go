package trackers

import (
	"context"
	"errors"
)

// Application is the bot's OAuth2 application, as the bot's settings describe it.
type Application struct {
	// ID and Secret are its client id and client secret.
	ID     string
	Secret string
	// Redirect is the bot's address to which people are sent back after they sign in.
	Redirect string
}

// The ways in which an Application can differ from the one on the tracker.
var (
	ErrUnknownApplication = errors.New("the tracker has no OAuth2 application with that client id")
	ErrApplicationSecret  = errors.New("the OAuth2 application has another client secret")
	ErrWrongRedirect      = errors.New("the OAuth2 application does not allow the bot's address")
)

// ApplicationAdmin is a SignIn that can check and correct the bot's OAuth2 application.
type ApplicationAdmin interface {
	// CheckApplication returns nil if people can sign in with the application, and one of
	// the three errors above if they cannot. Any other error means that it could not be
	// checked. It needs no rights, and changes nothing.
	CheckApplication(ctx context.Context, application Application) error
	// UpdateApplication gives the application its Redirect in place of the bot's earlier
	// address. It returns a new secret, and the old one stops working. The error is
	// ErrNotFound if the application does not belong to the Tracker's account.
	UpdateApplication(ctx context.Context, application Application) (secret string, err error)
	// UpdateSteps returns instructions for correcting the application by hand.
	UpdateSteps(application Application) string
}
