package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Mode says what the bot writes on a project's issues.
type Mode string

// The modes.
const (
	// Write shows each estimate in labels, the points field and a comment.
	Write Mode = "write"
	// Suggest writes only a comment, in which the points are folded away or left out.
	Suggest Mode = "suggest"
	// OnRequest estimates silently, and writes only on a command.
	OnRequest Mode = "on-request"
	// Shadow estimates silently, and never writes.
	Shadow Mode = "shadow"
)

// Modes is a default mode and the exceptions to it: "shadow,SHOP=write".
type Modes []modeRule

type modeRule struct {
	scope
	mode Mode
}

// UnmarshalText parses the setting.
func (m *Modes) UnmarshalText(text []byte) error {
	*m = nil
	for _, entry := range entries(string(text)) {
		where, name, err := cutScope(entry)
		if err != nil {
			return err
		}
		rule := modeRule{scope: where, mode: Mode(strings.ToLower(name))}
		if !slices.Contains([]Mode{Write, Suggest, OnRequest, Shadow}, rule.mode) {
			return fmt.Errorf("%q is not a mode: use write, suggest, on-request or shadow", name)
		}
		*m = append(*m, rule)
	}
	return nil
}

// Of returns a project's mode: the one given for its name, or else for the first
// pattern that matches it, or else the default. Without any of these it is Write.
func (m Modes) Of(project string) Mode {
	rule, _ := ruleFor(m, project)
	return cmp.Or(rule.mode, Write)
}
