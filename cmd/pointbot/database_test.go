package main

import (
	"os"
	"strings"
	"testing"

	"pointbot/internal/test/testbed"
)

func TestAMissingDatabaseIsNamedAndNotMade(t *testing.T) {
	bot := testbed.NewPointbot(t)
	for _, command := range []string{"report", "purge acme/shop", "backup copy.db"} {
		got := bot.Run(t, strings.Fields(command)...)
		if got.Status != 1 || !strings.Contains(got.Stderr, "there is no database") {
			t.Errorf("%s: %+v", command, got)
		}
	}
	if left, err := os.ReadDir(bot.Dir); err != nil || len(left) > 0 {
		t.Errorf("the folder holds %v (%v)", left, err)
	}
}
