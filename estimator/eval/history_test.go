package eval_test

import (
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pointbot/estimator"
	"pointbot/estimator/eval"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/test/testbed"
)

// dated reads a history with these cells in its created column.
func dated(order eval.DateOrder, cells ...string) ([]estimator.Example, error) {
	return eval.ReadHistory(strings.NewReader("title\tpoints\tcreated\nA\t1\t"+strings.Join(cells, "\nA\t1\t")), order)
}

func TestTrackersExports(t *testing.T) {
	want := []estimator.Example{{
		StoryID: "7", Team: "Shop", Story: story.Story{Title: "Export", Description: "As\nCSV"}, Points: 0.5,
		Created: time.Date(2024, 3, 12, 15, 5, 0, 0, time.UTC),
	}}
	for _, export := range []string{
		"\ufeffSummary,Issue key,Issue id,Project key,Created,Description,Custom field (Story Points)\r\nExport,7,1001,Shop,12/Mar/24 3:05 PM,\"As\r\nCSV\",0.5\r\n",
		"Title,Description,Issue ID,Created At (UTC),Weight,Project\nExport,\"As\nCSV\",7,2024-03-12 15:05:00,0.5,Shop\n",
		"ID;TITLE;DESCRIPTION;POINTS;CREATED;PROJECT\n7;Export;\"As\nCSV\";0,5;12.03.2024 15:05;Shop\n;;;0,5;;\n",
	} {
		got, err := eval.ReadHistory(strings.NewReader(export), "")
		testbed.Check(t, err)
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", export, diff)
		}
	}
}

func TestPointsAndProjectsAsPeopleTypeThem(t *testing.T) {
	for cell, want := range map[string]points.Given{"5.0": 5, "½": 0.5, "1½": 1.5, "1/2": 0.5, "3 pts": 3, "８": 8, "40": 40, "0": 0, "": 0, "?": 0, "N/A": 0} {
		got, err := eval.ReadHistory(strings.NewReader("title\tpoints\tproject\nA\t1\tShop\nB\t"+cell+"\tSHOP"), "")
		if err != nil || got[1].Points != want || got[1].Team != "Shop" || got[1].StoryID != "row-2" {
			t.Errorf("%q: got %+v, %v", cell, got, err)
		}
	}
}

func TestEverySpellingOfADateReadsTheSame(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		zone := time.FixedZone("", 30*60*rapid.IntRange(-20, 24).Draw(t, "zone"))
		want := time.Unix(60*rapid.Int64Range(16e6, 35e6).Draw(t, "minute"), 0).UTC()
		for order, layouts := range map[eval.DateOrder][]string{
			"": {
				time.RFC3339, time.DateTime, time.RFC1123Z, time.RFC1123, time.ANSIC, time.UnixDate, "2006-01-02T15:04:05.000-0700", "2006-01-02 15:04:05 -0700 UTC",
				"02/Jan/06 3:04 PM", "January 2, 2006 at 3:04pm", "2 January 2006 15:04", "02.01.2006 15:04", "2006/1/2 15:04", "2006年1月2日 15:04",
			},
			eval.DayFirst:   {"02/01/2006 15:04", "2-1-06 15:04"},
			eval.MonthFirst: {"1/2/2006 3:04:05\u202fPM", "01/02/06 15:04"},
		} {
			for _, layout := range layouts {
				cell := want.Format(layout)
				if strings.Contains(layout, "07") {
					cell = want.In(zone).Format(layout)
				}
				if got, err := dated(order, cell); err != nil || !got[0].Created.Equal(want) {
					t.Fatalf("%q: got %v, %v, want %v", cell, got, err, want)
				}
			}
		}
	})
}

func TestAColumnOfDatesIsReadAsAWhole(t *testing.T) {
	for _, cells := range [][]string{
		{"04/03/2024", "25/03/2024"}, {"03/04/2024", "03/25/2024"}, {"", "March 4th, 2024"},
		{"45355"}, {"20240304"}, {"1709510400"}, {"1709510400000"},
	} {
		got, err := dated("", cells...)
		if err != nil || !got[0].Created.Equal(time.Date(2024, 3, 4, 0, 0, 0, 0, time.UTC)) {
			t.Errorf("%q: got %v, %v", cells, got, err)
		}
	}
}

func TestAFaultInAHistoryIsNamed(t *testing.T) {
	for content, want := range map[string]string{
		"title,points,created\nA,1,01/01/2024\nB,1,03/04/2024": `line 3: the date "03/04/2024" is ambiguous`,
		"title,points,created\nA,1,25/03/2024\nB,1,03/25/2024": `line 3: "03/25/2024" is not a date, or not in the order`,
		"title,points,created\nA,1,yesterday":                  `line 2: "yesterday" is not a date`,
		"title,points,created\nA,1,2024-02-30":                 `"2024-02-30" is not a date`,
		"title,points\nA,soon":                                 `line 2: "soon" is not a number of story points`,
		"title,points\nA,-2":                                   `"-2" is not a number of story points`,
		"title,colour\nA,red":                                  `no "story_points" column`,
		"title,points\n":                                       "holds no issues",
	} {
		_, err := eval.ReadHistory(strings.NewReader(content), "")
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", content, err, want)
		}
	}
}

func FuzzReadHistory(f *testing.F) {
	f.Add("12/Mar/24 3:05 PM", "0,5")
	f.Add("1e9", "1e999")
	f.Fuzz(func(t *testing.T, created, given string) {
		issues, _ := eval.ReadHistory(strings.NewReader("title\tcreated\tpoints\nA\t"+created+"\t"+given), "")
		for _, issue := range issues {
			if issue.Points != 0 && !issue.Points.Teaches() {
				t.Errorf("read %v points", issue.Points)
			}
		}
	})
}
