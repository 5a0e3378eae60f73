package e2e

import (
	"crypto/hmac"
	"database/sql"
	"io"
	"net/http"
	"net/http/httptest"
	"path/filepath"
	"testing"

	"github.com/labstack/echo/v4"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// bursts is how many bursts each side gets, in turn, each on a new database.
const bursts = 3

// BenchmarkAcknowledgements has the bot work on the issues meanwhile.
func BenchmarkAcknowledgements(b *testing.B) {
	var ours, bare []float64
	for range bursts {
		bot, _ := cannedBot(b, "open")
		ours = append(ours, burstOfNewIssues(b, bot).perSecond)
		bare = append(bare, burst(b, bareReceiver(b), burstSize, burstSize).perSecond)
	}
	compare(b, "acks/s", ours, "bare", bare)
}

// BenchmarkSlowestAcknowledgement leaves the model idle by closed issues.
func BenchmarkSlowestAcknowledgement(b *testing.B) {
	var hung, idle []float64
	for range bursts {
		bot, model := cannedBot(b, "open")
		release := model.Hold()
		hung = append(hung, burstOfNewIssues(b, bot).slowest.Seconds()*1000)
		model.AwaitRequests(1)
		release()
		bot, _ = cannedBot(b, "closed")
		idle = append(idle, burstOfNewIssues(b, bot).slowest.Seconds()*1000)
	}
	compare(b, "ms", hung, "idle", idle)
}

// burstOfNewIssues kills the bot after the last acknowledgement, and checks
// that no event is lost.
func burstOfNewIssues(b *testing.B, bot *testbed.Pointbot) load {
	b.Helper()
	testbed.Check(b, bot.Start(b.Context()))
	taken := burst(b, bot.URL, burstSize, burstSize)
	bot.Kill()
	// An issue leaves the schedule once it has been visited, and then has a row of its own.
	const waitingOrVisited = `SELECT count(*) FROM (SELECT id FROM visits UNION SELECT id FROM issues)`
	if stored := count(b, bot, waitingOrVisited); stored != burstSize {
		b.Fatalf("%d of %d events were stored", stored, burstSize)
	}
	return taken
}

// bareReceiver checks the signature and makes one insert, as durable as the bot's.
func bareReceiver(b *testing.B) string {
	b.Helper()
	db, err := sql.Open(
		"sqlite",
		"file:"+filepath.Join(b.TempDir(), "bare.db")+"?_pragma=journal_mode(WAL)&_pragma=synchronous(FULL)",
	)
	testbed.Check(b, err)
	db.SetMaxOpenConns(1)
	b.Cleanup(func() { testbed.Check(b, db.Close()) })
	_, err = db.Exec(`CREATE TABLE events (signature TEXT)`)
	testbed.Check(b, err)
	routes := echo.New()
	routes.POST("/webhooks/gitea", func(c echo.Context) error {
		body, err := io.ReadAll(c.Request().Body)
		signature := c.Request().Header.Get("X-Gitea-Signature")
		if err != nil || !hmac.Equal([]byte(signature), []byte(sign(scene.Secret, body))) {
			return echo.ErrUnauthorized
		}
		if _, err := db.Exec(`INSERT INTO events VALUES ($1)`, signature); err != nil {
			return err
		}
		return c.NoContent(http.StatusAccepted)
	})
	server := httptest.NewServer(routes)
	b.Cleanup(server.Close)
	return server.URL
}
