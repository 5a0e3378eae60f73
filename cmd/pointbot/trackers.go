package main

import (
	"context"
	"errors"

	"pointbot/trackers"
	"pointbot/trackers/gitea"
)

// trackers returns an adapter for each tracker that the settings name.
func (s settings) trackers() ([]trackers.Tracker, error) {
	var all []trackers.Tracker
	if s.GiteaURL != "" || s.GiteaToken != "" {
		tracker, err := gitea.New(gitea.Options{
			URL: s.GiteaURL, Token: string(s.GiteaToken), WebhookSecret: string(s.GiteaWebhookSecret), PointsLabel: s.PointsLabel,
		})
		if err != nil {
			return nil, err
		}
		all = append(all, tracker)
	}
	return all, nil
}

var errNoTracker = errors.New("no tracker is set: set GITEA_URL and GITEA_TOKEN, or JIRA_URL and JIRA_TOKEN")

// project finds a project on whichever tracker has it.
func (s settings) project(ctx context.Context, name string) (trackers.Tracker, trackers.Project, error) {
	all, err := s.trackers()
	if err != nil {
		return nil, trackers.Project{}, err
	}
	if len(all) == 0 {
		return nil, trackers.Project{}, errNoTracker
	}
	var failures []error
	for _, tracker := range all {
		project, err := tracker.Project(ctx, name)
		if err == nil {
			return tracker, project, nil
		}
		failures = append(failures, err)
	}
	return nil, trackers.Project{}, errors.Join(failures...)
}
