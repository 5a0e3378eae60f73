package e2e

import (
	"database/sql"
	"flag"
	"fmt"
	"maps"
	"math/rand/v2"
	"path/filepath"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	_ "github.com/jackc/pgx/v5/stdlib"
	"github.com/ollama/ollama/api"
	"golang.org/x/sync/errgroup"
	_ "modernc.org/sqlite"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

var (
	faultIssues = flag.Int("faults.issues", 16, "how many issues a fault run opens")
	faultKills  = flag.Int("faults.kills", 2, "how often a fault run kills the bot")
	faultSeed   = flag.Uint64("faults.seed", 1, "the seed of a fault run's people and faults")
)

const (
	// resumeWithin is the promise for work that a killed process held.
	resumeWithin = 30 * time.Second
	fullSize     = 300
	// issueEvery is the pace at which a fault run's issues are opened.
	issueEvery = 400 * time.Millisecond
	// One in roomEvery of them gets a room, and one in twinEvery has a twin in the vault.
	roomEvery = 5
	twinEvery = 4
	// faultPatience is how long a fault run waits for something that must happen.
	faultPatience = 5 * time.Minute
)

func TestFaultsOnSQLite(t *testing.T) {
	t.Parallel()
	file := filepath.Join(t.TempDir(), "pointbot.db")
	newFaultRun(t, 1, file, openSQLite(t, file)).play()
}

func TestFaultsOnPostgreSQL(t *testing.T) {
	t.Parallel()
	database := testbed.NewDatabase(t)
	newFaultRun(t, 1, database, openTables(t, "pgx", database)).play()
}

func TestFaultsOnThreeReplicas(t *testing.T) {
	t.Parallel()
	server := testbed.NewPostgres(t)
	database, err := server.NewDatabase(t.Context())
	testbed.Check(t, err)
	run := newFaultRun(t, 3, database, openTables(t, "pgx", database))
	run.midway = func() { testbed.Check(t, server.Restart(t.Context())) }
	run.play()
}

// openTables opens the bot's database for reading, with no connection kept
// between queries: the bot recovers from a crash alone.
func openTables(tb testing.TB, driver, name string) *sql.DB {
	tb.Helper()
	tables, err := sql.Open(driver, name)
	testbed.Check(tb, err)
	tables.SetMaxIdleConns(0)
	tb.Cleanup(func() { testbed.Check(tb, tables.Close()) })
	return tables
}

func openSQLite(tb testing.TB, file string) *sql.DB {
	tb.Helper()
	return openTables(tb, "sqlite", "file:"+file+"?mode=ro&_pragma=busy_timeout(10000)")
}

// pairs returns the rows of a query with two columns.
func pairs[V comparable](tb testing.TB, tables *sql.DB, query string) map[string]V {
	tb.Helper()
	rows, err := tables.Query(query)
	testbed.Check(tb, err)
	defer rows.Close()
	all := map[string]V{}
	for rows.Next() {
		var key string
		var value V
		testbed.Check(tb, rows.Scan(&key, &value))
		all[key] = value
	}
	testbed.Check(tb, rows.Err())
	return all
}

// faultRun has people work on a real Gitea while all that can go wrong does.
type faultRun struct {
	t     *testing.T
	scene *scene.Gitea
	proxy *testbed.Proxy
	team  *testbed.Team
	vault vault
	model *testbed.FakeOllama
	bots  []*testbed.Pointbot
	dice  *testbed.Dice
	// addresses are those of the bots.
	addresses []string
	tables    *sql.DB
	// midway is a further disaster, half way through the kills.
	midway func()

	// orphaned holds the leases that were out at a kill, and when that was.
	orphaned      map[string]time.Time
	slowestResume time.Duration
	modelHangs    atomic.Bool
	// retracted is how many issues cited the vault when it became private.
	retracted int
}

func newFaultRun(t *testing.T, replicas int, database string, tables *sql.DB) *faultRun {
	s := scene.NewGitea(t)
	run := &faultRun{t: t, scene: s, team: s.Team, tables: tables, midway: func() {}, orphaned: map[string]time.Time{}}
	run.dice = testbed.NewDice(*faultSeed, map[testbed.Fault]float64{
		testbed.ServerError: 0.02, testbed.Throttled: 0.003, testbed.LostReply: 0.15,
		testbed.Dropped: 0.25, testbed.Repeated: 0.2, testbed.Delayed: 0.3,
	})
	run.model = testbed.NewFakeOllama(t, func(api.ChatRequest) testbed.Reply {
		return testbed.Reply{
			Content: fmt.Sprintf(`{"points": %d}`, scale[rand.IntN(len(scale))]),
			Delay:   rand.N(200 * time.Millisecond),
		}
	})
	run.proxy = testbed.NewProxy(t, testbed.NewFaultProxy(t, s.URL, run.dice))
	var twins []string
	for serial := 0; serial < *faultIssues; serial += twinEvery {
		twins = append(twins, storyOf(serial, 0))
	}
	run.vault = newVault(t, s.Team, twins...)
	env := append(
		slices.Concat(s.Env(), run.vault.env()),
		"GITEA_URL="+run.proxy.URL,
		"OLLAMA_HOST="+run.model.URL,
		"POINTBOT_DATABASE="+database,
		"POINTBOT_ADMIN_TOKEN="+faultAdminToken,
		"POINTBOT_TIMEOUT=1h",
		"POINTBOT_MODEL_USE=always",
		fmt.Sprintf("POINTBOT_SWEEP=%ds", 1+*faultIssues/30),
	)
	for range replicas {
		bot := testbed.NewPointbot(t, env...)
		testbed.Check(t, bot.Start(t.Context()))
		run.bots = append(run.bots, bot)
		run.addresses = append(run.addresses, bot.URL)
	}
	s.Hook(testbed.NewRelay(t, run.dice, run.addresses...))
	return run
}

func (r *faultRun) play() {
	people := newPeople(r.t, r.team, r.addresses)
	citing := r.citeVault(people)
	began := time.Now()
	lives := make([]life, *faultIssues)
	var working errgroup.Group
	defer working.Wait() //nolint:errcheck // It is for a test that ends early.
	for i := range lives {
		working.Go(func() (err error) {
			time.Sleep(time.Duration(i) * issueEvery)
			live := people.live
			if i%roomEvery == roomEvery-1 {
				live = people.liveWithRoom
			}
			lives[i], err = live(rand.New(rand.NewPCG(*faultSeed, uint64(i))), i)
			return err
		})
	}
	busy := time.Duration(len(lives)) * issueEvery
	var duringHang life
	working.Go(func() (err error) {
		time.Sleep(busy / 4)
		duringHang, err = r.hangModel(people, busy/6)
		return err
	})
	working.Go(func() error {
		time.Sleep(busy * 2 / 3)
		return r.closeVault()
	})
	r.kill(busy)
	done := make(chan error, 1)
	go func() { done <- working.Wait() }()
	r.watchUntil(func() bool { return len(done) > 0 })
	testbed.Check(r.t, <-done)
	r.dice.Calm()
	r.settle()
	if left := r.vault.mentions(); left > 0 {
		r.t.Errorf("the private repository's issues are still named %d times", left)
	}
	lives = slices.Concat(lives, []life{citing, duringHang}, r.administer(people))

	outcomes := r.check(lives)
	r.t.Logf(
		"seed %d: %d issues and %d kills in %v; faults %v; commands %v; retracted on %d issues; slowest resume %v",
		*faultSeed,
		len(lives),
		*faultKills,
		time.Since(began).Round(time.Second),
		r.dice.Thrown(),
		outcomes,
		r.retracted,
		r.slowestResume.Round(100*time.Millisecond),
	)
	// The small runs share their cores with other tests, and are not timed.
	if *faultIssues >= fullSize && r.slowestResume > resumeWithin {
		r.t.Errorf("work that a killed process held waited %v", r.slowestResume)
	}
}

// citeVault opens an issue while the vault's are the only ones with points, and waits for the comment that cites them.
// Later comments cite them only if none of the team's own issues is more alike.
func (r *faultRun) citeVault(team people) life {
	const serial = 3000
	testbed.Eventually(r.t, "the vault's issues to be learned", func() bool {
		learned := pairs[string](r.t, r.tables, `SELECT id, project FROM examples`)
		return len(learned)*twinEvery >= *faultIssues
	})
	l, err := team.open(team.Member, serial, 0)
	testbed.Check(r.t, err)
	testbed.Eventually(r.t, "a comment that cites the vault", func() bool { return r.vault.mentions() > 0 })
	return l
}

// closeVault counts the issues that cite the vault, and makes it private.
func (r *faultRun) closeVault() error {
	query := fmt.Sprintf(`SELECT count(DISTINCT issue) FROM quotes WHERE quoted LIKE '%d/%%'`, r.vault.ID)
	var err error
	for began := time.Now(); time.Since(began) < faultPatience; time.Sleep(200 * time.Millisecond) {
		// The query fails while the database restarts.
		err = r.tables.QueryRow(query).Scan(&r.retracted)
		if err == nil {
			return r.vault.MakePrivate()
		}
	}
	return err
}

// kill spreads the kills over a time, each while some issue is being visited.
// Of several replicas, the last to be killed stays dead.
func (r *faultRun) kill(over time.Duration) {
	began := time.Now()
	for i := range *faultKills {
		due := began.Add(over * time.Duration(i+1) / time.Duration(*faultKills+1))
		r.watchUntil(func() bool {
			return time.Now().After(due) && (len(r.leases()) > len(r.orphaned) || time.Since(began) > over)
		})
		victim := r.bots[i%len(r.bots)]
		victim.Kill()
		for lease := range r.leases() {
			if _, known := r.orphaned[lease]; !known {
				r.orphaned[lease] = time.Now()
			}
		}
		if i+1 < *faultKills || len(r.bots) == 1 {
			testbed.Check(r.t, victim.Start(r.t.Context()))
		}
		if i+1 == (*faultKills+1)/2 {
			r.midway()
		}
	}
}

// leases returns the kind of each lease that holds work: "visit", or "turn" for a call of the model. A turn that has
// begun stands at the front of the line, in place 3, until a visit ends it. After that its lease holds nothing back.
func (r *faultRun) leases() map[string]string {
	const query = `
		SELECT lease, 'visit' FROM visits WHERE lease <> ''
		UNION ALL
		SELECT turn_lease, 'turn' FROM visits WHERE turn_lease <> '' AND turn_place = 3`
	return pairs[string](r.t, r.tables, query)
}

// watchUntil waits, and meanwhile notes how soon orphaned work is taken up.
func (r *faultRun) watchUntil(done func() bool) {
	for ; !done(); time.Sleep(200 * time.Millisecond) {
		if len(r.orphaned) == 0 {
			continue
		}
		leases := r.leases()
		for lease := range r.orphaned {
			// No caller is free to take a turn while the model hangs, so its time starts again afterwards.
			if leases[lease] == "turn" && r.modelHangs.Load() {
				r.orphaned[lease] = time.Now()
			}
		}
		maps.DeleteFunc(r.orphaned, func(lease string, killed time.Time) bool {
			r.slowestResume = max(r.slowestResume, time.Since(killed))
			return leases[lease] == ""
		})
	}
}

// settle waits until each project has had two sweeps in a row that ended with nothing to do.
func (r *faultRun) settle() {
	const isWaiting = `lane > 0 OR turn_since > 0`
	var progress map[string]int64
	sweeps := map[string][]int64{}
	progressed := time.Now()
	r.watchUntil(func() bool {
		now := pairs[int64](r.t, r.tables, `SELECT id, since + job + turn_place FROM visits WHERE `+isWaiting)
		waiting := pairs[string](
			r.t,
			r.tables,
			`SELECT v.id, coalesce(i.failure, '') FROM visits v LEFT JOIN issues i ON i.id = v.id WHERE `+isWaiting,
		)
		if !maps.Equal(now, progress) {
			progress = now
			progressed = time.Now()
			clear(sweeps)
		}
		if time.Since(progressed) > faultPatience {
			r.t.Fatalf("the bot is stuck after the sweeps %v, with these waiting: %v", sweeps, waiting)
		}
		for id, ended := range pairs[int64](r.t, r.tables, `SELECT id, failed_at FROM projects WHERE failure = ''`) {
			if ended > progressed.UnixNano() {
				sweeps[id] = slices.Compact(append(sweeps[id], ended))
			}
		}
		isSweptTwice := func(repo *testbed.Repo) bool { return len(sweeps[fmt.Sprint(repo.ID)]) >= 2 }
		return len(waiting) == 0 && isSweptTwice(r.team.Repo) && isSweptTwice(r.vault.Repo)
	})
}
