package e2e

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"pointbot/internal/test/testbed"
)

// BenchmarkMemory reports the resident memory of serve: idle, over 100,000
// events, and with 100,000 issues learned.
func BenchmarkMemory(b *testing.B) {
	b.Run("events", func(b *testing.B) {
		const parts, issues = 10, 1000
		bot, _ := cannedBot(b, "open")
		testbed.Check(b, bot.Start(b.Context()))
		b.ReportMetric(resident(b, bot), "idle-MB")
		var sizes []float64
		for range parts {
			burst(b, bot.URL, burstSize, issues)
			awaitEstimates(b, bot, issues)
			sizes = append(sizes, resident(b, bot))
		}
		compare(b, "MB", sizes[parts-3:], "early", sizes[:3])
	})
	b.Run("learned", func(b *testing.B) {
		const estimates = 500
		bot, _ := cannedBot(b, "open")
		if outcome := bot.Run(b, "import", cannedProject, historyFile(b, 100_000)); outcome.Status != 0 {
			b.Fatal(outcome.Stderr)
		}
		began := time.Now()
		testbed.Check(b, bot.Start(b.Context()))
		burst(b, bot.URL, 1, 1)
		awaitEstimates(b, bot, 1)
		b.ReportMetric(time.Since(began).Seconds(), "s/first-estimate")
		burst(b, bot.URL, estimates, estimates)
		awaitEstimates(b, bot, estimates)
		b.ReportMetric(0, "ns/op")
		b.ReportMetric(resident(b, bot), "MB")
	})
}

func awaitEstimates(b *testing.B, bot *testbed.Pointbot, issues int) {
	b.Helper()
	tables := openSQLite(b, filepath.Join(bot.Dir, "pointbot.db"))
	testbed.Eventually(b, "an empty queue", func() bool {
		var done int
		testbed.Check(
			b,
			tables.QueryRow(`SELECT count(*) FROM issues WHERE bot_points > 0 AND id NOT IN (SELECT id FROM visits)`).
				Scan(&done),
		)
		return done == issues
	})
}

func resident(b *testing.B, bot *testbed.Pointbot) (megabytes float64) {
	b.Helper()
	out, err := exec.Command("ps", "-o", "rss=", "-p", strconv.Itoa(bot.PID())).Output()
	testbed.Check(b, err)
	kibibytes, err := strconv.ParseFloat(strings.TrimSpace(string(out)), 64)
	testbed.Check(b, err)
	return kibibytes * 1024 / 1e6
}

// historyFile writes issues of about a hundred words, as unevenly common as a
// real team's.
func historyFile(b *testing.B, issues int) string {
	b.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	vocabulary := rand.NewZipf(random, 1.2, 8, 200_000)
	table := []byte("ID,Story Points,Summary,Description\n")
	for i := range issues {
		table = fmt.Appendf(table, "%d,%d", i, scale[random.IntN(len(scale))])
		for _, words := range []int{8, random.IntN(180)} {
			table = append(table, ',')
			for range words {
				table = fmt.Appendf(table, "%dwrd ", vocabulary.Uint64())
			}
		}
		table = append(table, '\n')
	}
	file := filepath.Join(b.TempDir(), "history.csv")
	testbed.Check(b, os.WriteFile(file, table, 0o600))
	return file
}
