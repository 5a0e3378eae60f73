package store

import (
	"context"
	"time"
)

// In a round, one process sweeps all of a tracker's due projects with the help of one survey. The lease on a round and
// the time of the next one are rows of the table "counters".

// LeaseRound takes the right to make a round of a tracker's sweeps, or fails with ErrTaken. EndRound releases it.
func (s *Store) LeaseRound(ctx context.Context, tracker string) (Lease, error) {
	return s.leaseCounter(ctx, roundName(tracker))
}

// EndRound releases the lease on a tracker's round.
func (s *Store) EndRound(ctx context.Context, tracker string) error {
	_, err := s.writer.ExecContext(ctx, `DELETE FROM counters WHERE name = $1`, roundName(tracker))
	return err
}

func roundName(tracker string) string { return "round " + tracker }

// NextRound returns the time of a tracker's next round. If none is planned within an interval from now, it plans one
// for the end of that interval.
func (s *Store) NextRound(ctx context.Context, tracker string, interval time.Duration) (time.Time, error) {
	const statement = `
		INSERT INTO counters AS c (name, value) VALUES ($1, $3)
		ON CONFLICT (name) DO UPDATE SET value = CASE WHEN c.value > $2 AND c.value < $3 THEN c.value ELSE $3 END
		RETURNING value`
	now := s.Now()
	var next time.Time
	row := s.writer.QueryRowContext(ctx, statement, "next "+roundName(tracker), nanos(now), nanos(now.Add(interval)))
	err := row.Scan(instant{&next})
	return next, err
}
