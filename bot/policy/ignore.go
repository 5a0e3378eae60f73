package policy

import (
	"fmt"
	"slices"
	"strings"

	"pointbot/trackers"
)

// Ignore lists the issues to leave alone: "author:renovate,label:question,type:Epic",
// or "none".
type Ignore []ignoreRule

type ignoreRule struct{ kind, value string }

// UnmarshalText reads the list.
func (i *Ignore) UnmarshalText(text []byte) error {
	*i = nil
	for _, entry := range entries(text) {
		if strings.EqualFold(entry, "none") {
			continue
		}
		kind, value, _ := strings.Cut(entry, ":")
		rule := ignoreRule{strings.ToLower(strings.TrimSpace(kind)), strings.TrimSpace(value)}
		if rule.value == "" || !slices.Contains([]string{"author", "label", "type"}, rule.kind) {
			return fmt.Errorf("%q is not author:NAME, label:NAME or type:NAME", entry)
		}
		*i = append(*i, rule)
	}
	return nil
}

// Match returns the first rule that the issue falls under, or "".
func (i Ignore) Match(issue trackers.Issue) string {
	for _, rule := range i {
		values := issue.Labels
		switch rule.kind {
		case "author":
			values = []string{issue.Author.Login, issue.Author.ID}
		case "type":
			values = []string{issue.Type}
		}
		if slices.ContainsFunc(values, func(value string) bool { return strings.EqualFold(value, rule.value) }) {
			return rule.kind + ":" + rule.value
		}
	}
	return ""
}
