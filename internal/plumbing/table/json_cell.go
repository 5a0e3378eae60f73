package table

import (
	"cmp"
	"strings"

	"github.com/tidwall/gjson"

	"pointbot/internal/plumbing/words"
)

// cellOf turns a JSON value into the text of a cell. A list gives one line for
// each element, and an object gives its key or name. Numbers, booleans and
// Atlassian Document Format stay JSON.
func cellOf(value gjson.Result, depth int) string {
	const maxDepth = 2
	switch {
	case value.Type == gjson.String:
		return strings.ReplaceAll(value.Str, "\r\n", "\n")
	case value.Type == gjson.Null || depth > maxDepth:
		return ""
	case value.IsArray():
		var lines []string
		for _, element := range value.ForEach {
			lines = append(lines, cellOf(element, depth+1))
		}
		return strings.Join(lines, "\n")
	case value.IsObject():
		return cellOfObject(value, depth)
	default:
		return value.Raw
	}
}

// cellOfObject reads the fields by which trackers name an object such as a project,
// a label or an issue type.
func cellOfObject(value gjson.Result, depth int) string {
	var key, fullName, name, title string
	var option, nodes gjson.Result
	for fieldName, field := range value.ForEach {
		switch strings.ToLower(fieldName.Str) {
		case "type":
			if field.Str == "doc" {
				return value.Raw // This is rich text in Atlassian Document Format.
			}
		case "subtask":
			if field.Type == gjson.True {
				return string(words.SubTask) // Such a Jira issue type is a sub-task, whatever its name.
			}
		case "key":
			key = field.Str
		case "full_name", "namewithowner":
			fullName = field.Str
		case "name":
			name = field.Str
		case "title":
			title = field.Str
		case "value":
			option = field // This is the chosen option of a Jira field.
		case "nodes":
			nodes = field // This is a list in GraphQL.
		}
	}
	if nodes.Exists() {
		return cellOf(nodes, depth+1)
	}
	return cmp.Or(key, fullName, name, title, cellOf(option, depth+1))
}
