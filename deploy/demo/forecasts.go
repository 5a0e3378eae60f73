package main

import (
	"context"
	"fmt"
	"net/url"
	"regexp"
	"strconv"
	"strings"
)

// progressInComment matches the totals in an epic's comment, and the dates below them.
var progressInComment = regexp.MustCompile(`\*\*(.+)\*\*\s+([^.]+\.)`)

// showForecasts prints when the sprint, the release and the epic will be done, and where to see more.
func (d *demo) showForecasts(ctx context.Context) error {
	sprint, err := d.forecast(ctx, d.team.sprint)
	if err != nil {
		return err
	}
	release, err := d.forecast(ctx, d.team.release)
	if err != nil {
		return err
	}
	epic, err := d.epicsProgress(ctx)
	if err != nil {
		return err
	}
	fmt.Fprintf(d.out, "\nSprint     %s\n", sprint)
	fmt.Fprintf(d.out, "Release    %s\n", release)
	fmt.Fprintf(d.out, "           how its date has moved: %s\n", d.forecastPage("milestone", releaseName))
	fmt.Fprintf(d.out, "Epic       %s: %s\n", epicTitle, epic)
	fmt.Fprintf(d.out, "           the bot's comment: %s/%s/issues/%d\n", d.gitea.URL, d.team.Repo, d.team.epic)
	fmt.Fprintf(d.out, "           its page: %s\n\n", d.forecastPage("epic", strconv.FormatInt(d.team.epic, 10)))
	return nil
}

// forecast returns a milestone's name, and the first paragraph of its forecast.
func (d *demo) forecast(ctx context.Context, milestone int64) (string, error) {
	command := d.bot.Command(ctx, "forecast", d.team.Repo.String(), "--milestone", fmt.Sprint("id:", milestone))
	output, err := command.Output()
	if err != nil {
		return "", fmt.Errorf("pointbot forecast: %w", err)
	}
	heading, rest, _ := strings.Cut(string(output), "\n\n")
	headline, _, _ := strings.Cut(rest, "\n")
	return strings.TrimPrefix(heading, "## Forecast for ") + ": " + headline, nil
}

// epicsProgress returns the totals and the dates in the bot's comment on the epic.
func (d *demo) epicsProgress(ctx context.Context) (string, error) {
	comment, err := d.awaitComment(ctx, d.team.epic)
	if err != nil {
		return "", fmt.Errorf("wait for the comment on the epic: %w", err)
	}
	match := progressInComment.FindStringSubmatch(comment)
	if match == nil {
		return "", fmt.Errorf("the comment on the epic has no totals: %s", comment)
	}
	return match[1] + ". " + match[2], nil
}

// forecastPage returns the address of the page about a milestone or an epic.
func (d *demo) forecastPage(kind, name string) string {
	query := url.Values{"project": {d.team.Repo.String()}, kind: {name}}
	return d.bot.URL + "/forecast?" + query.Encode()
}
