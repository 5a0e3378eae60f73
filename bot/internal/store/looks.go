package store

import (
	"context"
	"database/sql"
	"errors"
	"reflect"
	"slices"
	"time"

	"pointbot/bot/internal/slips"
	"pointbot/bot/internal/stored"
)

// In a look, one process brings the outlooks of all subjects up to date. This file keeps what it leaves for the next.

const (
	// lookName is the counter that holds the lease's expiry time, and lookHolderName the one that numbers its holders.
	lookName       = "look"
	lookHolderName = "look holder"
)

// LeaseLook takes the right to make a look, or fails with ErrTaken. EndLook releases it.
func (s *Store) LeaseLook(ctx context.Context) (Lease, error) {
	lease, err := s.leaseCounter(ctx, lookName)
	if err != nil {
		return Lease{}, err
	}
	// A process that stalled until another took over must neither renew nor release that one's lease.
	err = s.inTx(ctx, func(tx *sql.Tx) error {
		holder, err := increment(ctx, tx, lookHolderName)
		lease.key = []any{lookName, lookHolderName, holder}
		return err
	})
	lease.extend = `
		UPDATE counters SET value = $1
		WHERE name = $2 AND EXISTS (SELECT 1 FROM counters WHERE name = $3 AND value = $4)`
	return lease, err
}

// EndLook records the time, and releases the lease on the look unless another process has taken it over.
func (s *Store) EndLook(ctx context.Context, lease Lease) error {
	if err := s.SetTime(ctx, "last "+lookName, s.Now()); err != nil {
		return err
	}
	err := lease.inTx(ctx, func(tx *sql.Tx) error {
		return execAll(ctx, tx, []any{lookName}, `DELETE FROM counters WHERE name = $1`)
	})
	if errors.Is(err, ErrLeaseLost) {
		return nil
	}
	return err
}

// LastLook returns when the last look ended, or the zero time.
func (s *Store) LastLook(ctx context.Context) (time.Time, error) {
	return s.Time(ctx, "last "+lookName)
}

// SubjectState is what the last look at a subject left. It is zero before the first.
type SubjectState struct {
	// Looks counts the looks that were saved.
	Looks int64
	// Day is that of the last look, such as "2027-03-01".
	Day string
	// Inputs is a digest of all that the look depended on. It is empty if another is needed even without a change.
	Inputs string
	// Audience names the projects that the look announced together. It is "shadow" for a project in that mode, and
	// otherwise empty if the look had no chat channel.
	Audience string
}

// SubjectStates returns the state of each subject that has had a look, by its name.
func (s *Store) SubjectStates(ctx context.Context) (map[string]SubjectState, error) {
	var name string
	var state SubjectState
	states := map[string]SubjectState{}
	targets := []any{&name, &state.Looks, &state.Day, &state.Inputs, &state.Audience}
	const query = `SELECT subject, looks, day, inputs, audience FROM outlook_subjects`
	err := forEachRow(ctx, s.reader, targets, func() { states[name] = state }, query)
	return states, err
}

// KnownGroup is a milestone or an epic that a look has seen.
type KnownGroup struct {
	Origin Origin
	// Watch is zero if no chat channel follows the group, or if it cannot be decoded.
	Watch slips.Watch
}

// KnownGroups returns the groups that have been seen in a subject, open or not.
func (s *Store) KnownGroups(ctx context.Context, subject Subject) (map[GroupKey]KnownGroup, error) {
	var key GroupKey
	var origin Origin
	var watch stored.Watch
	targets := []any{
		&key.Kind, &key.ID, &origin.Project.Tracker, &origin.Project.ID, &origin.Issue, instant{&origin.Created},
		asDocumentOrZero(&watch),
	}
	groups := map[GroupKey]KnownGroup{}
	add := func() {
		groups[key] = KnownGroup{Origin: origin, Watch: loadWatch(watch, subject.Zone)}
		watch = stored.Watch{}
	}
	const query = `SELECT kind, group_id, tracker, project, issue, created, watch FROM outlook_groups WHERE subject = $1`
	err := forEachRow(ctx, s.reader, targets, add, query, subject.Name)
	return groups, err
}

// ForgetGroup deletes a group with all its outlooks.
func (s *Store) ForgetGroup(ctx context.Context, subject Subject, group GroupKey) error {
	return s.inTx(ctx, func(tx *sql.Tx) error {
		return execAll(ctx, tx, group.args(subject),
			`DELETE FROM outlooks WHERE `+ofGroup,
			`DELETE FROM outlook_groups WHERE `+ofGroup)
	})
}

// Look is the outcome of a look at one subject.
type Look struct {
	Subject Subject
	// Project is the subject's project, or its first one.
	Project Key
	// State has the Looks that the subject had before.
	State SubjectState
	// Groups are those whose watch has changed.
	Groups   map[GroupKey]KnownGroup
	Messages []Message
	// Retired names the subjects that are no longer looked at, and whose projects this one now announces.
	Retired []string
}

// SaveLook stores the messages together with the watches that they lead to, so that each is made once. It fails with
// ErrTaken if another process has saved a look at the subject since its state was read.
func (s *Store) SaveLook(ctx context.Context, look Look) error {
	const statement = `
		INSERT INTO outlook_subjects AS s (subject, tracker, project, looks, day, inputs, audience)
		VALUES ($1, $2, $3, $4, $5, $6, $7)
		ON CONFLICT (subject) DO UPDATE SET tracker = $2, project = $3, looks = $4, day = $5, inputs = $6, audience = $7
		WHERE s.looks < $4`
	return s.inTx(ctx, func(tx *sql.Tx) error {
		state := look.State
		isFirst, err := changed(tx.ExecContext(ctx, statement, look.Subject.Name, look.Project.Tracker, look.Project.ID,
			state.Looks+1, state.Day, state.Inputs, state.Audience))
		if err != nil {
			return err
		}
		if !isFirst {
			return ErrTaken
		}
		for key, group := range look.Groups {
			if err := putGroup(ctx, tx, look.Subject, key, group); err != nil {
				return err
			}
		}
		for _, name := range look.Retired {
			const retire = `UPDATE outlook_subjects SET audience = '', inputs = '' WHERE subject = $1`
			if _, err := tx.ExecContext(ctx, retire, name); err != nil {
				return err
			}
		}
		for _, message := range look.Messages {
			if err := addMessage(ctx, tx, message, s.Now()); err != nil {
				return err
			}
		}
		return nil
	})
}

func putGroup(ctx context.Context, tx *sql.Tx, subject Subject, key GroupKey, group KnownGroup) error {
	const statement = `
		INSERT INTO outlook_groups (subject, kind, group_id, tracker, project, issue, created, watch)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8)
		ON CONFLICT (subject, kind, group_id) DO UPDATE SET watch = $8`
	origin := group.Origin
	watch := storedWatch(group.Watch)
	values := []any{origin.Project.Tracker, origin.Project.ID, origin.Issue, nanos(origin.Created), asDocument(&watch)}
	_, err := tx.ExecContext(ctx, statement, slices.Concat(key.args(subject), values)...)
	return err
}

func storedWatch(w slips.Watch) stored.Watch {
	return stored.Watch{
		Told:          storedOutlook(w.Told),
		NarrowedFrom:  w.Narrowing.From.String(),
		NarrowedSpeed: w.Narrowing.Speed,
		AtRisk:        w.IsAtRisk,
		RiskUnheard:   w.IsRiskUnheard,
		IdlenessTold:  w.IsIdlenessTold,
		Forming:       w.IsForming,
		Over:          w.IsOver,
		Restricted:    w.HasHeldRestricted,
		HeldLooks:     w.Hold.Looks,
		SteadyLooks:   w.Hold.SteadyLooks,
		HeldTotal:     w.Hold.Total,
	}
}

func loadWatch(w stored.Watch, zone *time.Location) slips.Watch {
	return slips.Watch{
		Told:              loadOutlook(w.Told, zone),
		Narrowing:         slips.Narrowing{From: loadDay(w.NarrowedFrom, zone), Speed: w.NarrowedSpeed},
		IsAtRisk:          w.AtRisk,
		IsRiskUnheard:     w.RiskUnheard,
		IsIdlenessTold:    w.IdlenessTold,
		IsForming:         w.Forming,
		IsOver:            w.Over,
		HasHeldRestricted: w.Restricted,
		Hold:              slips.Hold{Looks: w.HeldLooks, SteadyLooks: w.SteadyLooks, Total: w.HeldTotal},
	}
}

// IsSameOutlook reports whether two outlooks are stored alike.
func IsSameOutlook(a, b DailyOutlook) bool {
	return a.IsAfterwards == b.IsAfterwards && reflect.DeepEqual(storedOutlook(a.Outlook), storedOutlook(b.Outlook))
}

// IsSameWatch reports whether two watches are stored alike.
func IsSameWatch(a, b slips.Watch) bool { return reflect.DeepEqual(storedWatch(a), storedWatch(b)) }
