package llm

import (
	"context"
	"errors"
	"fmt"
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
	// Passing says that the same call may succeed later.
	Passing bool
	err     error
}

func (e *Error) Error() string { return e.Cause }

func (e *Error) Unwrap() error { return e.err }

// TimedOut reports whether the model took too long.
func (e *Error) TimedOut() bool { return e != nil && errors.Is(e.err, errTimeout) }

// statusError is a server's refusal.
type statusError struct {
	code    int
	message string
}

func (e statusError) Error() string { return fmt.Sprintf("status %d: %.300s", e.code, e.message) }

func stillHanging() *Error { return explain(errTimeout) }

func explain(err error) *Error {
	failure := &Error{Cause: "the model server reported an error", Passing: true, err: err}
	status, _ := errors.AsType[statusError](err)
	_, network := errors.AsType[net.Error](err)
	switch {
	case errors.Is(err, errTimeout), errors.Is(err, context.DeadlineExceeded):
		failure.Cause = errTimeout.Error()
	case errors.Is(err, context.Canceled):
		failure.Cause = "the estimate was interrupted"
	case errors.Is(err, errUnfinished):
		failure.Cause = errUnfinished.Error()
	case errors.Is(err, errTooLong):
		failure.Cause, failure.Passing = errTooLong.Error(), false
	case errors.Is(err, errRefusal):
		failure.Cause, failure.Passing = errRefusal.Error(), false
	case network:
		failure.Cause = "the model server could not be reached"
	case status.code == http.StatusNotFound:
		failure.Cause = "the model server does not have the model"
	case status.code == http.StatusUnauthorized, status.code == http.StatusForbidden:
		failure.Cause = "the model server refused the credentials"
	case status.code == http.StatusTooManyRequests, status.code == http.StatusServiceUnavailable:
		failure.Cause = "the model server is overloaded"
	case status.code == http.StatusBadRequest:
		failure.Cause, failure.Passing = "the model server refused the request", false
	}
	return failure
}
