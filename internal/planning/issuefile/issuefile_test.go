package issuefile_test

import (
	"bytes"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"pointbot/estimator/story"
	"pointbot/internal/planning/issuefile"
	"pointbot/internal/planning/workload"
	"pointbot/internal/plumbing/markdown"
	"pointbot/internal/test/testbed"
)

func read(content string) (*issuefile.File, error) {
	return issuefile.ReadHistory(strings.NewReader(content), issuefile.Options{})
}

func TestDatesInOtherLanguages(t *testing.T) {
	for _, date := range []string{
		"19/Mär/25 2:30 PM",
		"19/Mrz/25 2:30 nachm.",
		"19/mars/25 14:30",
		"19/mrt/25 14:30",
		"19/мар/25 2:30 PM",
		"19 марта 2025 г., 14:30",
		"19/bře/25 2:30 odp.",
		"19/三月/25 2:30 下午",
		"2025年3月19日 午後2:30",
		"2025. 3. 19. 오후 2:30",
		"19/mar/25 2:30 p. m.",
		"mié., 19 de marzo de 2025, 14:30",
		"Wed Mar 19 2025 15:30:00 GMT+0100 (Mitteleuropäische Normalzeit)",
		"Wednesday, March 19th, 2025 at 2:30pm",
		"19. März 2025 um 14:30 Uhr",
	} {
		file, err := read(fmt.Sprintf("title,points,created\nA,3,%q", date))
		if want := time.Date(2025, 3, 19, 14, 30, 0, 0, time.UTC); err != nil || !file.Issues[0].Created.Equal(want) {
			t.Errorf("%s: got %+v, %v", date, file, err)
		}
	}
}

func TestWherePointsAreFound(t *testing.T) {
	for content, want := range map[string]string{
		"title,story points,estimate\nA,3,16\nB,,8":                                   "A 3, B 0",
		"title,story points,estimate\nA,,5\nB,,8":                                     "A 5, B 8",
		"title,labels\nA,\"bug, Story Points: 3\"\nB,\"sp/2,sp/5\"":                   "A 3, B 0",
		"title,labels\nA,\"points/3,confidence/low\"\nB,size/XL":                      "A 0, B 8",
		"title\n(3) A\nB (5 pts)\n[0.5] C":                                            "A 3, B 5, C 0.5",
		"title,points\nA (2),5\nB [3],3\nC,1\nD,1\nE,1\nF,1\nG,1\nH,pass\nI (2024),1": "A (2) 5, B 3, C 1, D 1, E 1, F 1, G 1, H 0, I (2024) 1",
		"```csv\ntitle,points\nA,3\n```\n":                                            "A 3",
		"title,size\nA,🐋 X-Large\nB,small":                                            "A 8, B 2",
		"summary,issue type,points,security level\nA,Sub-task,3,\nB,Story,3,Board":    "A 0, B 0",
		`[{"title":"A","customfield_1":3,"customfield_2":120000}]`:                    "A 3",
		`[{"title":"A","customfield_1":3,"customfield_2":5}]`:                         "--column points=customfield_1",
	} {
		file, err := read(content)
		got := fmt.Sprint(err)
		if err == nil {
			var issues []string
			for _, issue := range file.Issues {
				issues = append(issues, fmt.Sprint(issue.Story.Title, " ", issue.Points))
			}
			got = strings.Join(issues, ", ")
		}
		if !strings.HasSuffix(got, want) {
			t.Errorf("%q: got %s, want %s", content, got, want)
		}
	}
}

func TestRichTextBecomesMarkdown(t *testing.T) {
	for content, want := range map[string]string{
		"Issue key,Summary,Description,Story Points\nSHOP-1,A,h2. Why *now*,3":     "## Why **now**",
		"ID,Work Item Type,Title,Description,Effort\n1,Bug,A,<div>R&amp;D</div>,3": "R&D",
	} {
		if file, err := read(content); err != nil || file.Issues[0].Story.Description != want {
			t.Errorf("%q: got %+v, %v", content, file, err)
		}
	}
}

func TestAHugeDescriptionIsCut(t *testing.T) {
	file, err := read("title,points,description\nA,3," + strings.Repeat("€", markdown.MaxBytes/2))
	testbed.Check(t, err)
	if got := file.Issues[0].Story.Description; got != strings.Repeat("€", markdown.MaxBytes/3) {
		t.Errorf("the description has %d bytes", len(got))
	}
}

func TestARepeatedIssueIsAsItsLastRowSays(t *testing.T) {
	file, err := read(`key,title,description,type,points,sprint,resolution,closed
SHOP-1,Export,As CSV,Epic,3,Sprint 1,Won't do,2024-03-04
SHOP-2,Search,,Story,2,Sprint 1,,
SHOP-1,Export orders,,Story,,Sprint 2,,
`)
	testbed.Check(t, err)
	want := issuefile.Issue{
		ID:        "SHOP-1",
		Story:     story.Story{Title: "Export orders", Description: "As CSV"},
		Points:    3,
		Size:      workload.Size{Points: 3, Source: workload.Team},
		Type:      "Story",
		Milestone: issuefile.Milestone{Name: "Sprint 2"},
	}
	if diff := cmp.Diff(want, file.Issues[0], cmpopts.IgnoreUnexported(want)); diff != "" || len(file.Issues) != 2 {
		t.Errorf("got %d issues: %s", len(file.Issues), diff)
	}
}

func TestARepeatedIssueKeepsItsSecurityLevelAndItsLatestPoints(t *testing.T) {
	file, err := read(`key,title,story points,story point estimate,security level
SHOP-1,Takeover,3,,Board
SHOP-2,Search,2,2,
SHOP-1,Takeover,3,,
SHOP-2,Search,5,,
`)
	testbed.Check(t, err)
	if len(file.Issues) != 2 || file.Issues[0].Points != 0 || file.Issues[1].Points != 5 {
		t.Errorf("got %+v", file.Issues)
	}
}

func FuzzReadHistory(f *testing.F) {
	for _, seed := range []string{
		"title,points,created\nA [3],3,14/1월/25 9:05 오전", `{"issues":[{"fields":{"summary":"A","customfield_1":3}}]}`,
		"| title | points |\n|-|-|\n| A | XL |", "<rss><item><key>A-1</key><summary>A (2 pts)</summary></item></rss>",
		"id,title,points,status,parent,epic,sprint\n1,A,3,Done (ok),#2,B,\"S 1, S 2\"\n2,B,0,x,Bug #1: A,,[S 2]",
		`[{"key":"A-1","fields":{"summary":"A (1 sp)","customfield_2":["a.Sprint@1[state=CLOSED,name=a,b]"]}}]`,
		`[{"title":"A","sp":1,"milestone":{"title":"M","startDate":"2026-05-11","duration":14},"parent":{"id":1}}]`,
	} {
		f.Add(seed)
	}
	for _, c := range slices.Concat(stateCases, sprintCases, linkCases, epicCases, dueCases) {
		f.Add(c.content)
	}
	f.Fuzz(func(t *testing.T, content string) {
		file, err := read(content)
		if err != nil {
			return
		}
		for _, issue := range file.Issues {
			if issue.ID == "" || issue.Points < 0 || file.Summary() == "" {
				t.Fatalf("got %+v", issue)
			}
		}
		records := file.Records(nil)
		for _, issue := range records.Issues {
			if issue.State == workload.Open && !issue.Closed.IsZero() {
				t.Fatalf("an open issue has a closing date: %+v", issue)
			}
		}
		workload.Count(records, records.Exported)
	})
}

// BenchmarkTenTimesTheInput reads 50,000 issues beside 5,000, in each format.
func BenchmarkTenTimesTheInput(b *testing.B) {
	for name, format := range map[string][3]string{
		"CSV":      {"Issue key,Summary,Story Points,Created\n", "SHOP-%d,Export report %[1]d,3,14/ene/25 9:05 AM\n", ""},
		"JSON":     {"", `{"number":%d,"title":"Export report %[1]d","labels":[{"name":"points/3"}]}`, ""},
		"Markdown": {"| id | title | points |\n|-|-|-|\n", "| %d | Export report %[1]d | 3 |\n", ""},
		"XML":      {"<rss>", "<item><key>SHOP-%d</key><summary>Export report %[1]d [3]</summary></item>", "</rss>"},
	} {
		b.Run(name, func(b *testing.B) {
			var seconds, allocated [2]float64
			for b.Loop() {
				for i, rows := range []int{5000, 50_000} {
					content := bytes.NewBufferString(format[0])
					for row := range rows {
						fmt.Fprintf(content, format[1], row)
					}
					content.WriteString(format[2])
					var before, after runtime.MemStats
					runtime.GC()
					runtime.ReadMemStats(&before)
					began := time.Now()
					_, err := issuefile.ReadHistory(content, issuefile.Options{})
					testbed.Check(b, err)
					seconds[i] += time.Since(began).Seconds()
					runtime.ReadMemStats(&after)
					allocated[i] += float64(after.TotalAlloc - before.TotalAlloc)
				}
			}
			b.ReportMetric(seconds[1]/seconds[0], "x-time")
			b.ReportMetric(allocated[1]/allocated[0], "x-memory")
		})
	}
}
