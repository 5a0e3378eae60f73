package web

// This file keeps a double click, or a form that is sent again from the browser's history, from doing its work twice.

import (
	"context"
	"crypto/rand"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
)

const (
	// onceField is the hidden field whose value identifies one rendering of a form.
	onceField = "once"
	// maxRepeatWait is how long after a form was first sent a repeat of it still waits for the outcome.
	maxRepeatWait = 15 * time.Second
	// repeatPollInterval is how often a repeat looks for that outcome, which another replica may store.
	repeatPollInterval = 50 * time.Millisecond
)

// errUnfinished means that the form is slow, or that the process which had it was killed.
var errUnfinished = problem(
	http.StatusServiceUnavailable,
	"This form was sent before, and has not finished. Go back to see whether it took effect.",
)

// formID returns the id under which a request's form is recorded. A form without the onceField, as a script sends it,
// gets a new id each time.
func formID(c echo.Context) string {
	sent, _ := formOf(c)
	if sent.Fields.Get(onceField) == "" {
		return digest(rand.Text())
	}
	return digest(viewerOf(c).ID, sent.Path, sent.Fields.Encode())
}

// once carries out the form with an id by calling act, unless that has been done already. Then it returns the earlier
// outcome. A form whose act has failed is carried out again.
func (g gate) once(c echo.Context, id string, act func() (outcome, error)) (outcome, error) {
	ctx := c.Request().Context()
	for {
		isNew, err := g.Store.ClaimForm(ctx, id)
		if err != nil {
			return outcome{}, err
		}
		if isNew {
			return g.carryOut(c, id, act)
		}
		sealed, err := g.awaitOutcome(ctx, id)
		if err != nil {
			return outcome{}, err
		}
		if sealed != "" {
			return g.repeatOutcome(c, id, sealed), nil
		}
	}
}

// carryOut calls act for a claimed form, and records the outcome. That is sealed, because it may hold a link's secret.
func (g gate) carryOut(c echo.Context, id string, act func() (outcome, error)) (outcome, error) {
	ctx := context.WithoutCancel(c.Request().Context()) // The record must be kept up even if act runs out of time.
	result, err := act()
	if err != nil {
		if err := g.Store.ReleaseForm(ctx, id); err != nil {
			g.Log.Error("cannot forget a form that failed", "error", err)
		}
		return outcome{}, err
	}
	sealed, err := seal(g.sealerOf(c), id, result)
	if err != nil {
		return outcome{}, err
	}
	return result, g.Store.FinishForm(ctx, id, sealed)
}

// awaitOutcome waits for the sealed outcome of a form that another request has claimed. It returns "" if that request
// has failed.
func (g gate) awaitOutcome(ctx context.Context, id string) (string, error) {
	for {
		record, err := g.Store.Form(ctx, id)
		if err != nil {
			return "", err
		}
		released := record.Sent.IsZero()
		if released || record.Outcome != "" {
			return record.Outcome, nil
		}
		if g.Store.Now().Sub(record.Sent) > maxRepeatWait {
			return "", errUnfinished
		}
		select {
		case <-ctx.Done():
			return "", errUnfinished
		case <-time.After(repeatPollInterval):
		}
	}
}

// repeatOutcome returns the outcome for a repeat of a form.
func (g gate) repeatOutcome(c echo.Context, id, sealed string) outcome {
	const repeated = "The form was sent twice, but taken only once."
	first, err := unseal[outcome](g.sealerOf(c), id, sealed)
	if err != nil {
		return outcome{Page: nextPage(c), Notice: success(repeated)} // The first was sent in an earlier session.
	}
	if first.Notice.Text != "" {
		first.Notice.Text += " " + repeated
	}
	return first
}
