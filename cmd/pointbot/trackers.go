package main

import (
	"context"
	"errors"

	"pointbot/trackers"
	"pointbot/trackers/gitea"
	"pointbot/trackers/jira"
)

// kinds are the trackers that pointbot knows. The first is the default of setup.
var kinds = []trackers.Kind{gitea.Kind(), jira.Kind()}

// trackers returns an adapter for each tracker that the settings name.
func (s settings) trackers() ([]trackers.Tracker, error) {
	var all []trackers.Tracker
	for _, kind := range kinds {
		connection := s.Connection(kind)
		if connection.URL+connection.Token == "" {
			continue
		}
		tracker, err := kind.Connect(connection)
		if err != nil {
			return nil, err
		}
		// The bot replaces this with settings that follow a renamed project.
		if speller, ok := tracker.(trackers.Speller); ok {
			speller.SpellWith(func(project trackers.Project) trackers.Spelling { return s.forProject(project.Name).Spelling })
		}
		all = append(all, tracker)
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
