package e2e

import (
	"fmt"
	"io"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"golang.org/x/sync/errgroup"

	"pointbot/internal/test/testbed"
)

// copyProject adds the projects "acme/p2" up to the number $1, each with a copy of the one stored project's examples.
const copyProject = `
	WITH RECURSIVE n(i) AS (SELECT 2 UNION ALL SELECT i + 1 FROM n WHERE i < $1)
	INSERT INTO projects (tracker, id, name, public, arrived, met)
	SELECT tracker, i, 'acme/p' || i, public, arrived, met FROM n, projects;

	INSERT INTO examples (tracker, id, project, seq, written, issue_key, url, created, body)
	SELECT e.tracker, p.id || '/' || e.id, p.id, p.id * 1000000 + e.seq, e.written, issue_key, url, e.created, body
	FROM projects p CROSS JOIN examples e WHERE p.id <> e.project;

	UPDATE counters SET value = (SELECT max(seq) FROM examples) WHERE name = 'examples'`

// BenchmarkManyTeams reports the resident memory of serve while 100 projects of 3,000 issues are opened in every way:
// by the trials of the model, by estimates, by dashboards, and by a report on all of them. Only a few fit into memory,
// so each estimate has to load its project again.
func BenchmarkManyTeams(b *testing.B) {
	const projects, issues = 100, 3000
	bot, _ := cannedBot(b, "open")
	bot.Env = append(bot.Env, withAdmin, "POINTBOT_TRIALS=1")
	if outcome := bot.Run(b, "import", cannedProject, historyFile(b, issues)); outcome.Status != 0 {
		b.Fatal(outcome.Stderr)
	}
	tables := openTables(b, "sqlite", "file:"+filepath.Join(bot.Dir, "pointbot.db")+"?_pragma=busy_timeout(10000)")
	_, err := tables.Exec(copyProject, projects)
	testbed.Check(b, err)
	names := []string{cannedProject}
	for i := 2; i <= projects; i++ {
		names = append(names, fmt.Sprint("acme/p", i))
	}
	testbed.Check(b, bot.Start(b.Context()))

	var sizes []float64
	for tried := 1; tried <= projects; tried++ {
		testbed.Eventually(b, "the next trial", func() bool {
			var answers int
			testbed.Check(b, tables.QueryRow(`SELECT count(*) FROM answers`).Scan(&answers))
			return answers >= tried
		})
		sizes = append(sizes, resident(b, bot))
	}

	// The story is a copy of an example, so an estimate that lists no similar issue was not made from the history.
	var title, description string
	const anyStory = `SELECT body ->> '$.story.title', body ->> '$.story.description' FROM examples LIMIT 1`
	testbed.Check(b, tables.QueryRow(anyStory).Scan(&title, &description))
	var seconds []float64
	for _, name := range names {
		body := items(1, fmt.Sprintf(`{"title": %q, "description": %q, "project": %q}`, title, description, name))
		began := time.Now()
		testbed.Check(b, askAsAdmin(bot, http.MethodPost, estimatesAPI, body, `"similar":[{`))
		seconds = append(seconds, time.Since(began).Seconds())
		sizes = append(sizes, resident(b, bot))
	}

	const viewers = 10
	for together := range slices.Chunk(names, viewers) {
		var pages errgroup.Group
		for _, name := range together {
			pages.Go(func() error {
				if err := askAsAdmin(bot, http.MethodGet, "/?project="+name, "", "When will it be done?"); err != nil {
					return err
				}
				return askAsAdmin(bot, http.MethodGet, "/bot?project="+name, "", "was off by")
			})
		}
		testbed.Check(b, pages.Wait())
		sizes = append(sizes, resident(b, bot))
	}

	began := time.Now()
	testbed.Check(b, askAsAdmin(bot, http.MethodGet, "/api/v1/report", "", names[projects-1]))
	b.ReportMetric(time.Since(began).Seconds(), "s/report")
	sizes = append(sizes, resident(b, bot))

	b.ReportMetric(0, "ns/op")
	b.ReportMetric(median(seconds), "s/first-estimate")
	b.ReportMetric(slices.Max(seconds), "s/slowest-first-estimate")
	b.ReportMetric(sizes[len(sizes)-1], "MB")
	b.ReportMetric(slices.Max(sizes), "most-MB")
}

// askAsAdmin makes a request, and fails unless the response has a phrase.
func askAsAdmin(bot *testbed.Pointbot, method, path, body, phrase string) error {
	request, err := http.NewRequest(method, bot.URL+path, strings.NewReader(body))
	if err != nil {
		return err
	}
	request.Header.Set("Authorization", asAdmin)
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	if err != nil {
		return err
	}
	if !strings.Contains(string(text), phrase) {
		return fmt.Errorf("%s answered %s without %q: %.500s", path, response.Status, phrase, text)
	}
	return nil
}
