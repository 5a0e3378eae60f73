package learning

import (
	"context"
	"errors"
	"slices"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
)

// Trial is one answer of the model for one of a team's past issues.
type Trial struct {
	Project projects.Project
	estimator.Estimate
}

// TryOne has the model estimate one of a team's examples: the newest that it has not been asked about, among the given
// number of latest ones. It returns nil if there is none, or if another process is trying that example. The answer is
// stored unless the model's server failed.
func (h *History) TryOne(ctx context.Context, project projects.Project, latest int) (*Trial, error) {
	request, found, err := h.nextTrial(ctx, project, latest)
	if err != nil {
		return nil, err
	}
	if !found {
		return nil, nil
	}
	example := store.ParseKey(request.StoryID)
	lease, err := h.store.LeaseTrial(ctx, example)
	if errors.Is(err, store.ErrTaken) {
		return nil, nil
	}
	if err != nil {
		return nil, err
	}

	trial := &Trial{Project: h.directory.Get(store.ParseKey(request.Audience))}
	err = lease.Hold(ctx, func(ctx context.Context) error {
		trial.Estimate = h.engine.Size(ctx, request)
		return ctx.Err()
	})
	if err != nil {
		return nil, err
	}
	err = h.storeTrial(ctx, example, trial)
	return trial, errors.Join(err, h.store.EndTrial(ctx, example))
}

// storeTrial stores a trial's cost, and its answer unless the model's server failed.
func (h *History) storeTrial(ctx context.Context, example store.Key, trial *Trial) error {
	if err := h.store.Spend(ctx, store.Spending{Project: trial.Project.Key(), Cost: trial.Cost()}); err != nil {
		return err
	}
	if trial.Failure.Passing {
		return nil
	}
	return h.store.KeepAnswer(ctx, example, trial.Estimate, true)
}

// nextTrial returns the request for the newest of a team's latest issues that the model has not been asked about, and
// whether there is one.
func (h *History) nextTrial(
	ctx context.Context,
	project projects.Project,
	latest int,
) (estimator.Request, bool, error) {
	// The database is asked first, so that a team with nothing to try is not read into memory.
	untried, err := h.store.Untried(ctx, h.model, h.teamOf(project), min(latest, heldExamples))
	if err != nil {
		return estimator.Request{}, false, err
	}
	if !slices.ContainsFunc(untried, hasTitle) {
		return estimator.Request{}, false, nil
	}
	if err := h.spareTrials(ctx, project, untried); err != nil {
		return estimator.Request{}, false, err
	}
	return h.newestUntried(ctx, project, latest)
}

// hasTitle reports whether an example has a title, without which the model is not asked about it.
func hasTitle(example store.Example) bool { return example.Story.Trimmed().Title != "" }

func (h *History) newestUntried(
	ctx context.Context,
	project projects.Project,
	latest int,
) (estimator.Request, bool, error) {
	template, err := h.Ready(ctx, project)
	if err != nil {
		return estimator.Request{}, false, err
	}
	for _, request := range h.engine.Untried(template, latest) {
		// The estimator knows only the answers that held points. The database also knows those that held none,
		// and the trials that were skipped.
		asked, err := h.store.HasAnswer(ctx, h.model, store.ParseKey(request.StoryID))
		if err != nil {
			return estimator.Request{}, false, err
		}
		if !asked {
			return request, true, nil
		}
	}
	return estimator.Request{}, false, nil
}
