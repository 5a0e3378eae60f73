package llm

import (
	"encoding/json"
	"math"
	"slices"
	"strconv"
	"strings"

	"pointbot/estimator/story"
)

var metadataKeys = []string{"estimated_context", "difficulty", "assigned_agent", "blocks", "blocked_by"}

// Metadata reads the metadata that a model found in an issue, and reports whether the reply
// held any. A field that the model left out, or gave an invalid value, is zero.
func (r Reply) Metadata() (story.Metadata, bool) {
	found := findObjects(r.spoken(), func(o object) bool { return slices.ContainsFunc(metadataKeys, o.has) })
	if len(found) == 0 {
		return story.Metadata{}, false
	}
	last := found[len(found)-1]
	return story.Metadata{
		EstimatedContext: contextTokens(last.text("estimated_context")),
		Difficulty:       oneOf(last.text("difficulty"), "easy", "medium", "hard"),
		AssignedAgent:    oneOf(last.text("assigned_agent"), "sonnet", "haiku", "opus", "glm"),
		Blocks:           last.issueNumbers("blocks"),
		BlockedBy:        last.issueNumbers("blocked_by"),
	}, true
}

// contextTokens reads a number of tokens. It returns 0 for one that cannot be a context estimate.
func contextTokens(field string) int {
	const fewest = 100 // A smaller number is something else that the model picked from the issue.
	count, err := strconv.Atoi(field)
	if err != nil {
		return 0
	}
	if count < fewest || count > math.MaxInt32 {
		return 0
	}
	return count
}

// oneOf returns word in lower case if it is one of the options, and otherwise "".
func oneOf(word string, options ...string) string {
	word = strings.ToLower(word)
	if !slices.Contains(options, word) {
		return ""
	}
	return word
}

// issueNumbers returns the numbers above 0 in a field's list, each once. It returns nil if
// the field is not a list of whole numbers.
func (o object) issueNumbers(key string) []int {
	var all []int
	if err := json.Unmarshal(o.fields[key], &all); err != nil {
		return nil
	}
	var kept []int
	for _, number := range all {
		if number > 0 && !slices.Contains(kept, number) {
			kept = append(kept, number)
		}
	}
	return kept
}
