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
)

// The events of a decision, in their order.
const (
	opened      = "open"
	closed      = "close"
	implemented = "implement"
)

// entry is one line of the decision log.
type entry struct {
	Event    string    `json:"event"`
	ID       string    `json:"id"`
	Time     time.Time `json:"time"`
	Question string    `json:"question,omitzero"`
	// Options is empty for a question that is answered in free text.
	Options  []string `json:"options,omitzero"`
	Required *bool    `json:"required,omitzero"`
	Answer   *string  `json:"answer,omitzero"`
	// Items are the sub-items that were agreed on.
	Items []story.Story `json:"items,omitzero"`
	Where string        `json:"where,omitzero"`
}

// decisions is the log of questions and answers. Without a path it lasts for one run.
type decisions struct {
	path    string
	answers map[string]entry
	applied map[string]bool
	// torn says that the file does not end with a line break.
	torn bool
}

func loadDecisions(path string) (*decisions, error) {
	d := &decisions{path: path, answers: map[string]entry{}, applied: map[string]bool{}}
	if path == "" {
		return d, nil
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text := strings.TrimPrefix(string(data), "\uFEFF")
	d.torn = text != "" && !strings.HasSuffix(text, "\n")
	for number, line := range strings.Split(text, "\n") {
		var read entry
		err := json.Unmarshal([]byte(line), &read)
		switch {
		case err == nil && read.Event != "":
			d.remember(read)
		case strings.TrimSpace(line) == "", strings.HasPrefix(line, `{"event"`):
			// A line that a crash cut short is a question that is asked again.
		default:
			return nil, fmt.Errorf("line %d of %s is not a decision: give --decisions a file of its own", number+1, path)
		}
	}
	return d, nil
}

func (d *decisions) remember(e entry) {
	if e.Event == closed && e.Answer != nil {
		d.answers[e.ID] = e
	}
	d.applied[e.ID] = e.Event == implemented
}

func (d *decisions) append(e entry) error {
	d.remember(e)
	if d.path == "" {
		return nil
	}
	e.Time = time.Now().UTC().Truncate(time.Second)
	line, err := json.Marshal(e)
	if err != nil {
		return err
	}
	if d.torn {
		line, d.torn = append([]byte("\n"), line...), false
	}
	file, err := os.OpenFile(d.path, os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
	if err != nil {
		return err
	}
	_, err = file.Write(append(line, '\n'))
	return errors.Join(err, file.Close())
}

// decide returns the answer on record, or has ask get one. It returns nil if
// there is nobody to ask, or they left.
func (d *decisions) decide(question entry, ask func() (entry, bool)) (*entry, error) {
	if known, ok := d.answers[question.ID]; ok {
		return &known, nil
	}
	if ask == nil {
		return nil, nil
	}
	question.Event = opened
	if err := d.append(question); err != nil {
		return nil, err
	}
	answer, answered := ask()
	if !answered {
		return nil, nil
	}
	answer.Event, answer.ID = closed, question.ID
	return &answer, d.append(answer)
}

// implement records where an answer took effect, once.
func (d *decisions) implement(id, where string) error {
	if _, answered := d.answers[id]; !answered || d.applied[id] {
		return nil
	}
	return d.append(entry{Event: implemented, ID: id, Where: where})
}
