package policy

import (
	"fmt"
	"path"
	"strings"
)

// scope says which projects a rule applies to.
type scope struct {
	// pattern is a project's name or a glob such as "acme/*". It is empty in the default rule.
	pattern string
}

func (s scope) isDefault() bool { return s.pattern == "" }

// projects gives generic code the pattern, since Go's type parameters have no fields.
func (s scope) projects() string { return s.pattern }

// scoped is a rule of any setting: a type that embeds scope.
type scoped interface{ projects() string }

// patternsOf returns the pattern of each rule.
func patternsOf[R scoped](rules []R) []string {
	patterns := make([]string, len(rules))
	for i, rule := range rules {
		patterns[i] = rule.projects()
	}
	return patterns
}

// ruleFor returns the rule that names the project, or else the first whose pattern
// matches it, or else the default rule. It reports whether there is any of these.
func ruleFor[R scoped](rules []R, project string) (R, bool) {
	for _, rule := range rules {
		if strings.EqualFold(rule.projects(), project) {
			return rule, true
		}
	}
	for _, rule := range rules {
		if matches(rule.projects(), project) {
			return rule, true
		}
	}
	for _, rule := range rules {
		if rule.projects() == "" {
			return rule, true
		}
	}
	var none R
	return none, false
}

// matches reports whether a pattern matches a project's name. It ignores letter
// case, as the trackers do. A lone * matches every project, also one with a slash.
func matches(pattern, project string) bool {
	matched, _ := path.Match(strings.ToLower(pattern), strings.ToLower(project))
	return matched || pattern == "*"
}

// checkPattern returns an error unless pattern is one project's name or one valid glob.
func checkPattern(pattern string) error {
	_, err := path.Match(pattern, "")
	valid := err == nil && pattern != "" && !strings.ContainsAny(pattern, " ;=")
	if !valid {
		return fmt.Errorf("%q is not a project or a pattern such as acme/*; separate several with commas", pattern)
	}
	return nil
}

// entries splits a text at its commas, trims each entry, and drops the empty ones.
func entries(text string) []string {
	var list []string
	for entry := range strings.SplitSeq(text, ",") {
		if entry := strings.TrimSpace(entry); entry != "" {
			list = append(list, entry)
		}
	}
	return list
}

// cutScope splits "acme/*=value" into its scope and its value. An entry without
// "=" is the default rule.
func cutScope(entry string) (scope, string, error) {
	pattern, value, named := strings.Cut(entry, "=")
	if !named {
		return scope{}, entry, nil
	}
	pattern = strings.TrimSpace(pattern)
	if err := checkPattern(pattern); err != nil {
		return scope{}, "", err
	}
	return scope{pattern}, strings.TrimSpace(value), nil
}

// scopedList is one rule of a setting whose values are comma-separated lists.
type scopedList struct {
	scope
	text string
}

// scopedLists splits "a,b;acme/*=c" into the default list "a,b" and the exception
// "c" for acme/*. If the text has only exceptions, fallback is the default list.
// A label's name may hold a semicolon, so a semicolon starts an exception only if a
// project's pattern and "=" follow it.
func scopedLists(text, fallback string) []scopedList {
	var lists []scopedList
	for i, part := range strings.Split(strings.TrimRight(text, "; "), ";") {
		where, value, err := cutScope(part)
		isException := err == nil && !where.isDefault() && !strings.ContainsAny(where.pattern, ":,")
		switch {
		case isException:
			lists = append(lists, scopedList{scope: where, text: value})
		case i == 0:
			lists = append(lists, scopedList{text: part})
		default:
			lists[len(lists)-1].text += ";" + part
		}
	}
	if !lists[0].isDefault() {
		lists = append(lists, scopedList{text: fallback})
	}
	return lists
}
