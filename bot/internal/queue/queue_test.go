package queue

import (
	"fmt"
	"testing"

	"pointbot/bot/internal/store"
	"pointbot/internal/testbed"
)

func TestAKilledProcessesWorkGoesAheadOfTheBacklog(t *testing.T) {
	q, tables := newQueue(t)
	for i := range 30 {
		testbed.Check(t, q.Add(t.Context(), store.Hint{Issue: store.Key{Tracker: "gitea", ID: fmt.Sprint(i)}, Project: shop, Lane: store.IssueLane}))
	}
	_, err := tables.Exec(`
		UPDATE issues SET lease = 'of the dead', lease_until = 1, wanted_at = 1, queued = FALSE WHERE id = '7';
		UPDATE river_job SET state = 'running' WHERE id = (SELECT job FROM issues WHERE id = '7')`)
	testbed.Check(t, err)
	testbed.Check(t, q.rescue(t.Context()))

	var next string
	testbed.Check(t, tables.QueryRow(`
		SELECT i.id FROM issues i JOIN river_job j ON j.id = i.job WHERE j.state = 'available' ORDER BY j.priority, j.id`).Scan(&next))
	if next != "7" {
		t.Fatalf("issue %s is next", next)
	}
}
