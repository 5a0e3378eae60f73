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
	ZeroShot Strategy = "zero-shot"
	FewShot  Strategy = "few-shot-3"
	// Team shows the model some 40 of the team's issues, and then the most similar.
	Team           Strategy = "team"
	ChainOfThought Strategy = "cot"
	Rubric         Strategy = "rubric"
)

// UnmarshalText reads a strategy's name in any letter case.
func (s *Strategy) UnmarshalText(text []byte) error {
	name := Strategy(strings.ToLower(strings.TrimSpace(string(text))))
	if !slices.Contains([]Strategy{"", ZeroShot, FewShot, Team, ChainOfThought, Rubric}, name) {
		return fmt.Errorf("%q is not a strategy: use zero-shot, few-shot-3, team, cot or rubric", text)
	}
	*s = name
	return nil
}

// PromptHash identifies the wording, schema and built-in examples of the
// strategy's prompt, so that two evaluations can be told to have used the same.
func (s Strategy) PromptHash() string {
	sample := story.Story{Title: "title", Description: "description", AcceptanceCriteria: "criteria"}
	hash := sha256.New()
	for _, team := range [][]llm.Example{nil, make([]llm.Example, llm.Shots)} {
		prompt := s.prompt(llm.PromptSettings{Project: "project", Window: defaultWindow}, sample, shown{similar: team, sample: slices.Concat(team, team), budget: defaultWindow})
		hash.Write([]byte(prompt.System + prompt.User + string(prompt.Schema)))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
}

// shown is what a prompt may show of the team's issues.
type shown struct {
	similar, sample []llm.Example
	// budget is the tokens that the sample may take.
	budget int
}

func (s Strategy) prompt(brief llm.PromptSettings, asked story.Story, team shown) llm.Prompt {
	switch s {
	case ZeroShot:
		return llm.ZeroShot(brief, asked)
	case ChainOfThought:
		return llm.ChainOfThought(brief, asked)
	case Rubric:
		return llm.Rubric(brief, []story.Story{asked}, 0)
	case Team:
		return llm.Team(brief, asked, team.sample, team.similar, team.budget)
	default:
		return llm.FewShot(brief, asked, team.similar)
	}
}

const (
	sampleTokens = 3200
	// mostHalvings of the sample still leave a dozen titles.
	mostHalvings = 3
)

func (e *Estimator) brief(request Request) llm.PromptSettings {
	return e.client.PromptSettings(e.options.Model, request.Project, request.Scale)
}

// ask puts one story to the model. A server that cannot read the team's sample
// in time gets half of it from then on.
func (e *Estimator) ask(ctx context.Context, request Request) (llm.Reply, *llm.Error) {
	halvings, brief := e.halvings.Load(), e.brief(request)
	team := shown{budget: min(sampleTokens, brief.Window*9/16) >> halvings}
	if request.Strategy == FewShot || request.Strategy == Team {
		team.similar = onScale(e.recall(request).Shots, request.Scale)
	}
	if request.Strategy == Team {
		team.sample = onScale(e.histories.find(request.Team).Sample(request.query()), request.Scale)
	}
	reply, err := e.client.Ask(ctx, e.options.Model, brief, func(brief llm.PromptSettings) llm.Prompt { return request.Strategy.prompt(brief, request.Story, team) })
	if err.TimedOut() && reply.Seconds > 0 && len(team.sample) > llm.Shots && halvings < mostHalvings && e.halvings.CompareAndSwap(halvings, halvings+1) {
		e.options.Logger.WarnContext(ctx, "the strategy team timed out, so it shows the model fewer issues from now on")
	}
	return reply, err
}

func onScale(examples []history.Example, scale points.Scale) []llm.Example {
	converted := make([]llm.Example, len(examples))
	for i, example := range examples {
		converted[i] = llm.Example{Story: example.Story, Points: scale.Snap(example.Points)}
	}
	return converted
}
