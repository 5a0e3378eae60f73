package policy

import (
	"fmt"
	"strings"
)

// ModelUse says when the bot asks the language model about an issue. The zero ModelUse acts as WhenUseful.
type ModelUse string

// The uses.
const (
	// WhenUseful asks only now and then for a team whose record says that the model adds nothing.
	WhenUseful ModelUse = "when-useful"
	// Always asks about every issue.
	Always ModelUse = "always"
)

// UnmarshalText parses the setting.
func (u *ModelUse) UnmarshalText(text []byte) error {
	use := ModelUse(strings.ToLower(strings.TrimSpace(string(text))))
	if use != WhenUseful && use != Always {
		return fmt.Errorf("%q does not say when to ask the model: use when-useful or always", text)
	}
	*u = use
	return nil
}
