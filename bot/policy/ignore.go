package policy

import (
	"fmt"
	"slices"
	"strings"

	"pointbot/trackers"
)

// Ignore lists the issues to leave alone: "author:renovate,label:question,type:Epic",
// or "none". Exceptions by project follow a semicolon: "label:question;SHOP=type:Epic".
type Ignore []ignoreRule

// ignoreRule has no kind for a project that ignores nothing.
type ignoreRule struct {
	scope
	kind, value string
}

// UnmarshalText reads the list.
func (i *Ignore) UnmarshalText(text []byte) error {
	*i = nil
	lists := scopedLists(string(text))
	if lists[0].pattern != "" {
		lists = append(lists, scopedList{text: "label:no-estimate"})
	}
	for _, list := range lists {
		if list.pattern != "" {
			*i = append(*i, ignoreRule{scope: list.scope})
		}
		for _, entry := range entries([]byte(list.text)) {
			if strings.EqualFold(entry, "none") {
				continue
			}
			kind, value, _ := strings.Cut(entry, ":")
			rule := ignoreRule{list.scope, strings.ToLower(strings.TrimSpace(kind)), strings.TrimSpace(value)}
			if rule.value == "" || !slices.Contains([]string{"author", "label", "type"}, rule.kind) {
				return fmt.Errorf("%q is not author:NAME, label:NAME or type:NAME; a project's own list follows a semicolon", entry)
			}
			*i = append(*i, rule)
		}
	}
	return nil
}

// of returns a project's own list.
func (i Ignore) of(project string) Ignore {
	chosen, _ := ruleFor(i, project)
	var own Ignore
	for _, rule := range i {
		if rule.scope == chosen.scope && rule.kind != "" {
			own = append(own, ignoreRule{kind: rule.kind, value: rule.value})
		}
	}
	return own
}

// Match returns the first rule that the issue falls under, or "".
func (i Ignore) Match(issue trackers.Issue) string {
	for _, rule := range i.of(issue.Project.Name) {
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
