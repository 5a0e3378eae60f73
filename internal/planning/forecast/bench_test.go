package forecast_test

import (
	"fmt"
	"testing"
	"time"

	"pointbot/internal/planning/forecast"
	"pointbot/internal/planning/workload"
	"pointbot/internal/test/testbed"
)

// largeProject returns ten years of 100,000 issues in sprints of 100, of which the last five are open. A third of the
// issues are in epics of 33, and a tenth have a label.
func largeProject() workload.Records {
	const issues = 100_000
	var records workload.Records
	for i := range issues {
		closed := today.Add(-time.Duration(issues-500-i) * 52 * time.Minute)
		issue := done(3, closed)
		if !closed.Before(today) {
			issue = open("Open", teams(3))
		}
		issue.ID = fmt.Sprint(i)
		issue.Key = issue.ID
		issue.SprintID = fmt.Sprint(i / 100)
		switch place := i % 100; {
		case place == 0:
			issue.Level = workload.Epic
			records.Milestones = append(
				records.Milestones,
				workload.Milestone{ID: issue.SprintID, Name: issue.SprintID},
			)
		case place%3 == 0:
			issue.ParentID = fmt.Sprint(i - place)
		}
		if i%10 == 1 {
			issue.Labels = []string{"bug"}
		}
		records.Issues = append(records.Issues, issue)
	}
	return records
}

// BenchmarkForecast times a forecast of each kind, beside the count of the work that comes before it.
func BenchmarkForecast(b *testing.B) {
	records := largeProject()
	for name, request := range map[string]forecast.Request{
		"milestone": {Milestone: "998"},
		"epic":      {Epic: "99800"},
		"label":     {Label: "bug"},
		"all":       {All: true},
	} {
		b.Run(name, func(b *testing.B) {
			var counting, all time.Duration
			for b.Loop() {
				began := time.Now()
				work := workload.Count(records, today)
				counting += time.Since(began)
				forecaster := forecast.New(work, forecast.Team{})
				question, err := forecaster.Ask(request)
				testbed.Check(b, err)
				forecaster.Forecast(question)
				all += time.Since(began)
			}
			b.ReportMetric(counting.Seconds()*1000/float64(b.N), "ms/count")
			b.ReportMetric(all.Seconds()*1000/float64(b.N), "ms/forecast")
			b.ReportMetric(all.Seconds()/counting.Seconds(), "ratio")
		})
	}
}
