package estimator

import (
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"

	"pointbot/estimator/internal/llm"
	"pointbot/estimator/story"
)

// Strategy is a way of asking the model.
type Strategy string

// The strategies.
const (
	ZeroShot       Strategy = "zero-shot"
	FewShot        Strategy = "few-shot-3"
	ChainOfThought Strategy = "cot"
	Rubric         Strategy = "rubric"
)

// UnmarshalText reads a strategy's name in any letter case.
func (s *Strategy) UnmarshalText(text []byte) error {
	name := Strategy(strings.ToLower(strings.TrimSpace(string(text))))
	if !slices.Contains([]Strategy{"", ZeroShot, FewShot, ChainOfThought, Rubric}, name) {
		return fmt.Errorf("%q is not a strategy: use zero-shot, few-shot-3, cot or rubric", text)
	}
	*s = name
	return nil
}

// PromptHash identifies the wording, schema and built-in examples of the
// strategy's prompt, so that two evaluations can be told to have used the same.
func (s Strategy) PromptHash() string {
	sample := Request{Project: "project", Story: story.Story{Title: "title", Description: "description", AcceptanceCriteria: "criteria"}}
	hash := sha256.New()
	for _, team := range [][]llm.Example{nil, make([]llm.Example, llm.Shots)} {
		prompt := s.prompt(sample, team, defaultWindow)
		hash.Write([]byte(prompt.System + prompt.User + string(prompt.Schema)))
	}
	return fmt.Sprintf("%x", hash.Sum(nil)[:6])
}

func (s Strategy) prompt(request Request, team []llm.Example, window int) llm.Prompt {
	switch s {
	case ZeroShot:
		return llm.ZeroShot(request.Project, request.Story, window)
	case ChainOfThought:
		return llm.ChainOfThought(request.Project, request.Story, window)
	case Rubric:
		return llm.Rubric(request.Project, []story.Story{request.Story}, 0, window)
	default:
		return llm.FewShot(request.Project, request.Story, team, window)
	}
}
