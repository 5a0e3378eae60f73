package issuefile_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"pointbot/estimator/story"
	"pointbot/internal/planning/issuefile"
	"pointbot/internal/plumbing/moments"
	"pointbot/internal/test/testbed"
)

// teamZones lie west and east of UTC. Santiago skips a midnight each year.
func teamZones(t *testing.T) []*time.Location {
	t.Helper()
	var zones []*time.Location
	for _, name := range []string{"America/New_York", "UTC", "Pacific/Honolulu", "America/Santiago", "Pacific/Auckland"} {
		zone, err := time.LoadLocation(name)
		testbed.Check(t, err)
		zones = append(zones, zone)
	}
	return zones
}

func readInZone(content string, zone *time.Location) (*issuefile.File, error) {
	return issuefile.ReadHistory(strings.NewReader(content), issuefile.Options{
		Closing:        true,
		PointsOptional: true,
		Zone:           func(string) *time.Location { return zone },
	})
}

func TestADateIsReadInTheTeamsZoneUnlessItNamesOne(t *testing.T) {
	newYork := teamZones(t)[0]
	for _, c := range []struct{ header, cell, want string }{
		{"Closed", "2026-05-18", "2026-05-18 00:00:00"},
		{"Closed", "18/May/26 2:30 AM", "2026-05-18 02:30:00"},
		{"Closed", "2026-05-18 02:30 EDT", "2026-05-18 02:30:00"},
		{"Closed", "46160", "2026-05-18 00:00:00"},
		{"Closed", "46160.125", "2026-05-18 03:00:00"},
		{"Closed", "20260518", "2026-05-18 00:00:00"},
		{"Closed", "2026-05-18T02:30:00Z", "2026-05-17 22:30:00"},
		{"Closed", "2026-05-18 02:30:00 UTC", "2026-05-17 22:30:00"},
		{"Closed", "2026-05-18 02:30 (UTC)", "2026-05-17 22:30:00"},
		{"Closed", "Mon May 18 2026 02:30:00 GMT", "2026-05-17 22:30:00"},
		{"Closed", "2026-05-18T02:30:00.000+0200", "2026-05-17 20:30:00"},
		{"Closed", "2026-05-18 02:30 -00:30", "2026-05-17 23:00:00"},
		{"Closed", "1779071400", "2026-05-17 22:30:00"},
		{"Closed At (UTC)", "2026-05-18 02:30:00", "2026-05-17 22:30:00"},
		{"Closed At (UTC)", "46160.125", "2026-05-17 23:00:00"},
		{"Closed At (UTC)", "2026-05-18", "2026-05-18 00:00:00"},
		{"Closed At (UTC)", "2026-05-18T02:30:00-04:00", "2026-05-18 02:30:00"},
		{"Closed (GMT+5:30)", "2026-05-18 02:30", "2026-05-17 17:00:00"},
	} {
		file, err := readInZone(fmt.Sprintf("Title,%s\nA,%s", c.header, c.cell), newYork)
		testbed.Check(t, err)
		if got := file.Issues[0].Closed.In(newYork).Format(time.DateTime); got != c.want {
			t.Errorf("%s under %q: got %s, want %s", c.cell, c.header, got, c.want)
		}
	}
}

func TestAHeadersZoneHoldsOnlyForItsColumn(t *testing.T) {
	file, err := readInZone("Title,Created,Closed At (UTC)\nA,2026-05-18 09:00,2026-05-18 15:00", teamZones(t)[0])
	testbed.Check(t, err)
	if took := file.Issues[0].Closed.Sub(file.Issues[0].Created); took != 2*time.Hour {
		t.Errorf("the issue took %v", took)
	}
}

func TestTheZoneIsThatOfTheFilesOnlyProject(t *testing.T) {
	for content, want := range map[string]string{
		"title,project,points\nA,SHOP,1\nB,shop,2": "SHOP",
		"title,project,points\nA,SHOP,1\nB,API,2":  "",
		"title,points\nA,1":                        "",
	} {
		zoneOf := func(project string) *time.Location { return time.FixedZone(project, 0) }
		file, err := issuefile.ReadHistory(strings.NewReader(content), issuefile.Options{Zone: zoneOf})
		testbed.Check(t, err)
		if file.Zone.String() != want {
			t.Errorf("%q is read in the zone of %q", content, file.Zone)
		}
	}
}

func TestASprintsDueDayIsTheSameInEveryZone(t *testing.T) {
	for _, content := range []string{
		"title,milestone,milestone_due\nA,M,2026-05-22",
		"title,milestone,milestone_due\nA,M,2026-05-22T00:00:00Z",
		"title,milestone,milestone_due\nA,M,2026-05-22T23:59:59Z",
		"title,milestone,milestone_due\nA,M,2026-05-22T23:59:59-07:00",
		"title,sprint,Sprint end\nA,M,22/May/26 12:00 AM",
		"title,sprint,Sprint end (UTC)\nA,M,2026-05-22 00:00:00",
		`[{"title":"GitHub","milestone":{"title":"M","due_on":"2026-05-22T07:00:00Z"}}]`,
		`[{"title":"Gitea","milestone":{"title":"M","due_on":"2026-05-22T23:59:59+09:00"}}]`,
		`[{"title":"GitLab","milestone":{"title":"M","due_date":"2026-05-22"}}]`,
		`[{"title":"GitHub","iteration":{"title":"M","startDate":"2026-05-09","duration":14}}]`,
	} {
		for _, zone := range teamZones(t) {
			file, err := readInZone(content, zone)
			testbed.Check(t, err)
			if got := file.Issues[0].Milestone.Due.In(zone).Format(time.DateTime); got != "2026-05-22 23:59:59" {
				t.Errorf("in %s, %q is due at %s", zone, content, got)
			}
		}
	}
}

func TestASprintThatEndsAtAMomentDoesSoInEveryZone(t *testing.T) {
	const content = `[{"title":"A","sprint":{"name":"M","endDate":"2026-05-22T15:00:00.000Z"}}]`
	for _, zone := range teamZones(t) {
		file, err := readInZone(content, zone)
		testbed.Check(t, err)
		if got := file.Issues[0].Milestone.Due; !got.Equal(time.Date(2026, 5, 22, 15, 0, 0, 0, time.UTC)) {
			t.Errorf("in %s the sprint ends at %v", zone, got)
		}
	}
}

func TestAnyDayStaysThatDayInAnyZone(t *testing.T) {
	zones := rapid.SampledFrom(teamZones(t))
	layouts := []string{time.DateOnly, "20060102", "02/Jan/06", "2 January 2006", "2006-01-02 00:00:00"}
	rapid.Check(t, func(t *rapid.T) {
		zone := zones.Draw(t, "zone")
		day := moments.DayOf(anyDate.Draw(t, "day"))
		cell := day.Format(rapid.SampledFrom(layouts).Draw(t, "layout"))
		row := "A,M," + strings.Join(slices.Repeat([]string{cell}, 4), ",")
		file, err := readInZone("title,milestone,created,closed,milestone_due,due date\n"+row, zone)
		if err != nil {
			t.Fatal(err)
		}
		issue := file.Issues[0]
		for _, got := range []time.Time{issue.Created, issue.Closed, issue.Milestone.Due, issue.Due} {
			if !moments.DayOf(got.In(zone)).Equal(day) {
				t.Fatalf("%s became %v", cell, got.In(zone))
			}
		}
		if got := issue.DatesInUTC(); !got.Created.Equal(day) || !got.Ended.Equal(day) {
			t.Fatalf("in UTC, %s became %v", cell, got)
		}
	})
}

func TestAnExportsDueDaysAreReadBackInAnyZone(t *testing.T) {
	zones := rapid.SampledFrom(teamZones(t))
	rapid.Check(t, func(t *rapid.T) {
		day := anyDate.Draw(t, "day")
		due := moments.EndOfDay(day, zones.Draw(t, "writer's zone"))
		issue := issuefile.Issue{ID: "A-1", Story: story.Story{Title: "A"}, Due: due}
		issue.Milestone = issuefile.Milestone{Name: "M", Due: due}
		var written bytes.Buffer
		if err := issuefile.Write(&written, []issuefile.Issue{issue}); err != nil {
			t.Fatal(err)
		}
		zone := zones.Draw(t, "reader's zone")
		file, err := readInZone(written.String(), zone)
		if err != nil {
			t.Fatal(err)
		}
		want := moments.EndOfDay(day, zone)
		if got := file.Issues[0]; !got.Due.Equal(want) || !got.Milestone.Due.Equal(want) {
			t.Fatalf("got %v and %v, want %v", got.Due, got.Milestone.Due, want)
		}
	})
}
