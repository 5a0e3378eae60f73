package backlog

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"
	"time"

	"pointbot/estimator/story"
	"pointbot/internal/plumbing/limits"
)

// question is something that the backlog's owner is asked.
type question struct {
	id, text string
	// options is empty, but not nil, for a question that is answered in free text.
	options []string
	// required is true if the item cannot be estimated without an answer.
	required bool
}

// answer is the reply to a question.
type answer struct {
	// text is one of the question's options, or free text.
	text string
	// items are the sub-items that were agreed on, if the question was about those.
	items []story.Story
}

// The log has up to three events for each question, in this order.
const (
	eventAsked    = "open"
	eventAnswered = "close"
	eventApplied  = "implement"
)

// entry is one line of the decision log's file, which is in JSON Lines.
type entry struct {
	Event string    `json:"event"`
	ID    string    `json:"id"`
	Time  time.Time `json:"time"`

	// These fields are set for eventAsked.
	Question string   `json:"question,omitzero"`
	Options  []string `json:"options,omitzero"`
	Required *bool    `json:"required,omitzero"`

	// These fields are set for eventAnswered.
	Answer *string       `json:"answer,omitzero"`
	Items  []story.Story `json:"items,omitzero"`

	// Where is set for eventApplied. It says which rows or items the answer changed.
	Where string `json:"where,omitzero"`
}

// decisionLog records questions and answers, so that a later run need not ask them again.
type decisionLog struct {
	// path is empty if the log is kept only in memory.
	path string
	// answers and applied are keyed by the id of a question.
	answers map[string]answer
	applied map[string]bool
	// needsNewline is true if the file's last line is not ended, as after a crash.
	needsNewline bool
}

// loadDecisionLog reads a log's file. The file need not exist yet.
func loadDecisionLog(path string) (*decisionLog, error) {
	log := &decisionLog{path: path, answers: map[string]answer{}, applied: map[string]bool{}}
	if path == "" {
		return log, nil
	}
	data, err := limits.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return log, nil
	}
	if err != nil {
		return nil, err
	}
	const byteOrderMark = "\uFEFF"
	text := strings.TrimPrefix(string(data), byteOrderMark)
	log.needsNewline = text != "" && !strings.HasSuffix(text, "\n")
	number := 0
	for line := range strings.Lines(text) {
		number++
		if number > limits.Rows {
			return nil, fmt.Errorf("%s has more than %d lines: give --decisions a new file", path, limits.Rows)
		}
		if len(line) > limits.RowBytes {
			return nil, fmt.Errorf("line %d of %s: %w", number, path, limits.ErrRowBytes)
		}
		if e, ok := parseEntry(line); ok {
			log.remember(e)
			continue
		}
		// An entry that a crash cut short is ignored, so its question is asked again.
		isCutShort := strings.HasPrefix(line, `{"event"`)
		if !isCutShort && strings.TrimSpace(line) != "" {
			return nil, fmt.Errorf("line %d of %s is not a decision: give --decisions a file of its own", number, path)
		}
	}
	return log, nil
}

func parseEntry(line string) (entry, bool) {
	var e entry
	if err := json.Unmarshal([]byte(line), &e); err != nil {
		return entry{}, false
	}
	return e, e.Event != ""
}

func (l *decisionLog) recordQuestion(q question) error {
	return l.record(entry{
		Event:    eventAsked,
		ID:       q.id,
		Question: q.text,
		Options:  q.options,
		Required: &q.required,
	})
}

func (l *decisionLog) recordAnswer(id string, a answer) error {
	return l.record(entry{
		Event:  eventAnswered,
		ID:     id,
		Answer: &a.text,
		Items:  a.items,
	})
}

// recordApplied records where an answer took effect. It does nothing if the
// question has no answer, or if that has been recorded before.
func (l *decisionLog) recordApplied(id, where string) error {
	_, answered := l.answers[id]
	if !answered || l.applied[id] {
		return nil
	}
	return l.record(entry{Event: eventApplied, ID: id, Where: where})
}

// remember updates the log's maps with an entry.
func (l *decisionLog) remember(e entry) {
	if e.Event == eventAnswered && e.Answer != nil {
		l.answers[e.ID] = answer{text: *e.Answer, items: e.Items}
	}
	l.applied[e.ID] = e.Event == eventApplied
}

// record remembers an entry, and appends it to the file if there is one.
func (l *decisionLog) record(e entry) error {
	l.remember(e)
	if l.path == "" {
		return nil
	}
	e.Time = time.Now().UTC().Truncate(time.Second)
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	if l.needsNewline {
		line = append([]byte("\n"), line...)
		l.needsNewline = false
	}
	file, err := os.OpenFile(l.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}
