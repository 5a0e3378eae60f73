package policy_test

import (
	"archive/zip"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // The machine may have only some of the zones.

	"pgregory.net/rapid"

	"pointbot/bot/policy"
	"pointbot/internal/test/testbed"
)

func TestAProjectHasItsOwnTimeZone(t *testing.T) {
	for _, test := range []struct{ setting, project, want string }{
		{"Europe/Berlin, SHOP = America/New_York", "shop", "America/New_York"},
		{"Europe/Berlin,SHOP=America/New_York", "WEB", "Europe/Berlin"},
		{"acme/*=utc", "acme/shop", "UTC"},
		{"acme/*=utc", "SHOP", time.Local.String()},
		{"", "SHOP", time.Local.String()},
	} {
		if got := policyOf(t, "TIME_ZONE="+test.setting).For(test.project).Zone; got.String() != test.want {
			t.Errorf("%q gives %s %s, want %s", test.setting, test.project, got, test.want)
		}
	}
}

// zoneNames returns the name of every zone that Go has.
func zoneNames(t *testing.T) []string {
	t.Helper()
	root, err := exec.Command("go", "env", "GOROOT").Output()
	testbed.Check(t, err)
	archive, err := zip.OpenReader(filepath.Join(strings.TrimSpace(string(root)), "lib", "time", "zoneinfo.zip"))
	testbed.Check(t, err)
	defer archive.Close()
	var names []string
	for _, file := range archive.File {
		names = append(names, file.Name)
	}
	return names
}

func TestEveryTimeZoneIsFoundInAnyLetterCase(t *testing.T) {
	for _, name := range zoneNames(t) {
		for _, typed := range []string{name, strings.ToLower(name), strings.ToUpper(name)} {
			var zones policy.TimeZones
			if err := zones.UnmarshalText([]byte(typed)); err != nil {
				t.Error(err)
			}
		}
	}
}

func TestAProjectsOwnTimeZoneWinsWhereverItStands(t *testing.T) {
	names := zoneNames(t)
	rapid.Check(t, func(t *rapid.T) {
		name := rapid.SampledFrom(names).Draw(t, "zone")
		rules := rapid.Permutation([]string{"Asia/Tokyo", "*=UTC", "acme/shop=" + name}).Draw(t, "order")
		var zones policy.TimeZones
		read(t, &zones, strings.Join(rules, ","))
		if got := zones.Of("acme/shop", nil); !strings.EqualFold(got.String(), name) {
			t.Fatalf("got %s", got)
		}
	})
}

func FuzzTimeZones(f *testing.F) {
	f.Add("europe/berlin,SHOP=America/New_York")
	f.Add("SHOP=../../etc")
	f.Fuzz(func(t *testing.T, text string) {
		var p policy.Policy
		if p.TimeZones.UnmarshalText([]byte(text)) == nil && p.For("SHOP").Zone == nil {
			t.Fatalf("%q gives no zone", text)
		}
	})
}
