package web

import (
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestASealedValueOpensOnlyInItsSessionAndUnderItsID(t *testing.T) {
	t.Parallel()
	rapid.Check(t, func(t *rapid.T) {
		value := "the secret " + rapid.String().Draw(t, "value")
		id := rapid.String().Draw(t, "id")
		sealed, err := seal("session", id, value)
		if err != nil || strings.Contains(sealed, "the secret") {
			t.Fatalf("seal gave %q, %v", sealed, err)
		}
		if got, err := unseal[string]("session", id, sealed); err != nil || got != value {
			t.Fatalf("unseal gave %q, %v", got, err)
		}
		if _, err := unseal[string]("another session", id, sealed); err == nil {
			t.Fatal("another session opened it")
		}
		if _, err := unseal[string]("session", id+"x", sealed); err == nil {
			t.Fatal("it opened under another id")
		}
		shorter := sealed[:rapid.IntRange(0, len(sealed)-1).Draw(t, "length")]
		if _, err := unseal[string]("session", id, shorter); err == nil {
			t.Fatal("a part of it opened")
		}
	})
}
