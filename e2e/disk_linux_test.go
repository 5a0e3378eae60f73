package e2e

import (
	"net/http"
	"testing"

	"golang.org/x/sys/unix"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestAFullDiskGets503(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	issue := s.Open(scene.Maintainer, export)
	w := newWorld(t, s)
	w.start()

	// A limit on file size fails writes as a full disk does, and needs no root.
	var roomy unix.Rlimit
	testbed.Check(t, unix.Prlimit(w.bot.PID(), unix.RLIMIT_FSIZE, nil, &roomy))
	testbed.Check(t, unix.Prlimit(w.bot.PID(), unix.RLIMIT_FSIZE, &unix.Rlimit{Max: roomy.Max}, nil))
	full := w.deliver(scene.Secret, openedEvent(s.Project(), issue))
	ready, err := http.Get(w.bot.URL + "/readyz")
	testbed.Check(t, err)
	defer ready.Body.Close()
	testbed.Check(t, unix.Prlimit(w.bot.PID(), unix.RLIMIT_FSIZE, &roomy, nil))
	if full != http.StatusServiceUnavailable || ready.StatusCode != http.StatusServiceUnavailable {
		t.Fatalf("the webhook got %d and /readyz %d", full, ready.StatusCode)
	}

	if got := w.deliver(scene.Secret, openedEvent(s.Project(), issue)); got != http.StatusAccepted {
		t.Fatalf("with room again the webhook got %d", got)
	}
	w.awaitComment(issue, "3 points")
}
