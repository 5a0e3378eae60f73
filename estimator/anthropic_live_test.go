//go:build anthropic

package estimator_test

import (
	"os"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"pointbot/estimator"
	"pointbot/internal/test/testbed"
)

// TestLiveAnthropic calls the real service, and costs a few cents:
//
//	ANTHROPIC_API_KEY=… go test -tags anthropic -run LiveAnthropic -v ./estimator
func TestLiveAnthropic(t *testing.T) {
	engine := mustNew(t, estimator.Options{
		Model:        "anthropic/sonnet",
		Parser:       "anthropic/sonnet",
		AnthropicKey: os.Getenv("ANTHROPIC_API_KEY"),
	})
	testbed.Check(t, engine.Check(t.Context()))
	for _, strategy := range strategies {
		request := titled("Export orders as CSV")
		request.Strategy = strategy
		if got := engine.Estimate(t.Context(), request); got.Fallback {
			t.Errorf("%s gives %+v", strategy, got)
		}
	}
	titles, began := []string{"Export orders", "Import prices", "Chart weekly sales"}, time.Now()
	for _, title := range titles {
		if diff := cmp.Diff(filled, engine.Metadata(t.Context(), title, looseBody)); diff != "" {
			t.Error(diff)
		}
	}
	t.Log("mean parse time:", time.Since(began)/time.Duration(len(titles)))
}
