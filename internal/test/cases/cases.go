// Package cases reads the inputs and expected results in testdata/cases.json, for tests.
package cases

import (
	"encoding/json"
	"os"
	"path/filepath"
	"runtime"
	"testing"
)

// Case is an input and what is expected of it.
type Case[Input, Expect any] struct {
	ID     string
	Input  Input
	Expect Expect
	Why    string
}

// Load returns the cases of one kind, and fails the test if there are none.
func Load[Input, Expect any](tb testing.TB, kind string) []Case[Input, Expect] {
	tb.Helper()
	check := func(err error) {
		if err != nil {
			tb.Fatal(err)
		}
	}
	_, here, _, _ := runtime.Caller(0)
	data, err := os.ReadFile(filepath.Join(filepath.Dir(here), "..", "..", "..", "testdata", "cases.json"))
	check(err)
	var file struct{ Cases []json.RawMessage }
	check(json.Unmarshal(data, &file))
	var cases []Case[Input, Expect]
	for _, raw := range file.Cases {
		var head struct{ Kind string }
		check(json.Unmarshal(raw, &head))
		if head.Kind == kind {
			var read Case[Input, Expect]
			check(json.Unmarshal(raw, &read))
			cases = append(cases, read)
		}
	}
	if len(cases) == 0 {
		tb.Fatalf("there is no case of the kind %q", kind)
	}
	return cases
}
