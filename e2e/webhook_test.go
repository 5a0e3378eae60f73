package e2e

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"strings"
	"sync"
	"testing"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// post sends JSON with further headers, as name and value. It may be called
// from any goroutine.
func post(t *testing.T, url string, body []byte, header ...string) (status int, reply string) {
	t.Helper()
	request, err := http.NewRequest(http.MethodPost, url, bytes.NewReader(body))
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	request.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(header); i += 2 {
		request.Header.Set(header[i], header[i+1])
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		t.Error(err)
		return 0, ""
	}
	defer response.Body.Close()
	data, _ := io.ReadAll(response.Body)
	return response.StatusCode, string(data)
}

// deliver sends a webhook as Gitea would, and returns the status.
func (w *world) deliver(secret string, body []byte) int {
	w.t.Helper()
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	status, _ := post(w.t, w.bot.URL+"/webhooks/gitea", body,
		"X-Gitea-Event", "issues", "X-Gitea-Signature", hex.EncodeToString(mac.Sum(nil)), "Expect", "100-continue")
	return status
}

func openedEvent(project string, issue scene.Issue) []byte {
	repository, number, _ := strings.Cut(issue.ID(), "/")
	return fmt.Appendf(
		nil,
		`{"action": "opened", "issue": {"number": %s}, "repository": {"id": %s, "full_name": %q}}`,
		number,
		repository,
		project,
	)
}

func TestDeliveries(t *testing.T) {
	t.Parallel()
	s := scene.NewGitea(t)
	issue := s.Open(scene.Maintainer, export)
	w := newWorld(t, s, "POINTBOT_PROJECTS="+s.Project(), "POINTBOT_SWEEP=0")
	w.start()
	event := openedEvent(s.Project(), issue)

	for name, c := range map[string]struct {
		secret string
		body   []byte
		want   int
	}{
		"a bad signature":  {"another", event, http.StatusUnauthorized},
		"broken JSON":      {scene.Secret, event[:20], http.StatusBadRequest},
		"deep JSON":        {scene.Secret, bytes.Repeat([]byte("["), 1<<20), http.StatusBadRequest},
		"an oversized one": {scene.Secret, append(bytes.Repeat([]byte(" "), 5<<20), event...), http.StatusRequestEntityTooLarge},
		"another project":  {scene.Secret, openedEvent("not/allowed", issue), http.StatusOK},
	} {
		if got := w.deliver(c.secret, c.body); got != c.want {
			t.Errorf("%s got %d, want %d", name, got, c.want)
		}
	}
	if status, _ := post(t, w.bot.URL+"/webhooks/jira", event); status != http.StatusNotFound {
		t.Errorf("a tracker that is not set got %d", status)
	}
	w.idle()
	w.wantUntouched(issue)
	w.wantCalls(0)

	// With the model held, an answer proves that the request did not wait for it.
	release := w.model.Hold()
	var senders sync.WaitGroup
	for range 20 {
		senders.Go(func() {
			if got := w.deliver(scene.Secret, event); got != http.StatusAccepted {
				t.Errorf("a delivery got %d", got)
			}
		})
	}
	senders.Wait()
	release()
	w.awaitComment(issue, "3 points")
	w.wantComment(issue)
	w.wantCalls(1)

	w.run("healthcheck")
	testbed.Check(t, w.bot.Stop())
	if log := w.bot.Log(); strings.Contains(log, s.Team.Bot.Token) || strings.Contains(log, scene.Secret) {
		t.Error("a secret is in the log")
	}
	if w.bot.Run(t, "healthcheck").Status != 1 {
		t.Error("a stopped bot passed its health check")
	}
}

func TestCommandsAndModelCallsAreCapped(t *testing.T) {
	t.Parallel()
	w := running(t, scene.NewGitea(t))
	issue := w.estimated(export)
	for range 11 {
		issue.Comment(scene.Maintainer, "/estimate help")
	}
	testbed.Eventually(t, "eleven outcomes", func() bool { return w.metric("commands_total") == 11 })
	if refused := w.metric(`commands_total{outcome="refused"`); refused != 1 {
		t.Errorf("%v commands were refused, want 1", refused)
	}

	for i := 1; i < 20; i++ {
		issue.Edit(export.Title, fmt.Sprint("Version ", i, " of the story."))
		w.model.AwaitRequests(i + 1)
	}
	issue.Edit(export.Title, "One version too many.")
	w.awaitLog("too many model calls")
	w.wantCalls(20)
}
