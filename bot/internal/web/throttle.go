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
	// An IP address may send freeGuesses wrong admin tokens without delay, and after that guessesPerSecond.
	freeGuesses      = 10
	guessesPerSecond = 1
	// maxGuessWait is how long a guess may wait for its turn before it is refused.
	maxGuessWait = 5 * time.Second
	// limiterLife is how long an IP address is remembered after its last wrong guess.
	limiterLife = time.Minute
)

// throttle slows down an IP address that keeps sending wrong admin tokens.
type throttle struct {
	// limiters holds a *rate.Limiter for each IP address.
	limiters *cache.Cache
}

func newThrottle() *throttle {
	return &throttle{limiters: cache.New(limiterLife, time.Minute)}
}

// try returns the result of isRight, which checks the request's guess. Once an address has used up its free guesses,
// each of its requests first waits for its turn. A right guess waits too, because a quick answer would give it away.
func (t *throttle) try(request *http.Request, isRight func() bool) (bool, error) {
	address, _, _ := net.SplitHostPort(request.RemoteAddr)
	limiter := t.limiterOf(address)
	if limiter.Tokens() >= 1 {
		if isRight() {
			return true, nil
		}
		limiter.Allow() // This uses up one of the free guesses.
		t.limiters.SetDefault(address, limiter)
		return false, nil
	}

	t.limiters.SetDefault(address, limiter)
	ctx, cancel := context.WithTimeout(request.Context(), maxGuessWait)
	defer cancel()
	if err := limiter.Wait(ctx); err != nil {
		const message = "There were too many wrong tokens. Wait a minute, and try again."
		return false, problem(http.StatusTooManyRequests, message)
	}
	return isRight(), nil
}

// limiterOf returns an IP address's limiter, and makes one if it has none.
func (t *throttle) limiterOf(address string) *rate.Limiter {
	fresh := rate.NewLimiter(guessesPerSecond, freeGuesses)
	// Add fails if the address has a limiter already, so requests that arrive at the same time end up sharing one.
	if err := t.limiters.Add(address, fresh, cache.DefaultExpiration); err == nil {
		return fresh
	}
	entry, _ := t.limiters.Get(address)
	if existing, ok := entry.(*rate.Limiter); ok {
		return existing
	}
	return fresh // The existing limiter expired just now.
}
