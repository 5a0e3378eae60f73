package store_test

import (
	"errors"
	"path/filepath"
	"testing"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/internal/test/testbed"
)

func TestAWorkerWhoseLeaseRanOutCannotSave(t *testing.T) {
	t.Parallel()
	ctx, now, issue := t.Context(), time.Unix(1e9, 0), store.Key{Tracker: "gitea", ID: "1/1"}
	db, err := store.Open(ctx, filepath.Join(t.TempDir(), "pointbot.db"))
	testbed.Check(t, err)
	defer db.Close()
	db.Now = func() time.Time { return now }

	first, err := db.Claim(ctx, issue, 0)
	testbed.Check(t, err)
	now = now.Add(schedule.LeaseLife - 1)
	testbed.Check(t, first.Renew(ctx))
	now = now.Add(schedule.LeaseLife - 1)
	if _, err := db.Claim(ctx, issue, 0); !errors.Is(err, store.ErrTaken) {
		t.Fatalf("a renewed lease gave way: %v", err)
	}
	now = now.Add(1)
	second, err := db.Claim(ctx, issue, 0)
	testbed.Check(t, err)
	_, err = first.Release(ctx, nil, store.Release{})
	testbed.Check(t, err)
	if err := first.Save(ctx, reconcile.Save{}); !errors.Is(err, store.ErrLeaseLost) {
		t.Fatalf("the first worker saved: %v", err)
	}
	testbed.Check(t, second.Save(ctx, reconcile.Save{}))
}
