package memory

import (
	"context"
	"time"

	"pointbot/trackers"
)

// Surveys names the method Survey, which only a site like Gitea has.
const Surveys Method = "Survey"

var _ trackers.Surveyor = likeGitea{}

func (t likeGitea) Survey(ctx context.Context, projects []trackers.Project, since time.Time) (trackers.Survey, error) {
	return ask(ctx, t.tracker, Call{Method: Surveys}, func() (trackers.Survey, error) {
		survey := trackers.Survey{Updated: map[string]time.Time{}}
		for _, given := range projects {
			if t.access(given.ID) == nil && t.site.project(given.ID).Project == given {
				survey.Updated[given.ID] = time.Time{}
			}
		}
		now := t.site.tick()
		for _, i := range t.site.issues {
			if i.updated.Before(since) || t.access(i.projectID) != nil {
				continue
			}
			if i.updated.After(survey.Newest) && i.updated.Before(now) {
				survey.Newest = i.updated
			}
			latest, isCovered := survey.Updated[i.projectID]
			if isCovered && i.updated.After(latest) {
				survey.Updated[i.projectID] = i.updated
			}
		}
		return survey, nil
	})
}
