package estimator

import (
	"fmt"
	"slices"
	"strings"
)

// Strategy is a way of asking the model.
type Strategy string

// The strategies.
const (
	ZeroShot       Strategy = "zero-shot"
	FewShot        Strategy = "few-shot-3"
	ChainOfThought Strategy = "cot"
	Rubric         Strategy = "rubric"
)

// UnmarshalText reads a strategy's name in any letter case.
func (s *Strategy) UnmarshalText(text []byte) error {
	name := Strategy(strings.ToLower(strings.TrimSpace(string(text))))
	if !slices.Contains([]Strategy{"", ZeroShot, FewShot, ChainOfThought, Rubric}, name) {
		return fmt.Errorf("%q is not a strategy: use zero-shot, few-shot-3, cot or rubric", text)
	}
	*s = name
	return nil
}
