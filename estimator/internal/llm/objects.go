package llm

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
)

// object is a JSON object in a model's reply.
type object struct {
	// fields has its keys in lower case, with "_" for spaces: "Story Points" becomes "story_points".
	fields map[string]json.RawMessage
	// source is the object as the model wrote it.
	source string
}

// maxFailedTries limits how many opening braces may turn out not to start a wanted
// object. Each try may read the whole reply, so a reply full of braces would be slow.
const maxFailedTries = 1000

// findObjects returns the outermost JSON objects in text that want accepts. They may
// be anywhere: in prose, in a code block, or inside JSON that was cut short.
func findObjects(text string, want func(object) bool) []object {
	var found []object
	failedTries := 0
	for failedTries < maxFailedTries {
		brace := strings.IndexByte(text, '{')
		if brace < 0 {
			break
		}
		text = text[brace:]
		candidate, isObject := leadingObject(text)
		if isObject && want(candidate) {
			found = append(found, candidate)
			text = text[len(candidate.source):]
		} else {
			// Only the brace is skipped, because a wanted object may be nested in this one.
			failedTries++
			text = text[1:]
		}
	}
	return found
}

// leadingObject reads the JSON object that text starts with, and reports whether there is one.
func leadingObject(text string) (object, bool) {
	decoder := json.NewDecoder(strings.NewReader(text))
	var raw map[string]json.RawMessage
	if err := decoder.Decode(&raw); err != nil {
		return object{}, false
	}
	fields := map[string]json.RawMessage{}
	// The keys are sorted so that a reply always reads the same. Of "Points" and "points", the second then wins.
	for _, key := range slices.Sorted(maps.Keys(raw)) {
		fields[strings.ToLower(strings.ReplaceAll(key, " ", "_"))] = raw[key]
	}
	return object{fields: fields, source: text[:decoder.InputOffset()]}, true
}

func (o object) has(key string) bool { return o.fields[key] != nil }

// text returns the value of the first of the keys that holds a string or a number, or "".
func (o object) text(keys ...string) string {
	for _, key := range keys {
		var words string
		if err := json.Unmarshal(o.fields[key], &words); err == nil && words != "" {
			return strings.TrimSpace(words)
		}
		var number json.Number
		if err := json.Unmarshal(o.fields[key], &number); err == nil && number != "" {
			return number.String()
		}
	}
	return ""
}
