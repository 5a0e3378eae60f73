package table

import (
	"slices"

	"pointbot/internal/plumbing/words"
)

// Source is the program that wrote a file, where its headers tell.
type Source string

// The sources whose files need something of their own.
const (
	Pointbot Source = "pointbot"
	Jira     Source = "Jira"
	Azure    Source = "Azure DevOps"
	Linear   Source = "Linear"
	Trello   Source = "Trello"
)

// signatures are sets of folded headers that only one source has.
var signatures = []struct {
	source  Source
	headers []string
}{
	{Pointbot, []string{"storyid"}},
	{Azure, []string{"workitemtype", "id"}},
	{Azure, []string{"systemtitle"}},
	{Linear, []string{"team", "id", "title", "estimate"}},
	{Linear, []string{"team", "id", "title", "projectid"}},
	{Linear, []string{"team", "id", "title", "cyclenumber"}},
	{Linear, []string{"team", "identifier", "title"}},
	{Trello, []string{"idlist"}},
	{Trello, []string{"cardname"}},
	{Jira, []string{"fields", "summary"}},
	{Jira, []string{"issuetype", "summary"}},
}

// Source returns the program that wrote the file, or "".
func (t *Table) Source() Source {
	has, isJira := map[string]bool{}, t.Format == XML
	for _, name := range t.Names {
		has[words.Fold(name)] = true
		found, _ := meaningOf(name)
		parts := bracketed.FindStringSubmatch(name)
		isJira = isJira || found == meaning{ID, issueKeyRank} || parts != nil && words.KindOf(parts[1]) == words.CustomField
	}
	for _, signature := range signatures {
		if !slices.ContainsFunc(signature.headers, func(header string) bool { return !has[header] }) {
			return signature.source
		}
	}
	if isJira {
		return Jira
	}
	return ""
}
