package llm_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"pgregory.net/rapid"

	"pointbot/estimator/internal/llm"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
)

// brief writes an answer as "5", as "5~" if it is loose, and as "" for none.
func brief(answer llm.Answer) string {
	switch {
	case answer.Points == 0:
		return ""
	case answer.Loose:
		return answer.Points.String() + "~"
	}
	return answer.Points.String()
}

var replies = map[string]string{
	`{"points": 13}`:                 "13",
	`{"Story Points": 8.0}`:          "8",
	`{"result": {"points": "five"}}`: "5",
	`[{"points": 2}]`:                "2",
	`{"points": "5-8"}`:              "8~",
	`{"points": 0}`:                  "1~",
	`{"points": -3}`:                 "1~",
	`{"points": 1e999}`:              "21~",
	`{"points": "3 points"}`:         "3",
	`{"points": null, "reasoning": "maybe 3 points"}`:             "",
	`{"reasoning": "The <think> tag, {braces}", "points": 2}`:     "2",
	`Like {"points": 1}? No: {"points": 8}`:                       "8",
	`{"points": 8, "parts": [{"points": 3}, {"points": 5}]}`:      "8",
	`{'points': 3, 'reasoning': 'takes 2 days'}`:                  "3",
	`{"reasoning": "2 endpoints", "points": 5,}`:                  "5",
	"Maybe {\"points\": 13}.</think>\n3":                          "3",
	"<THINKING>8 points</THINKING>":                               "",
	"4 story points":                                              "3~",
	"I cannot estimate this story":                                "",
	"I cannot estimate this one.":                                 "",
	"I cannot estimate this. There are 3 open questions.":         "",
	"One point to note is that I cannot estimate this.":           "",
	"Error 500: try again in 3 minutes":                           "",
	"Choose one of 1, 2, 3, 5, 8, 13, 21.":                        "",
	"1. Read the code\n2. Write the tests":                        "",
	"8":                                                           "8",
	"**13**":                                                      "13",
	"Five.":                                                       "5",
	"5\n\nIt touches 2 services.":                                 "5",
	"3 - a small change in 2 files":                               "3",
	"Twenty-one story points":                                     "21",
	"**Story Points:** 8\n\nIt needs 3 new tables.":               "8",
	"## Estimate\n\n5":                                            "5",
	"Estimate: 2,5":                                               "2~",
	"I'd give this a 3, as it takes 2 days.":                      "3",
	"I would estimate this story at 8.":                           "8",
	"It is a 5-point story, not 8 points.":                        "5",
	"This is 5 points rather than 3 points.":                      "5",
	"Between 3 and 5 points":                                      "5~",
	"5 to 8 SP":                                                   "8~",
	"Estimate: 3 - 2 files change":                                "3",
	"On a scale of 1 to 21 points, it is worth 8 points.":         "8",
	"Backend: 3 points\nFrontend: 2 points\nTotal: 5 points":      "5",
	"My estimate is 3 points. A similar story was 8 points.":      "3",
	"5 story points. With a migration it would be 8 points.":      "5",
	"Estimate: 5 points. If the API is new, estimate 8 points.":   "5",
	"Initial estimate: 3 points.\nFinal estimate: 8 points.":      "8",
	"I estimate 3 days of work, which makes 5 story points.":      "5",
	"Story points (1-21): 8":                                      "8",
	"Estimate: 5/21":                                              "5",
	"Complexity: 3\nEffort: 5\nRisk: 2\nPoints: 5\nConfidence: 8": "5",
}

func TestEstimate(t *testing.T) {
	for text, want := range replies {
		if got := brief(llm.Reply{Text: text}.Estimate(points.Scale{})); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestCutReplyCountsOnlyWithAWholeObject(t *testing.T) {
	for text, want := range map[string]string{`{"reasoning": "big", "points": 1`: "", "Estimate: 2": "", `{"points": 3} and so`: "3"} {
		if got := brief(llm.Reply{Text: text, Cut: true}.Estimate(points.Scale{})); got != want {
			t.Errorf("%q gives %q, want %q", text, got, want)
		}
	}
}

func TestJSONWinsOverAnyProse(t *testing.T) {
	prose := rapid.StringMatching(`([a-z{}" :\n]|[0-9]+ points|estimate: ){0,30}`)
	rapid.Check(t, func(t *rapid.T) {
		want := points.At(rapid.IntRange(0, points.Steps-1).Draw(t, "step"))
		text := fmt.Sprintf(`%s {"points": %s} %s`, prose.Draw(t, "before"), want, prose.Draw(t, "after"))
		if got := (llm.Reply{Text: text}).Estimate(points.Scale{}); got.Points != want.Given() {
			t.Fatalf("%q gives %v", text, got.Points)
		}
	})
}

func TestScores(t *testing.T) {
	entry := func(name string, complexity int) string {
		const format = `{"item_name": %q, "complexity": %d, "effort": 1, "risk": 1, "points": 21}`
		return fmt.Sprintf(format, name, complexity)
	}
	list := func(entries ...string) string { return `{"items": [` + strings.Join(entries, ",") + `]}` }
	titles := []string{"Add login", "Add login audit", "Export orders as CSV"}
	for _, c := range []struct {
		name, text string
		titles     []string
		want       []string
	}{
		{"by name, in any order", list(entry(titles[2], 8), entry(titles[1], 5), entry(titles[0], 4)), titles, []string{"3~", "5", "8"}},
		{"a missing item takes no other's entry", list(entry(titles[1], 5), entry(titles[1], 5), entry("Something else", 2)), titles, []string{"", "5", ""}},
		{"names retyped", list(entry("1. add LOGIN.", 2), entry("Export orders", 8)), titles, []string{"2", "", "8"}},
		{"names reworded", list(entry("Sign-in (login)", 2), entry("Audit of logins", 3), entry("CSV export", 8)), titles, []string{"2", "3", "8"}},
		{"another number is another item", list(entry("Story 1", 2), entry("Story 99", 3)), []string{"Story 1", "Story 2"}, []string{"2", ""}},
		{"the same title twice", list(entry("A", 2), entry("A", 5)), []string{"A", "A"}, []string{"2", "5"}},
		{"cut short", `{"items": [` + entry(titles[0], 2) + `, {"item_name": "Add lo`, titles, []string{"2", "", ""}},
		{"points without factors", `[{"item_name": "Add login", "points": 8}]`, titles, []string{"8", "", ""}},
		{"one estimate is not three", `{"points": 8}`, titles, []string{"", "", ""}},
		{"a total beside the items", `{"points": 13, "items": [` + entry(titles[0], 2) + `]}`, titles, []string{"2", "", ""}},
		{"prose for one story", "8 story points", titles[:1], []string{"8"}},
		{"one story, a draft and an answer", `Not {"points": 13} but {"points": 2}`, titles[:1], []string{"2"}},
	} {
		var got []string
		for _, answer := range (llm.Reply{Text: c.text}).Scores(c.titles, points.Scale{}) {
			got = append(got, brief(answer))
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", c.name, got, c.want)
		}
	}
}

func TestStories(t *testing.T) {
	for _, text := range []string{
		`{"items": [{"title": "One"}, {"title": "one"}, {"title": ""}, {"item_name": "Two"}]}`,
		`<think>- Draft</think>{"items": ["One", "Two"]}`,
		"Split it so:\n\n1. **One**\n   - a detail\n2. Two",
	} {
		want := []story.Story{{Title: "One"}, {Title: "Two"}}
		got := llm.Reply{Text: text}.Stories()
		if diff := cmp.Diff(want, got); diff != "" {
			t.Errorf("%q: %s", text, diff)
		}
	}
}

func FuzzReply(f *testing.F) {
	for text := range replies {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		reply := llm.Reply{Text: text}
		for _, answer := range append(reply.Scores([]string{"a", "b"}, points.Scale{}), reply.Estimate(points.Scale{})) {
			if answer.Points != 0 && !(points.Scale{}).Has(answer.Points) {
				t.Fatalf("%v is off the scale", answer.Points)
			}
		}
		metadata, _ := reply.Metadata()
		if metadata.EstimatedContext < 0 || slices.Contains(reply.Stories(), story.Story{}) {
			t.Errorf("%q gives %+v and %q", text, metadata, reply.Stories())
		}
	})
}

func TestRepliesOnOtherScales(t *testing.T) {
	for _, c := range []struct{ scale, reply, want string }{
		{"t-shirt", `{"points": "XL"}`, "8"},
		{"t-shirt", `{"size": "large"}`, "5"},
		{"t-shirt", "It's small work, but I'd say M overall.", "3"},
		{"0.5 1 2 4", `{"points": 0.5}`, "0.5"},
		{"0.5 1 2 4", "½", "0.5"},
		{"10 20 40 80", "On a scale of 10 to 80 points, it is worth 40 points.", "40"},
	} {
		scale, _ := points.ParseScale(c.scale)
		if got := brief(llm.Reply{Text: c.reply}.Estimate(scale)); got != c.want {
			t.Errorf("%q on %s: got %s, want %s", c.reply, c.scale, got, c.want)
		}
	}
}

func TestOfTwoSpellingsOfAKeyTheOneThatWasAskedForWins(t *testing.T) {
	reply := llm.Reply{Text: `{"Points": 3, "points": 8, "POINTS": 13}`}
	// The order of a map differs from one reading to the next.
	for range 50 {
		if got := reply.Estimate(points.Scale{}); got.Points != 8 {
			t.Fatalf("got %+v", got)
		}
	}
}
