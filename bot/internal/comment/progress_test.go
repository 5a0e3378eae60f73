package comment

import (
	"strings"
	"testing"
	"time"

	"pointbot/bot/internal/reconcile"
)

func TestAParentsDatesCanBeReadMuchLater(t *testing.T) {
	at := time.Date(2027, 12, 20, 0, 0, 0, 0, time.UTC)
	shown := reconcile.CommentDates{At: at, Likely: at.AddDate(0, 1, 0), Sure: at.AddDate(1, 2, 0)}
	var got strings.Builder
	for _, span := range datesLine(shown, "").Spans {
		got.WriteString(span.Text)
	}
	const want = "Likely by 20 January, and 85% sure by 20 February 2029. As of 20 December 2027."
	if got.String() != want {
		t.Errorf("got %q, want %q", got.String(), want)
	}
}
