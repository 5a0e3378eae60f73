package bot_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"pointbot/bot"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/story"
	"pointbot/internal/planning/workload"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/testbed"
)

// importFile imports a history file, and returns the result with what was logged about the file.
func (c terminal) importFile(content string) (bot.Imported, string, error) {
	var log strings.Builder
	options := bot.FileOptions{Name: "old.csv", Log: &log}
	imported, err := c.ImportFile(c.t.Context(), c.scene.Project(), strings.NewReader(content), options)
	return imported, log.String(), err
}

// pace describes the finished work that the project's pace is made of.
func (c terminal) pace() string {
	snapshot := workload.Count(c.records(), time.Now())
	return fmt.Sprintf("%s in %d", snapshot.Unit.Amount(snapshot.Finished.Totals().Done), len(snapshot.Finished))
}

func wantPhrases(t *testing.T, text string, phrases ...string) {
	t.Helper()
	for _, phrase := range phrases {
		if !strings.Contains(text, phrase) {
			t.Errorf("want %q in:\n%s", phrase, text)
		}
	}
}

func TestAFilesFinishedWorkCountsOnceTowardsThePace(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		file, wantPace string
		wantLearned    int
		wantSaid       []string
	}{
		"with 0 points, none, and dropped work": {
			file: `story_id,title,story_points,status,closed
				1,Export orders,3,Done,2026-01-05
				2,Fix a typo,0,Done,2026-01-06
				3,Answer a question,,Done,2026-01-07
				4,Add a dark theme,8,Parked,2026-01-08
				5,Import prices,5,Cancelled,2026-01-09
				6,Chart sales,2,To Do,`,
			wantPace: "3 points in 3", wantLearned: 4,
			wantSaid: []string{"Added to the pace: 3 issues with 3 points, finished from 2026-01-05 to 2026-01-07."},
		},
		"with a split story": {
			file: `story_id,title,story_points,closed,epic
				1,Checkout,13,2026-01-07,
				2,Pay by card,8,2026-01-05,1
				,Pay by invoice,5,2026-01-06,1`,
			wantPace: "13 points in 2", wantLearned: 2,
		},
		"with a story that was split into another project": {
			file: `story_id,project,title,story_points,closed,parent
				SHOP-1,acme/shop,Checkout,13,2026-01-07,
				SHOP-2,acme/shop,Export orders,3,2026-01-07,
				APP-1,acme/app,Pay by card,8,2026-01-05,SHOP-1`,
			wantPace: "3 points in 2", wantLearned: 1,
		},
		"with routine work and no ids": {
			file: `title,story_points,closed
				Deploy,1,2026-01-05
				Deploy,1,2026-01-05
				Deploy,1,2026-01-12`,
			wantPace: "3 points in 3", wantLearned: 3,
		},
		"with several projects": {
			file: `story_id,project,title,story_points,closed
				1,Acme/Shop,Export orders,3,2026-01-05
				1,acme/app,Add a dark theme,8,2026-01-06`,
			wantPace: "3 points in 1", wantLearned: 1,
		},
		"without any points": {
			file: `title,closed
				Export orders,2026-01-05
				Import prices,2026-01-06`,
			wantPace: "2 issues in 2",
			wantSaid: []string{"Added to the pace: 2 issues without points"},
		},
		"without closing dates": {
			file:     "title,story_points\nExport orders,3",
			wantPace: "0 issues in 0", wantLearned: 1,
			wantSaid: []string{"no finished issue with a closing date"},
		},
		"with an unreadable closing date": {
			file: `title,story_points,closed
				Export orders,3,2026-01-05
				Import prices,5,last spring`,
			wantPace: "3 points in 1", wantLearned: 2,
			wantSaid: []string{"In 1 of the rows a date cannot be read", `line 3: "last spring"`},
		},
		"with an ambiguous closing date": {
			file: `title,story_points,closed
				Export orders,3,2026-01-05
				Import prices,5,03/04/2026`,
			wantPace: "3 points in 1", wantLearned: 2,
			wantSaid: []string{"Ambiguous dates are left out", "--dates day-first"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var choices policy.Policy
			testbed.Check(t, choices.Dropped.UnmarshalText([]byte("acme/shop=parked")))
			c := newTerminal(t, memory.New(t, memory.Options{}), choices)
			file := strings.ReplaceAll(test.file, "\t", "")
			// The second import has the same rows in another order.
			lines := strings.Split(file, "\n")
			slices.Reverse(lines[1:])
			_, _, err := c.importFile(strings.Join(lines, "\n"))
			testbed.Check(t, err)
			imported, log, err := c.importFile(file)
			testbed.Check(t, err)

			if pace := c.pace(); pace != test.wantPace || imported.Learned != test.wantLearned {
				t.Errorf("the pace is %s after %+v, want %s", pace, imported, test.wantPace)
			}
			wantPhrases(t, log+imported.Note, test.wantSaid...)
		})
	}
}

func TestAnImportSaysOnlyWhatTheTrackerLacked(t *testing.T) {
	t.Parallel()
	s := memory.New(t, memory.Options{})
	open(s, "Export orders", 3).Close()
	open(s, "Import prices", 5).Close()
	c := newTerminal(t, s, policy.Policy{})
	_, err := c.Import(t.Context(), s.Project(), nil)
	testbed.Check(t, err)

	own, _ := export(t, s, policy.Policy{})
	imported, _, err := c.importFile(own)
	testbed.Check(t, err)
	wantPhrases(t, imported.Note, "Added nothing to the pace. The project already has 2 finished issues of the file.")

	// The first column of an export is the key.
	key, _, _ := strings.Cut(strings.Split(own, "\n")[1], ",")
	imported, _, err = c.importFile(
		"id,title,points,closed\n" + key + ",Export orders,3,2026-01-05\nOLD-1,Pay,8,2026-01-06",
	)
	testbed.Check(t, err)
	wantPhrases(t, imported.Note, "Added to the pace: 1 issue with 8 points", "already has 1 finished issue of")
}

func TestTwoFilesOfRoutineWorkAddUp(t *testing.T) {
	t.Parallel()
	c := newTerminal(t, memory.New(t, memory.Options{}), policy.Policy{})
	for _, closed := range []string{"2025-06-02", "2026-01-05"} {
		_, _, err := c.importFile("title,story_points,closed\nDeploy,2," + closed)
		testbed.Check(t, err)
	}
	if pace := c.pace(); pace != "4 points in 2" {
		t.Errorf("the pace is %s", pace)
	}
}

func TestAConfidentialRowCountsWithoutItsText(t *testing.T) {
	t.Parallel()
	c := newTerminal(t, memory.New(t, memory.Options{}), policy.Policy{})
	_, _, err := c.importFile("title,story_points,closed,confidential,labels\nPatch the leak,5,2026-01-05,yes,leak")
	testbed.Check(t, err)
	row := c.records().Imported[0]
	if pace := c.pace(); pace != "5 points in 1" || row.Title != "" || len(row.Labels) > 0 || len(c.learned()) > 0 {
		t.Errorf("the pace is %s, from %+v; learned are %q", pace, row, c.learned())
	}
}

func TestAFileThatCannotBeImportedSaysWhy(t *testing.T) {
	t.Parallel()
	c := newTerminal(t, memory.New(t, memory.Options{}), policy.Policy{})
	for file, want := range map[string]string{
		"title,hours\nExport orders,3":                           `old.csv: found no "story_points" column`,
		"title,story_points,created\nExport orders,3,soon":       `old.csv: line 2: "soon" is not a date`,
		"title,story_points,created\nExport orders,3,03/04/2026": "is ambiguous",
		"project,title,story_points\nA,Export,3\nB,Import,5":     "none is acme/shop",
	} {
		_, _, err := c.importFile(file)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v, want %q", file, err, want)
		}
	}
}

func TestExamplesAloneAreLearned(t *testing.T) {
	t.Parallel()
	c := newTerminal(t, memory.New(t, memory.Options{}), policy.Policy{})
	examples := []estimator.Example{
		{StoryID: "OLD-1", Story: story.Story{Title: "Export orders"}, Points: 3},
		{StoryID: "OLD-2", Story: story.Story{Title: "Not estimated"}},
	}
	imported, err := c.ImportExamples(t.Context(), c.scene.Project(), examples)
	testbed.Check(t, err)
	if imported.Learned != 1 || imported.Skipped != 1 || !slices.Equal(c.learned(), []string{"Export orders"}) {
		t.Errorf("after %+v, learned are %q", imported, c.learned())
	}
}

// inZone returns the choices with POINTBOT_TIME_ZONE set.
func inZone(t *testing.T, setting string) policy.Policy {
	t.Helper()
	var choices policy.Policy
	testbed.Check(t, choices.TimeZones.UnmarshalText([]byte(setting)))
	return choices
}

func TestAFilesDaysAreThoseOfTheProjectsTimeZone(t *testing.T) {
	t.Parallel()
	for _, zoneName := range []string{"America/New_York", "Pacific/Auckland"} {
		s := memory.New(t, memory.Options{})
		c := newTerminal(t, s, inZone(t, "UTC,"+s.Project()+"="+zoneName))
		imported, _, err := c.importFile("title,story_points,closed\nExport orders,3,2026-05-18")
		testbed.Check(t, err)
		wantPhrases(t, imported.Note, "finished from 2026-05-18 to 2026-05-18")
		zone, err := time.LoadLocation(zoneName)
		testbed.Check(t, err)
		if closed := c.records().Imported[0].Closed; !closed.Equal(time.Date(2026, 5, 18, 0, 0, 0, 0, zone)) {
			t.Errorf("in %s the issue was closed at %v", zone, closed)
		}
	}
}

func TestAFileThatIsImportedAgainInAnotherZoneReplacesItsRows(t *testing.T) {
	t.Parallel()
	for _, content := range []string{
		"title,story_points,created,closed\nDeploy,1,2026-01-02,2026-01-05\nDeploy,1,,2026-01-12",
		"title,story_points,closed\nDeploy,1,2026-01-05\nDeploy,1,2026-01-12 09:00",
	} {
		s := memory.New(t, memory.Options{})
		database := filepath.Join(t.TempDir(), "pointbot.db")
		for _, zone := range []string{"UTC", "America/New_York"} {
			c := newTerminalOn(t, database, s, inZone(t, zone))
			_, _, err := c.importFile(content)
			testbed.Check(t, err)
			if got := c.pace(); got != "2 points in 2" {
				t.Errorf("in %s, %q gives %s", zone, content, got)
			}
		}
	}
}
