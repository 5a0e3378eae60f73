// Command reference asks a model about two stories whose size is agreed, and
// fails if it misses either:
//
//	go run ./internal/test/cmd/reference MODEL
//
// It reads OLLAMA_HOST and ANTHROPIC_API_KEY from the environment.
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"time"
	"unicode/utf8"

	"pointbot/estimator"
	"pointbot/estimator/story"
)

// reference is a story, and what a model must answer about it.
type reference struct {
	story    story.Story
	strategy estimator.Strategy
	// points are the two answers that pass.
	points []int
	// minReasoning is the least number of characters that the reasoning must have.
	minReasoning int
}

var references = []reference{
	{
		story: story.Story{
			Title:              "Add forgot password link to login page",
			AcceptanceCriteria: "Email sent in 30s, link expires 24h",
		},
		strategy: estimator.FewShot,
		points:   []int{2, 3},
	},
	{
		story: story.Story{
			Title:              "Implement real-time notifications via WebSockets",
			AcceptanceCriteria: "< 200ms delivery, 10K concurrent users, fallback to polling",
		},
		strategy:     estimator.ChainOfThought,
		points:       []int{8, 13},
		minReasoning: 50,
	},
}

func main() {
	if len(os.Args) != 2 {
		fmt.Fprintln(os.Stderr, "usage: go run ./internal/test/cmd/reference MODEL")
		os.Exit(2)
	}
	options := estimator.Options{
		Model:        os.Args[1],
		OllamaHost:   os.Getenv("OLLAMA_HOST"),
		AnthropicKey: os.Getenv("ANTHROPIC_API_KEY"),
		Timeout:      10 * time.Minute,
	}
	if err := run(context.Background(), options, os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(ctx context.Context, options estimator.Options, out io.Writer) error {
	engine, err := estimator.New(options)
	if err != nil {
		return err
	}
	if err := engine.Check(ctx); err != nil {
		return err
	}
	var missed error
	for _, want := range references {
		got := engine.Estimate(ctx, estimator.Request{Story: want.story, Strategy: want.strategy})
		verdict := "PASS"
		rightPoints := slices.Contains(want.points, got.Points.Int())
		enoughReasoning := utf8.RuneCountInString(got.Reasoning) >= want.minReasoning
		if got.Fallback || !rightPoints || !enoughReasoning {
			verdict = "MISS"
			missed = errors.New(options.Model + " missed a reference story")
		}
		subject := fmt.Sprintf("%s %q (%s)", verdict, got.Title, got.Strategy)
		answer := fmt.Sprintf("%s points, wanted %d or %d", got.Points, want.points[0], want.points[1])
		cost := fmt.Sprintf("%.1f s, %.2g gCO2", got.Seconds, got.Grams)
		_, err := fmt.Fprintf(out, "%s: %s; %s\n     %s%s\n", subject, answer, cost, got.RawResponse, got.Failure.Cause)
		if err != nil {
			return err
		}
	}
	return missed
}
