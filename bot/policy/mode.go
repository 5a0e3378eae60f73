package policy

import (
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

// modeRule without a pattern is the default.
type modeRule struct {
	pattern string
	mode    Mode
}

// UnmarshalText reads the list.
func (m *Modes) UnmarshalText(text []byte) error {
	*m = nil
	for _, entry := range entries(text) {
		var rule modeRule
		if pattern, mode, named := strings.Cut(entry, "="); named {
			rule.pattern, entry = strings.TrimSpace(pattern), strings.TrimSpace(mode)
			if err := checkPattern(rule.pattern); err != nil {
				return err
			}
		}
		rule.mode = Mode(strings.ToLower(entry))
		if !slices.Contains([]Mode{Write, Suggest, OnRequest, Shadow}, rule.mode) {
			return fmt.Errorf("%q is not a mode: use write, suggest, on-request or shadow", entry)
		}
		*m = append(*m, rule)
	}
	return nil
}

// Of returns a project's mode: that of its own name, else of the first
// matching pattern, else the default, else Write.
func (m Modes) Of(project string) Mode {
	for _, applies := range []func(modeRule) bool{
		func(rule modeRule) bool { return strings.EqualFold(rule.pattern, project) },
		func(rule modeRule) bool { return matches(rule.pattern, project) },
		func(rule modeRule) bool { return rule.pattern == "" },
	} {
		if i := slices.IndexFunc(m, applies); i >= 0 {
			return m[i].mode
		}
	}
	return Write
}
