package testbed

import (
	"context"
	"errors"
	"fmt"
	"os/exec"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"
)

// waitTimeout is how long Eventually and Receive wait. It is long, to allow for a busy machine.
const waitTimeout = 4 * time.Minute

// The servers that a package's tests share, each started at its first use.
var (
	sharedGitea = sync.OnceValues(func() (*Gitea, error) {
		return StartGitea(context.Background(), GiteaOptions{})
	})
	sharedPostgres = sync.OnceValues(func() (*Postgres, error) {
		return StartPostgres(context.Background())
	})
	sharedOllama = sync.OnceValues(func() (*Ollama, error) {
		o, err := StartOllama(context.Background(), 0)
		if err != nil {
			return nil, err
		}
		return o, o.Get(context.Background(), TestModel)
	})
)

// teams counts the teams that this process has made, to give each its own names.
var teams atomic.Int64

// Slow leaves a test out of `make quick`, which passes -short. `make test` runs
// it. Each function here that starts a real program calls it.
func Slow(tb testing.TB) {
	tb.Helper()
	if testing.Short() {
		tb.Skip("left out by -short")
	}
}

// SharedGitea returns the package's Gitea.
func SharedGitea(tb testing.TB) *Gitea {
	tb.Helper()
	Slow(tb)
	g, err := sharedGitea()
	Check(tb, err)
	return g
}

// NewTeam returns a team of the test's own on the shared Gitea.
func NewTeam(tb testing.TB) *Team {
	tb.Helper()
	return SharedGitea(tb).NextTeam(tb)
}

// NextTeam returns a team whose names no other test has.
func (g *Gitea) NextTeam(tb testing.TB) *Team {
	tb.Helper()
	team, err := g.NewTeam(fmt.Sprint(teams.Add(1)))
	Check(tb, err)
	return team
}

// NewGitea returns a Gitea of the test's own, for one that needs other options.
func NewGitea(tb testing.TB, options GiteaOptions) *Gitea {
	tb.Helper()
	Slow(tb)
	g, err := StartGitea(tb.Context(), options)
	Check(tb, err)
	tb.Cleanup(g.Close)
	return g
}

// SharedOllama returns the package's real Ollama, which has TestModel.
func SharedOllama(tb testing.TB) *Ollama {
	tb.Helper()
	Slow(tb)
	o, err := sharedOllama()
	Check(tb, err)
	return o
}

// NewDatabase returns the URL of an empty database on the package's PostgreSQL.
func NewDatabase(tb testing.TB) string {
	tb.Helper()
	Slow(tb)
	p, err := sharedPostgres()
	Check(tb, err)
	url, err := p.NewDatabase(tb.Context())
	Check(tb, err)
	return url
}

// NewPostgres returns a PostgreSQL of the test's own, for one that stops it.
func NewPostgres(tb testing.TB) *Postgres {
	tb.Helper()
	Slow(tb)
	p, err := StartPostgres(tb.Context())
	Check(tb, err)
	tb.Cleanup(p.Close)
	return p
}

// NewPointbot returns an installation with these settings, not yet started. A
// data race in serve fails the test, and a failed test shows serve's log.
func NewPointbot(tb testing.TB, env ...string) *Pointbot {
	tb.Helper()
	Slow(tb)
	p, err := InstallPointbot(0, env...)
	Check(tb, err)
	tb.Cleanup(func() {
		p.Close()
		if strings.Contains(p.Log(), "WARNING: DATA RACE") {
			tb.Error("pointbot serve has a data race")
		}
		if tb.Failed() {
			tb.Logf("the log of pointbot at %s:\n%s", p.URL, p.Log())
		}
	})
	return p
}

// Browser returns the path of Chromium.
func Browser(tb testing.TB) string {
	tb.Helper()
	Slow(tb)
	path, err := Chromium(tb.Context())
	Check(tb, err)
	return path
}

// Outcome is how a command ended.
type Outcome struct {
	Stdout, Stderr string
	Status         int
}

// Run runs a pointbot command to its end, whatever its exit status.
func (p *Pointbot) Run(tb testing.TB, args ...string) Outcome {
	tb.Helper()
	var stdout, stderr strings.Builder
	cmd := p.Command(tb.Context(), args...)
	cmd.Stdout = &stdout
	cmd.Stderr = &stderr
	err := cmd.Run()
	if _, exited := errors.AsType[*exec.ExitError](err); !exited {
		Check(tb, err)
	}
	return Outcome{Stdout: stdout.String(), Stderr: stderr.String(), Status: cmd.ProcessState.ExitCode()}
}

// Check fails and ends the test if err is not nil.
func Check(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}

// Eventually waits for something that another process does, and ends the test
// if it does not come.
func Eventually(tb testing.TB, what string, happened func() bool) {
	tb.Helper()
	// Most checks are requests to a server. The pause between them grows, so that
	// they do not take the processor from the work that the test is waiting for.
	const longestPause = 320 * time.Millisecond
	pause := pollEvery
	deadline := time.Now().Add(waitTimeout)
	for !happened() {
		if time.Now().After(deadline) {
			tb.Fatalf("waited %v in vain for %s", waitTimeout, what)
		}
		time.Sleep(pause)
		pause = min(2*pause, longestPause)
	}
}

// Receive returns the channel's next value, and ends the test if none comes.
func Receive[T any](tb testing.TB, what string, values <-chan T) T {
	tb.Helper()
	select {
	case value := <-values:
		return value
	case <-time.After(waitTimeout):
		tb.Fatalf("waited %v in vain for %s", waitTimeout, what)
		panic("unreachable")
	}
}
