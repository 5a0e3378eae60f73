package table

import (
	"github.com/tidwall/gjson"

	"pointbot/internal/plumbing/limits"
	"pointbot/internal/plumbing/words"
)

// addIssue adds one object to the table, with its names as the header and its values as the row.
func (r *jsonReader) addIssue(fields object) error {
	r.issues++
	if r.issues > limits.Rows {
		return limits.ErrRows
	}
	// Jira, Azure DevOps and GitHub put an issue's fields into an inner object with one of these names.
	for _, name := range []string{"fields", "content", "node"} {
		if err := fields.add(fields[name]); err != nil {
			return err
		}
	}
	r.nameCustomFields(fields)
	if isSet(fields["pull_request"]) || isSet(fields["is_pull"]) || isSet(fields["isPullRequest"]) {
		fields["issue type"] = gjson.Parse(`"pull request"`)
	}

	h := r.table.newHeader(fields.sortedNames())
	if err := r.table.addHeader(h); err != nil {
		return err
	}
	var cells record
	for index, found := range h.meanings {
		if found == nil {
			continue
		}
		value := fields[h.names[index]]
		// A custom field without a name can only be the points if it is a number.
		if found.rank == unnamedRank && (value.Type != gjson.Number || value.Num < 0) {
			continue
		}
		if len(value.Raw) > limits.RowBytes {
			return r.table.rowTooLarge(r.issues)
		}
		cells = cells.with(index, cellOf(value, 0))
	}
	return r.table.addRecord(h, r.issues, cells)
}

// readCustomNames reads the names that the result of a Jira search may give its custom
// fields. A field such as "customfield_10016" then gets its header in Jira's CSV, "Custom
// field (Story Points)". The one that the user named with --column points=customfield_10016
// keeps its id.
func (r *jsonReader) readCustomNames(names gjson.Result) error {
	for id, name := range names.ForEach {
		// Fold returns "" for a text that is too long to be a name.
		isNamed := customFieldID.MatchString(words.Fold(id.Str)) && words.Fold(name.Str) != ""
		if !isNamed || sameHeader(r.table.mapping[Points], id.Str) {
			continue
		}
		r.customHeaders[id.Str] = "Custom field (" + name.Str + ")"
		if len(r.customHeaders) > limits.Columns {
			return limits.ErrColumns
		}
	}
	return nil
}

// nameCustomFields replaces the ids of an issue's custom fields with their headers.
func (r *jsonReader) nameCustomFields(fields object) {
	for id, value := range fields {
		if header := r.customHeaders[id]; header != "" {
			delete(fields, id)
			fields[header] = value
		}
	}
}

// isSet reports whether a value is present, and is neither null nor false.
func isSet(value gjson.Result) bool {
	return value.Type != gjson.Null && value.Type != gjson.False
}
