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

// UsageOf counts values.
func UsageOf(values []Given) Usage {
	usage := Usage{}
	for _, value := range values {
		if value.Teaches() {
			usage[value]++
		}
	}
	return usage
}

// misfit is the share of points off a scale from which the scale is the wrong
// one for the team.
const misfit = 0.1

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

func (u Usage) total() (total int) {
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
	if u.Off(Scale{}) < misfit {
		return Scale{}
	}
	return u.ownScale()
}

func (u Usage) ownScale() Scale {
	byUse := slices.DeleteFunc(slices.Collect(maps.Keys(u)), func(value Given) bool { return !value.Teaches() })
	slices.SortFunc(byUse, func(a, b Given) int { return cmp.Or(u[b]-u[a], cmp.Compare(a, b)) })

	// A value given to less than 1% of the issues is taken for a slip, once the
	// values before it cover 95% of them.
	var values []Given
	covered, total := 0, u.total()
	for _, value := range byUse[:min(len(byUse), MaxSteps)] {
		if len(values) >= 2 && 100*u[value] < total && 100*covered >= 95*total {
			break
		}
		values = append(values, value)
		covered += u[value]
	}
	if len(values) == 1 {
		values = append(values, 2*values[0])
	}
	slices.Sort(values)
	scale, _ := NewScale(values, nil) // Values too close to tell apart leave the default.
	return scale
}

// Advice tells a team that has a tenth or more of its points off its scale
// which scale to set, and is empty for any other team. Setting returns the way
// to set a scale where the advice is shown, such as `--scale "1 2 4"`.
func (u Usage) Advice(scale Scale, setting func(Scale) string) string {
	off := u.Off(scale)
	if off < misfit {
		return ""
	}
	problem := fmt.Sprintf("%.0f%% of the team's points are not on its scale (%s), and are learned as the nearest value that is.",
		100*off, strings.Join(scale.Names(), ", "))
	better := u.Scale()
	if u.Off(better) >= off {
		return problem
	}
	return problem + " To use the team's own values, set " + setting(better) + "."
}

// ScaleOfSizes returns the scale of a team whose labels or cells hold T-shirt
// sizes, such as "XS", "m" or "Extra Large". The names stay as the team spells
// them, with hyphens for spaces. Texts that are no size are passed over, and it
// reports false if none is one.
func ScaleOfSizes(texts []string) (Scale, bool) {
	shirts, _ := ParseScale("t-shirt") // It is one of the named scales.
	spelled, standard := map[Given]string{}, true
	for _, text := range texts {
		name := strings.Join(strings.Fields(strings.ReplaceAll(text, "_", " ")), "-")
		if size := shirtSize(name); size > 0 && spelled[size] == "" {
			spelled[size] = name
			standard = standard && name == shirts.Name(size)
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
