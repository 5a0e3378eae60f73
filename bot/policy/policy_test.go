package policy_test

import (
	"encoding"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pointbot/bot/policy"
	"pointbot/trackers"
)

func read(t rapid.TB, into encoding.TextUnmarshaler, text string) {
	t.Helper()
	if err := into.UnmarshalText([]byte(text)); err != nil {
		t.Fatal(err)
	}
}

func TestPolicy(t *testing.T) {
	var p policy.Policy
	if !p.Projects.Allow("any/thing") || p.Modes.Of("any/thing") != policy.Write {
		t.Error("the zero policy must write everywhere")
	}
	read(t, &p.Projects, "acme/*, SHOP,")
	read(t, &p.Modes, "acme/*=suggest, Shadow, acme/shop=write")
	read(t, &p.Teams, "core=acme/*,SHOP,web=site/*")
	for _, c := range []struct {
		project string
		allowed bool
		mode    policy.Mode
		team    string
	}{
		{"Acme/Shop", true, policy.Write, "core"},
		{"acme/docs", true, policy.Suggest, "core"},
		{"SHOP", true, policy.Shadow, "core"},
		{"site/www", false, policy.Shadow, "web"},
		{"acme2/shop", false, policy.Shadow, ""},
	} {
		allowed, mode, team := p.Projects.Allow(c.project), p.Modes.Of(c.project), p.Teams.Of(c.project)
		if allowed != c.allowed || mode != c.mode || team != c.team {
			t.Errorf("%s: got %v, %s, %q", c.project, allowed, mode, team)
		}
	}

	read(t, &p.Labels, "Points, gco2")
	if !slices.Equal(p.Labels, policy.Labels{trackers.PointsLabel, trackers.CarbonLabel}) {
		t.Errorf("labels are %v", p.Labels)
	}
	read(t, &p.Ignore, "author:renovate, label:kind: question,Type:Epic")
	for want, issue := range map[string]trackers.Issue{
		"author:renovate":      {Author: trackers.User{Login: "Renovate"}},
		"label:kind: question": {Labels: []string{"bug", "Kind: Question"}},
		"type:Epic":            {Type: "epic"},
		"":                     {Labels: []string{"renovate"}},
	} {
		if got := p.Ignore.Match(issue); got != want {
			t.Errorf("%+v matched %q, want %q", issue, got, want)
		}
	}
}

func TestAWrongEntryIsNamed(t *testing.T) {
	var p policy.Policy
	for entry, into := range map[string]encoding.TextUnmarshaler{
		"acme/[":        &p.Projects,
		"acme/a acme/b": &p.Projects,
		"loud":          &p.Modes,
		"acme/*":        &p.Teams,
		"colour":        &p.Labels,
		"title:x":       &p.Ignore,
	} {
		if err := into.UnmarshalText([]byte(entry)); err == nil || !strings.Contains(err.Error(), entry) {
			t.Errorf("%q gave %v", entry, err)
		}
	}
}

func TestAProjectsOwnModeWinsWhereverItStands(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.StringMatching(`[a-z]{1,5}/[a-z.-]{1,5}`).Draw(t, "project")
		var modes policy.Modes
		rules := rapid.Permutation([]string{"shadow", "*=suggest", name + "=on-request"}).Draw(t, "order")
		read(t, &modes, strings.Join(rules, " , "))
		if got := modes.Of(strings.ToUpper(name)); got != policy.OnRequest {
			t.Fatalf("got %s", got)
		}
	})
}

func FuzzModes(f *testing.F) {
	f.Add("shadow,SHOP=write,acme/*=suggest", "acme/shop")
	f.Fuzz(func(t *testing.T, setting, project string) {
		var modes policy.Modes
		if err := modes.UnmarshalText([]byte(setting)); err != nil {
			return
		}
		known := []policy.Mode{policy.Write, policy.Suggest, policy.OnRequest, policy.Shadow}
		if !slices.Contains(known, modes.Of(project)) {
			t.Fatalf("%q gives %q the mode %q", setting, project, modes.Of(project))
		}
	})
}
