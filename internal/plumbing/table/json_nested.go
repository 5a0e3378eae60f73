package table

import (
	"github.com/tidwall/gjson"

	"pointbot/internal/plumbing/limits"
)

// nestedField is a value that a tracker keeps inside another field of an issue, with the header that it gets.
type nestedField struct{ field, path, header string }

var nestedFields = []nestedField{
	{"status", "statusCategory.key", "status category"},  // Jira
	{"status", "statusCategory.name", "status category"}, // Jira, if the key was left out
	{"status", "type", "status category"},                // ClickUp
	{"state", "type", "status category"},                 // Linear
	{"status", "is_closed", "is closed"},                 // Redmine
	{"State", "isResolved", "is resolved"},               // YouTrack
	{"status_extra_info", "name", "status name"},         // Taiga
	{"epic", "title", "epic name"},                       // GitLab
	{"parent", "fields.summary", "parent summary"},       // Jira
}

// liftNestedFields gives each fact that is inside another field a field of its own.
func (r *jsonReader) liftNestedFields(fields object) error {
	for _, name := range []string{"custom_fields", "customFields"} {
		if err := r.liftCustomFields(fields, fields[name]); err != nil {
			return err
		}
	}
	for _, nested := range nestedFields {
		if outer := fields[nested.field]; outer.IsObject() {
			fields.setIfMissing(nested.header, outer.Get(nested.path))
		}
	}
	fields.setIfMissing("close reason", gitLabCloseReason(fields))
	if name, known := r.trelloLists[fields["idList"].Str]; known {
		fields.setIfMissing("list name", gjson.Result{Type: gjson.String, Str: name})
	}
	return nil
}

// gitLabCloseReason returns a resolution for an issue that points to the one which took its place, or else null. GitLab
// moves an issue by closing it and opening a copy.
func gitLabCloseReason(fields object) gjson.Result {
	switch {
	case isSet(fields["closed_as_duplicate_of"]) || isSet(fields["_links"].Get("closed_as_duplicate_of")):
		return gjson.Result{Type: gjson.String, Str: "duplicate"}
	case isSet(fields["moved_to_id"]):
		return gjson.Result{Type: gjson.String, Str: "superseded"}
	default:
		return gjson.Result{}
	}
}

// liftCustomFields reads a list of names and values, in which Redmine, YouTrack, Asana and ClickUp keep custom fields.
func (r *jsonReader) liftCustomFields(fields object, list gjson.Result) error {
	if !list.IsArray() {
		return nil
	}
	for _, field := range list.ForEach {
		name := field.Get("name").Str
		found := r.table.meaningOf(name)
		// The value of a ClickUp drop-down is only the position of the chosen option.
		if found == nil || found.column == Title || found.column == ID || field.Get("type").Str == "drop_down" {
			continue
		}
		fields.setIfMissing(name, field.Get("value"))
		fields.setIfMissing(name, field.Get("display_value"))
		if len(fields) > limits.Columns {
			return limits.ErrColumns
		}
	}
	return nil
}

func (o object) setIfMissing(name string, value gjson.Result) {
	if o[name].Type == gjson.Null && value.Type != gjson.Null {
		o[name] = value
	}
}

// readTrelloLists reads the names of a board's lists, which are the statuses of its cards.
func (r *jsonReader) readTrelloLists(lists gjson.Result) error {
	for _, list := range lists.ForEach {
		if id := list.Get("id").Str; id != "" {
			r.trelloLists[id] = list.Get("name").Str
		}
		if len(r.trelloLists) > limits.Rows {
			return limits.ErrRows
		}
	}
	return nil
}
