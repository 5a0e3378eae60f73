package testbed_test

import (
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"code.gitea.io/sdk/gitea"
	"github.com/jackc/pgx/v5"
	"github.com/ollama/ollama/api"

	"pointbot/internal/test/testbed"
)

func TestGiteaDeliversATeamsIssue(t *testing.T) {
	t.Parallel()
	team := testbed.NewTeam(t)
	events := make(chan string, 10)
	hook := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		events <- r.Header.Get("X-Gitea-Event")
	}))
	defer hook.Close()
	_, err := team.Repo.AddWebhook(hook.URL, "secret")
	testbed.Check(t, err)

	_, _, err = team.Stranger.Client.CreateIssue(
		team.Repo.Owner,
		team.Repo.Name,
		gitea.CreateIssueOption{Title: "Export orders"},
	)
	testbed.Check(t, err)
	testbed.Eventually(t, "the delivery", func() bool { return len(events) > 0 })
	if event := <-events; event != "issues" {
		t.Errorf("delivered %q, want issues", event)
	}

	testbed.Check(t, team.Repo.MakePrivate())
	for user, maySee := range map[*testbed.User]bool{team.Member: true, team.Bot: true, team.Stranger: false} {
		if _, _, err := user.Client.GetIssue(team.Repo.Owner, team.Repo.Name, 1); (err == nil) != maySee {
			t.Errorf("%s reading a private issue: %v", user.Name, err)
		}
	}
}

func TestOllamaAnswersWithTheTestModel(t *testing.T) {
	t.Parallel()
	var answer strings.Builder
	err := testbed.SharedOllama(t).Client.Chat(t.Context(), &api.ChatRequest{
		Model:    testbed.TestModel,
		Messages: []api.Message{{Role: "user", Content: "What is the capital of France?"}},
		Options:  map[string]any{"temperature": 0, "num_predict": 20},
	}, func(response api.ChatResponse) error {
		answer.WriteString(response.Message.Content)
		return nil
	})
	testbed.Check(t, err)
	if !strings.Contains(answer.String(), "Paris") {
		t.Errorf("the imported model answered %q", answer.String())
	}
}

func TestPostgresKeepsEachDatabaseOverARestart(t *testing.T) {
	t.Parallel()
	server := testbed.NewPostgres(t)
	execute := func(url, statement string) error {
		connection, err := pgx.Connect(t.Context(), url)
		testbed.Check(t, err)
		defer connection.Close(t.Context())
		_, err = connection.Exec(t.Context(), statement)
		return err
	}
	first, err := server.NewDatabase(t.Context())
	testbed.Check(t, err)
	testbed.Check(t, execute(first, "CREATE TABLE stories (points int)"))

	testbed.Check(t, server.Restart(t.Context()))

	testbed.Check(t, execute(first, "SELECT * FROM stories"))
	second, err := server.NewDatabase(t.Context())
	testbed.Check(t, err)
	if execute(second, "SELECT * FROM stories") == nil {
		t.Error("a new database has another's table")
	}
}

func TestPointbotRunsACommand(t *testing.T) {
	t.Parallel()
	bot := testbed.NewPointbot(t)
	if got := bot.Run(t, "--version"); got.Status != 0 || !strings.HasPrefix(got.Stdout, "pointbot ") {
		t.Errorf("--version: %+v", got)
	}
	if got := bot.Run(t, "--no-such-flag"); got.Status != 2 || got.Stderr == "" {
		t.Errorf("a wrong flag: %+v", got)
	}
}
