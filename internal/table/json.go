package table

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// jsonStart tells JSON from text that starts with a bracket, as "[UI] Fix it".
var jsonStart = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*[{"\]])`)

func looksLikeJSON(text string) bool { return jsonStart.MatchString(text) }

type object map[string]json.RawMessage

// parseJSON reads a list of stories, an object that holds such a list, or one
// story a line. A story is an object, or just its title.
func parseJSON(text string) (*Table, error) {
	table := &Table{}
	decoder := json.NewDecoder(strings.NewReader(text))
	for number := 0; ; {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return nil, jsonError(text, err)
		}
		for _, item := range itemsOf(value) {
			number++
			names, record := recordOf(item)
			if err := table.add(newHeader(names), number, record); err != nil {
				return nil, err
			}
		}
	}
	if len(table.Rows) > 0 && !table.Has(Title) {
		return nil, errors.New(`the JSON objects have no "title" or "summary"`)
	}
	return table, nil
}

func jsonError(text string, err error) error {
	offset := len(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = min(offset, int(syntax.Offset))
	}
	return fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(text[:offset], "\n"), err)
}

// itemsOf returns the stories that a top-level value holds.
func itemsOf(value json.RawMessage) []json.RawMessage {
	var items []json.RawMessage
	var fields object
	if json.Unmarshal(value, &items) == nil || json.Unmarshal(value, &fields) != nil {
		return items
	}
	for _, wanted := range []string{"items", "issues", "stories", "backlog", "tasks", "rows", "data", "values", "results"} {
		for _, name := range slices.Sorted(maps.Keys(fields)) {
			if strings.EqualFold(name, wanted) && json.Unmarshal(fields[name], &items) == nil {
				return items
			}
		}
	}
	return []json.RawMessage{value}
}

// recordOf lays one story out as a header and a row.
func recordOf(item json.RawMessage) (names, record []string) {
	var fields, nested object
	if json.Unmarshal(item, &fields) != nil {
		return []string{"title"}, []string{cellOf(item, 0)}
	}
	if json.Unmarshal(fields["fields"], &nested) == nil { // as Jira's API nests them
		maps.Copy(fields, nested)
	}
	names = slices.Sorted(maps.Keys(fields))
	for _, name := range names {
		record = append(record, cellOf(fields[name], 0))
	}
	return names, record
}

// cellOf gives a list one line for each element, and an object, such as a
// project or a priority, its key or name.
func cellOf(value json.RawMessage, depth int) string {
	var text string
	var list []json.RawMessage
	var named struct{ Key, Name, Value string }
	switch {
	case json.Unmarshal(value, &text) == nil:
		return strings.ReplaceAll(text, "\r\n", "\n")
	case depth == 0 && json.Unmarshal(value, &list) == nil:
		lines := make([]string, len(list))
		for i, element := range list {
			lines[i] = cellOf(element, depth+1)
		}
		return strings.Join(lines, "\n")
	case json.Unmarshal(value, &named) == nil:
		return cmp.Or(named.Key, named.Name, named.Value)
	}
	return string(value)
}
