package points_test

import (
	"encoding/json"
	"math"
	"testing"

	"pgregory.net/rapid"

	"pointbot/estimator/points"
)

func TestSnap(t *testing.T) {
	for x, want := range map[float64]int{
		-3: 1, 0: 1, 0.5: 1, 1.5: 1, 1.6: 2, 2.5: 2, 4: 3, 4.1: 5, 6.5: 5, 7: 8, 10.5: 8, 11: 13, 17: 13, 18: 21, 40: 21, math.Inf(1): 21,
	} {
		if got := points.Given(x).Snap(); got.Int() != want {
			t.Errorf("%v snaps to %v, want %d", x, got, want)
		}
	}
}

func TestOnlyTheScaleIsPoints(t *testing.T) {
	scale := map[int]int{1: 0, 2: 1, 3: 2, 5: 3, 8: 4, 13: 5, 21: 6}
	for n := -1; n <= 34; n++ {
		p, err := points.New(n)
		step, onScale := scale[n]
		if (err == nil) != onScale || onScale && (p.Step() != step || !p.Equal(points.At(step))) {
			t.Errorf("New(%d) = %v at step %d, %v", n, p, p.Step(), err)
		}
	}
	low := points.At(-1)
	high := points.At(99)
	if low.Int() != 1 || high.Int() != 21 || low.StepsFrom(high) != 6 || high.StepsFrom(low) != 6 {
		t.Errorf("the ends are %v and %v, %d steps apart", low, high, low.StepsFrom(high))
	}
}

func TestPointsInJSON(t *testing.T) {
	var read []points.Points
	if err := json.Unmarshal([]byte("[13,null]"), &read); err != nil || read[0].Int() != 13 || !read[1].IsZero() {
		t.Fatalf("read %v, %v", read, err)
	}
	if written, _ := json.Marshal(read); string(written) != "[13,null]" {
		t.Errorf("wrote %s", written)
	}
	for _, wrong := range []string{"[4]", `["5"]`, "[0]"} {
		if json.Unmarshal([]byte(wrong), &read) == nil {
			t.Errorf("%s was accepted", wrong)
		}
	}
}

func TestGiven(t *testing.T) {
	for given, want := range map[points.Given]bool{0: false, -1: false, points.Given(math.Inf(1)): false, points.Given(math.NaN()): false, 0.5: true, 40: true} {
		if given.Teaches() != want {
			t.Errorf("%v teaches: %t", given, !want)
		}
	}
	if got := points.Given(0.5).String(); got != "0.5" {
		t.Errorf("half a point is written %q", got)
	}
}

func TestDistribution(t *testing.T) {
	d := points.Distribution{1, 0, 2, 4, 1, 0, 0}.Normalized()
	if d.Median().Int() != 5 || d.Near(d.Median()) != 0.875 || !(points.Distribution{}).Median().IsZero() {
		t.Errorf("median %v, near it %v", d.Median(), d.Near(d.Median()))
	}
	written, _ := json.Marshal(d)
	if want := `{"1":0.125,"2":0,"3":0.25,"5":0.5,"8":0.125,"13":0,"21":0}`; string(written) != want {
		t.Errorf("wrote %s, want %s", written, want)
	}
	var read points.Distribution
	if err := json.Unmarshal(written, &read); err != nil || read != d || read.IsZero() {
		t.Errorf("read %v, %v", read, err)
	}
	if json.Unmarshal([]byte(`{"4":1}`), &read) == nil || json.Unmarshal([]byte(`[1]`), &read) == nil {
		t.Error("a distribution off the scale was accepted")
	}
}

func TestMedianHasTheLeastError(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		d := points.Distribution(
			rapid.SliceOfN(rapid.Float64Range(0.001, 1), points.Steps, points.Steps).Draw(t, "masses"),
		)
		expected := func(p points.Points) (sum float64) {
			for step, mass := range d {
				sum += mass * math.Abs(float64(points.At(step).Int()-p.Int()))
			}
			return sum
		}
		for step := range points.Steps {
			if expected(points.At(step)) < expected(d.Median())-1e-9 {
				t.Fatalf("%v beats the median %v", points.At(step), d.Median())
			}
		}
	})
}
