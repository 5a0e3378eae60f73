package trackers

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

// The reasons for which Tracker.Event turns a webhook away.
var (
	ErrUnsigned   = errors.New("the webhook's signature is missing or wrong")
	ErrMalformed  = errors.New("the webhook's body is malformed")
	ErrNoWebhooks = errors.New("no webhook secret is set for this tracker")
)

// The kinds of Error, for errors.Is. Any other error is transient.
var (
	// ErrNotFound and ErrRefused are permanent: asking again will not help.
	ErrNotFound = errors.New("not found")
	ErrRefused  = errors.New("refused")
	// ErrToken lasts until the administrator replaces the token.
	ErrToken = errors.New("the token is not accepted")
)

// Error is a tracker's refusal of a request.
type Error struct {
	// Status is the HTTP status.
	Status int
	// Message names what failed and what to do. It holds no secret.
	Message string
	// RetryAfter is how long the tracker asked to be left alone.
	RetryAfter time.Duration
}

// NewError describes a response that is not a success.
func NewError(response *http.Response, message string) *Error {
	err := &Error{Status: response.StatusCode, Message: message}
	wait := response.Header.Get("Retry-After")
	if seconds, parseErr := strconv.ParseUint(wait, 10, 31); parseErr == nil {
		err.RetryAfter = time.Duration(seconds) * time.Second
	} else if at, parseErr := http.ParseTime(wait); parseErr == nil {
		err.RetryAfter = max(time.Until(at), 0)
	}
	return err
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns the kind of the error, or nil for a transient one.
func (e *Error) Unwrap() error {
	switch e.Status {
	case http.StatusUnauthorized:
		return ErrToken
	case http.StatusNotFound, http.StatusGone:
		return ErrNotFound
	case http.StatusRequestTimeout, http.StatusConflict, http.StatusTooManyRequests:
		return nil
	}
	if e.Status >= http.StatusBadRequest && e.Status < http.StatusInternalServerError {
		return ErrRefused
	}
	return nil
}

// FieldError says that a field cannot be written on an issue.
type FieldError struct {
	// Advice names the cause and the fix, in sentences fit for the comment.
	Advice string
}

func (e *FieldError) Error() string { return e.Advice }

// LabelError says that one label cannot be used. Nothing was written.
type LabelError struct {
	Mark Mark
	// Advice names the cause and the fix, in sentences fit for the comment.
	Advice string
}

func (e *LabelError) Error() string { return e.Advice }
