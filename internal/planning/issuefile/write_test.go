package issuefile_test

import (
	"bytes"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/planning/issuefile"
	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/moments"
	"pointbot/internal/test/testbed"
)

const exportedIssues = 6

var (
	anyText = rapid.StringMatching(`[=+@(\[a-zé"|#][a-z ,;"\n\[\]3*{}]{0,20}[a-z\])]`)
	anyDate = rapid.Map(rapid.Int64Range(1e9, 2e9), func(s int64) time.Time { return time.Unix(s|1, 0).UTC() })
	// anyKey is sometimes that of an issue which is not exported.
	anyKey = rapid.Map(rapid.IntRange(0, exportedIssues), func(n int) string { return fmt.Sprint("acme/shop#", n) })
)

func drawIssue(t *rapid.T, number int, milestones []issuefile.Milestone) issuefile.Issue {
	labels := rapid.SampledFrom([]string{"bug", "a, b", "points/3", "epic", "wontfix", "[x]"})
	issue := issuefile.Issue{
		ID:      fmt.Sprint("acme/shop#", number),
		Project: "acme/shop",
		URL:     fmt.Sprint("https://git.example.com/acme/shop/issues/", number),
		Created: anyDate.Draw(t, "created"),
		Story: story.Story{
			Title:              anyText.Draw(t, "title"),
			Description:        anyText.Draw(t, "description"),
			AcceptanceCriteria: anyText.Draw(t, "criteria"),
		},
		Level: rapid.SampledFrom([]workload.Level{workload.Story, workload.Epic, workload.SubTask}).Draw(t, "level"),
		Type:  rapid.SampledFrom([]string{"", "Bug", "Epic", "PR"}).Draw(t, "type"),
		Status: workload.Status{
			Name:       rapid.SampledFrom([]string{"", "To Do", "Done", "Cancelled", "Polishing"}).Draw(t, "status"),
			Closed:     rapid.Bool().Draw(t, "closed"),
			Resolution: rapid.SampledFrom([]string{"", "Fixed", "Duplicate"}).Draw(t, "resolution"),
			Labels:     rapid.SliceOfN(labels, 0, 3).Draw(t, "labels"),
			Archived:   rapid.Bool().Draw(t, "archived"),
			Dropped:    rapid.Bool().Draw(t, "dropped"),
		},
		Restricted: rapid.Bool().Draw(t, "restricted"),
		Milestone:  rapid.SampledFrom(milestones).Draw(t, "milestone"),
		Parents:    rapid.SliceOfN(anyKey, 0, 2).Draw(t, "parents"),
		Children:   rapid.SliceOfN(anyKey, 0, 2).Draw(t, "children"),
	}
	if rapid.Bool().Draw(t, "is due") {
		issue.Due = moments.EndOfDay(anyDate.Draw(t, "due day"), time.UTC)
	}
	if issue.Status.Closed {
		issue.Closed = anyDate.Draw(t, "closing date")
	}
	source := rapid.SampledFrom([]workload.Source{workload.Nobody, workload.Team}).Draw(t, "source")
	if source != workload.Nobody {
		issue.Size = workload.Size{Points: points.Given(rapid.IntRange(0, 40).Draw(t, "halves")) / 2, Source: source}
	}
	if source == workload.Team && rapid.Bool().Draw(t, "teaches") {
		issue.Points = issue.Size.Points
	}
	return issue
}

func TestAnExportIsReadBackUnchanged(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		milestones := []issuefile.Milestone{
			{},
			{Name: "None"},
			{Name: "Sprint 1, Sprint 2", Start: anyDate.Draw(t, "start"), Due: anyDate.Draw(t, "due")},
			{Name: "[Sprint 3]", Closed: true, ClosedAt: anyDate.Draw(t, "end")},
		}
		var exported issuefile.File
		for number := range exportedIssues {
			exported.Issues = append(exported.Issues, drawIssue(t, number, milestones))
		}
		var written bytes.Buffer
		if err := issuefile.Write(&written, exported.Issues); err != nil {
			t.Fatal(err)
		}
		file, err := read(written.String())
		if err != nil {
			t.Fatal(err)
		}

		options := cmp.Options{cmpopts.EquateEmpty(), cmpopts.IgnoreUnexported(workload.Records{})}
		if diff := cmp.Diff(exported.Records(nil), file.Records(nil), options); diff != "" {
			t.Fatal(diff)
		}
		for i, got := range file.Issues {
			want := exported.Issues[i]
			mustTeach := want.Level == workload.Story && !want.Restricted && !hasChildren(want, exported.Issues)
			if got.Story != want.Story || (got.Points != want.Points && (mustTeach || got.Points != 0)) {
				t.Fatalf("got %+v, want %+v", got, want)
			}
		}
	})
}

func hasChildren(parent issuefile.Issue, issues []issuefile.Issue) bool {
	for _, issue := range issues {
		if slices.Contains(issue.Parents, parent.ID) {
			return true
		}
	}
	return len(parent.Children) > 0
}

func TestAnExportStartsWithTheReleasedColumns(t *testing.T) {
	const released = "story_id,project,created,closed,title,description,acceptance_criteria,story_points,type," +
		"resolution,milestone,milestone_start,milestone_due,"
	var written bytes.Buffer
	epic := issuefile.Issue{ID: "A-1", Story: story.Story{Title: "Shop"}, Level: workload.Epic}
	epic.Status.Dropped = true
	testbed.Check(t, issuefile.Write(&written, []issuefile.Issue{epic}))
	header, row, _ := strings.Cut(written.String(), "\n")
	if !strings.HasPrefix(header, released) || !strings.HasPrefix(row, "A-1,,,,Shop,,,,epic,not planned,") {
		t.Errorf("got %s", &written)
	}
}

func TestAConfidentialIssueNeedsNoTitle(t *testing.T) {
	size := workload.Size{Points: 5, Source: workload.Team}
	var written bytes.Buffer
	testbed.Check(t, issuefile.Write(&written, []issuefile.Issue{{ID: "A-1", Restricted: true, Size: size}}))
	if got := recordsOf(t, written.String()).Issues[0].Size; got != size {
		t.Errorf("got %+v", got)
	}
}
