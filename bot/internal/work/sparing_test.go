package work_test

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/ollama/ollama/api"

	"pointbot/bot/internal/learning"
	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/rig"
	"pointbot/bot/internal/schedule"
	"pointbot/bot/internal/store"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

const notAsked = "the model was not asked"

// dismissModel gives the team a history, and has the model add nothing on it by always answering 21.
func dismissModel(r *rig.Rig) {
	r.T.Helper()
	const issues = 45
	r.Teach(issues)
	r.Answer(21)
	project := r.Served(r.Scene)
	for range issues {
		_, err := r.History.TryOne(r.T.Context(), project, issues)
		testbed.Check(r.T, err)
	}
}

// openUnsampled opens an issue that a spared model is not asked about, and does no work. Those that it would be asked
// about are closed at once.
func openUnsampled(r *rig.Rig) rig.Issue {
	for {
		issue := r.Wrap(r.OpenWith(maintainer, familiarStory, memory.Details{}))
		if !learning.InSample(issue.Stored) {
			return issue
		}
		issue.Close()
	}
}

// callsDuring returns how many calls the model gets while something is done.
func callsDuring(r *rig.Rig, do func()) int {
	before := len(r.Model.Requests())
	do()
	return len(r.Model.Requests()) - before
}

func TestAModelThatAddsNothingIsAskedOnlyAboutTheSample(t *testing.T) {
	rig.Each(t, func(t *testing.T, r *rig.Rig) {
		dismissModel(r)
		var issues []rig.Issue
		sampled := 0
		calls := callsDuring(r, func() {
			for range 40 {
				issues = append(issues, r.Wrap(r.OpenWith(maintainer, familiarStory, memory.Details{})))
			}
			r.Settle()
		})
		for _, issue := range issues {
			isSampled := learning.InSample(issue.Stored)
			if isSampled {
				sampled++
			}
			if issue.Look().Points != 8 || strings.Contains(issue.Text(), notAsked) == isSampled {
				t.Errorf("an issue that is in the sample (%v) has %+v", isSampled, issue.Look())
			}
		}
		if calls != sampled || calls == 0 || calls > len(issues)/5 {
			t.Errorf("the model got %d calls for %d issues, of which %d are in the sample", calls, len(issues), sampled)
		}

		r.Restart()
		calls = callsDuring(r, func() {
			for _, issue := range issues {
				issue.Edit(familiarStory.Title, "Customers want to pay by card.")
			}
			r.Settle()
		})
		if calls != sampled {
			t.Errorf("after a restart and an edit of each issue, the model got %d calls, want %d", calls, sampled)
		}
	})
}

func TestWithModelUseAlwaysTheModelIsNotSpared(t *testing.T) {
	t.Parallel()
	r := rig.New(t, "MODEL_USE=always")
	dismissModel(r)
	issue := openUnsampled(r)
	if calls := callsDuring(r, r.Settle); calls != 1 {
		t.Errorf("the model got %d calls", calls)
	}
	r.Holds(issue.Text(), "pointbot with scripted", "!"+notAsked)
}

func TestACommandAsksASparedModel(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	dismissModel(r)
	r.Model.SetScript(func(request api.ChatRequest) testbed.Reply {
		if strings.Contains(string(request.Format), "items") {
			return modelSplits(request)
		}
		return testbed.Reply{Content: `{"points": 21}`}
	})
	for command, want := range map[string]string{
		"/estimate":         "",
		"/estimate explain": "The model, scripted, said 21",
		"/estimate split":   "Write the rows",
	} {
		issue := openUnsampled(r)
		r.Settle()
		r.Holds(issue.Text(), notAsked)
		_, reply := issue.Say(maintainer, command)
		r.Holds(reply, want)
		r.Holds(issue.Text(), "pointbot with scripted", "!"+notAsked)
	}
}

func TestExplainAsksASparedModelAfterTheDatabaseIsLost(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	dismissModel(r)
	issue := openUnsampled(r)
	r.Settle()
	r.LoseDatabase()
	_, reply := issue.Say(maintainer, "/estimate explain")
	r.Holds(reply, "The model, scripted, said 21")
}

func TestACommandThatComesDuringASparedEstimateWaitsInLineForTheModel(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	dismissModel(r)
	issue := openUnsampled(r)
	commented := false
	r.Intercept(func(call memory.Call, do func() error) error {
		err := do()
		if call.Method == memory.Issue && call.IssueID == issue.ID() && !commented {
			commented = true
			issue.Comment(maintainer, "/estimate")
		}
		return err
	})
	if calls := callsDuring(r, func() { r.RunJobs() }); calls != 0 {
		t.Errorf("a job that had no room for a call made %d", calls)
	}
	r.Settle()
	r.Holds(issue.Text(), "pointbot with scripted", "!"+notAsked)
}

func TestASparedEstimateHasNothingToDoWithTheModelsServer(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	dismissModel(r)
	asked := openUnsampled(r)
	r.Model.Down()
	asked.Comment(maintainer, "/estimate")
	r.Work()

	spared := openUnsampled(r)
	r.Work()
	r.Holds(spared.Text(), "8 points", notAsked, "!placeholder", "!history alone, because")
	if r.ModelDownFor() == 0 {
		t.Error("the model's server counts as up")
	}

	r.Model.Up()
	r.Pass(time.Hour)
	if calls := callsDuring(r, r.Settle); calls != 1 {
		t.Errorf("the model got %d calls when it was back, want only the command's", calls)
	}
}

func TestTheLimitsOnCallsLeaveSparedEstimatesAlone(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	dismissModel(r)
	issue := openUnsampled(r)
	r.Settle()
	if counted := r.Count(`SELECT count(*) FROM calls`); counted != 0 {
		t.Errorf("%d calls count against the limits", counted)
	}

	for range 50 {
		testbed.Check(t, r.Store.Spend(t.Context(), store.Spending{Issue: issue.Stored}))
	}
	issue.Edit("Fix a typo in the footer", "")
	r.Settle()
	r.Holds(issue.Text(), "1 point", notAsked)
}

func TestABackfillAndARoomSpareTheModel(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	dismissModel(r)
	r.Deaf = true
	backfilled := openUnsampled(r)
	inRoom := openUnsampled(r)
	calls := callsDuring(r, func() {
		_, err := r.Queue.VisitNow(t.Context(), backfilled.Stored, r.Info().ID, reconcile.Backfill)
		testbed.Check(t, err)
		hint := store.Hint{Issue: inRoom.Stored, Lane: schedule.CommandLane, Project: r.Info()}
		hint.Quiet = true
		testbed.Check(t, r.Queue.Add(t.Context(), hint))
		r.Settle()
	})
	if calls != 0 || backfilled.Look().Points != 8 || inRoom.Row().Points != 8 {
		t.Errorf("%d calls gave %+v and %+v", calls, backfilled.Row(), inRoom.Row())
	}
}

func TestALackOfCreditLosesNeitherAnEstimateNorATrial(t *testing.T) {
	t.Parallel()
	r := rig.New(t)
	r.Teach(1)
	r.Model.SetScript(func(api.ChatRequest) testbed.Reply {
		return testbed.Reply{Status: http.StatusBadRequest, Error: "Your credit balance is too low"}
	})
	issue := r.Wrap(r.OpenWith(scene.Maintainer, rig.Export, memory.Details{}))
	for range 5 {
		r.Work()
		_, err := r.Queue.Try(t.Context())
		testbed.Check(t, err)
		r.Pass(time.Hour)
	}
	r.Holds(issue.Text(), "out of credit")

	r.Answer(5)
	r.Settle()
	r.Holds(issue.Text(), "pointbot with scripted", "!out of credit")
	trial, err := r.Queue.Try(t.Context())
	testbed.Check(t, err)
	r.Holds(fmt.Sprintf("%+v", trial), "ModelPoints:5")
}
