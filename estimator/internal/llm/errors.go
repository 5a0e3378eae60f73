package llm

import (
	"context"
	"errors"
	"net"
	"net/http"
)

// ErrMissing says that Ollama does not have a model.
var ErrMissing = errors.New("the model is not installed")

var (
	errTimeout    = errors.New("the model did not answer in time")
	errTooLong    = errors.New("the story does not fit the model's window")
	errRefusal    = errors.New("the model declined to answer")
	errUnfinished = errors.New("the model server broke off its answer")
)

// Error is the reason why a call gave no reply.
type Error struct {
	// Cause is fit to show on an issue: it holds no address and no secret.
	Cause string
	// Transient says that the same call may succeed later.
	Transient bool
	// err is the original error, which is only for the log.
	err error
}

func (e *Error) Error() string { return e.Cause }

func (e *Error) Unwrap() error { return e.err }

// TimedOut reports whether the model took too long. It may be called on a nil Error.
func (e *Error) TimedOut() bool { return e != nil && errors.Is(e.err, errTimeout) }

// classify words an error for the readers of an issue, and decides whether it is transient.
func classify(err error) *Error {
	transient := func(cause string) *Error { return &Error{Cause: cause, Transient: true, err: err} }
	permanent := func(cause string) *Error { return &Error{Cause: cause, err: err} }

	_, isNetworkError := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errTimeout), errors.Is(err, context.DeadlineExceeded):
		return transient(errTimeout.Error())
	case errors.Is(err, context.Canceled):
		return transient("the estimate was interrupted")
	case errors.Is(err, errUnfinished):
		return transient(errUnfinished.Error())
	case errors.Is(err, errTooLong):
		return permanent(errTooLong.Error())
	case errors.Is(err, errRefusal):
		return permanent(errRefusal.Error())
	case isNetworkError:
		return transient("the model server could not be reached")
	}

	status, _ := errors.AsType[statusError](err) // Any other kind of error has the code 0.
	if status.isOutOfCredit() {
		return transient("the account that pays for the model is out of credit, or at its spending limit")
	}
	if status.isTooLong() {
		return &Error{Cause: errTooLong.Error(), err: errors.Join(errTooLong, err)}
	}
	switch status.code {
	case http.StatusNotFound:
		return transient("the model server does not have the model")
	case http.StatusUnauthorized, http.StatusForbidden:
		return transient("the model server refused the credentials")
	case http.StatusTooManyRequests, http.StatusServiceUnavailable:
		return transient("the model server is overloaded")
	case http.StatusBadRequest:
		return permanent("the model server refused the request")
	default:
		return transient("the model server reported an error")
	}
}
