package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"pointbot/internal/test/testbed"
)

// openIssues are the issues that steadyTeam has left. Their sizes differ, so that a total tells which of them count.
const openIssues = `101,Card form,1,2026-05-01,,Release,Payments,"payments",SHOP
102,Card errors,2,2026-05-01,,Release,Payments,"payments",SHOP
103,Refunds,4,2026-05-01,,,Payments,,SHOP
104,Mend the menu,8,2026-05-01,,Release,,"ui",SHOP
105,Dark mode,16,2026-05-01,,,,"ui",SHOP
`

// steadyTeam returns a pointbot with a file team.csv. Its team finishes one point on each weekday, at 20:00 UTC, for the
// twenty weeks up to Friday 15 May 2026.
func steadyTeam(t *testing.T, settings ...string) *testbed.Pointbot {
	t.Helper()
	var file strings.Builder
	file.WriteString("story_id,title,story_points,created,closed,milestone,epic,labels,project\n")
	firstMonday := time.Date(2025, 12, 29, 20, 0, 0, 0, time.UTC)
	for i := range 100 {
		closed := firstMonday.AddDate(0, 0, i/5*7+i%5).Format(time.RFC3339)
		fmt.Fprintf(&file, "%d,Small change %[1]d,1,2025-12-01,%s,,,,SHOP\n", i+1, closed)
	}
	file.WriteString(openIssues)
	bot := testbed.NewPointbot(t, settings...)
	testbed.Check(t, os.WriteFile(filepath.Join(bot.Dir, "team.csv"), []byte(file.String()), 0o600))
	return bot
}

// forecastTeam forecasts from team.csv, on Monday 18 May 2026 unless the flags name another day.
func forecastTeam(t *testing.T, bot *testbed.Pointbot, flags string) fileForecast {
	t.Helper()
	outcome := bot.Run(t, strings.Fields("forecast team.csv --format=json --at=2026-05-18 "+flags)...)
	var got fileForecast
	if err := json.Unmarshal([]byte(outcome.Stdout), &got); err != nil {
		t.Fatalf("%s: %+v", flags, outcome)
	}
	return got
}

func TestTheFlagsChooseTheWorkToForecast(t *testing.T) {
	t.Parallel()
	bot := steadyTeam(t)
	for flags, want := range map[string]float64{
		"--milestone release":                  11,
		"--epic Payments":                      7,
		"--label UI":                           24,
		"--all":                                31,
		"--points 40":                          40,
		"--epic Payments --points 40":          47,
		"--all --without 101 --without #105":   14,
		"--all --without 102,103,102":          25,
		"--label ui --without 104 --points .5": 16.5,
	} {
		if got := forecastTeam(t, bot, flags); got.Remaining != want {
			t.Errorf("%s leaves %v, want %v", flags, got.Remaining, want)
		}
	}
}

func TestAShareOfThePaceIsAFractionOrAPercentage(t *testing.T) {
	t.Parallel()
	bot := steadyTeam(t)
	fraction := forecastTeam(t, bot, "--label ui --share 0.25")
	percentage := forecastTeam(t, bot, "--label ui --share 25%")
	if fraction.Share != 0.25 || percentage.Share != 0.25 || fraction.Finish != percentage.Finish {
		t.Errorf("0.25 gives %+v, and 25%% gives %+v", fraction, percentage)
	}
}

func TestAWrongQuestionIsExplained(t *testing.T) {
	t.Parallel()
	bot := steadyTeam(t)
	for _, test := range []struct {
		flags  string
		status int
		want   string
	}{
		{"--epic Payments --label ui", exitUsage, "only one of"},
		{"--milestone Release --all", exitUsage, "only one of"},
		{"--all --share 60", exitUsage, "write 0.6 or 60%"},
		{"--all --share 0", exitUsage, "above 0"},
		{"--all --share 120%", exitUsage, "up to 1"},
		{"--points=-3", exitUsage, "--points"},
		{"--points -5", exitUsage, `--points: "-5" is not a number of points`},
		{"--points", exitUsage, "--points: the value is missing"},
		{"--all --share -0.5", exitUsage, `--share: "-0.5" is not a share`},
		{"--points NaN", exitUsage, "--points"},
		{"--points 5 --without 101", exitUsage, "name their milestone"},
		{"--at yesterday", exitUsage, "2027-01-04"},
		{"--epic Search", exitFailed, `"Payments"`},
		{"--label ui,payments", exitFailed, `no such label as "ui,payments"`},
		{"--label ui --without 101", exitFailed, `no issue "101"`},
	} {
		got := bot.Run(t, strings.Fields("forecast team.csv "+test.flags)...)
		if got.Status != test.status || got.Stdout != "" || !strings.Contains(got.Stderr, test.want) {
			t.Errorf("%s: got %+v, want status %d and %q", test.flags, got, test.status, test.want)
		}
	}
}

func TestAFileHasItsProjectsDaysOff(t *testing.T) {
	t.Parallel()
	const threeWeeks = "2026-05-18..2026-06-07"
	for setting, wantsBreak := range map[string]bool{
		threeWeeks:                true,
		"SHOP=" + threeWeeks:      true,
		"WEB=" + threeWeeks:       false,
		threeWeeks + ";SHOP=none": false,
	} {
		got := forecastTeam(t, steadyTeam(t, "POINTBOT_DAYS_OFF="+setting), "--points 3").Finish.P50
		if isAfterBreak := got > "2026-06-07"; got == "" || isAfterBreak != wantsBreak {
			t.Errorf("with %s, three days of work are done on %q", setting, got)
		}
	}
}

// The last issue was closed on Friday at 20:00 UTC, which is Saturday in Tokyo.
func TestAFilesDaysAreInUTCUnlessAZoneIsSet(t *testing.T) {
	t.Parallel()
	for setting, wantLeft := range map[string]float64{
		"TZ=Asia/Tokyo":                          31,
		"POINTBOT_TIME_ZONE=asia/tokyo":          32,
		"POINTBOT_TIME_ZONE=UTC,SHOP=Asia/Tokyo": 32,
		"POINTBOT_TIME_ZONE=WEB=Asia/Tokyo":      31,
	} {
		got := forecastTeam(t, steadyTeam(t, setting), "--all --at=2026-05-16")
		if got.Remaining != wantLeft || got.At != "2026-05-16" {
			t.Errorf("with %s, %v are left on %s, want %v", setting, got.Remaining, got.At, wantLeft)
		}
	}
}

func TestATeamsNameNeedNotLookLikeAProjects(t *testing.T) {
	t.Parallel()
	got := testbed.NewPointbot(t, "POINTBOT_TEAMS=web-shop=acme/*").Run(t, "forecast", "web-shop")
	if !strings.Contains(got.Stderr, "POINTBOT_DATABASE") {
		t.Errorf("got %+v, want it to miss the database, and not a file", got)
	}
}
