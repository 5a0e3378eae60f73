package learning

import (
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/internal/test/testbed"
)

// checkLikeFresh fails unless a History gives the same estimate and record as one that has just loaded the team.
func (f *fixture) checkLikeFresh(h *History, project projects.Project, after string) {
	f.tb.Helper()
	fresh := f.newHistory()
	got := f.size(f.ready(h, project))
	want := f.size(f.ready(fresh, project))
	if !reflect.DeepEqual(got, want) {
		f.tb.Fatalf("after %s the estimate is\n%+v\nand a fresh history's is\n%+v", after, got, want)
	}
	if diff := cmp.Diff(f.record(fresh, project).Scored, f.record(h, project).Scored); diff != "" {
		f.tb.Fatalf("after %s the record differs from a fresh history's:\n%s", after, diff)
	}
}

func (f *fixture) answer(id string, given points.Given, hasPoints bool) {
	f.tb.Helper()
	name, strategy := f.engine.Model()
	estimate := estimator.Estimate{Model: name, Strategy: strategy, ModelPoints: given}
	testbed.Check(f.tb, f.db.KeepAnswer(f.tb.Context(), store.Key{Tracker: "gitea", ID: id}, estimate, hasPoints))
}

func (f *fixture) teach(example store.Example) {
	f.tb.Helper()
	testbed.Check(f.tb, f.db.Teach(f.tb.Context(), example))
}

func (f *fixture) forget(id string) {
	f.tb.Helper()
	f.teach(store.Example{ID: store.Key{Tracker: "gitea", ID: id}})
}

// changeAtRandom changes one of 40 examples, many of which were created at the same time, or a project's visibility.
func (f *fixture) changeAtRandom(random *rand.Rand, all []projects.Project) {
	f.tb.Helper()
	number := random.IntN(40)
	id := fmt.Sprint("shop/web#", number)
	project := all[random.IntN(len(all))]
	switch random.IntN(8) {
	case 0:
		f.forget(id)
	case 1, 2:
		f.answer(id, points.Given(1+random.IntN(3)), random.IntN(2) == 0)
	case 3:
		f.meet(project.Name, random.IntN(2) == 0)
	case 4:
		f.teach(newExample(project, id, random.IntN(100), start.AddDate(0, 0, random.IntN(15))))
	default:
		f.teach(newExample(project, id, random.IntN(100), start.AddDate(0, 0, number/3)))
	}
}

func TestATeamThatStaysEqualsOneThatIsLoadedAgain(t *testing.T) {
	t.Parallel()
	databases := map[string]func(testing.TB) string{"SQLite": sqlite, "PostgreSQL": testbed.NewDatabase}
	for name, database := range databases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f := newFixture(t, database(t))
			all := []projects.Project{f.meet("shop/web", true), f.meet("shop/app", false), f.meet("acme/blog", true)}
			f.fill(all[0], 30)
			stays := f.newHistory()
			random := rand.New(rand.NewPCG(1, 2))
			const rounds = 60
			loaded := map[*estimator.History]bool{}
			for round := range rounds {
				for range 1 + random.IntN(3) {
					f.changeAtRandom(random, all)
				}
				project := f.directory.Get(all[0].Key())
				f.checkLikeFresh(stays, project, fmt.Sprint("round ", round))
				loaded[f.ready(stays, project).History] = true
			}
			if len(loaded) > rounds/3 {
				t.Errorf("the team that should stay was loaded %d times", len(loaded))
			}
		})
	}
}

func TestAnAnswerDoesNotReorderExamplesOfOneAge(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sqlite(t))
	project := f.meet("acme/blog", true)
	stays := f.newHistory()
	f.ready(stays, project)
	f.fill(project, 30)
	// The example is the first of its day, but now comes last among the changes.
	f.answer("acme/blog#27", 5, true)
	f.checkLikeFresh(stays, project, "an answer")
	scored := f.record(stays, project).Scored
	if last := scored[len(scored)-1].Issue.ID; last != "acme/blog#29" {
		t.Errorf("the newest example is %s", last)
	}
}

func TestATeamWithMoreExamplesThanAreHeldEqualsOneThatIsLoadedAgain(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	f := newFixture(t, sqlite(t))
	project := f.meet("acme/blog", true)
	f.fill(project, heldExamples-1)
	stays := f.newHistory()
	loaded := f.ready(stays, project).History

	for i := range 3 {
		f.teach(newExample(project, fmt.Sprint("new ", i), i, start.AddDate(10, 0, i)))
	}
	f.teach(newExample(project, "ancient", 1, start.AddDate(-1, 0, 0)))
	f.checkLikeFresh(stays, project, "new examples")
	if f.ready(stays, project).History != loaded {
		t.Error("new examples made the team load again")
	}

	f.forget("acme/blog#4000")
	f.checkLikeFresh(stays, project, "a deletion")
	f.teach(newExample(project, "acme/blog#4001", 1, start.AddDate(-2, 0, 0)))
	f.checkLikeFresh(stays, project, "an example became the oldest")
}

func TestTheTeamThatWasUsedLeastLatelyIsEvicted(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sqlite(t))
	h := f.newHistory()
	var all []projects.Project
	for _, name := range []string{"acme/a", "acme/b", "acme/c"} {
		project := f.meet(name, true)
		f.fill(project, 30)
		all = append(all, project)
	}
	f.ready(h, all[0])
	h.teams.maxBytes = h.teams.Values()[0].size() * 5 / 2
	for _, i := range []int{1, 0, 2} {
		f.ready(h, all[i])
	}
	if got := h.teams.Keys(); !slices.Equal(got, []string{all[0].History, all[2].History}) {
		t.Errorf("got the teams %v", got)
	}

	f.fill(all[2], 300)
	testbed.Check(t, h.CatchUp(t.Context()))
	if got := h.teams.Keys(); !slices.Equal(got, []string{all[2].History}) {
		t.Errorf("after one team outgrew the cache, got the teams %v", got)
	}
}

func TestHundredsOfSmallTeamsAllStay(t *testing.T) {
	t.Parallel()
	teams := newCache[*team](teamsBytes)
	project := projects.Project{}
	examples := make([]store.Example, 40)
	for i := range examples {
		examples[i] = newExample(project, fmt.Sprint(i), i, start)
	}
	for i := range 300 {
		teams.Add(fmt.Sprint(i), newTeam(nil, examples))
		teams.trim()
	}
	if teams.Len() != 300 {
		t.Errorf("%d of 300 teams stayed", teams.Len())
	}
}

func TestAnEstimateOutlivesItsTeamsEviction(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sqlite(t))
	h := f.newHistory()
	h.teams.maxBytes = 0
	project := f.meet("acme/blog", true)
	f.fill(project, 30)
	request := f.ready(h, project)
	want := f.size(request)

	release := f.model.Hold()
	estimates := make(chan estimator.Estimate)
	go func() { estimates <- f.size(request) }()
	f.model.AwaitRequests(2)
	f.ready(h, f.meet("acme/other", true))
	release()
	got := <-estimates
	if h.isHeld(project) || len(got.Similar) == 0 || !reflect.DeepEqual(got, want) {
		t.Errorf("the team is held: %t. Got\n%+v\nwant\n%+v", h.isHeld(project), got, want)
	}
}

func TestARecordLoadsAnEvictedTeamOnlyAfterAChange(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sqlite(t))
	h := f.newHistory()
	h.teams.maxBytes = 0
	project := f.meet("acme/blog", true)
	other := f.meet("acme/other", true)
	f.fill(project, 30)
	f.record(h, project)

	changes := []struct {
		name   string
		change func()
		loads  bool
	}{
		{"another team's example", func() { f.teach(newExample(other, "new", 1, start)) }, false},
		{"other points", func() { f.teach(newExample(project, "acme/blog#20", 3, start)) }, true},
		{"a deletion", func() { f.forget("acme/blog#21") }, true},
		{"a move to another team", func() { f.teach(newExample(other, "acme/blog#22", 22, start)) }, true},
		{"an answer", func() { f.answer("acme/blog#23", 8, true) }, true},
	}
	for _, c := range changes {
		f.ready(h, other)
		c.change()
		got := f.record(h, project)
		if h.isHeld(project) != c.loads {
			t.Errorf("after %s, the team was loaded: %t", c.name, !c.loads)
		}
		if !reflect.DeepEqual(got, f.record(f.newHistory(), project)) {
			t.Errorf("after %s, the record differs from a fresh history's", c.name)
		}
	}
}

func TestBackgroundWorkLoadsNoTeamThatHasNothingToTry(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sqlite(t))
	web := f.meet("shop/web", true)
	f.fill(web, 9)
	// The examples of shop/app have no answers, but they are not among the team's latest.
	f.fill(f.meet("shop/app", true), 2)
	untitled := newExample(web, "untitled", 0, start.AddDate(1, 0, 0))
	untitled.Story.Title = ""
	f.teach(untitled)

	const latest = 4
	trials := 0
	for h := f.newHistory(); ; trials++ {
		trial, err := h.TryOne(t.Context(), web, latest)
		testbed.Check(t, err)
		if trial == nil {
			break
		}
	}
	h := f.newHistory()
	_, err := h.TryOne(t.Context(), web, latest)
	testbed.Check(t, err)
	testbed.Check(t, h.CatchUp(t.Context()))
	if trials != latest-1 || h.teams.Len() > 0 {
		t.Errorf("made %d trials, and then loaded %d teams", trials, h.teams.Len())
	}
}

func TestATeamMayHaveMoreThanAThousandProjects(t *testing.T) {
	t.Parallel()
	f := newFixture(t, sqlite(t))
	project := f.meet("shop/web", true)
	f.fill(project, 3)
	team := []store.Key{project.Key(), {Tracker: "jira", ID: "1"}}
	for i := range 1500 {
		team = append(team, store.Key{Tracker: "gitea", ID: fmt.Sprint(i)})
	}
	newest, err := f.db.NewestExamples(t.Context(), store.Model{}, team, 2)
	testbed.Check(t, err)
	if len(newest) != 2 || newest[0].Key != "shop/web#1" {
		t.Errorf("got %+v", newest)
	}
}
