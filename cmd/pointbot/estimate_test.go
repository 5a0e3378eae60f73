package main

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"code.gitea.io/sdk/gitea"
	"github.com/creack/pty"
	"github.com/ollama/ollama/api"

	"pointbot/estimator"
	"pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// titleLine matches the title of a story in a prompt.
var titleLine = regexp.MustCompile(`Title: (.*)`)

// withSizingModel installs pointbot with these files, and with a model that gives
// 13 to what is rebuilt and 2 to all else, and splits anything in two.
func withSizingModel(t *testing.T, files map[string]string) (*testbed.Pointbot, *testbed.FakeOllama) {
	model := testbed.NewFakeOllama(t, func(request api.ChatRequest) testbed.Reply {
		if strings.Contains(request.Messages[0].Content, "Split the story") {
			return testbed.Reply{Content: `{"items": [{"title": "New cart"}, {"title": "New payment"}]}`}
		}
		var reply strings.Builder
		for _, match := range titleLine.FindAllStringSubmatch(request.Messages[1].Content, -1) {
			title := match[1]
			effort := 2
			if strings.HasPrefix(title, "Rebuild") {
				effort = 13
			}
			fmt.Fprintf(&reply, `{"item_name": %q, "complexity": 1, "effort": %d, "risk": 1}`, title, effort)
		}
		return testbed.Reply{Content: reply.String()}
	})
	bot := testbed.NewPointbot(t, "OLLAMA_HOST="+model.URL)
	for name, content := range files {
		testbed.Check(t, os.WriteFile(filepath.Join(bot.Dir, name), []byte(content), 0o600))
	}
	return bot, model
}

func estimated(t *testing.T, bot *testbed.Pointbot, args ...string) (batch estimator.Batch) {
	t.Helper()
	outcome := bot.Run(t, append([]string{"estimate", "--format", "json"}, args...)...)
	if err := json.Unmarshal([]byte(outcome.Stdout), &batch); err != nil || outcome.Status != 0 {
		t.Fatalf("%v: %+v", err, outcome)
	}
	return batch
}

func TestEstimateOneStory(t *testing.T) {
	bot, model := withSizingModel(t, nil)
	got := estimated(t, bot,
		"--title", "Rebuild checkout",
		"--description", "From scratch",
		"--acceptance", "Cards work",
		"--project", "Shop",
	)
	if got.Total != 13 || got.Items[0].Strategy != estimator.Rubric ||
		!strings.Contains(got.Notes[0], "Consider breaking this down into smaller stories.") {
		t.Errorf("got %+v", got)
	}
	prompt := fmt.Sprint(model.Requests()[0].Messages)
	if !regexp.MustCompile(`(?s)"Shop".*From scratch.*Cards work`).MatchString(prompt) {
		t.Errorf("the prompt is %s", prompt)
	}
	model.Down()
	outcome := bot.Run(t, "estimate", "--title", "Add tags", "--strategy", "cot")
	if outcome.Status != 0 || !strings.Contains(outcome.Stdout, "5 (placeholder)") ||
		!strings.Contains(outcome.Stderr, "ollama serve") {
		t.Errorf("with Ollama down: %+v", outcome)
	}
}

func TestEstimateFromAPipe(t *testing.T) {
	bot, model := withSizingModel(t, nil)
	command := bot.Command(t.Context(), "estimate", "--judges", "a,b,c", "--show-factors")
	command.Stdin = strings.NewReader(
		"Rebuild checkout\nImprove performance\nAdd tags\nFix login\nSort members\nChart sales\n",
	)
	table, err := command.Output()
	want := regexp.MustCompile(`(?s)^\| Item .*\| 13 / 13 / 13 \|.*Improve performance \| +\? .*\| Total +\| +21 `)
	if err != nil || !want.Match(table) || len(model.Requests()) != 3 {
		t.Errorf("%v, after %d calls:\n%s", err, len(model.Requests()), table)
	}
}

func TestEstimateFromHistory(t *testing.T) {
	bot, model := withSizingModel(t, map[string]string{
		"new.csv": "story_id,title,project\nN-1,Export orders,shop\nN-2,Export orders,bank\nN-3,=Export orders,other\n",
		"done.csv": "title,story_points,project\n" +
			strings.Repeat("Export orders,2,shop\nExport orders,8,bank\nExport orders,8,bank\n", 10),
	})
	outcome := bot.Run(t, "estimate", "new.csv", "--history", "done.csv", "--model", "none", "--format", "csv")
	want := regexp.MustCompile(`\nN-1,Export orders,2,.*\nN-2,Export orders,8,.*\nN-3,'=Export orders,8,.*\n$`)
	if !want.MatchString(outcome.Stdout) || !strings.Contains(outcome.Stderr, "gCO2") || len(model.Requests()) > 0 {
		t.Errorf("got %+v", outcome)
	}
}

func TestEstimateAMilestone(t *testing.T) {
	team := testbed.NewTeam(t)
	client, owner, name := team.Owner.Client, team.Repo.Owner, team.Repo.Name
	sprint, _, err := client.CreateMilestone(owner, name, gitea.CreateMilestoneOption{Title: "Sprint 1"})
	testbed.Check(t, err)
	for _, issue := range []gitea.CreateIssueOption{
		{Title: "Rebuild checkout", Milestone: sprint.ID},
		{Title: "Fix login"},
		{Title: "Add tags", Milestone: sprint.ID},
		{Title: "Sort members", Milestone: sprint.ID, Closed: true},
	} {
		_, _, err := client.CreateIssue(owner, name, issue)
		testbed.Check(t, err)
	}
	bot, _ := withSizingModel(t, nil)
	bot.Env = append(bot.Env, "GITEA_URL="+testbed.SharedGitea(t).URL, "GITEA_TOKEN="+team.Bot.Token)
	got := estimated(t, bot, "--project", team.Repo.String(), "--milestone", "Sprint 1")
	if len(got.Items) != 2 || got.Total != 15 || got.Items[0].StoryID != team.Repo.String()+"#1" {
		t.Errorf("got %+v", got)
	}
	outcome := bot.Run(t, "estimate", "--project", team.Repo.String(), "--milestone", "Sprint 2")
	if outcome.Status != 1 {
		t.Errorf("an unknown milestone: %+v", outcome)
	}
}

func TestEstimateAJiraQuery(t *testing.T) {
	scene.EachJira(t, func(t *testing.T, site *scene.Jira) {
		site.OpenWith(scene.Maintainer, jira.Fields{Summary: "Add tags", Type: "Story"})
		bug := site.OpenWith(scene.Maintainer, jira.Fields{Summary: "Fix login", Type: "Bug"})
		bot, _ := withSizingModel(t, nil)
		bot.Env = append(bot.Env, site.Env()...)
		got := estimated(t, bot, "--project", site.Project(), "--jql", "type = Bug")
		if len(got.Items) != 1 || got.Items[0].StoryID != bug.Key() {
			t.Errorf("got %+v", got)
		}
		outcome := bot.Run(t, "estimate", "--project", site.Project(), "--jql", "colour = red")
		if outcome.Status != 1 || outcome.Stdout != "" {
			t.Errorf("a query that Jira refuses: %+v", outcome)
		}
	})
}

func TestEstimateRefusals(t *testing.T) {
	bot, _ := withSizingModel(t, map[string]string{"empty.md": ""})
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{"", 2, "nothing to estimate"},
		{"- --title T", 2, "not both"},
		{"--description D", 2, "needs a --title"},
		{"--milestone M", 2, "give --project"},
		{"--title T --judges a,b", 2, "three models"},
		{"--title T --strategy guess", 2, "not a strategy"},
		{"empty.md", 1, "found no items"},
		{"missing.md", 1, "missing.md"},
		{"--title T --history empty.md", 1, "empty.md"},
		{"--title T --model anthropic/sonnet", 1, "ANTHROPIC_API_KEY"},
	} {
		outcome := bot.Run(t, strings.Fields("estimate "+c.args)...)
		if outcome.Status != c.status || !strings.Contains(outcome.Stderr, c.want) || outcome.Stdout != "" {
			t.Errorf("%q: %+v, want status %d and %q", c.args, outcome, c.status, c.want)
		}
	}
}

// turn is one exchange at the terminal: what must be shown, and what is then typed.
type turn struct{ shown, typed string }

// atTerminal runs pointbot on a pseudo-terminal, typing each answer once its
// question is on the screen, and returns standard output.
func atTerminal(t *testing.T, bot *testbed.Pointbot, args string, dialogue ...turn) string {
	t.Helper()
	keyboard, terminal, err := pty.Open()
	testbed.Check(t, err)
	var shown testbed.Output
	var output strings.Builder
	var watcher sync.WaitGroup
	watcher.Go(func() { _, _ = io.Copy(&shown, keyboard) })
	defer watcher.Wait()
	defer keyboard.Close()
	defer terminal.Close()

	command := bot.Command(t.Context(), strings.Fields(args)...)
	command.Stdin, command.Stdout, command.Stderr = terminal, &output, terminal
	testbed.Check(t, command.Start())
	for _, turn := range dialogue {
		testbed.Eventually(t, "the terminal shows "+turn.shown, func() bool { return shown.Holds(turn.shown) })
		_, err := keyboard.WriteString(turn.typed)
		testbed.Check(t, err)
	}
	testbed.Check(t, command.Wait())
	return output.String()
}

func TestEstimateDialogues(t *testing.T) {
	const list = "- Rebuild checkout\n- Improve performance\n"
	bot, _ := withSizingModel(t, map[string]string{"list.md": list})
	got := atTerminal(t, bot, "estimate --decisions log.jsonl",
		turn{"paste the items", list + "\x04"},
		turn{"What should be faster", "Search takes 4 s\n"},
		turn{"Estimating", ""},
		turn{"Split it", "y\n"},
		turn{"2. New payment", "e\n"},
		turn{"one a line, and end", "1\nNew receipt\n\n"},
	)
	want := `| Item                | Points |
|---------------------|-------:|
| New cart            |      2 |
| New receipt         |      2 |
| Improve performance |      2 |
| Total               |      6 |
`
	if again := atTerminal(t, bot, "estimate list.md --decisions log.jsonl"); got != want || again != want {
		t.Errorf("got\n%s\nand from the log\n%s", got, again)
	}
	declined := atTerminal(t, bot, "estimate list.md", turn{"What should be faster", "\n"}, turn{"Split it", "n\n"})
	unasked := atTerminal(t, bot, "estimate list.md --no-input")
	if declined != unasked || !strings.Contains(declined, "Consider breaking this down") {
		t.Errorf("declined:\n%s\nunasked:\n%s", declined, unasked)
	}
}

func TestParse(t *testing.T) {
	const issue = "\uFEFFFor Opus.\r\n\r\n## Acceptance Criteria\r\n- a & b\r\n\r\nBlocks: #4\r\n"
	bot, model := withSizingModel(t, map[string]string{"issue.md": issue})
	const want = `{
  "title": "T",
  "description": "For Opus.",
  "acceptance_criteria": "- a & b",
  "estimated_context": 50000,
  "difficulty": "medium",
  "assigned_agent": "sonnet",
  "blocks": [
    4
  ],
  "blocked_by": []
}
`
	if got := bot.Run(t, "parse", "issue.md", "--title", "T"); got.Stdout != want || len(model.Requests()) > 0 {
		t.Errorf("got %+v", got)
	}
	model.SetScript(testbed.Always(`{"assigned_agent": "opus"}`))
	got := bot.Run(t, "parse", "issue.md", "--title", "T", "--model", "reader")
	if got.Stdout != strings.Replace(want, "sonnet", "opus", 1) {
		t.Errorf("with a model: %+v", got)
	}
	statuses := []int{bot.Run(t, "parse").Status, bot.Run(t, "parse", "missing.md").Status}
	if !slices.Equal(statuses, []int{0, 1}) {
		t.Errorf("no input and a missing file end with %v", statuses)
	}
}
