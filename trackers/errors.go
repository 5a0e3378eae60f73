package trackers

import (
	"errors"
	"net/http"
	"strconv"
	"time"
)

// Tracker.Event rejects a webhook with one of these errors.
var (
	ErrUnsigned   = errors.New("the webhook's signature is missing or wrong")
	ErrMalformed  = errors.New("the webhook's body is malformed")
	ErrNoWebhooks = errors.New("no webhook secret is set for this tracker")
)

// An Error matches at most one of these under errors.Is. An error that matches
// none of them is transient, so the request is worth retrying.
var (
	// ErrNotFound and ErrRefused are permanent: retrying will not help.
	ErrNotFound = errors.New("not found")
	ErrRefused  = errors.New("refused")
	// ErrToken means that every request fails until an administrator replaces the token.
	ErrToken = errors.New("the token is not accepted")
)

// Error is a tracker's refusal of a request.
type Error struct {
	// Status is the HTTP status code.
	Status int
	// Message says what failed and how to fix it. It contains no secret.
	Message string
	// RetryAfter is how long the tracker asked the bot to wait before retrying.
	RetryAfter time.Duration
}

// NewError returns the Error for an unsuccessful response.
func NewError(response *http.Response, message string) *Error {
	return &Error{
		Status:     response.StatusCode,
		Message:    message,
		RetryAfter: parseRetryAfter(response.Header.Get("Retry-After")),
	}
}

// parseRetryAfter reads a Retry-After header, which holds either a number of
// seconds or a date. It returns 0 for anything else.
func parseRetryAfter(header string) time.Duration {
	// A number of seconds that fits in this many bits cannot overflow a Duration.
	const bits = 31
	if seconds, err := strconv.ParseUint(header, 10, bits); err == nil {
		return time.Duration(seconds) * time.Second
	}
	if date, err := http.ParseTime(header); err == nil {
		return max(time.Until(date), 0)
	}
	return 0
}

func (e *Error) Error() string { return e.Message }

// Unwrap returns ErrToken, ErrNotFound or ErrRefused according to the status, or
// nil if the error is transient.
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

// FieldError reports that a field cannot be written on an issue.
type FieldError struct {
	// Advice gives the cause and the fix in full sentences, for the bot's comment.
	Advice string
}

func (e *FieldError) Error() string { return e.Advice }

// LabelError reports that the label for one mark cannot be used. None of the
// other marks in the same call was written either.
type LabelError struct {
	Mark Mark
	// Advice gives the cause and the fix in full sentences, for the bot's comment.
	Advice string
}

func (e *LabelError) Error() string { return e.Advice }
