package web

import (
	"fmt"
	"math"
	"testing"

	"pgregory.net/rapid"
)

func TestAShareIsReadAsPeopleMeanIt(t *testing.T) {
	// A share of 0 stands for an error.
	for text, want := range map[string]float64{
		"60": 0.6, "60%": 0.6, "\t60 %\n": 0.6, "0.6": 0.6, "0,6": 0.6, "12,5": 0.125, "100": 1, "1": 1, "1%": 0.01,
		"0": 0, "-60": 0, "101": 0, "60%%": 0, "%": 0, "half": 0, "NaN": 0, "1,2,3": 0,
	} {
		share, err := parseShare(text)
		if share != want || (err != nil) != (want == 0) {
			t.Errorf("%q gives %v and the error %v, want %v", text, share, err, want)
		}
	}
}

// checkShareField fails unless a text is refused, or gives a share that the form's field would send again.
func checkShareField(text string) error {
	share, err := parseShare(text)
	if err != nil {
		return nil
	}
	again, err := parseShare(shareField(share))
	if err != nil || share <= 0 || share > 1 || math.Abs(again-share) > 1e-5 {
		return fmt.Errorf("%q gives %v, whose field %q gives %v", text, share, shareField(share), again)
	}
	return nil
}

func TestTheSharesFieldSendsTheSameShareAgain(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		if err := checkShareField(rapid.StringMatching(`\d{1,2}([.,]\d{1,7})? ?%?`).Draw(t, "text")); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzShareField(f *testing.F) {
	for _, text := range []string{"60", "1%", "0,6", "1.0000001", "1e-9"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if err := checkShareField(text); err != nil {
			t.Fatal(err)
		}
	})
}
