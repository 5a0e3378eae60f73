package learning

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/test/testbed"
)

// drawn returns a number below limit that depends only on an issue's number and on what it is drawn for.
func drawn(number int, purpose uint64, limit int) int {
	return rand.New(rand.NewPCG(uint64(number), purpose)).IntN(limit)
}

// madeUpPoints are the team's for an issue. Its kind tells the history about half of them, and chance does the rest.
func madeUpPoints(number int) points.Given { return points.Scale{}.At(number%3 + drawn(number, 1, 3)) }

func randomPoints(number int) points.Given { return points.Scale{}.At(drawn(number, 2, 6)) }

// madeUpIssues returns issues of the player's team with the numbers from first up to end, one for each day.
func madeUpIssues(first, end int) []store.Example {
	kinds := []string{"Fix a typo", "Export a list", "Integrate a provider"}
	var issues []store.Example
	for number := first; number < end; number++ {
		title := fmt.Sprintf("%s no%d", kinds[number%3], number)
		id := strconv.Itoa(number)
		issues = append(issues, store.Example{
			ID:      store.Key{Tracker: "gitea", ID: id},
			Project: "team",
			Key:     id,
			Example: reconcile.NewExample(story.Story{Title: title}, madeUpPoints(number), start.AddDate(0, 0, number)),
		})
	}
	return issues
}

var issueNumber = regexp.MustCompile(` no(\d+)`)

// playUselessModel imports 100 issues and tries a model on them. It answers at random until turnsGood is set.
func playUselessModel(t *testing.T, use policy.ModelUse) (p *player, turnsGood *atomic.Bool) {
	t.Helper()
	turnsGood = &atomic.Bool{}
	p = newPlayer(t, use, func(prompt string) points.Given {
		number, _ := strconv.Atoi(issueNumber.FindStringSubmatch(prompt)[1]) // The pattern admits only digits.
		if turnsGood.Load() {
			return madeUpPoints(number)
		}
		return randomPoints(number)
	})
	p.teach(madeUpIssues(0, 100)...)
	if worth := p.worth(); !worth.AddsNothing() || p.calls() != trialsOfPlayer {
		t.Fatalf("after %d trials: %s", p.calls(), worth.Sentence())
	}
	return p, turnsGood
}

func TestAUselessModelGetsAtMostAFifthOfTheCallsUntilItTurnsGood(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	for name, anchored := range map[string]bool{"blind points": false, "points set after seeing the estimate": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, turnsGood := playUselessModel(t, policy.WhenUseful)
			issues := madeUpIssues(100, 650)
			for _, issue := range issues {
				issue.Anchored = anchored
			}

			// After this many issues, the first trials are no longer among the 200 of the team's record.
			const useless = 250
			calls := p.play(issues[:useless]...)
			if calls > useless/5 || calls < useless/20 {
				t.Errorf("the model got %d calls for %d issues", calls, useless)
			}

			turnsGood.Store(true)
			untilBack := p.playUntilBack(issues[useless:])
			t.Logf("%d calls for %d issues, and back after %d more", calls, useless, untilBack)
		})
	}
}

func TestAUselessModelIsStillAskedIfTheSettingSaysSo(t *testing.T) {
	t.Parallel()
	p, _ := playUselessModel(t, policy.Always)
	if calls := p.play(madeUpIssues(100, 120)...); calls != 20 {
		t.Errorf("the model got %d calls for 20 issues", calls)
	}
	if worth := p.worth(); worth.Spared || !strings.Contains(worth.Sentence(), "POINTBOT_MODEL_USE=when-useful") {
		t.Error(worth.Sentence())
	}
}

func TestTheVerdictOutlastsARestartButNotAChangeOfModelOrStrategy(t *testing.T) {
	t.Parallel()
	p, _ := playUselessModel(t, policy.WhenUseful)
	issues := madeUpIssues(100, 120)
	unsampled := issues[slices.IndexFunc(issues, func(issue store.Example) bool { return !InSample(issue.ID) })]
	for _, c := range []struct {
		options estimator.Options
		spared  bool
	}{
		{estimator.Options{Model: "another", Strategy: estimator.ZeroShot}, false},
		{estimator.Options{Model: "scripted", Strategy: estimator.ChainOfThought}, false},
		{estimator.Options{Model: estimator.NoModel}, false},
		{estimator.Options{Model: "scripted", Strategy: estimator.ZeroShot}, true},
	} {
		p.restart(c.options)
		if got := p.spares(unsampled.ID); got != c.spared {
			t.Errorf("%s with %s is spared: %v", c.options.Model, c.options.Strategy, got)
		}
	}
}

func TestTheSearchForATrialDoesNotLoadATeamWhoseModelIsSpared(t *testing.T) {
	t.Parallel()
	p, _ := playUselessModel(t, policy.WhenUseful)
	p.teach(madeUpIssues(100, 300)...)
	if trials := p.calls() - trialsOfPlayer; trials == 0 || trials > trialsOfPlayer/5 {
		t.Errorf("a second import caused %d trials", trials)
	}

	p.restart(estimator.Options{Model: "scripted", Strategy: estimator.ZeroShot})
	p.teach()
	if p.history.teams.Len() > 0 {
		t.Error("the team was loaded")
	}
}

func TestASkippedTrialChangesNeitherAnAnswerNorTheCostOfOne(t *testing.T) {
	t.Parallel()
	p, _ := playUselessModel(t, policy.WhenUseful)
	before := p.worth()
	for _, issue := range madeUpIssues(0, 100) {
		testbed.Check(t, p.db.SkipAnswer(t.Context(), before.Model, issue.ID))
	}
	p.restart(estimator.Options{Model: "scripted", Strategy: estimator.ZeroShot})
	if after := p.worth(); after != before {
		t.Errorf("got %+v, want %+v", after, before)
	}
}

func TestTheSampleIsATenthOfAnyPatternOfIDs(t *testing.T) {
	t.Parallel()
	for _, stride := range []int{1, 2, 5, 10, 256, 1000} {
		sampled := 0
		for i := range 10_000 {
			if InSample(store.Key{Tracker: "jira", ID: strconv.Itoa(10_000 + i*stride)}) {
				sampled++
			}
		}
		if sampled < 900 || sampled > 1100 {
			t.Errorf("of 10,000 ids that are %d apart, %d are in the sample", stride, sampled)
		}
	}
}
