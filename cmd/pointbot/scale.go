package main

import (
	"strings"

	"pointbot/estimator/points"
)

// scaleFlag is --scale: a scale, or "auto" to read it from the points.
type scaleFlag struct {
	scale       points.Scale
	given, auto bool
}

func (f *scaleFlag) UnmarshalText(text []byte) error {
	f.given, f.auto = true, strings.EqualFold(strings.TrimSpace(string(text)), "auto")
	if f.auto {
		return nil
	}
	return f.scale.UnmarshalText(text)
}

// or returns the flag's scale if it names one, and else the one from the settings.
func (f scaleFlag) or(set points.Scale) points.Scale {
	if f.given && !f.auto {
		return f.scale
	}
	return set
}
