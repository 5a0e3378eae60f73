package policy

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// Mode says how much of an estimate a project gets to see.
type Mode string

// The modes.
const (
	// Write shows each estimate in labels, the points field and a comment.
	Write Mode = "write"
	// Suggest writes a comment with the number out of sight.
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

// UnmarshalText reads the list.
func (m *Modes) UnmarshalText(text []byte) error {
	*m = nil
	for _, entry := range entries(text) {
		where, name, err := cutScope(entry)
		if err != nil {
			return err
		}
		rule := modeRule{where, Mode(strings.ToLower(name))}
		if !slices.Contains([]Mode{Write, Suggest, OnRequest, Shadow}, rule.mode) {
			return fmt.Errorf("%q is not a mode: use write, suggest, on-request or shadow", name)
		}
		*m = append(*m, rule)
	}
	return nil
}

// Of returns a project's mode: that of its own name, else of the first
// matching pattern, else the default, else Write.
func (m Modes) Of(project string) Mode {
	rule, _ := ruleFor(m, project)
	return cmp.Or(rule.mode, Write)
}
