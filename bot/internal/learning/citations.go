package learning

import (
	"context"

	"pointbot/bot/internal/comment"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
)

// Citations looks up similar issues by their ids. It leaves out those that have since been deleted, gone missing,
// lost their points, or become too private for the project.
func (h *History) Citations(ctx context.Context, project projects.Project, ids []string) ([]comment.Citation, error) {
	var cited []comment.Citation
	for _, id := range ids {
		example, err := h.store.Example(ctx, store.ParseKey(id))
		if err != nil {
			return nil, err
		}
		if example.Example == nil || !project.MayCite(h.directory.Get(example.ProjectKey())) {
			continue
		}
		cited = append(cited, comment.Citation{
			ID:      example.ID.String(),
			Key:     example.Key,
			URL:     example.URL,
			Title:   example.Story.Title,
			Points:  example.Points,
			Project: example.Project,
		})
	}
	return cited, nil
}

// WithKeys returns those of an estimate's similar issues that may be cited, under the keys that people know them by.
func (h *History) WithKeys(
	ctx context.Context,
	project projects.Project,
	similar []estimator.Similar,
) ([]estimator.Similar, error) {
	ids := make([]string, len(similar))
	for i := range similar {
		ids[i] = similar[i].StoryID
	}
	cited, err := h.Citations(ctx, project, ids)
	if err != nil {
		return nil, err
	}
	var named []estimator.Similar
	for _, other := range cited {
		named = append(named, estimator.Similar{StoryID: other.Key, Title: other.Title, Points: other.Points})
	}
	return named, nil
}
