package main

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"time"

	"code.gitea.io/sdk/gitea"
)

const (
	// patience covers loading a model and one slow answer from it.
	patience  = 5 * time.Minute
	pollEvery = 250 * time.Millisecond
	rowFormat = "%-6s %-7s %-11s %-10s %s\n"
)

var gramsInComment = regexp.MustCompile(`([\d.]+ \S?g) CO`)

// shown is what an issue shows of its estimate.
type shown struct {
	points, confidence, grams string
}

// showEstimates files the new issues one by one, prints what the bot wrote on
// each, and then has the team answer some.
func (d *demo) showEstimates(ctx context.Context) error {
	fmt.Fprintf(d.out, rowFormat, "Issue", "Points", "Confidence", "CO2", "Title")
	var answers []func() error
	for _, issue := range samples(newIssues) {
		number, err := d.team.open(issue)
		if err != nil {
			return err
		}
		estimate, err := d.awaitEstimate(ctx, number)
		if err != nil {
			return fmt.Errorf("wait for the estimate of #%d: %w", number, err)
		}
		fmt.Fprintf(d.out, rowFormat, fmt.Sprint("#", number), estimate.points, estimate.confidence, estimate.grams, issue.title)
		if issue.points > 0 {
			answers = append(answers, func() error { return d.answer(ctx, number, estimate, issue.points) })
		}
	}
	fmt.Fprintln(d.out)
	for _, answer := range answers {
		if err := answer(); err != nil {
			return err
		}
	}
	return nil
}

// answer accepts the bot's points or corrects them.
func (d *demo) answer(ctx context.Context, number int64, estimate shown, teams int) error {
	command := "/estimate " + strconv.Itoa(teams)
	if estimate.points == strconv.Itoa(teams) {
		command = "/estimate accept"
	}
	fmt.Fprintf(d.out, "The team answers #%d with %q.\n", number, command)
	// The confidence label goes once the points are the team's.
	err := d.team.comment(number, command)
	for deadline := time.Now().Add(patience); err == nil && estimate.confidence != "" && time.Now().Before(deadline); time.Sleep(pollEvery) {
		estimate, err = d.awaitEstimate(ctx, number)
	}
	return err
}

// awaitEstimate waits for the bot's comment, which it writes after the labels.
func (d *demo) awaitEstimate(ctx context.Context, number int64) (shown, error) {
	ctx, cancel := context.WithTimeout(ctx, patience)
	defer cancel()
	client, repo := d.team.Member.Client, d.team.Repo
	for {
		comments, _, err := client.ListIssueComments(repo.Owner, repo.Name, number, gitea.ListIssueCommentOptions{})
		if err != nil {
			return shown{}, err
		}
		if len(comments) > 0 {
			labels, _, err := client.GetIssueLabels(repo.Owner, repo.Name, number, gitea.ListLabelsOptions{})
			return read(labels, comments[0].Body), err
		}
		select {
		case <-ctx.Done():
			return shown{}, ctx.Err()
		case <-time.After(pollEvery):
		}
	}
}

func read(labels []*gitea.Label, comment string) shown {
	values := map[string]string{}
	for _, label := range labels {
		scope, value, _ := strings.Cut(label.Name, "/")
		values[scope] = value
	}
	if match := gramsInComment.FindStringSubmatch(comment); match != nil {
		values["gco2"] = match[1]
	}
	return shown{points: cmp.Or(values["points"], "?"), confidence: values["confidence"], grams: values["gco2"]}
}
