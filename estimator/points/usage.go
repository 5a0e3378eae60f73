package points

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Usage counts how many of a team's issues got each number of points. Numbers
// that say nothing about size, such as 0, are not taken into account.
type Usage map[Given]int

// UsageOf counts how often each number of points occurs in values.
func UsageOf(values []Given) Usage {
	usage := Usage{}
	for _, value := range values {
		if value.Teaches() {
			usage[value]++
		}
	}
	return usage
}

// misfitShare says when a scale is the wrong one for a team: when this share of
// the team's points, or more, is not on it.
const misfitShare = 0.1

// Off returns the share of the points that are not on the scale.
func (u Usage) Off(scale Scale) float64 {
	off := 0
	for value, count := range u {
		if value.Teaches() && !scale.Has(value) {
			off += count
		}
	}
	return float64(off) / float64(max(u.total(), 1))
}

// total returns the number of issues whose points are taken into account.
func (u Usage) total() int {
	total := 0
	for value, count := range u {
		if value.Teaches() {
			total += count
		}
	}
	return total
}

// Scale returns the team's scale. That is the default, unless a tenth of the
// points are off it. Then it is the team's own values, without the rarest.
func (u Usage) Scale() Scale {
	if u.Off(Scale{}) < misfitShare {
		return Scale{}
	}
	return u.ownScale()
}

// ownScale makes a scale of the values that the team uses.
func (u Usage) ownScale() Scale {
	values := u.commonValues()
	if len(values) == 1 {
		// A scale needs at least two values.
		values = append(values, 2*values[0])
	}
	slices.Sort(values)
	scale, err := NewScale(values, nil)
	if err != nil {
		// The values are too close to tell apart, so the team keeps the default scale.
		return Scale{}
	}
	return scale
}

// commonValues returns up to MaxSteps values, the most used first. A value given
// to less than 1% of the issues is left out as a likely mistake, once the values
// before it cover 95% of the issues.
func (u Usage) commonValues() []Given {
	const (
		rarePercent   = 1
		enoughPercent = 95
	)
	var byUse []Given
	for value := range u {
		if value.Teaches() {
			byUse = append(byUse, value)
		}
	}
	slices.SortFunc(byUse, func(a, b Given) int { return cmp.Or(u[b]-u[a], cmp.Compare(a, b)) })

	var values []Given
	covered := 0
	total := u.total()
	for _, value := range byUse[:min(len(byUse), MaxSteps)] {
		isRare := 100*u[value] < rarePercent*total
		haveEnough := len(values) >= 2 && 100*covered >= enoughPercent*total
		if isRare && haveEnough {
			break
		}
		values = append(values, value)
		covered += u[value]
	}
	return values
}

// Advice returns a warning for a team that has a tenth or more of its points off
// its scale, and "" for any other team. If another scale fits better, the warning
// says how to set it. The caller's setting function words that for the place
// where the advice is shown, for example as `--scale "1 2 4"`.
func (u Usage) Advice(scale Scale, setting func(Scale) string) string {
	off := u.Off(scale)
	if off < misfitShare {
		return ""
	}
	const format = "%.0f%% of the team's points are not on its scale (%s), " +
		"so each is learned as the nearest value on the scale."
	problem := fmt.Sprintf(format, 100*off, strings.Join(scale.Names(), ", "))
	better := u.Scale()
	if u.Off(better) >= off {
		return problem
	}
	return problem + " To use the team's own values, set " + setting(better) + "."
}

// ScaleOfSizes returns the scale of a team whose labels or cells hold T-shirt
// sizes, such as "XS", "m" or "Extra Large". The names stay as the team spells
// them, with hyphens for spaces. Texts that are not sizes are ignored, and it
// reports false if no text is a size.
func ScaleOfSizes(texts []string) (Scale, bool) {
	shirts, _ := ParseScale("t-shirt") // A named scale always parses.
	// spelled holds the first spelling of each size, and standard says that all are those of shirts.
	spelled := map[Given]string{}
	standard := true
	for _, text := range texts {
		words := strings.Fields(strings.ReplaceAll(text, "_", " "))
		name := strings.Join(words, "-")
		size := shirtSize(name)
		if size == 0 || spelled[size] != "" {
			continue
		}
		spelled[size] = name
		if name != shirts.Name(size) {
			standard = false
		}
	}
	if len(spelled) == 0 {
		return Scale{}, false
	}
	if standard || len(spelled) == 1 {
		return shirts, true
	}
	values := slices.Sorted(maps.Keys(spelled))
	names := make([]string, len(values))
	for step, value := range values {
		names[step] = spelled[value]
	}
	scale, err := NewScale(values, names)
	return scale, err == nil
}
