package typed_test

import (
	"fmt"
	"math"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata" // The machine may have no zones.

	"pgregory.net/rapid"

	"pointbot/internal/planning/typed"
)

func TestPointsAreAFiniteNumberFromZeroUp(t *testing.T) {
	for text, want := range map[string]float64{"40": 40, "\t2.5\n": 2.5, "+8": 8, "0": 0, "1e3": 1000} {
		if got, err := typed.Points(text); err != nil || got != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
	for _, text := range []string{"", "-1", "NaN", "Inf", "1e999", "0x1p4", "many", "1,000"} {
		if got, err := typed.Points(text); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func TestAShareIsAFractionOrAPercentage(t *testing.T) {
	for text, want := range map[string]float64{"0.6": 0.6, ".5": 0.5, "60%": 0.6, "\t60 %\n": 0.6, "1": 1, "1%": 0.01} {
		if got, err := typed.Share(text); err != nil || got != want {
			t.Errorf("%q gives %v, %v", text, got, err)
		}
	}
}

func TestAWrongShareIsToldHowToWriteIt(t *testing.T) {
	for text, want := range map[string]string{
		"60":   "write 0.6 or 60%",
		"33.3": "write 0.333 or 33.3%",
		"0":    "above 0",
		"0%":   "above 0",
		"-0.5": "above 0",
		"150%": "up to 1",
		"150":  "up to 1",
		"NaN":  "0.6 or 60%",
		"half": "0.6 or 60%",
		"0,6":  "0.6 or 60%",
	} {
		if _, err := typed.Share(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q gives %v", text, err)
		}
	}
}

func TestAPercentageIsTheSameShareAsItsFraction(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		percent := rapid.IntRange(1, 100).Draw(t, "percent")
		fromPercentage, errPercentage := typed.Share(fmt.Sprint(percent, "%"))
		fromFraction, errFraction := typed.Share(fmt.Sprintf("%d.%02d", percent/100, percent%100))
		if errPercentage != nil || errFraction != nil || fromPercentage != fromFraction {
			t.Fatalf("got %v (%v) and %v (%v)", fromPercentage, errPercentage, fromFraction, errFraction)
		}
	})
}

func TestKeysMayBeRepeatedOrListed(t *testing.T) {
	got := typed.Keys([]string{"12,13", " #14, ", "", "SHOP-1 acme/shop#2", "Story 7", "12"})
	want := []string{"12", "13", "#14", "SHOP-1", "acme/shop#2", "Story 7"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if got := typed.Keys([]string{""}); got != nil {
		t.Errorf("an empty field gives %q", got)
	}
}

func TestKeysAreTheSameWhateverSeparatesThem(t *testing.T) {
	key := rapid.StringMatching(`(#|SHOP-|acme/my-shop#)?[1-9][0-9]{0,3}`)
	rapid.Check(t, func(t *rapid.T) {
		keys := rapid.SliceOfDistinct(key, rapid.ID).Draw(t, "keys")
		between := rapid.SampledFrom([]string{",", ", ", " ", "\n"}).Draw(t, "between")
		if got := typed.Keys([]string{strings.Join(keys, between)}); !slices.Equal(got, keys) {
			t.Fatalf("got %q", got)
		}
	})
}

// In Santiago the clocks go from midnight to one on 6 September 2026.
func TestADayStartsAtItsFirstMomentInEveryZone(t *testing.T) {
	for _, name := range []string{"UTC", "America/Santiago", "America/Havana", "Asia/Beirut", "Pacific/Kiritimati"} {
		zone, err := time.LoadLocation(name)
		if err != nil {
			t.Fatal(err)
		}
		for day := range 365 {
			text := time.Date(2026, 1, 1+day, 0, 0, 0, 0, time.UTC).Format(time.DateOnly)
			start, err := typed.Day(text, zone)
			isFirst := start.Add(-time.Second).Day() != start.Day()
			if err != nil || start.Location() != zone || start.Format(time.DateOnly) != text || !isFirst {
				t.Errorf("%s in %s starts at %v (%v)", text, name, start, err)
			}
		}
	}
}

func TestAWrongDayIsRefused(t *testing.T) {
	for _, text := range []string{"", "yesterday", "2027-02-30", "4.1.2027", "2027-01-04T10:00:00Z"} {
		if got, err := typed.Day(text, time.UTC); err == nil {
			t.Errorf("%q gives %v", text, got)
		}
	}
}

func FuzzTyped(f *testing.F) {
	for _, seed := range []string{"60%", "0.6", "1e999", "12, #13 SHOP-4", "2027-01-04"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		points, err := typed.Points(text)
		if err == nil && (points < 0 || math.IsNaN(points) || math.IsInf(points, 0)) {
			t.Fatalf("%q gives %v points", text, points)
		}
		share, err := typed.Share(text)
		if err == nil && (share <= 0 || share > 1 || math.IsNaN(share)) {
			t.Fatalf("%q gives the share %v", text, share)
		}
		keys := typed.Keys([]string{text})
		if slices.Contains(keys, "") || !slices.Equal(typed.Keys(keys), keys) {
			t.Fatalf("%q gives the keys %q", text, keys)
		}
		start, err := typed.Day(text, time.UTC)
		if err == nil && start.Format(time.DateOnly) != strings.TrimSpace(text) {
			t.Fatalf("%q gives the day %v", text, start)
		}
	})
}
