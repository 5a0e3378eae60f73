package command_test

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"pointbot/bot/internal/command"
	"pointbot/estimator"
	"pointbot/estimator/points"
)

func TestSharedCases(t *testing.T) {
	data, err := os.ReadFile("../../../testdata/cases.json")
	if err != nil {
		t.Fatal(err)
	}
	var file struct {
		Cases []struct {
			ID, Kind string
			Input    json.RawMessage
			Expect   struct{ Command command.Command }
		}
	}
	if err := json.Unmarshal(data, &file); err != nil {
		t.Fatal(err)
	}
	ran := 0
	for _, c := range file.Cases {
		var comment string
		if c.Kind != "comment" || json.Unmarshal(c.Input, &comment) != nil {
			continue
		}
		ran++
		if got := forTheBot(comment); got != c.Expect.Command {
			t.Errorf("%s: got %+v, want %+v", c.ID, got, c.Expect.Command)
		}
	}
	if ran == 0 {
		t.Fatal("no comment cases")
	}
}

func forTheBot(comment string) command.Command {
	parsed, ok := command.Parse(comment)
	if !ok || !parsed.For("Point Bot") {
		return command.Command{}
	}
	parsed.Mention = ""
	return parsed
}

func TestParse(t *testing.T) {
	estimate, help := command.Command{Action: command.Estimate}, command.Command{Action: command.Help}
	five := command.Command{Action: command.Set, Points: points.Snap(5)}
	for comment, want := range map[string]command.Command{
		"/reestimate":                        estimate,
		"  /estimate  \r\n":                  estimate,
		"/estimate\u00a05":                   five,
		"/estimate 5\n-- \nA signature":      five,
		"/estimate 5\n/estimate 8":           five,
		"@PointBot: /estimate 5":             five,
		"@Point Bot /estimate 5":             five,
		"@ann /estimate 8\n/estimate 5":      five,
		"> /estimate 8\n\n/estimate 5":       five,
		"/estimate Few-Shot-3":               {Action: command.Estimate, Strategy: estimator.FewShot},
		"/estimate ACCEPT":                   {Action: command.Accept},
		"/estimate 5 days":                   help,
		"/estimate +5":                       help,
		"/estimate 5.0":                      help,
		"/estimate 0":                        help,
		"/estimates":                         {},
		"/estimate5":                         {},
		"@ann we could run /estimate":        {},
		"    /estimate 5":                    {},
		"- /estimate 5":                      {},
		"# /estimate 5":                      {},
		"> quoted\n/estimate 5":              {},
		"<!--\n/estimate 5\n-->":             {},
		"Text <!-- note\n/estimate 5\n-->":   {},
		"Write `this\n/estimate 5\nas code`": {},
	} {
		if got := forTheBot(comment); got != want {
			t.Errorf("%q: got %+v, want %+v", comment, got, want)
		}
	}
}

func TestProseAroundACommandChangesNothing(t *testing.T) {
	prose := rapid.StringMatching(`[A-Za-z][a-z ,.]{0,30}`)
	rapid.Check(t, func(t *rapid.T) {
		given := points.At(rapid.IntRange(0, points.Steps-1).Draw(t, "step"))
		lines := []string{prose.Draw(t, "before"), "/estimate " + given.String(), prose.Draw(t, "after")}
		comment := strings.Join(lines, rapid.SampledFrom([]string{"\n", "\r\n", "\n\n"}).Draw(t, "break"))
		if got := forTheBot(comment); got.Points != given {
			t.Fatalf("%q gave %+v", comment, got)
		}
		if got, ok := command.Parse("> " + strings.ReplaceAll(comment, "\n", "\n> ")); ok {
			t.Fatalf("a quote of %q gave %+v", comment, got)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, seed := range []string{"/estimate 5", "@pointbot /estimate cot", "```\n/estimate\n```", "a\n\t/estimate\n==="} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, comment string) {
		parsed, ok := command.Parse(comment)
		if ok != (parsed.Action != "") || (parsed.Action == command.Set) == parsed.Points.IsZero() {
			t.Fatalf("%q gave %+v, %v", comment, parsed, ok)
		}
	})
}
