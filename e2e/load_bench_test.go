package e2e

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

const (
	connections = 32
	burstSize   = 10_000
)

func sign(secret string, body []byte) string {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return hex.EncodeToString(mac.Sum(nil))
}

// event is the opening of an issue, at the 6 kB that Gitea's have.
func event(repository int64, project string, number int) []byte {
	return fmt.Appendf(
		nil,
		`{"action": "opened", "issue": {"number": %d, "body": %q}, "repository": {"id": %d, "full_name": %q}}`,
		number,
		strings.Repeat("words ", 1000),
		repository,
		project,
	)
}

// send delivers an event, which must be accepted.
func send(client *http.Client, receiver string, body []byte) error {
	request, err := http.NewRequest(http.MethodPost, receiver+"/webhooks/gitea", bytes.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("X-Gitea-Event", "issues")
	request.Header.Set("X-Gitea-Signature", sign(scene.Secret, body))
	return call(client, request)
}

func call(client *http.Client, request *http.Request) error {
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	reply, err := io.ReadAll(response.Body)
	if response.StatusCode >= http.StatusMultipleChoices {
		return fmt.Errorf("%s answered %s: %s", request.URL, response.Status, reply)
	}
	return err
}

// load is how a receiver took a burst of webhooks.
type load struct {
	perSecond float64
	slowest   time.Duration
}

// burst sends events about the canned Gitea's issues, in turn, as fast as they
// are acknowledged.
func burst(b *testing.B, receiver string, events, issues int) load {
	b.Helper()
	client := &http.Client{Transport: &http.Transport{MaxIdleConnsPerHost: connections}}
	defer client.CloseIdleConnections()
	var (
		senders errgroup.Group
		sent    atomic.Int64
		slowest [connections]time.Duration
	)
	began := time.Now()
	for sender := range connections {
		senders.Go(func() error {
			for n := int(sent.Add(1)); n <= events; n = int(sent.Add(1)) {
				body, asked := event(1, cannedProject, 1+n%issues), time.Now()
				if err := send(client, receiver, body); err != nil {
					return err
				}
				slowest[sender] = max(slowest[sender], time.Since(asked))
			}
			return nil
		})
	}
	testbed.Check(b, senders.Wait())
	return load{perSecond: float64(events) / time.Since(began).Seconds(), slowest: slices.Max(slowest[:])}
}

const cannedProject = "acme/shop"

// cannedBot returns a bot, not yet started, that estimates silently for a
// stand-in for Gitea. That has an issue in the given state for every number,
// and costs the shared cores far less than 10,000 real ones would.
func cannedBot(b *testing.B, state string) (*testbed.Pointbot, *testbed.FakeOllama) {
	b.Helper()
	repository := `{"id": 1, "full_name": "` + cannedProject + `"}`
	routes := http.NewServeMux()
	for path, reply := range map[string]string{
		"/user":                                            `{"id": 1, "login": "pointbot"}`,
		"/repositories/1":                                  repository,
		"/repos/acme/shop":                                 repository,
		"/repositories/{number}":                           `{"id": NUMBER, "full_name": "acme/pNUMBER"}`,
		"/repos/acme/{name}/issues":                        `[]`,
		"/repos/acme/{name}/milestones":                    `[]`,
		"/repos/acme/shop/issues/{number}/timeline":        `[]`,
		"/repos/acme/shop/collaborators/member/permission": `{"permission": "admin"}`,
		"/repos/acme/shop/issues/{number}": `{"number": NUMBER, "state": "` + state + `", "title": "Export report NUMBER as CSV",
			"body": "` + export.Body + `", "user": {"id": 2, "login": "member"}}`,
	} {
		routes.HandleFunc("GET /api/v1"+path, func(w http.ResponseWriter, r *http.Request) {
			_, _ = io.WriteString(w, strings.ReplaceAll(reply, "NUMBER", r.PathValue("number")))
		})
	}
	site := httptest.NewServer(routes)
	b.Cleanup(site.Close)
	model := testbed.NewFakeOllama(b, answer(3))
	return testbed.NewPointbot(b, "GITEA_URL="+site.URL, "GITEA_TOKEN=canned", "GITEA_WEBHOOK_SECRET="+scene.Secret,
		"OLLAMA_HOST="+model.URL, "POINTBOT_MODE=shadow"), model
}

// count returns the number that a query gives on a bot's SQLite database.
func count(b *testing.B, bot *testbed.Pointbot, query string) (n int) {
	b.Helper()
	testbed.Check(b, openSQLite(b, bot.Dir+"/pointbot.db").QueryRow(query).Scan(&n))
	return n
}

// compare reports the medians of a figure and of its baseline, and their ratio.
func compare(b *testing.B, unit string, figures []float64, baseline string, baselines []float64) {
	b.Helper()
	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(figures), unit)
	b.ReportMetric(median(baselines), baseline+"-"+unit)
	b.ReportMetric(median(figures)/median(baselines), "x-"+baseline)
}

func median(values []float64) float64 { return slices.Sorted(slices.Values(values))[len(values)/2] }
