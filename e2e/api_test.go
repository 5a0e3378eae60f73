package e2e

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/getkin/kin-openapi/openapi3"

	"pointbot/estimator"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

const (
	adminToken   = "the-admin-token"
	withAdmin    = "POINTBOT_ADMIN_TOKEN=" + adminToken
	asAdmin      = "Bearer " + adminToken
	estimatesAPI = "/api/v1/estimates"
)

type reply struct {
	status int
	header http.Header
	body   string
}

func (w *world) fetch(method, path, authorization, body string) reply {
	w.t.Helper()
	request, err := http.NewRequest(method, w.bot.URL+path, strings.NewReader(body))
	testbed.Check(w.t, err)
	request.Header.Set("Authorization", authorization)
	response, err := http.DefaultClient.Do(request)
	testbed.Check(w.t, err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	testbed.Check(w.t, err)
	return reply{response.StatusCode, response.Header, string(text)}
}

// importHistory teaches 60 issues, a day apart, whose titles tell their points.
func (w *world) importHistory() {
	w.t.Helper()
	history := []byte("story_id,created,title,story_points\n")
	for i := range 60 {
		kind := []string{"Fix a typo in the footer,1", "Export a list as CSV,3", "Integrate a payment provider,8"}[i%3]
		history = fmt.Appendf(
			history,
			"OLD-%d,%s,%s\n",
			i,
			time.Date(2025, 1, 1+i, 0, 0, 0, 0, time.UTC).Format(time.DateOnly),
			kind,
		)
	}
	file := filepath.Join(w.t.TempDir(), "history.csv")
	testbed.Check(w.t, os.WriteFile(file, history, 0o600))
	w.run("import", w.Project(), file)
}

// describedAPI holds each exchange to the description that the bot serves.
type describedAPI struct {
	*world
	operation *openapi3.Operation
}

func newAPI(w *world) describedAPI {
	description, err := openapi3.NewLoader().
		LoadFromData([]byte(w.fetch(http.MethodGet, "/api/v1/openapi.yaml", "", "").body))
	testbed.Check(w.t, err)
	testbed.Check(w.t, description.Validate(w.t.Context()))
	// Clients must allow for new fields, but the test allows none that is not described.
	for _, name := range []string{"Batch", "Estimate"} {
		description.Components.Schemas[name].Value.WithoutAdditionalProperties()
	}
	return describedAPI{w, description.Paths.Find(estimatesAPI).Post}
}

func conforms(content openapi3.Content, body string) error {
	var value any
	if err := json.Unmarshal([]byte(body), &value); err != nil {
		return err
	}
	return content.Get("application/json").Schema.Value.VisitJSON(value)
}

func (a describedAPI) post(authorization, body string, status int) string {
	a.t.Helper()
	got := a.fetch(http.MethodPost, estimatesAPI, authorization, body)
	if got.status != status {
		a.t.Fatalf("%.80s got %d, want %d: %s", body, got.status, status, got.body)
	}
	testbed.Check(a.t, conforms(a.operation.Responses.Status(status).Value.Content, got.body))
	fault := conforms(a.operation.RequestBody.Value.Content, body)
	if (fault != nil) != (status == http.StatusBadRequest) {
		a.t.Fatalf("%.80s got %d, and the description says: %v", body, status, fault)
	}
	return got.body
}

func (a describedAPI) estimate(body string) (batch estimator.Batch) {
	a.t.Helper()
	testbed.Check(a.t, json.Unmarshal([]byte(a.post(asAdmin, body, http.StatusOK)), &batch))
	return batch
}

func items(n int, item string) string {
	return `{"items": [` + strings.Join(slices.Repeat([]string{item}, n), ",") + `]}`
}

func (a describedAPI) refusesWhatIsWrong() {
	good := items(1, `{"title": "Export orders"}`)
	for _, authorization := range []string{"", "Bearer", "Bearer wrong", asAdmin + "x", "Basic " + adminToken} {
		a.post(authorization, good, http.StatusUnauthorized)
	}
	for body, cause := range map[string]string{
		`{"items": [`: "cannot read", good + "}": "cannot read", `[]`: "the body cannot be a JSON array", `{}`: "1 to 100",
		items(101, `{"title": "Export"}`):                          "not 101",
		items(1, `{"title": " "}`):                                 "items[0] needs a title",
		items(1, `{"title": 5}`):                                   "title cannot be a JSON number",
		items(1, `{"title": "`+strings.Repeat("é", 501)+`"}`):      "at most 500",
		`{"items": [{"title": "Export"}], "strategy": "instinct"}`: "is not a strategy",
	} {
		wantText(a.t, a.post(asAdmin, body, http.StatusBadRequest), cause)
	}
	a.post(asAdmin, good+strings.Repeat(" ", 5<<20), http.StatusRequestEntityTooLarge)
	a.wantCalls(0)
}

func TestTheAPIKeepsToItsDescription(t *testing.T) {
	t.Parallel()
	w := newWorld(t, scene.NewGitea(t), withAdmin)
	w.start()
	a := newAPI(w)
	a.refusesWhatIsWrong()
	a.estimate(items(1, `{"title": "`+strings.Repeat("é", 500)+`"}`))

	w.importHistory()
	batch := a.estimate(fmt.Sprintf(`{"strategy": "cot", "items": [
		{"title": "Integrate a payment provider", "project": %q, "story_id": "OLD-59"},
		{"title": "Integrate a payment provider", "project": "acme/unknown", "story_id": "B"},
		{"title": "Make it better"}]}`, strings.ToUpper(w.Project())))
	known, unknown, vague := batch.Items[0], batch.Items[1], batch.Items[2]
	if known.StoryID != "OLD-59" || known.Points.Int() != 8 || known.Strategy != estimator.ChainOfThought ||
		len(known.Similar) == 0 {
		t.Errorf("with a history: %+v", known)
	}
	for _, similar := range known.Similar {
		if !strings.HasPrefix(similar.StoryID, "OLD-") || similar.StoryID == known.StoryID {
			t.Errorf("%+v is called similar", similar)
		}
	}
	if unknown.StoryID != "B" || unknown.Points.Int() != 3 || unknown.Similar != nil || vague.Question == "" ||
		batch.Total != 11 {
		t.Errorf("without a history: %+v", batch)
	}
	wantText(t, batch.Notes[0], "acme/unknown")
	wantText(t, w.run("report", "--format=csv"), ",estimates,1\n")

	w.model.SetScript(
		testbed.Always(
			`{"items": [{"item_name": "Export orders", "complexity": 2, "effort": 5, "risk": 1, "points": 5}]}`,
		),
	)
	scored := a.estimate(strings.Replace(items(6, `{"title": "Export orders"}`), "{", `{"strategy": "rubric",`, 1)).Items[0]
	if scored.Factors.Effort.Int() != 5 || len(scored.Judges) != 3 {
		t.Errorf("by the rubric: %+v", scored)
	}

	w.model.Down()
	if failed := a.estimate(items(1, `{"title": "Export orders"}`)).Items[0]; !failed.Fallback ||
		!failed.Failure.Passing {
		t.Errorf("without the model: %+v", failed)
	}

	w.restart("POINTBOT_ADMIN_TOKEN=")
	for path, method := range map[string]string{"/": http.MethodGet, estimatesAPI: http.MethodPost, "/login": http.MethodPost} {
		if got := w.fetch(method, path, "Bearer ", ""); got.status != http.StatusNotFound {
			t.Errorf("without an admin token %s answers %+v", path, got)
		}
	}
}
