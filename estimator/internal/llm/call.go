package llm

import (
	"context"
	"errors"
	"time"

	"pointbot/estimator/internal/carbon"
)

// call makes one call to a model, within the limits on time and on calls at once, and logs how it went.
func (c *Client) call(ctx context.Context, model string, prompt Prompt) (Reply, *Error) {
	// The breaker is asked before the wait for a slot, to spare that wait, and again after it.
	breaker := c.breaker(model)
	if breaker.refuses() {
		return Reply{}, classify(errTimeout)
	}
	select {
	case c.slots <- struct{}{}:
		defer func() { <-c.slots }()
	case <-ctx.Done():
		return Reply{}, classify(ctx.Err())
	}
	report, admitted := breaker.admit()
	if !admitted {
		return Reply{}, classify(errTimeout)
	}

	ctx, finish := c.deadlines.start(ctx)
	reply, err := c.meteredChat(ctx, model, prompt)
	if err != nil && ctx.Err() != nil {
		// The cause tells a time-out from a caller who gave up, which the server's client may not.
		err = context.Cause(ctx)
	}
	finish(err == nil)
	report(errors.Is(err, errTimeout))

	if err != nil {
		failure := classify(err)
		c.options.Logger.WarnContext(ctx, "no answer from the model",
			"model", model,
			"cause", failure.Cause,
			"error", err,
		)
		return reply, failure
	}
	c.options.Logger.InfoContext(ctx, "model answered",
		"model", model,
		"prompt_tokens", reply.PromptTokens,
		"reply_tokens", reply.ReplyTokens,
		"took", time.Duration(reply.Seconds*1e3)*time.Millisecond,
	)
	return reply, nil
}

// meteredChat sends a prompt to the model's server. It puts the seconds and grams in the
// reply even if the call fails.
func (c *Client) meteredChat(ctx context.Context, model string, prompt Prompt) (Reply, error) {
	server := c.server(model)
	began := time.Now()
	if server.place(model) == ThisMachine {
		span := c.options.Meter.Start()
		reply, err := server.chat(ctx, model, prompt)
		reply.setCost(began, span.Stop())
		return reply, err
	}

	reply, err := server.chat(ctx, model, prompt)
	// A server that does not say how long its model worked is charged for the whole call,
	// unless the call failed in a way that does not show that the model ran.
	modelRan := err == nil || errors.Is(err, errRefusal)
	if modelRan && reply.busy <= 0 {
		reply.busy = time.Since(began)
	}
	reply.setCost(began, c.options.Meter.Remote(reply.busy))
	return reply, err
}

func (r *Reply) setCost(began time.Time, used carbon.Footprint) {
	r.Seconds = time.Since(began).Seconds()
	r.Grams = used.Grams
	r.GramsMethod = used.Method
}

// breaker returns the model's own breaker, which it makes on first use.
func (c *Client) breaker(model string) *breaker {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	if c.breakers[model] == nil {
		c.breakers[model] = &breaker{pause: min(c.options.Timeout, longestPause)}
	}
	return c.breakers[model]
}
