package web

import (
	"context"
	"net"
	"net/http"
	"time"

	"github.com/patrickmn/go-cache"
	"golang.org/x/time/rate"
)

const (
	// An address has freeGuesses at the admin token, and then one a second.
	freeGuesses = 10
	// longestWait is how long a guess waits for its turn before it is refused.
	longestWait = 5 * time.Second
)

// throttle slows down wrong guesses, by the address that they come from.
type throttle struct{ limiters *cache.Cache }

func newThrottle() *throttle { return &throttle{cache.New(time.Minute, time.Minute)} }

// try makes a check. After too many wrong guesses a right one waits too, since a
// quick answer would give it away.
func (t *throttle) try(request *http.Request, check func() bool) (bool, error) {
	address, _, _ := net.SplitHostPort(request.RemoteAddr)
	limiter := rate.NewLimiter(1, freeGuesses)
	if t.limiters.Add(address, limiter, cache.DefaultExpiration) != nil {
		if known, ok := t.limiters.Get(address); ok {
			limiter, _ = known.(*rate.Limiter)
		}
	}
	if limiter.Tokens() >= 1 {
		right := check()
		if !right {
			limiter.Allow()
			t.limiters.SetDefault(address, limiter)
		}
		return right, nil
	}
	t.limiters.SetDefault(address, limiter)
	ctx, cancel := context.WithTimeout(request.Context(), longestWait)
	defer cancel()
	if limiter.Wait(ctx) != nil {
		return false, problem(http.StatusTooManyRequests, "There were too many wrong tokens. Wait a minute, and try again.")
	}
	return check(), nil
}
