package story_test

import (
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"pgregory.net/rapid"

	"pointbot/estimator/story"
	"pointbot/internal/test/cases"
)

type issue struct{ Title, Body string }

type expectation struct {
	story.Metadata
	Contains []string `json:"acceptance_criteria_contains"`
	Excludes []string `json:"description_excludes"`
}

func TestCases(t *testing.T) {
	for _, c := range cases.Load[issue, expectation](t, "issue_body") {
		t.Run(c.ID, func(t *testing.T) {
			read, metadata := story.Parse(c.Input.Title, c.Input.Body)
			_, defaults := story.Parse("", "")
			if diff := cmp.Diff(c.Expect.Or(defaults), metadata); diff != "" {
				t.Error(c.Why, diff)
			}
			for _, text := range c.Expect.Contains {
				if !strings.Contains(read.AcceptanceCriteria, text) || strings.Contains(read.Description, text) {
					t.Errorf("%q is not in the criteria alone: %+v", text, read)
				}
			}
			for _, text := range c.Expect.Excludes {
				if strings.Contains(read.Description, text) {
					t.Errorf("%q is in the description %q", text, read.Description)
				}
			}
		})
	}
}

func TestSections(t *testing.T) {
	for _, c := range []struct{ name, body, description, criteria string }{
		{"other headings stay", "Intro\n## Acceptance Criteria\n- a\n### Errors\n- b\n## Notes\nc", "Intro\n## Notes\nc", "- a\n### Errors\n- b"},
		{"bold lines", "**Description**\nWhy\n\n**Acceptance Criteria:**\n- a\n\n**Notes**\nc", "Why\n\n**Notes**\nc", "- a"},
		{"a label holds what follows it", "Acceptance criteria:\n- a\n\nThanks!", "Thanks!", "- a"},
		{"a label with its value", "Why\n**Acceptance:** mail is sent", "Why", "mail is sent"},
		{"scenarios", "AC:\nGiven a cart\n\nWhen I pay\nThen it is empty", "", "Given a cart\n\nWhen I pay\nThen it is empty"},
		{"named scenarios", "**Acceptance criteria**\n\nScenario 1:\n- a\n\nScenario 2:\n- b", "", "Scenario 1:\n- a\n\nScenario 2:\n- b"},
		{"underlined headings", "Why\n\nAcceptance Criteria\n---\n- a", "Why", "- a"},
		{"decorated headings", "## 2. ✅ Acceptance criteria (draft)\n- a", "", "- a"},
		{"code stays", "Run:\n```\n## Acceptance Criteria\n<!-- x -->\n```", "Run:\n```\n## Acceptance Criteria\n<!-- x -->\n```", ""},
		{"quotes open nothing", "> ## Acceptance Criteria\n> - a", "> ## Acceptance Criteria\n> - a", ""},
		{"blank form fields", "### What happened?\n\nA crash\n\n### Logs\n\n_No response_\n\n### Version\n\n2", "### What happened?\n\nA crash\n\n### Version\n\n2", ""},
		{"labels without a value of theirs", "Agent: cannot see the queue\nContext: users complain", "Agent: cannot see the queue\nContext: users complain", ""},
		{"metadata leaves the story", "Why\nDifficulty: easy\nBlocks: none\nHow\n## Context Estimate\n9k", "Why\nHow", ""},
		{"a list goes on after metadata", "## Acceptance Criteria\n- a\n\nDifficulty: easy\n\n## Notes\nb", "## Notes\nb", "- a"},
		{"a heading that only starts like a section", "## Dependencies: the upgrade plan\nMove to v2", "## Dependencies: the upgrade plan\nMove to v2", ""},
		{"a sentence above an underline", "Why it matters\n---\nmore", "Why it matters\nmore", ""},
	} {
		t.Run(c.name, func(t *testing.T) {
			got, _ := story.Parse("T", c.body)
			want := story.Story{Title: "T", Description: c.description, AcceptanceCriteria: c.criteria}
			if diff := cmp.Diff(want, got); diff != "" {
				t.Error(diff)
			}
		})
	}
}

func TestStated(t *testing.T) {
	type m = story.Metadata
	for body, want := range map[string]m{
		"**Difficulty**: Hard": {Difficulty: "hard"}, "- **Difficulty:** `easy`": {Difficulty: "easy"},
		"## Difficulty: hard": {Difficulty: "hard"}, "**Difficulty**\n\nhard": {Difficulty: "hard"},
		"## Difficulty\nNot hard, quite easy":                          {Difficulty: "easy"},
		"## Difficulty\neasy | medium | hard":                          {},
		"## Difficulty\n- easy\n- medium\n- hard":                      {},
		"## Difficulty\n- [ ] easy\n- [ ] hard":                        {},
		"## Difficulty\n[ ] easy [x] medium [ ] hard":                  {Difficulty: "medium"},
		"## Difficulty\n```\nhard\n```":                                {},
		"## Difficulty\nimpossible":                                    {},
		"Difficulty:\n- [ ] Easy: an hour\n- [X] Hard: a week":         {Difficulty: "hard"},
		"`Difficulty: hard` is the syntax":                             {},
		"| Field | Value |\n|-|-|\n| Agent | Opus |\n| Blocks | #4 |":  {AssignedAgent: "opus", Blocks: []int{4}},
		"### Agent\nclaude-haiku-4-5":                                  {AssignedAgent: "haiku"},
		"## Context Estimate\n**Recommended agent:** GLM-4\n~120K":     {AssignedAgent: "glm", EstimatedContext: 120000},
		"Context estimate: 46 800 tokens":                              {EstimatedContext: 46800},
		"Context estimate: 46.800":                                     {EstimatedContext: 46800},
		"Context estimate: 1,5M":                                       {EstimatedContext: 1500000},
		"Context estimate: 1.250k":                                     {EstimatedContext: 1250},
		"Context estimate: 30-40k":                                     {EstimatedContext: 40000},
		"## Context Estimate\n4 files, about 30000 tokens":             {EstimatedContext: 30000},
		"## Context Estimate\n1200 lines make 30000 tokens":            {EstimatedContext: 30000},
		"## Context Estimate\nTotal: 20k + 5k = 25k\nWindow: 200k":     {EstimatedContext: 25000},
		"## Context Estimate\n|a|b|\n|-|-|\n|Code|9000|\n|Total|9500|": {EstimatedContext: 9500},
		"## Context Estimate\n- Code: 9k\n\n**Total:**\n12k":           {EstimatedContext: 12000},
		"**Context Estimate**\nCode: 9k\n\nTotal: 12k":                 {EstimatedContext: 12000},
		"## Context Estimate\n-5000":                                   {},
		"## Context Estimate\n99999999999999999999999":                 {},
		"## Dependencies\n- #3\n- blocks #4 and #4, depends on #5":     {Blocks: []int{4}, BlockedBy: []int{3, 5}},
		"## Dependencies\n**Blocks**\n- #1\n\n**Blocked by**\n- #2":    {Blocks: []int{1}, BlockedBy: []int{2}},
		"## Dependencies\n- Blocks:\n  - #1\n- Blocked by:\n  - #2":    {Blocks: []int{1}, BlockedBy: []int{2}},
		"## Dependencies\nRelated to #9\nacme/api#7, `#8`, x.io/a#6":   {},
		"## Dependencies\nRelated:\n- #9":                              {},
		"### Blocked by\n\n12, 14":                                     {BlockedBy: []int{12, 14}},
		"## Dependencies\nNode: 18":                                    {},
		"Blocked by #12":                                               {BlockedBy: []int{12}},
		"Blocks: #1,#2 #3":                                             {Blocks: []int{1, 2, 3}},
		"Blocks:\n- #1\n\nSee the design in #2":                        {Blocks: []int{1}},
		"This blocks #12 in a way.":                                    {},
	} {
		if diff := cmp.Diff(want, story.Stated(body), cmpopts.EquateEmpty()); diff != "" {
			t.Errorf("%q: %s", body, diff)
		}
	}
}

func TestTitleIsCutByCharacters(t *testing.T) {
	if got, _ := story.Parse(" a\n b "+strings.Repeat("é", 600), ""); got.Title != "a b "+strings.Repeat("é", 496) {
		t.Errorf("got %d characters: %.20q", utf8.RuneCountInString(got.Title), got.Title)
	}
}

func TestFingerprint(t *testing.T) {
	const body = "Do it.\n\n## Acceptance Criteria\n- [ ] one\n1. [ ] two\n"
	fingerprint := func(title, body string) string {
		read, _ := story.Parse(title, body)
		return read.Fingerprint()
	}
	for changed, same := range map[string]bool{
		strings.ReplaceAll(body, "[ ]", "[x]"):            true,
		strings.ReplaceAll(body, "\n", "  \r\n\r\n"):      true,
		body + "## Difficulty\nhard\n\nBlocked by: #3":    true,
		body + "<!-- a hint -->":                          true,
		body + "- [ ] three":                              false,
		strings.Replace(body, "Do it", "Do not do it", 1): false,
	} {
		if (fingerprint("T", changed) == fingerprint("T", body)) != same {
			t.Errorf("%q keeps the fingerprint: %t", changed, !same)
		}
	}
	if fingerprint("a b", "c") == fingerprint("a", "b c") {
		t.Error("a word moved out of the title keeps the fingerprint")
	}
}

func TestOrderAndStyleOfSectionsChangeNothing(t *testing.T) {
	sections := [][2]string{
		{"Description", "Why it matters"}, {"Acceptance Criteria", "- [ ] works"}, {"Difficulty", "hard"},
		{"Context Estimate", "12,000 tokens"}, {"Recommended Agent", "opus"}, {"Dependencies", "Blocks: #2"},
	}
	rapid.Check(t, func(t *rapid.T) {
		style := rapid.SampledFrom([]string{"# X", "###### X", "**X**", "__X:__", "X:", "X\n==="}).Draw(t, "style")
		var body strings.Builder
		for _, section := range rapid.Permutation(sections).Draw(t, "order") {
			heading := strings.Replace(style, "X", section[0], 1)
			gap := rapid.SampledFrom([]string{"\n", "\r\n\r\n"}).Draw(t, "gap")
			body.WriteString(heading + gap + section[1] + "\n\n")
		}
		read, metadata := story.Parse("", body.String())
		want := story.Metadata{
			EstimatedContext: 12000,
			Difficulty:       "hard",
			AssignedAgent:    "opus",
			Blocks:           []int{2},
			BlockedBy:        []int{},
		}
		if read != (story.Story{Description: "Why it matters", AcceptanceCriteria: "- [ ] works"}) ||
			!cmp.Equal(want, metadata) {
			t.Fatalf("%q gives %+v, %+v", body.String(), read, metadata)
		}
	})
}

func FuzzParse(f *testing.F) {
	for _, c := range cases.Load[issue, expectation](f, "issue_body") {
		f.Add(c.Input.Body)
	}
	f.Fuzz(func(t *testing.T, body string) {
		read, m := story.Parse("T", body)
		validDifficulty := slices.Contains([]string{"easy", "medium", "hard"}, m.Difficulty)
		validAgent := slices.Contains([]string{"sonnet", "haiku", "opus", "glm"}, m.AssignedAgent)
		hasLists := m.Blocks != nil && m.BlockedBy != nil
		validMetadata := m.EstimatedContext >= 1 && validDifficulty && validAgent && hasLists
		if !validMetadata || !utf8.ValidString(read.Description) {
			t.Errorf("%q gives %+v, %+v", body, read, m)
		}
	})
}
