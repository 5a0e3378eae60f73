package store_test

import (
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"pointbot/bot/internal/store"
	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
	"pointbot/internal/test/testbed"
)

// BenchmarkOutlooks has 500 open milestones, each with nine weeks of days and a year of weeks before those.
func BenchmarkOutlooks(b *testing.B) {
	db, err := store.Open(b.Context(), filepath.Join(b.TempDir(), "pointbot.db"))
	testbed.Check(b, err)
	defer db.Close()
	subject := store.Subject{Name: "gitea:1", Zone: time.UTC}
	daysAgo := func(days int) forecast.Date { return forecast.DateOf(time.Now().UTC().AddDate(0, 0, -days)) }
	for id := range 500 {
		group := (&workload.Sprint{ID: strconv.Itoa(id)}).Group()
		var outlooks []store.GroupOutlook
		for days := range 430 {
			if days < 63 || days%7 == 0 {
				daily := store.DailyOutlook{Outlook: forecast.Outlook{At: daysAgo(days)}}
				outlooks = append(outlooks, store.GroupOutlook{Group: group, DailyOutlook: daily})
			}
		}
		testbed.Check(b, db.PutOutlooks(b.Context(), subject, outlooks...))
	}
	b.Run("a week ago", func(b *testing.B) {
		for b.Loop() {
			_, err := db.OutlooksOn(b.Context(), subject, daysAgo(7))
			testbed.Check(b, err)
		}
	})
	b.Run("expiry", func(b *testing.B) {
		for b.Loop() {
			_, err := db.ExpireOutlooks(b.Context())
			testbed.Check(b, err)
		}
	})
}
