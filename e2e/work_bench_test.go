package e2e

import (
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"strings"
	"testing"
	"time"

	"github.com/ollama/ollama/api"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// apiCall is a request that Gitea has answered.
type apiCall struct {
	method, path string
	body         []byte
}

// tapped returns a way to a server that reports each call after its answer.
func tapped(b *testing.B, server string) (string, <-chan apiCall) {
	b.Helper()
	target, err := url.Parse(server)
	testbed.Check(b, err)
	forward, calls := httputil.NewSingleHostReverseProxy(target), make(chan apiCall, 1000)
	tap := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		body, _ := io.ReadAll(r.Body)
		r.Body = io.NopCloser(bytes.NewReader(body))
		forward.ServeHTTP(w, r)
		calls <- apiCall{r.Method, r.URL.RequestURI(), body}
	}))
	b.Cleanup(tap.Close)
	return tap.URL, calls
}

// untilComment returns the calls up to the one that posts a comment.
func untilComment(b *testing.B, calls <-chan apiCall) (made []apiCall) {
	b.Helper()
	for {
		select {
		case c := <-calls:
			if made = append(made, c); c.method == http.MethodPost && strings.HasSuffix(c.path, "/comments") {
				return made
			}
		case <-time.After(time.Minute):
			b.Fatalf("no comment after %d calls", len(made))
		}
	}
}

// BenchmarkWebhookToComment times the bot on one new issue, and then the very
// calls that it made, on another. The model answers at once.
func BenchmarkWebhookToComment(b *testing.B) {
	const warmUp, issues = 3, 21
	s := scene.NewGitea(b)
	site, calls := tapped(b, s.URL)
	bot := testbed.NewPointbot(
		b,
		append(s.Env(), "GITEA_URL="+site, "OLLAMA_HOST="+testbed.NewFakeOllama(b, answer(3)).URL)...)
	// The twins are old issues, which the bot leaves alone.
	var twins []int64
	for range warmUp + issues {
		twins = append(twins, number(s.Open(scene.Maintainer, export)))
	}
	nextSecond()
	testbed.Check(b, bot.Start(b.Context()))
	var ours, bare, counts []float64
	for _, twin := range twins {
		issue := number(s.Open(scene.Maintainer, export))
		began := time.Now()
		testbed.Check(b, send(http.DefaultClient, bot.URL, event(s.Team.Repo.ID, s.Project(), int(issue))))
		made := untilComment(b, calls)
		ours, counts = append(ours, time.Since(began).Seconds()*1000), append(counts, float64(len(made)))

		began = time.Now()
		for _, c := range made {
			path := strings.Replace(c.path, fmt.Sprint("/issues/", issue), fmt.Sprint("/issues/", twin), 1)
			request, err := http.NewRequest(c.method, site+path, bytes.NewReader(c.body))
			testbed.Check(b, err)
			request.Header = http.Header{
				"Authorization": {"token " + s.Team.Bot.Token},
				"Content-Type":  {"application/json"},
			}
			// Gitea refuses the bot, too, the question of another's rights.
			if err := call(http.DefaultClient, request); !strings.HasSuffix(path, "/permission") {
				testbed.Check(b, err)
			}
		}
		bare = append(bare, time.Since(began).Seconds()*1000)
		untilComment(b, calls)
	}
	compare(b, "ms", ours[warmUp:], "bare", bare[warmUp:])
	b.ReportMetric(median(counts[warmUp:]), "calls/issue")
}

// BenchmarkDrain times a backlog of new issues on PostgreSQL and a real Gitea.
func BenchmarkDrain(b *testing.B) {
	compare(b, "issues/s", []float64{drain(b, 3)}, "one-replica", []float64{drain(b, 1)})
}

func drain(b *testing.B, replicas int) (perSecond float64) {
	const issues, modelTime = 90, 2 * time.Second
	s := scene.NewGitea(b)
	model := testbed.NewFakeOllama(
		b,
		func(api.ChatRequest) testbed.Reply { return testbed.Reply{Content: `{"points": 3}`, Delay: modelTime} },
	)
	for i := range issues {
		s.Open(scene.Maintainer, scene.Draft{Title: fmt.Sprint("Export report ", i), Body: export.Body})
	}
	nextSecond()
	database := testbed.NewDatabase(b)
	var bot *testbed.Pointbot
	for range replicas {
		bot = testbed.NewPointbot(b, append(s.Env(), "OLLAMA_HOST="+model.URL, "POINTBOT_DATABASE="+database)...)
		testbed.Check(b, bot.Start(b.Context()))
		defer bot.Kill()
	}
	tables := openTables(b, "pgx", database)
	tables.SetMaxIdleConns(1)
	began := time.Now()
	for i := range issues {
		testbed.Check(b, send(http.DefaultClient, bot.URL, event(s.Team.Repo.ID, s.Project(), i+1)))
	}
	testbed.Eventually(b, "an empty queue", func() bool {
		return len(
			pairs[int](
				b,
				tables,
				`SELECT id, bot_points FROM issues WHERE bot_points > 0 AND id NOT IN (SELECT id FROM visits)`,
			),
		) == issues
	})
	return issues / time.Since(began).Seconds()
}
