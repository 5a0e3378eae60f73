package points_test

import (
	"encoding/json"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pointbot/estimator/points"
)

func scale(t *testing.T, text string) points.Scale {
	t.Helper()
	s, err := points.ParseScale(text)
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestScalesAreSpelled(t *testing.T) {
	for text, want := range map[string]string{
		"": "fibonacci", " 1 2  3 5 8 13 21": "fibonacci", "T-Shirt": "t-shirt", "tshirt": "t-shirt", "1 2 4 8 16 32": "powers-of-two",
		"linear": "linear", "modified-fibonacci": "modified-fibonacci", "½ 1 1½ 2.0": "0.5 1 1.5 2", "S:1 M:3 Très-grand:8": "S:1 M:3 Très-grand:8",
	} {
		got := scale(t, text)
		if got.String() != want || got != scale(t, want) || got.IsZero() != (want == "fibonacci") {
			t.Errorf("%q is %v, want %s", text, got, want)
		}
	}
}

func TestWrongScalesAreRefused(t *testing.T) {
	for text, want := range map[string]string{
		"1": "2 to 20", strings.Repeat("1 ", 21): "not 21", "1 3 2": "2 comes after 3", "1 2 2": "2 twice", "0 1": "above 0",
		"-1 2": "not a scale", "1,2,3": "spaces between", "1, 2": "spaces between", "S M L": "with their numbers", "fib": "fibonacci",
		"1 Inf": "not a scale", "S:1 2": "or none has", "S:1 s:2": "twice", "1:1 2:3": "not a number", "<b>:1 L:2": "cannot name", ":1 L:2": "cannot name",
	} {
		if _, err := points.ParseScale(text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", text, err, want)
		}
	}
}

func TestRead(t *testing.T) {
	shirts := scale(t, "t-shirt")
	for text, want := range map[string]points.Given{
		"M": 3, " xl ": 8, "Large": 5, "Extra Large": 8, "4": 4, "0.5": 0.5, "0,5": 0.5, ".5": 0.5, "½": 0.5, "1½": 1.5, "1 ½": 1.5, "0": 0,
	} {
		if got, ok := shirts.Read(text); !ok || got != want {
			t.Errorf("%q is %v, %t", text, got, ok)
		}
	}
	for _, text := range []string{"", "3h", "-1", "1e3", "NaN", "3-5", "XXS", "0x10"} {
		if got, ok := shirts.Read(text); ok {
			t.Errorf("%q is %v", text, got)
		}
	}
	_, ok := points.Scale{}.Read("M")
	if ok || shirts.Name(3) != "M" || shirts.Name(4) != "4" || shirts.List() != "XS, S, M, L, XL or XXL" {
		t.Errorf("names: %t %s %s %s", ok, shirts.Name(3), shirts.Name(4), shirts.List())
	}
}

func TestRulesOfAScale(t *testing.T) {
	for _, c := range []struct {
		scale, words       string
		placeholder, large points.Given
		nearPlaceholder    []points.Given
	}{
		{"fibonacci", "within one step", 5, 13, []points.Given{3, 5, 8}},
		{"t-shirt", "within one step", 3, 13, []points.Given{2, 3, 5}},
		{"modified-fibonacci", "within one step", 5, 20, []points.Given{3, 5, 8}},
		{"linear", "close", 5, 8, []points.Given{4, 5, 6, 7}},
		{"6 8 10 12", "exactly right", 8, 12, []points.Given{8}},
	} {
		s := scale(t, c.scale)
		near := slices.DeleteFunc(s.Values(), func(g points.Given) bool { return !s.Near(g, c.placeholder) })
		if s.Placeholder() != c.placeholder || s.LargeFrom() != c.large || !s.TooLarge(c.large) ||
			!slices.Equal(near, c.nearPlaceholder) ||
			s.NearWords() != c.words {
			const format = "%s: placeholder %v, near it %v (%s), large from %v"
			t.Errorf(format, s, s.Placeholder(), near, s.NearWords(), s.LargeFrom())
		}
	}
	for g, want := range map[points.Given][]points.Given{0: {1}, 4: {3, 5}, 7: {5, 8}, 8: {8}, 40: {21}} {
		if got := (points.Scale{}).Around(g); !slices.Equal(got, want) {
			t.Errorf("around %v: %v", g, got)
		}
	}
}

func TestATeamsScaleIsFound(t *testing.T) {
	flag := func(s points.Scale) string { return "--scale " + s.String() }
	for want, usage := range map[string]points.Usage{
		"fibonacci": {1: 50, 2: 41, 4: 9, 0: 300}, "6 8 10 12": {6: 100, 8: 100, 10: 50, 12: 20, 7: 1}, "4 8": {4: 3}, "1 4": {1: 9, 4: 1},
	} {
		advice := usage.Advice(points.Scale{}, flag)
		if got := usage.Scale(); got.String() != want || got.IsZero() != (advice == "") ||
			!got.IsZero() && !strings.Contains(advice, flag(got)) {
			t.Errorf("%v: %v, %q", usage, got, advice)
		}
	}
	for want, texts := range map[string][]string{
		"t-shirt": {"M", "XS", "bug"}, "Small:2 Large:5 Extra-Large:8": {"Large", "Extra Large", "Small"}, "XXS:0.5 M:3": {"M", "XXS"}, "fibonacci": {"5"},
	} {
		if got, ok := points.ScaleOfSizes(texts); got.String() != want || ok == got.IsZero() {
			t.Errorf("%v: %v, %t", texts, got, ok)
		}
	}
}

func TestANegativeProbabilityIsRefused(t *testing.T) {
	negative := []byte(`{"1": 1.5, "2": -0.5}`)
	if json.Unmarshal(negative, new(points.Chances)) == nil {
		t.Error("Chances accepted it")
	}
	if json.Unmarshal(negative, new(points.Distribution)) == nil {
		t.Error("Distribution accepted it")
	}
}

func TestChancesSurviveJSONOnAnyScale(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var values []points.Given
		var masses []float64
		for _, n := range slices.Sorted(slices.Values(rapid.SliceOfNDistinct(rapid.IntRange(1, 999), 2, 20, rapid.ID).Draw(t, "tenths"))) {
			values, masses = append(values, points.Given(n)/10), append(masses, float64(n)/1000)
		}
		s, err := points.NewScale(values, nil)
		chances, read := points.NewChances(s, masses), points.Chances{}
		written, _ := json.Marshal(chances)
		if err != nil || json.Unmarshal(written, &read) != nil || read != chances || !s.Has(read.Median()) ||
			read.Of(values[1]) != masses[1] {
			t.Fatalf("%s was read as %v (%v)", written, read, err)
		}
	})
}

func FuzzParseScale(f *testing.F) {
	for _, seed := range []string{"t-shirt", "½ 1 2", "S:1 M:3", "1,2"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		s, err := points.ParseScale(text)
		if err != nil {
			return
		}
		for _, value := range s.Values() {
			if read, ok := s.Read(s.Name(value)); !ok || read != value || !s.Has(value) || scale(t, s.String()) != s {
				t.Fatalf("%v of %q is read as %v", value, text, read)
			}
		}
	})
}
