package estimator

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"pointbot/estimator/internal/history"
	"pointbot/estimator/internal/llm"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

// Strategy is a way of asking the model.
type Strategy string

// The strategies.
const (
	// ZeroShot shows the model only the scale and the story.
	ZeroShot Strategy = "zero-shot"
	// FewShot also shows three examples, which are the team's own if it has any.
	FewShot Strategy = "few-shot-3"
	// Team shows some 40 of the team's issues, and then the most similar.
	Team Strategy = "team"
	// ChainOfThought asks the model to reason before it answers.
	ChainOfThought Strategy = "cot"
	// Rubric asks for complexity, effort and risk, and takes the highest as the points.
	Rubric Strategy = "rubric"
)

// UnmarshalText reads a strategy's name in any letter case.
func (s *Strategy) UnmarshalText(text []byte) error {
	strategy, err := parseStrategy(string(text))
	if err != nil {
		return err
	}
	*s = strategy
	return nil
}

// parseStrategy reads a strategy's name. Blank text gives the empty Strategy, which stands for the default.
func parseStrategy(text string) (Strategy, error) {
	strategy := Strategy(strings.ToLower(strings.TrimSpace(text)))
	switch strategy {
	case "", ZeroShot, FewShot, Team, ChainOfThought, Rubric:
		return strategy, nil
	default:
		return "", fmt.Errorf("%q is not a strategy: use zero-shot, few-shot-3, team, cot or rubric", text)
	}
}

// PromptHash identifies the wording, schema and built-in examples of the
// strategy's prompt. Two evaluations with the same hash used the same prompt.
func (s Strategy) PromptHash() string {
	settings := llm.PromptSettings{Project: "project", Window: defaultWindow}
	asked := story.Story{Title: "title", Description: "description", AcceptanceCriteria: "criteria"}
	// The wording depends on whether the team has examples, so the hash covers both prompts.
	noExamples := teamExamples{sampleBudget: defaultWindow}
	blankExamples := teamExamples{
		similar:      make([]llm.Example, llm.Shots),
		sample:       make([]llm.Example, 2*llm.Shots),
		sampleBudget: defaultWindow,
	}
	hash := sha256.New()
	for _, examples := range []teamExamples{noExamples, blankExamples} {
		prompt := s.prompt(settings, asked, examples)
		hash.Write([]byte(prompt.System + prompt.User + string(prompt.Schema)))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
}

// teamExamples are the team's issues that a prompt may show.
type teamExamples struct {
	// similar are the few that are most like the story.
	similar []llm.Example
	// sample shows how the team uses its scale. Only the strategy Team has one.
	sample []llm.Example
	// sampleBudget is the tokens that the sample may take.
	sampleBudget int
	// ids are those of similar and of sample.
	ids []string
}

// prompt returns the strategy's prompt for one story.
func (s Strategy) prompt(settings llm.PromptSettings, asked story.Story, examples teamExamples) llm.Prompt {
	switch s {
	case ZeroShot:
		return llm.ZeroShot(settings, asked)
	case ChainOfThought:
		return llm.ChainOfThought(settings, asked)
	case Rubric:
		return llm.Rubric(settings, []story.Story{asked}, 0)
	case Team:
		return llm.Team(settings, asked, examples.sample, examples.similar, examples.sampleBudget)
	default:
		return llm.FewShot(settings, asked, examples.similar)
	}
}

const (
	// mostSampleTokens limits the sample of the strategy Team, however large the window is.
	mostSampleTokens = 3200
	// mostHalvings is how often time-outs may halve the sample. That still leaves about a dozen titles.
	mostHalvings = 3
)

func (e *Estimator) promptSettings(request Request) llm.PromptSettings {
	return e.client.PromptSettings(e.options.Model, request.Project, request.Scale)
}

// ask asks the model about one story. If the model cannot read the team's sample
// in time, later calls get half of it.
func (e *Estimator) ask(ctx context.Context, request Request, examples teamExamples) (llm.Reply, *llm.Error) {
	settings := e.promptSettings(request)
	halvings := e.sampleHalvings.Load()
	examples.sampleBudget = min(mostSampleTokens, llm.SampleRoom(settings)) >> halvings

	reply, err := e.client.Ask(ctx, e.options.Model, settings, func(settings llm.PromptSettings) llm.Prompt {
		return request.Strategy.prompt(settings, request.Story, examples)
	})
	// After a time-out, further calls may be refused at once with the same error. Those took no time.
	waitedInVain := err.TimedOut() && reply.Seconds > 0
	showedSample := len(examples.sample) > llm.Shots
	if waitedInVain && showedSample {
		e.halveSample(ctx, halvings)
	}
	return reply, err
}

// halveSample halves the sample after a time-out of a call that was made at the given number of
// halvings. Several calls that time out together halve it only once.
func (e *Estimator) halveSample(ctx context.Context, halvings int32) {
	if halvings >= mostHalvings {
		return
	}
	if e.sampleHalvings.CompareAndSwap(halvings, halvings+1) {
		const message = "the model timed out, so it will be shown fewer of the team's issues from now on"
		e.options.Logger.WarnContext(ctx, message)
	}
}

// examplesFor takes the examples that a request's strategy shows from the team's history.
func (e *Estimator) examplesFor(request Request) teamExamples {
	var similar, sample []history.Example
	if request.Strategy == FewShot || request.Strategy == Team {
		similar = e.recall(request).Shots
	}
	if request.Strategy == Team {
		sample = e.historyOf(request).Sample(request.query())
	}
	examples := teamExamples{similar: onScale(similar, request.Scale), sample: onScale(sample, request.Scale)}
	for _, example := range slices.Concat(similar, sample) {
		examples.ids = append(examples.ids, example.ID)
	}
	return examples
}

// onScale converts examples for a prompt. Points that are off the scale become the nearest value on it.
func onScale(examples []history.Example, scale points.Scale) []llm.Example {
	converted := make([]llm.Example, len(examples))
	for i, example := range examples {
		converted[i] = llm.Example{Story: example.Story, Points: scale.Snap(example.Points)}
	}
	return converted
}
