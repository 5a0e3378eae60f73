package carbon

import (
	"strings"
	"testing"

	"golang.org/x/text/language"
)

func TestGridIsGramsOrACountry(t *testing.T) {
	for setting, want := range map[string]float64{"": 475, "56.5": 56.5, "DE": 330, "deu": 330, "Fr": 41, "GB": 217, "UK": 217, "USA": 384} {
		if got, err := gridIntensity(" " + setting + " "); got != want || err != nil {
			t.Errorf("%q: got %g, %v; want %g", setting, got, err, want)
		}
	}
}

func TestAWrongGridNamesTheSetting(t *testing.T) {
	for _, setting := range []string{"Germany", "XX", "ZZZ", "EU", "0", "-5", "NaN", "Inf", "475000", "475 g", "56,5"} {
		if _, err := New(Options{Grid: setting}); err == nil || !strings.Contains(err.Error(), "POINTBOT_GRID") {
			t.Errorf("%q: got %v", setting, err)
		}
	}
}

func TestEveryCountryIsFoundByBothCodes(t *testing.T) {
	for row := range strings.Lines(countries) {
		if strings.HasPrefix(row, "#") {
			continue
		}
		long, err := gridIntensity(row[:3])
		if err != nil {
			t.Fatal(err)
		}
		if short, err := gridIntensity(language.MustParseRegion(row[:3]).String()); short != long {
			t.Errorf("%s: %g by two letters (%v), %g by three", row[:3], short, err, long)
		}
	}
}

func FuzzGrid(f *testing.F) {
	for _, setting := range []string{"475", "de", "1e-3", "DEU,330"} {
		f.Add(setting)
	}
	f.Fuzz(func(t *testing.T, setting string) {
		if grams, err := gridIntensity(setting); err == nil && !(grams > 0 && grams <= dirtiestGrid) {
			t.Errorf("%q gives %g", setting, grams)
		}
	})
}
