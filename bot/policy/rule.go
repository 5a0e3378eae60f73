package policy

import (
	"slices"
	"strings"
)

// scope says which projects a rule is for. One without a pattern is the default.
type scope struct{ pattern string }

func (s scope) projects() string { return s.pattern }

type scoped interface{ projects() string }

func patternsOf[R scoped](rules []R) []string {
	patterns := make([]string, len(rules))
	for i, rule := range rules {
		patterns[i] = rule.projects()
	}
	return patterns
}

// ruleFor returns the rule that names the project, else the first whose pattern
// matches it, else the default.
func ruleFor[R scoped](rules []R, project string) (rule R, found bool) {
	for _, applies := range []func(R) bool{
		func(rule R) bool { return strings.EqualFold(rule.projects(), project) },
		func(rule R) bool { return matches(rule.projects(), project) },
		func(rule R) bool { return rule.projects() == "" },
	} {
		if i := slices.IndexFunc(rules, applies); i >= 0 {
			return rules[i], true
		}
	}
	return rule, false
}

// cutScope splits "acme/*=value". An entry without "=" is the default.
func cutScope(entry string) (scope, string, error) {
	pattern, value, named := strings.Cut(entry, "=")
	if !named {
		return scope{}, entry, nil
	}
	pattern = strings.TrimSpace(pattern)
	return scope{pattern}, strings.TrimSpace(value), checkPattern(pattern)
}

// scopedList is a part of a setting whose values are lists.
type scopedList struct {
	scope
	text string
}

// scopedLists splits "a,b;acme/*=c". A label's name may hold a semicolon, so
// one starts an exception only before a pattern and "=". The default is first,
// unless the text has only exceptions.
func scopedLists(text string) []scopedList {
	var lists []scopedList
	for i, part := range strings.Split(strings.TrimRight(text, "; "), ";") {
		where, value, err := cutScope(part)
		switch {
		case err == nil && where.pattern != "" && !strings.ContainsAny(where.pattern, ":,"):
			lists = append(lists, scopedList{where, value})
		case i == 0:
			lists = append(lists, scopedList{text: part})
		default:
			lists[len(lists)-1].text += ";" + part
		}
	}
	return lists
}
