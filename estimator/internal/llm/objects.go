package llm

import (
	"encoding/json"
	"regexp"
	"strings"
)

var (
	thought   = regexp.MustCompile(`(?is)<think(?:ing)?>.*?(?:</think(?:ing)?>|\z)`)
	loneClose = regexp.MustCompile(`(?is)\A.*</think(?:ing)?>`)
)

// spoken returns a reply without its thinking. A reply that is JSON from end
// to end has none, whatever its strings quote.
func spoken(reply string) string {
	if json.Valid([]byte(reply)) {
		return reply
	}
	return loneClose.ReplaceAllString(thought.ReplaceAllString(reply, " "), "")
}

// object is a JSON object, with its keys in lower case and "_" for spaces.
type object struct {
	fields map[string]json.RawMessage
	source string
}

func (o object) has(key string) bool { return o.fields[key] != nil }

// maxBraces bounds the fruitless tries at an object, each of which may read the whole reply.
const maxBraces = 1000

// objects returns the outermost JSON objects in text that want accepts,
// wherever they stand: in prose, in a fence, or in JSON that was cut short.
func objects(text string, want func(object) bool) []object {
	var found []object
	for tried := 0; tried-len(found) < maxBraces; tried++ {
		at := strings.IndexByte(text, '{')
		if at < 0 {
			break
		}
		decoder := json.NewDecoder(strings.NewReader(text[at:]))
		var raw map[string]json.RawMessage
		length := 1
		if decoder.Decode(&raw) == nil {
			read := object{fields: map[string]json.RawMessage{}, source: text[at : at+int(decoder.InputOffset())]}
			for key, value := range raw {
				read.fields[strings.ToLower(strings.ReplaceAll(key, " ", "_"))] = value
			}
			if want(read) {
				found, length = append(found, read), len(read.source)
			}
		}
		text = text[at+length:]
	}
	return found
}

// text returns the first of the fields that is a string or a number.
func (o object) text(keys ...string) string {
	for _, key := range keys {
		var words string
		var number json.Number
		if json.Unmarshal(o.fields[key], &words) == nil && words != "" {
			return strings.TrimSpace(words)
		}
		if json.Unmarshal(o.fields[key], &number) == nil && number != "" {
			return number.String()
		}
	}
	return ""
}
