package store_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

func TestEveryLeaseHoldsWhileItIsRenewedAndThenRunsOut(t *testing.T) {
	t.Parallel()
	for name, database := range map[string]func(*testing.T) string{
		"SQLite":     func(t *testing.T) string { return filepath.Join(t.TempDir(), "pointbot.db") },
		"PostgreSQL": func(t *testing.T) string { return testbed.NewDatabase(t) },
	} {
		t.Run(name, func(t *testing.T) { checkLeases(t, database(t)) })
	}
}

func checkLeases(t *testing.T, database string) {
	ctx := t.Context()
	db, err := store.Open(ctx, database)
	testbed.Check(t, err)
	defer db.Close()
	now := time.Unix(1e9, 0)
	db.Now = func() time.Time { return now }
	project, err := db.Meet(ctx, "gitea", trackers.Project{ID: "1", Name: "acme/shop"}, now)
	testbed.Check(t, err)
	issue := store.Key{Tracker: "gitea", ID: "1/1"}

	for work, take := range map[string]func() (store.Lease, error){
		"sweep": func() (store.Lease, error) { return db.LeaseSweep(ctx, project.Key()) },
		"trial": func() (store.Lease, error) { return db.LeaseTrial(ctx, issue) },
		"turn": func() (store.Lease, error) {
			turn, err := db.TakeTurn(ctx, issue)
			if err != nil {
				return store.Lease{}, err
			}
			return turn.Lease, nil
		},
		"visit": func() (store.Lease, error) {
			claim, err := db.Claim(ctx, issue, 0)
			if err != nil {
				return store.Lease{}, err
			}
			return claim.Lease, nil
		},
	} {
		lease, err := take()
		testbed.Check(t, err)
		now = now.Add(schedule.LeaseLife - 1)
		testbed.Check(t, lease.Renew(ctx))
		now = now.Add(schedule.LeaseLife - 1)
		if _, err := take(); !errors.Is(err, store.ErrTaken) {
			t.Errorf("the renewed lease on a %s gave way: %v", work, err)
		}
		now = now.Add(1)
		if _, err := take(); err != nil {
			t.Errorf("the lease on a %s did not run out: %v", work, err)
		}
	}
}
