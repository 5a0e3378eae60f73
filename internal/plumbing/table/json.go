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

// jsonStart matches the start of a JSON object, or of a list of objects or
// strings. It does not match a title such as "[UI] Fix it".
var jsonStart = regexp.MustCompile(`^\s*(\{\s*["}]|\[\s*(\[\s*)?[{"\]])`)

// IsJSON reports whether a text starts like JSON.
func IsJSON(text string) bool { return jsonStart.MatchString(text) }

// object is a JSON object whose values have not been decoded yet.
type object map[string]json.RawMessage

// listNames are the names under which trackers put their list of issues, the
// likeliest first. They are spelt as words.Fold returns them.
var listNames = []string{
	"items", "issues", "stories", "userstories", "workitems", "cards", "backlog", "tasks",
	"rows", "data", "values", "value", "results", "nodes", "edges", "repository",
}

// maxNesting limits how deep in a document the issues are looked for.
const maxNesting = 6

// jsonReader adds the issues of a JSON document to a table.
type jsonReader struct {
	table *Table
	// issues counts the issues that have been read.
	issues int
	// customFields maps the ids of Jira's custom fields to their names.
	customFields map[string]string
	// lastHeader is the header of the previous object. The next object usually has the same.
	lastHeader header
}

// readJSON reads a list of issues, an object that holds such a list, or a
// sequence of values as in JSON Lines. An issue is an object, or just its title.
func (t *Table) readJSON(text string) error {
	t.Format = JSON
	reader := jsonReader{table: t}
	decoder := json.NewDecoder(strings.NewReader(text))
	for {
		var value json.RawMessage
		err := decoder.Decode(&value)
		if errors.Is(err, io.EOF) {
			break
		}
		if err != nil {
			return jsonError(text, err)
		}
		if err := reader.readValue(value, 0); err != nil {
			return err
		}
	}
	if reader.issues > 0 && !t.Has(Title) {
		return &HeaderError{Found: t.Names}
	}
	return nil
}

// jsonError adds the line number to an error of the JSON decoder.
func jsonError(text string, err error) error {
	offset := len(text)
	if syntax, ok := errors.AsType[*json.SyntaxError](err); ok {
		offset = min(offset, int(syntax.Offset))
	}
	return fmt.Errorf("line %d is not valid JSON: %w", lineAt(text, offset), err)
}

// readValue adds the issues in any JSON value. depth counts the lists and objects around it.
func (r *jsonReader) readValue(value json.RawMessage, depth int) error {
	if depth > maxNesting {
		return fmt.Errorf("the JSON nests its issues more than %d levels deep: give a list of them", maxNesting)
	}
	if items, ok := asList(value); ok {
		for _, item := range items {
			if err := r.readValue(item, depth+1); err != nil {
				return err
			}
		}
		return nil
	}
	fields, ok := asObject(value)
	if !ok {
		return r.addIssue(object{"title": value})
	}
	list := r.findList(fields, depth)
	if list == nil {
		return r.addIssue(fields)
	}
	// The result of a Jira search may name its custom fields. It is no error if it does not.
	_ = json.Unmarshal(fields["names"], &r.customFields)
	return r.readValue(list, depth+1)
}

func isList(value json.RawMessage) bool   { return bytes.HasPrefix(value, []byte("[")) }
func isObject(value json.RawMessage) bool { return bytes.HasPrefix(value, []byte("{")) }

func asList(value json.RawMessage) ([]json.RawMessage, bool) {
	if !isList(value) {
		return nil, false
	}
	var items []json.RawMessage
	err := json.Unmarshal(value, &items)
	return items, err == nil
}

func asObject(value json.RawMessage) (object, bool) {
	if !isObject(value) {
		return nil, false
	}
	var fields object
	err := json.Unmarshal(value, &fields)
	return fields, err == nil
}

// findList returns the value under which an object holds issues, or nil if the
// object is itself an issue.
func (r *jsonReader) findList(fields object, depth int) json.RawMessage {
	names := slices.Sorted(maps.Keys(fields))
	titles := r.header(names).places[Title]
	hasTitle := titles != nil
	if hasTitle && depth > 0 {
		return nil // A nested object with a title is an issue, even if it has a list of tasks.
	}
	if fields["fields"] != nil {
		return nil // This is an issue from Jira or Azure DevOps.
	}

	for _, wanted := range listNames {
		for _, name := range names {
			value := fields[name]
			mayHoldIssues := isList(value) || (isObject(value) && !hasTitle)
			if mayHoldIssues && words.Fold(name) == wanted {
				return value
			}
		}
	}

	// At the top of a document, a list may have any name. A weak title such as
	// "name" may then be that of the whole board or project.
	hasStrongTitle := hasTitle && titles[0].rank < weakTitleRank
	if hasStrongTitle || depth > 0 {
		return nil
	}
	return r.longestList(fields, names)
}

// longestList returns an object's longest list of objects or strings that is not a known column, or nil.
func (r *jsonReader) longestList(fields object, names []string) json.RawMessage {
	var longest json.RawMessage
	for _, name := range names {
		if _, isColumn := r.table.mapping.meaningOf(name); isColumn {
			continue
		}
		value := fields[name]
		if len(value) > len(longest) && isList(value) && jsonStart.Match(value) {
			longest = value
		}
	}
	return longest
}

// header returns the header that the sorted names of an object make.
func (r *jsonReader) header(names []string) header {
	if !slices.Equal(names, r.lastHeader.names) {
		r.lastHeader = newHeader(names, r.table.mapping)
	}
	return r.lastHeader
}

// addIssue adds one object to the table, with its names as the header and its values as the row.
func (r *jsonReader) addIssue(fields object) error {
	r.issues++
	// Jira, Azure DevOps and GitHub put an issue's fields into an inner object with one of these names.
	for _, name := range []string{"fields", "content", "node"} {
		if inner, ok := asObject(fields[name]); ok {
			maps.Copy(fields, inner)
		}
	}
	r.nameCustomFields(fields)
	if isSet(fields["pull_request"]) || isSet(fields["is_pull"]) || isSet(fields["isPullRequest"]) {
		fields["issue type"] = json.RawMessage(`"pull request"`)
	}

	names := slices.Sorted(maps.Keys(fields))
	h := r.header(names)
	record := make([]string, len(names))
	for _, places := range h.places {
		for _, p := range places {
			value := fields[names[p.index]]
			// A custom field without a name can only be the points if it is a number.
			if p.rank != unnamedRank || isNumber(value) {
				record[p.index] = cellOf(value, 0)
			}
		}
	}
	if err := r.table.addHeader(h); err != nil {
		return err
	}
	return r.table.addRecord(h, r.issues, record)
}

// nameCustomFields renames a field such as "customfield_10016" to "Custom field
// (Story Points)", which is its header in Jira's CSV. The field that the user
// named with --column points=customfield_10016 keeps its id.
func (r *jsonReader) nameCustomFields(fields object) {
	for id, value := range fields {
		name := r.customFields[id]
		if name == "" || !customFieldID.MatchString(words.Fold(id)) {
			continue
		}
		if sameHeader(r.table.mapping[Points], id) {
			continue
		}
		delete(fields, id)
		fields["Custom field ("+name+")"] = value
	}
}

// isSet reports whether a value is present, and is neither null nor false.
func isSet(value json.RawMessage) bool {
	return value != nil && string(value) != "null" && string(value) != "false"
}

// isNumber reports whether a value is a number that is not negative.
func isNumber(value json.RawMessage) bool {
	return bytes.ContainsAny(value[:1], "0123456789")
}

// namedObject has the fields by which trackers name an object such as a project,
// a label or an issue type.
type namedObject struct {
	// Type is "doc" for rich text in Atlassian Document Format.
	Type          string
	Key           string
	Name          string
	Title         string
	FullName      string `json:"full_name"`
	NameWithOwner string
	// Value is the chosen option of a Jira field.
	Value json.RawMessage
	// Nodes is a list in GraphQL.
	Nodes json.RawMessage
	// Subtask is true for a Jira issue type that is a sub-task, whatever its name.
	Subtask bool
}

// cellOf turns a JSON value into the text of a cell. A list gives one line for
// each element, and an object gives its key or name. Numbers, booleans and
// Atlassian Document Format stay JSON.
func cellOf(value json.RawMessage, depth int) string {
	const maxDepth = 2
	var text string
	if err := json.Unmarshal(value, &text); err == nil {
		return strings.ReplaceAll(text, "\r\n", "\n")
	}
	if depth > maxDepth {
		return ""
	}
	if list, ok := asList(value); ok {
		lines := make([]string, len(list))
		for i, element := range list {
			lines[i] = cellOf(element, depth+1)
		}
		return strings.Join(lines, "\n")
	}

	var named namedObject
	if err := json.Unmarshal(value, &named); err != nil {
		return string(value)
	}
	name := cmp.Or(named.Key, named.FullName, named.NameWithOwner, named.Name, named.Title)
	switch {
	case named.Type == "doc":
		return string(value)
	case named.Subtask:
		return string(words.SubTask)
	case named.Nodes != nil:
		return cellOf(named.Nodes, depth+1)
	case name == "" && named.Value != nil:
		return cellOf(named.Value, depth+1)
	default:
		return name
	}
}
