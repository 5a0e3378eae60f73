package learning

import (
	"context"
	"slices"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/estimator/points"
)

const (
	// replaysBytes bounds the memory of the replays. It suffices for about 500 teams.
	replaysBytes = 16_000_000
	// bytesPerTrial includes the trial's id, and bytesPerMember is for one project's key.
	bytesPerTrial  = 130
	bytesPerMember = 50
)

// replay holds the estimate of each of a team's latest examples from those before it. It is much smaller than the
// history that it comes from, and holds no issue's text.
type replay struct {
	track estimator.Track
	// The track is valid for as long as these three stay the same.
	team    []store.Key
	scale   points.Scale
	version store.ExamplesVersion
}

func (r replay) size() int {
	trials := len(r.track.Trials) + len(r.track.ModelTrials)
	return bytesPerTrial*trials + bytesPerMember*len(r.team)
}

// trackOf returns the replay of a project's team. It loads the team only if its examples have changed
// since it was last loaded for this purpose. The caller must not change the result.
func (h *History) trackOf(ctx context.Context, project projects.Project) (estimator.Track, error) {
	if h.isHeld(project) {
		return h.trackFromHistory(ctx, project)
	}
	team := h.teamOf(project)
	version, err := h.store.ExamplesVersion(ctx, team)
	if err != nil {
		return estimator.Track{}, err
	}
	kept := h.keptReplay(project)
	if kept.version == version && kept.scale == project.Scale && slices.Equal(kept.team, team) {
		return kept.track, nil
	}
	track, err := h.trackFromHistory(ctx, project)
	if err != nil {
		return estimator.Track{}, err
	}
	h.keepReplay(project, replay{track: track, team: team, scale: project.Scale, version: version})
	return track, nil
}

func (h *History) trackFromHistory(ctx context.Context, project projects.Project) (estimator.Track, error) {
	request, err := h.Ready(ctx, project)
	if err != nil {
		return estimator.Track{}, err
	}
	return request.History.Track(project.Scale), nil
}

func (h *History) isHeld(project projects.Project) bool {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.teams.Contains(project.History)
}

// keptReplay returns the replay that was last kept for a project's team, or the zero replay.
func (h *History) keptReplay(project projects.Project) replay {
	h.mu.Lock()
	defer h.mu.Unlock()
	kept, _ := h.replays.Get(project.History)
	return kept
}

func (h *History) keepReplay(project projects.Project, kept replay) {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.replays.Add(project.History, kept)
	h.replays.trim()
}
