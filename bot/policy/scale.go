package policy

import (
	"errors"
	"fmt"
	"slices"

	"pointbot/estimator/points"
)

// Scales is a default scale and the exceptions to it:
// "fibonacci,acme/mobile=t-shirt,acme/data=0.5 1 2 4".
type Scales []scaleRule

type scaleRule struct {
	scope
	scale points.Scale
}

// UnmarshalText parses the setting.
func (s *Scales) UnmarshalText(text []byte) error {
	*s = nil
	list := entries(string(text))
	for _, entry := range list {
		where, values, err := cutScope(entry)
		if err != nil {
			return err
		}
		scale, err := points.ParseScale(values)
		if err != nil {
			if len(list) > 1 {
				// The likely mistake is "1,2,4,8" for "1 2 4 8".
				return fmt.Errorf("%w (commas separate projects, and spaces separate a scale's values)", err)
			}
			return err
		}
		if where.isDefault() && slices.ContainsFunc(*s, scaleRule.isDefault) {
			return errors.New("there are two default scales: put PROJECT= before one")
		}
		*s = append(*s, scaleRule{scope: where, scale: scale})
	}
	return nil
}

// of returns a project's scale. Without a rule for it, that is the zero Scale, Fibonacci.
func (s Scales) of(project string) points.Scale {
	rule, _ := ruleFor(s, project)
	return rule.scale
}
