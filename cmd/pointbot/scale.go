package main

import (
	"fmt"
	"os"
	"strings"

	"pointbot/estimator/points"
	"pointbot/internal/planning/issuefile"
)

// scaleFlag is the value of --scale: a scale, or "auto" to find it from the points in use.
type scaleFlag struct {
	// scale is nil if the flag was not given, or is "auto".
	scale *points.Scale
	auto  bool
}

func (f *scaleFlag) UnmarshalText(text []byte) error {
	if strings.EqualFold(strings.TrimSpace(string(text)), "auto") {
		*f = scaleFlag{auto: true}
		return nil
	}
	var scale points.Scale
	if err := scale.UnmarshalText(text); err != nil {
		return err
	}
	*f = scaleFlag{scale: &scale}
	return nil
}

// forFile returns the flag as it applies to a history file. If the file holds T-shirt
// sizes, "auto" becomes the scale of those sizes, and without "auto" a hint is printed.
func (f scaleFlag) forFile(file *issuefile.File) scaleFlag {
	sizes := file.Sizes
	if !sizes.HasNames() {
		return f
	}
	if f.auto {
		return scaleFlag{scale: &sizes}
	}
	fmt.Fprintf(os.Stderr, "The points are T-shirt sizes, read as %q. To see them by name, use --scale auto.\n", sizes)
	return f
}

// or returns the flag's scale if it names one, and otherwise fallback.
func (f scaleFlag) or(fallback points.Scale) points.Scale {
	if f.scale != nil {
		return *f.scale
	}
	return fallback
}
