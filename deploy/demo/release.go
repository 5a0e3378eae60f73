package main

import (
	"context"
	_ "embed"
	"errors"
	"fmt"
	"strconv"
	"strings"
	"time"

	"code.gitea.io/sdk/gitea"
)

// This file gives the sample team a release with an epic in it. The epic has lately gained work, so the dates of
// both have moved.

const (
	releaseName = "Version 2.0"
	epicTitle   = "A loyalty programme"
	// releaseStart and releaseDue count working days from today.
	releaseStart = -40
	releaseDue   = 35
)

//go:embed release.tsv
var releaseIssues string

// planned is an issue of the release.
type planned struct {
	pastIssue
	isInEpic bool
}

// readRelease reads the release's table, whose columns are named in its heading.
func readRelease(c calendar) ([]planned, error) {
	var all []planned
	for line := range strings.Lines(releaseIssues) {
		if strings.HasPrefix(line, "#") {
			continue
		}
		cells := strings.Split(strings.TrimSpace(line), "\t")
		points, errPoints := strconv.Atoi(cells[0])
		added, errAdded := readDay(c, cells[1])
		done, errDone := readDay(c, cells[2])
		if err := errors.Join(errPoints, errAdded, errDone); err != nil {
			return nil, fmt.Errorf("release.tsv: %w", err)
		}
		issue := sample{points: points, title: cells[4], body: cells[5]}
		past := pastIssue{sample: issue, added: added, done: done}
		all = append(all, planned{pastIssue: past, isInEpic: cells[3] == "yes"})
	}
	return all, nil
}

func readDay(c calendar, cell string) (time.Time, error) {
	if cell == "-" {
		return time.Time{}, nil
	}
	daysAgo, err := strconv.Atoi(cell)
	return c.day(-daysAgo), err
}

// startRelease makes the release's milestone.
func (t *team) startRelease(ctx context.Context) error {
	var milestone *gitea.Milestone
	var errCreate error
	errDate := t.server.At(ctx, t.Repo, t.calendar.day(releaseStart), func() {
		options := gitea.CreateMilestoneOption{Title: releaseName, Deadline: new(t.calendar.day(releaseDue))}
		milestone, _, errCreate = t.Member.Client.CreateMilestone(t.Repo.Owner, t.Repo.Name, options)
	})
	if err := errors.Join(errCreate, errDate); err != nil {
		return err
	}
	t.release = milestone.ID
	return nil
}

// fileRelease files the release's issues and its epic.
func (t *team) fileRelease(ctx context.Context) error {
	issues, err := readRelease(t.calendar)
	if err != nil {
		return err
	}
	var body strings.Builder
	body.WriteString("Customers earn points on their orders, and spend them.\n\n")
	for _, issue := range issues {
		number, err := t.filePast(ctx, issue.pastIssue, t.release)
		if err != nil {
			return err
		}
		if issue.isInEpic {
			body.WriteString(taskItem(issue, number))
		}
	}
	return t.fileEpic(ctx, body.String())
}

func taskItem(issue planned, number int64) string {
	box := "[ ]"
	if issue.isDone() {
		box = "[x]"
	}
	return fmt.Sprintf("- %s #%d %s\n", box, number, issue.title)
}

func (t *team) fileEpic(ctx context.Context, body string) error {
	options := gitea.CreateLabelOption{Name: "epic", Color: "#5319e7"}
	label, _, err := t.Member.Client.CreateLabel(t.Repo.Owner, t.Repo.Name, options)
	if err != nil {
		return err
	}
	t.epic, err = t.file(gitea.CreateIssueOption{
		Title:    epicTitle,
		Body:     body,
		Labels:   []int64{label.ID},
		Deadline: new(t.calendar.day(releaseDue)),
	})
	if err != nil {
		return err
	}
	return t.server.Backdate(ctx, t.Repo, t.epic, time.Since(t.calendar.day(releaseStart)))
}

// assignEpic makes the bot comment on the epic, which is older than its arrival.
func (t *team) assignEpic() error {
	options := gitea.EditIssueOption{Assignees: []string{t.Member.Name}}
	_, _, err := t.Member.Client.EditIssue(t.Repo.Owner, t.Repo.Name, t.epic, options)
	return err
}
