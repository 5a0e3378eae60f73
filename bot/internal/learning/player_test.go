package learning

import (
	"fmt"
	"testing"

	"github.com/ollama/ollama/api"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/test/testbed"
)

// trialsOfPlayer is the default of POINTBOT_TRIALS.
const trialsOfPlayer = 60

// player takes a team's issues through the steps that the bot takes them through, without a tracker.
type player struct {
	*fixture
	history *History
	project projects.Project
}

// newPlayer returns a player whose model gets prompts that show no story but the one that is asked about.
func newPlayer(tb testing.TB, use policy.ModelUse, answer func(prompt string) points.Given) *player {
	tb.Helper()
	f := newFixture(tb, sqlite(tb))
	f.model.SetScript(func(request api.ChatRequest) testbed.Reply {
		prompt := request.Messages[len(request.Messages)-1].Content
		return testbed.Reply{Content: fmt.Sprintf(`{"points": %v}`, answer(prompt))}
	})
	p := &player{fixture: f, project: f.meet("team", false)}
	p.project.ModelUse = use
	p.restart(estimator.Options{Model: "scripted", Strategy: estimator.ZeroShot})
	return p
}

// restart drops all that is in memory.
func (p *player) restart(options estimator.Options) {
	p.tb.Helper()
	options.OllamaHost = p.model.URL
	engine, err := estimator.New(options)
	testbed.Check(p.tb, err)
	p.engine = engine
	p.history = p.newHistory()
}

// estimate estimates an issue that has no points yet, and stores the model's answer.
func (p *player) estimate(issue store.Example) estimator.Estimate {
	p.tb.Helper()
	request := p.ready(p.history, p.project)
	request.StoryID = issue.ID.String()
	request.Story = issue.Story
	request.WithoutModel = p.spares(issue.ID)
	estimate := p.engine.Size(p.tb.Context(), request)
	if estimate.ModelPoints > 0 {
		testbed.Check(p.tb, p.db.KeepAnswer(p.tb.Context(), issue.ID, estimate, false))
	}
	return estimate
}

func (p *player) spares(issue store.Key) bool {
	p.tb.Helper()
	spares, err := p.history.SparesModel(p.tb.Context(), p.project, issue)
	testbed.Check(p.tb, err)
	return spares
}

// teach stores the team's points for some issues, and makes the trials that are then due.
func (p *player) teach(issues ...store.Example) {
	p.tb.Helper()
	_, err := p.db.TeachFile(p.tb.Context(), issues)
	testbed.Check(p.tb, err)
	for {
		trial, err := p.history.TryOne(p.tb.Context(), p.project, trialsOfPlayer)
		testbed.Check(p.tb, err)
		if trial == nil {
			return
		}
	}
}

// play estimates each issue, and then teaches it. It returns how many calls the model got, with those for trials.
func (p *player) play(issues ...store.Example) (calls int) {
	p.tb.Helper()
	before := p.calls()
	for _, issue := range issues {
		p.estimate(issue)
		p.teach(issue)
	}
	return p.calls() - before
}

// playUntilBack plays issues until the model has been asked about 30 in a row. It returns how many came before those.
func (p *player) playUntilBack(issues []store.Example) int {
	p.tb.Helper()
	const wanted = 30
	inARow := 0
	for i, issue := range issues {
		if p.play(issue) == 0 {
			inARow = 0
			continue
		}
		inARow++
		if inARow == wanted {
			return i + 1 - wanted
		}
	}
	p.tb.Fatalf("the model is not back after %d issues: %s", len(issues), p.worth().Sentence())
	return 0
}

func (p *player) calls() int { return len(p.model.Requests()) }

func (p *player) worth() Worth { return p.record(p.history, p.project).Model }
