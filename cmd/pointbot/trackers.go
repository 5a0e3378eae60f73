package main

import (
	"context"
	"errors"

	"pointbot/trackers"
	"pointbot/trackers/gitea"
	"pointbot/trackers/jira"
)

// trackers returns an adapter for each tracker that the settings name.
func (s settings) trackers() ([]trackers.Tracker, error) {
	var (
		all      []trackers.Tracker
		failures []error
	)
	add := func(tracker trackers.Tracker, err error) {
		all, failures = append(all, tracker), append(failures, err)
	}
	if s.GiteaURL != "" || s.GiteaToken != "" {
		add(gitea.New(gitea.Options{
			URL: s.GiteaURL, Token: string(s.GiteaToken), WebhookSecret: string(s.GiteaWebhookSecret), PointsLabel: s.PointsLabel,
		}))
	}
	if s.JiraURL != "" || s.JiraToken != "" {
		add(jira.New(jira.Options{
			URL: s.JiraURL, User: s.JiraUser, Token: string(s.JiraToken), WebhookSecret: string(s.JiraWebhookSecret),
			PointsField: s.JiraPointsField, CloudID: s.JiraCloudID, PointsLabel: s.PointsLabel,
		}))
	}
	if err := errors.Join(failures...); err != nil {
		return nil, err
	}
	if len(all) == 0 {
		return nil, errNoTracker
	}
	return all, nil
}

var errNoTracker = errors.New("no tracker is set: run pointbot setup, or set GITEA_URL and GITEA_TOKEN, or JIRA_URL and JIRA_TOKEN")

// project finds a project on whichever tracker has it.
func (s settings) project(ctx context.Context, name string) (trackers.Tracker, trackers.Project, error) {
	all, err := s.trackers()
	if err != nil {
		return nil, trackers.Project{}, err
	}
	return trackers.Find(ctx, all, name)
}
