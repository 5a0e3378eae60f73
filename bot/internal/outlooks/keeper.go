// Package outlooks keeps each day's forecast of the open milestones and epics, and tells chat channels when their dates
// slip. Package slips decides what is worth a message. A look stores the messages, and a Courier posts them.
package outlooks

import (
	"context"
	"errors"
	"fmt"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/records"
	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
	"pointbot/trackers"
)

// Keeper brings the stored outlooks up to date.
type Keeper struct {
	Store    *store.Store
	Projects *projects.Directory
	Records  *records.Reader
	// Trackers are those that the bot is connected to, by name.
	Trackers map[string]trackers.Tracker
	// URL is the bot's address in a browser, without a slash at its end. It may be empty.
	URL string
}

// Look looks at each project and team whose work, settings or day have changed since its last look. It reads no issue
// of the others. One subject's failure does not keep the rest from their looks.
func (k *Keeper) Look(ctx context.Context) error {
	subjects, states, err := k.subjects(ctx)
	if err != nil {
		return err
	}
	// The marks are read before the work is, so a change between the two causes another look.
	marks, err := k.Store.WorkMarks(ctx)
	if err != nil {
		return err
	}
	var failures []error
	for _, s := range subjects {
		if ctx.Err() != nil {
			return ctx.Err()
		}
		now := k.Store.Now().In(s.Zone)
		l := look{
			Keeper:  k,
			subject: s,
			now:     now,
			before:  states[s.Name],
			inputs:  s.inputs(forecast.DateOf(now), marks),
		}
		if l.inputs == l.before.Inputs {
			continue
		}
		if s.announces && l.isNewAudience() {
			l.handover = handoverTo(s, subjects, states)
		}
		if err := l.run(ctx); err != nil && !errors.Is(err, store.ErrTaken) {
			failures = append(failures, fmt.Errorf("the outlooks of %s: %w", s.owner(), err))
		}
	}
	return errors.Join(failures...)
}

// HasNewSubject reports whether a project or a team is ready for its first look.
func (k *Keeper) HasNewSubject(ctx context.Context) (bool, error) {
	subjects, states, err := k.subjects(ctx)
	if err != nil {
		return false, err
	}
	for _, s := range subjects {
		if states[s.Name].Looks > 0 {
			continue
		}
		hasUnreadIssues, err := k.hasUnreadIssues(ctx, s)
		if err != nil {
			return false, err
		}
		if !hasUnreadIssues {
			return true, nil
		}
	}
	return false, nil
}

func (k *Keeper) subjects(ctx context.Context) ([]subject, map[string]store.SubjectState, error) {
	all, err := k.Projects.Refresh(ctx)
	if err != nil {
		return nil, nil, err
	}
	states, err := k.Store.SubjectStates(ctx)
	return k.subjectsOf(all), states, err
}

// hasUnreadIssues reports whether some of a subject's issues have yet to be read, so that its figures are partial.
// Unlike store.Importing, it counts those that are read in the background, because they hold the milestones' past.
func (k *Keeper) hasUnreadIssues(ctx context.Context, s subject) (bool, error) {
	for _, member := range s.members {
		if !k.isFollowed(member) {
			continue
		}
		if member.Cursor.NeedsFullListing() {
			return true, nil
		}
		awaits, err := k.Store.AwaitsOldIssues(ctx, member.Key())
		if err != nil || awaits {
			return awaits, err
		}
	}
	return false, nil
}
