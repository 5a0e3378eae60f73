package testbed

import (
	"bytes"
	"context"
	"io"
	"maps"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"sync"
	"testing"
	"time"
)

// Fault is something that goes wrong on the way to a server.
type Fault string

// The faults of a FaultProxy.
const (
	ServerError Fault = "500"
	Throttled   Fault = "429"
	// LostReply cuts the connection after the server has applied a write.
	LostReply Fault = "lost reply"
)

// The faults of a Relay.
const (
	Dropped  Fault = "dropped"
	Repeated Fault = "repeated"
	// Delayed deliveries are overtaken by later ones.
	Delayed Fault = "delayed"
)

// Dice decide which requests go wrong. The seed fixes their sequence, but not
// the order in which concurrent requests draw from it.
type Dice struct {
	mu     sync.Mutex
	random *rand.Rand
	odds   map[Fault]float64
	thrown map[Fault]int
}

// NewDice returns dice that give each fault to its share of the requests.
func NewDice(seed uint64, odds map[Fault]float64) *Dice {
	return &Dice{random: rand.New(rand.NewPCG(seed, 0)), odds: odds, thrown: map[Fault]int{}}
}

// Calm lets all later requests through without a fault.
func (d *Dice) Calm() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.odds = nil
}

// Thrown returns how often each fault has happened.
func (d *Dice) Thrown() map[Fault]int {
	d.mu.Lock()
	defer d.mu.Unlock()
	return maps.Clone(d.thrown)
}

func (d *Dice) strikes(fault Fault) bool {
	d.mu.Lock()
	defer d.mu.Unlock()
	struck := d.random.Float64() < d.odds[fault]
	if struck {
		d.thrown[fault]++
	}
	return struck
}

// NewFaultProxy returns the URL of a proxy to a server, which fails the requests that the dice pick.
func NewFaultProxy(tb testing.TB, server string, dice *Dice) string {
	tb.Helper()
	target, err := url.Parse(server)
	Check(tb, err)
	forward := httputil.NewSingleHostReverseProxy(target)
	proxy := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		if dice.strikes(ServerError) {
			w.WriteHeader(http.StatusInternalServerError)
			return
		}
		if dice.strikes(Throttled) {
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
			return
		}
		// A request that was sent is carried out, even if its sender is killed.
		r = r.WithContext(context.WithoutCancel(r.Context()))
		r.Body = io.NopCloser(bytes.NewReader(body))
		reply := httptest.NewRecorder()
		forward.ServeHTTP(reply, r)
		if r.Method != http.MethodGet && dice.strikes(LostReply) {
			panic(http.ErrAbortHandler)
		}
		maps.Copy(w.Header(), reply.Header())
		w.WriteHeader(reply.Code)
		_, _ = reply.Body.WriteTo(w)
	}))
	tb.Cleanup(proxy.Close)
	return proxy.URL
}

// longestDelay is how late a Relay may deliver.
const longestDelay = 3 * time.Second

// NewRelay returns a URL that passes webhooks on, each to any one of the
// receivers. Like Gitea, it never tries a failed delivery again.
func NewRelay(tb testing.TB, dice *Dice, receivers ...string) string {
	var deliveries sync.WaitGroup
	deliver := func(path string, header http.Header, body []byte, delay time.Duration) {
		select {
		case <-tb.Context().Done():
			return
		case <-time.After(delay):
		}
		receiver := receivers[rand.IntN(len(receivers))]
		request, err := http.NewRequestWithContext(tb.Context(), http.MethodPost, receiver+path, bytes.NewReader(body))
		if err != nil {
			tb.Error(err)
			return
		}
		request.Header = header
		if response, err := http.DefaultClient.Do(request); err == nil {
			_ = response.Body.Close()
		}
	}
	relay := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		body, err := io.ReadAll(r.Body)
		if err != nil {
			return
		}
		if dice.strikes(Dropped) {
			return
		}
		delays := []time.Duration{0}
		if dice.strikes(Delayed) {
			delays[0] = rand.N(longestDelay)
		}
		if dice.strikes(Repeated) {
			delays = append(delays, rand.N(longestDelay))
		}
		for _, delay := range delays {
			path := r.URL.Path
			header := r.Header.Clone()
			deliveries.Go(func() { deliver(path, header, body, delay) })
		}
	}))
	tb.Cleanup(func() {
		relay.Close()
		deliveries.Wait()
	})
	return relay.URL
}
