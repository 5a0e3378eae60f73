package learning

import (
	"context"
	"crypto/sha256"
	"encoding/binary"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator"
)

// This file holds the rules for sparing a model that adds nothing. Such a model is still asked about a sample of the
// team's issues, so that it is used again if its answers improve.

// sampleOneIn is how many issues there are for each one in the sample.
const sampleOneIn = 10

// InSample reports whether an issue is one of those that a spared model is asked about. It goes by a hash of the
// issue's id. So every process always makes the same choice, and neither the story nor a pattern in the ids affects it.
func InSample(issue store.Key) bool {
	hash := sha256.Sum256([]byte(issue.String()))
	return binary.BigEndian.Uint64(hash[:])%sampleOneIn == 0
}

// maySpare reports whether the settings let a project's model be spared.
func (h *History) maySpare(project projects.Project) bool {
	return h.model.Name != estimator.NoModel && project.ModelUse != policy.Always
}

// SparesModel reports whether an issue is to be estimated without the model, unless a command asks for the estimate.
func (h *History) SparesModel(ctx context.Context, project projects.Project, issue store.Key) (bool, error) {
	if !h.maySpare(project) || InSample(issue) {
		return false, nil
	}
	track, err := h.trackOf(ctx, project)
	if err != nil {
		return false, err
	}
	return addsNothing(track.ModelTrials), nil
}

// spareTrials goes through a team's untried examples, and records which of them a spared model is not to be tried on.
// Without that record, each search for a trial would have to load the team to find them again.
func (h *History) spareTrials(ctx context.Context, project projects.Project, untried []store.Example) error {
	if !h.maySpare(project) {
		return nil
	}
	track, err := h.trackOf(ctx, project)
	if err != nil {
		return err
	}
	if !addsNothing(track.ModelTrials) {
		return nil
	}
	// The first trials go from newer to older issues. The remaining ones are not skipped, because they may change the
	// verdict.
	oldestTried := track.ModelTrials[len(track.ModelTrials)-1]
	for _, example := range untried {
		isOfFirstRound := !example.Created.After(oldestTried.Created)
		if isOfFirstRound || InSample(example.ID) {
			continue
		}
		if err := h.store.SkipAnswer(ctx, h.model, example.ID); err != nil {
			return err
		}
	}
	return nil
}
