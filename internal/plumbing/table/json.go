package table

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"regexp"
	"slices"
	"strings"

	"pointbot/internal/plumbing/words"
)

// jsonStart tells JSON from text that starts with a bracket, as "[UI] Fix it".
var jsonStart = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*(\[\s*)?[{"\]])`)

// IsJSON reports whether a text starts as JSON does.
func IsJSON(text string) bool { return jsonStart.MatchString(text) }

type object map[string]json.RawMessage

// lists are the names under which trackers put their issues.
var lists = strings.Fields("items issues stories userstories workitems cards backlog tasks rows data values value results nodes edges repository")

// maxWrapping limits how deep in a document the issues are looked for.
const maxWrapping = 6

type jsonReader struct {
	*Table
	number int
	// fieldNames are the names that a Jira search gives its custom fields.
	fieldNames map[string]string
	// last is the header of the last object, which the next one mostly shares.
	last header
}

// readJSON reads a list of stories, an object that holds such a list, or one
// of those a line. A story is an object, or just its title.
func (t *Table) readJSON(text string) error {
	t.Format = JSON
	r := jsonReader{Table: t}
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var value json.RawMessage
		if err := decoder.Decode(&value); errors.Is(err, io.EOF) {
			break
		} else if err != nil {
			return jsonError(text, err)
		}
		if err := r.value(value, 0); err != nil {
			return err
		}
	}
	if r.number > 0 && !t.Has(Title) {
		return &HeaderError{Found: t.Names}
	}
	return nil
}

func jsonError(text string, err error) error {
	offset := len(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = min(offset, int(syntax.Offset))
	}
	return fmt.Errorf("line %d is not valid JSON: %w", 1+strings.Count(text[:offset], "\n"), err)
}

func (r *jsonReader) value(value json.RawMessage, depth int) error {
	var items []json.RawMessage
	var fields object
	switch {
	case depth > maxWrapping:
		return fmt.Errorf("the JSON nests its issues more than %d levels deep: give a list of them", maxWrapping)
	case value[0] == '[' && json.Unmarshal(value, &items) == nil:
		for _, item := range items {
			if err := r.value(item, depth+1); err != nil {
				return err
			}
		}
		return nil
	case value[0] != '{' || json.Unmarshal(value, &fields) != nil:
		return r.story(object{"title": value})
	}
	if list := r.listIn(fields, depth); list != nil {
		_ = json.Unmarshal(fields["names"], &r.fieldNames) // Only some searches have them.
		return r.value(list, depth+1)
	}
	return r.story(fields)
}

// listIn returns the stories that an object wraps, or nil if it is a story.
// Inside a list, an object with a title is one, whatever tasks it has.
func (r *jsonReader) listIn(fields object, depth int) json.RawMessage {
	names := slices.Sorted(maps.Keys(fields))
	titles := r.header(names).places[Title]
	if titles != nil && depth > 0 || fields["fields"] != nil {
		return nil
	}
	for _, wanted := range lists {
		for _, name := range names {
			if start := fields[name][0]; words.Fold(name) == wanted && (start == '[' || start == '{' && titles == nil) {
				return fields[name]
			}
		}
	}
	if titles != nil && titles[0].rank < weakTitleRank {
		return nil
	}
	var longest json.RawMessage
	for _, name := range names {
		_, isColumn := r.mapping.meaningOf(name)
		if value := fields[name]; !isColumn && depth == 0 && len(value) > len(longest) && value[0] == '[' && jsonStart.Match(value) {
			longest = value
		}
	}
	return longest
}

func (r *jsonReader) header(names []string) header {
	if !slices.Equal(names, r.last.names) {
		r.last = newHeader(names, r.mapping.meaningOf)
	}
	return r.last
}

// story adds one object as a header and a row.
func (r *jsonReader) story(fields object) error {
	r.number++
	// Jira and Azure DevOps nest an issue's fields, and so do GitHub's projects and GraphQL.
	for _, name := range []string{"fields", "content", "node"} {
		var nested object
		if json.Unmarshal(fields[name], &nested) == nil {
			maps.Copy(fields, nested)
		}
	}
	for id, value := range fields {
		// A field that the user named by its id keeps it.
		if name := r.fieldNames[id]; name != "" && unnamed.MatchString(words.Fold(id)) && !sameHeader(r.mapping[Points], id) {
			delete(fields, id)
			fields["Custom field ("+name+")"] = value
		}
	}
	if isSet(fields["pull_request"]) || isSet(fields["is_pull"]) || isSet(fields["isPullRequest"]) {
		fields["issue type"] = json.RawMessage(`"pull request"`)
	}
	names := slices.Sorted(maps.Keys(fields))
	h, record := r.header(names), make([]string, len(names))
	for _, places := range h.places {
		for _, p := range places {
			if value := fields[names[p.index]]; p.rank != unnamedRank || isNumber(value) {
				record[p.index] = cellOf(value, 0)
			}
		}
	}
	return cmp.Or(r.use(h), r.add(h, r.number, record))
}

func isSet(value json.RawMessage) bool {
	return value != nil && string(value) != "null" && string(value) != "false"
}

func isNumber(value json.RawMessage) bool { return bytes.ContainsAny(value[:1], "0123456789") }

// cellOf gives a list one line for each element, and an object, such as a
// project or a label, its key or name. Jira's document format stays JSON.
func cellOf(value json.RawMessage, depth int) string {
	const maxDepth = 2
	var text string
	var list []json.RawMessage
	var named struct {
		Type, Key, Name, Title string
		FullName               string `json:"full_name"`
		NameWithOwner          string
		Value, Nodes           json.RawMessage
		Subtask                bool
	}
	switch {
	case json.Unmarshal(value, &text) == nil:
		return strings.ReplaceAll(text, "\r\n", "\n")
	case depth > maxDepth:
		return ""
	case json.Unmarshal(value, &list) == nil:
		lines := make([]string, len(list))
		for i, element := range list {
			lines[i] = cellOf(element, depth+1)
		}
		return strings.Join(lines, "\n")
	case json.Unmarshal(value, &named) != nil || named.Type == "doc":
		return string(value)
	case named.Subtask:
		return string(words.SubTask)
	case named.Nodes != nil:
		return cellOf(named.Nodes, depth+1)
	}
	text = cmp.Or(named.Key, named.FullName, named.NameWithOwner, named.Name, named.Title)
	if text == "" && named.Value != nil {
		return cellOf(named.Value, depth+1)
	}
	return text
}
