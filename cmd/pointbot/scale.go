package main

import (
	"fmt"
	"os"
	"strings"

	"pointbot/estimator/points"
	"pointbot/internal/planning/issuefile"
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

// of returns the scale for a history file, and whether that is still to be read from its points.
func (f scaleFlag) of(file *issuefile.File, set points.Scale) (scale points.Scale, auto bool) {
	if !file.Sizes.HasNames() {
		return f.or(set), f.auto
	}
	if !f.auto {
		fmt.Fprintf(os.Stderr, "The points are T-shirt sizes, read as %q. To see them by name, use --scale auto.\n", file.Sizes)
		return f.or(set), false
	}
	return file.Sizes, false
}

// or returns the flag's scale if it names one, and else the one from the settings.
func (f scaleFlag) or(set points.Scale) points.Scale {
	if f.given && !f.auto {
		return f.scale
	}
	return set
}
