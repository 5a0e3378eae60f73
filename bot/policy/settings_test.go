package policy_test

import (
	"encoding"
	"fmt"
	"slices"
	"strings"
	"testing"

	"pointbot/bot/policy"
	"pointbot/trackers"
)

func policyOf(t *testing.T, settings string) policy.Policy {
	t.Helper()
	var p policy.Policy
	for line := range strings.Lines(settings) {
		if err := set(&p, line); err != nil {
			t.Fatal(err)
		}
	}
	return p
}

func set(p *policy.Policy, line string) error {
	name, value, _ := strings.Cut(strings.TrimSpace(line), "=")
	return map[string]encoding.TextUnmarshaler{
		"PROJECTS": &p.Projects, "MODE": &p.Modes, "TEAMS": &p.Teams, "IGNORE": &p.Ignore,
		"LABELS": &p.ProjectLabels, "POINTS_LABEL": &p.PointsLabels, "SCALE": &p.Scales, "DROPPED": &p.Dropped,
		"TIME_ZONE": &p.TimeZones, "DAYS_OFF": &p.DaysOff, "NOTIFY": &p.Notify,
	}[name].UnmarshalText([]byte(value))
}

func describe(s policy.Settings) string {
	ignored := s.Ignore.Match(trackers.Issue{Type: "Epic", Labels: []string{"no-estimate", "a;b"}})
	return fmt.Sprint(s.Served, " ", s.Mode, " ", s.Team, " ", ignored, " ", s.Labels, " ", s.Pattern, " ", s.Scale)
}

func TestEachProjectHasItsOwnSettings(t *testing.T) {
	p := policyOf(t, `IGNORE=label:a;b;acme/*=type:Epic;acme/data=none
		LABELS=points,gco2; acme/data = none
		POINTS_LABEL=sp={n}, acme/mobile=size/{n}
		SCALE=acme/mobile=T-Shirt,acme/*=0.5 1 2`)
	for project, want := range map[string]string{
		"SHOP":        "true write  label:a;b [points gco2] sp={n} fibonacci",
		"ACME/mobile": "true write  type:Epic [points gco2] size/{n} t-shirt",
		"acme/data":   "true write   [] sp={n} 0.5 1 2",
	} {
		if got := describe(p.For(project)); got != want {
			t.Errorf("%s: got %q, want %q", project, got, want)
		}
	}
	onlyExceptions := policyOf(t, "IGNORE=acme/*=none\nLABELS=acme/*=none\nPOINTS_LABEL=acme/*=sp/{n}")
	const want = "true write  label:no-estimate [points confidence gco2]  fibonacci"
	if got := describe(onlyExceptions.For("SHOP")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAProjectHasItsOwnWordsForDroppedWork(t *testing.T) {
	const exceptions = "SHOP=moved;acme/*=none; acme/data = status::later, on hold"
	for _, test := range []struct {
		setting, project string
		want             []string
	}{
		{setting: "parked, out of scope;" + exceptions, project: "WEB", want: []string{"parked", "out of scope"}},
		{setting: "parked;" + exceptions, project: "shop", want: []string{"moved"}},
		{setting: "parked;" + exceptions, project: "acme/shop"},
		{setting: "parked;" + exceptions, project: "acme/data", want: []string{"status::later", "on hold"}},
		{setting: exceptions, project: "WEB"},
	} {
		got := policyOf(t, "DROPPED="+test.setting).For(test.project).Dropped
		if !slices.Equal(got, test.want) {
			t.Errorf("%s gives %s %q, want %q", test.setting, test.project, got, test.want)
		}
	}
}

func TestAProjectHasItsOwnDaysOff(t *testing.T) {
	const breaks = "2026-12-24..2027-01-01,2027-04-05"
	const exceptions = "SHOP=2027-02-12; acme/* = none;acme/data="
	for _, test := range []struct{ setting, project, want string }{
		{breaks + ";" + exceptions, "WEB", breaks},
		{breaks + ";" + exceptions, "shop", "2027-02-12"},
		{breaks + ";" + exceptions, "acme/shop", ""},
		{breaks + ";" + exceptions, "acme/data", ""},
		{exceptions, "WEB", ""},
	} {
		if got := policyOf(t, "DAYS_OFF="+test.setting).For(test.project).DaysOff.String(); got != test.want {
			t.Errorf("%s gives %s %q, want %q", test.setting, test.project, got, test.want)
		}
	}
}

func TestASinglePointsLabelKeepsItsMeaning(t *testing.T) {
	for _, pattern := range []string{"sp={n}", "a,b={n}", "size = {n} pts", "{n}, roughly", "est=sp{n}"} {
		if got := policyOf(t, "POINTS_LABEL="+pattern).For("SHOP").Pattern; got != pattern {
			t.Errorf("%q became %q", pattern, got)
		}
	}
}

func TestARenamedProjectKeepsItsSettings(t *testing.T) {
	const before = "PROJECTS=acme/shop\nMODE=write,acme/shop=shadow\nTEAMS=core=acme/*\n"
	p := policyOf(t, before)
	want := describe(p.For("acme/shop"))
	if got := describe(p.For("other/store", "acme/store", "acme/shop")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := strings.Join(p.Outdated("acme/store", "acme/shop"), " "); got != "POINTBOT_MODE POINTBOT_PROJECTS" {
		t.Errorf("outdated: %s", got)
	}
	updated := policyOf(t, before+"PROJECTS=acme/*\nMODE=acme/shop=shadow,acme/store=suggest")
	mode := updated.For("acme/store", "acme/shop").Mode
	outdated := updated.Outdated("acme/store", "acme/shop")
	if mode != policy.Suggest || outdated != nil {
		t.Errorf("with the new name in the settings: %s, %v", mode, outdated)
	}
}

func TestEverySettingFollowsARenamedProject(t *testing.T) {
	for _, line := range []string{
		"PROJECTS=acme/shop",
		"MODE=acme/shop=shadow",
		"TEAMS=core=acme/shop",
		"IGNORE=acme/shop=type:Epic",
		"DROPPED=acme/shop=parked",
		"LABELS=acme/shop=gco2",
		"POINTS_LABEL=acme/shop=sp/{n}",
		"SCALE=acme/shop=t-shirt",
		"TIME_ZONE=acme/shop=Asia/Tokyo",
		"DAYS_OFF=acme/shop=2027-04-05",
		"NOTIFY=acme/shop=" + slackHook,
	} {
		p := policyOf(t, line)
		got := describe(p.For("acme/store", "acme/shop"))
		if want := describe(p.For("acme/shop")); got != want {
			t.Errorf("%s: got %q, want %q", line, got, want)
		}
		name, _, _ := strings.Cut(line, "=")
		outdated := strings.Join(p.Outdated("acme/store", "acme/shop"), " ")
		if outdated != "POINTBOT_"+name {
			t.Errorf("%s: outdated are %q", line, outdated)
		}
	}
}

func TestWrongExceptionsAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		"SCALE=1,2,4,8":                       "spaces separate",
		"SCALE=3 2 1":                         "small to large",
		"SCALE=1 1":                           "twice",
		"SCALE=1":                             "2 to 20",
		"SCALE=linear,t-shirt":                "two default",
		"LABELS=points,acme/*=gco2":           "semicolon",
		"IGNORE=label:a,SHOP=type:Epic":       "semicolon",
		"DROPPED=parked,SHOP=moved":           "semicolon",
		"DROPPED=parked;moved":                "commas",
		"POINTS_LABEL=a/{n},b/{n},SHOP=c":     "{n} once",
		"TIME_ZONE=Berlin":                    "Europe/Berlin",
		"TIME_ZONE=UTC,SHOP=":                 "not a time zone",
		"TIME_ZONE=UTC,Asia/Tokyo":            "two default",
		"TIME_ZONE=UTC;SHOP=Asia/Tokyo":       "comma",
		"DAYS_OFF=24.12.2026":                 "2027-04-05",
		"DAYS_OFF=2027-04-05,SHOP=2027-02-12": "semicolon",
		"DAYS_OFF=2027-04-05;2027-02-12":      "commas",
		"POINTS_LABEL=sp":                     "{n} once",
	} {
		if err := set(&policy.Policy{}, line); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v", line, err)
		}
	}
}

func FuzzExceptions(f *testing.F) {
	f.Add("label:a;acme/*=none")
	f.Add("sp/{n},SHOP=size/{n}")
	f.Add("2026-12-24..2027-01-01;SHOP=2027-02-12")
	f.Fuzz(func(t *testing.T, text string) {
		var p policy.Policy
		if p.PointsLabels.UnmarshalText([]byte(text)) == nil && strings.Count(p.For("SHOP").Pattern, "{n}") > 1 {
			t.Fatalf("%q gives the pattern %q", text, p.For("SHOP").Pattern)
		}
		settings := []encoding.TextUnmarshaler{&p.Ignore, &p.Dropped, &p.ProjectLabels, &p.Scales, &p.DaysOff}
		for _, setting := range settings {
			_ = setting.UnmarshalText([]byte(text))
		}
		if outdated := p.Outdated("SHOP", "SHOP"); outdated != nil {
			t.Fatalf("%q makes %v outdated without a rename", text, outdated)
		}
	})
}
