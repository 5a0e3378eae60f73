package outlooks_test

import (
	"errors"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"time"

	"pointbot/bot/internal/outlooks"
	"pointbot/bot/internal/store"
	"pointbot/internal/test/testbed"
)

// withRisk returns a milestone whose message waits to be posted.
func (w *world) withRisk() *milestone {
	m := w.newMilestone(w.Scene, "2.0", 52*week)
	w.hears()
	m.swamp()
	w.look()
	return m
}

func (w *world) wantRequests(want int) {
	w.T.Helper()
	w.post()
	if got := w.channel.Requests(); got != want {
		w.T.Fatalf("there were %d requests, want %d", got, want)
	}
}

func TestMessagesWaitInOrderForAServerThatIsDown(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, w *world) {
		m := w.withRisk()
		w.channel.SetTrouble(testbed.ChatAnswer(http.StatusTooManyRequests, "", "Retry-After", "3000"))
		w.wantRequests(1)
		for _, issue := range m.issues[2:] {
			issue.MoveTo("")
		}
		w.look()
		w.Restart()
		w.wantRequests(1)

		w.channel.SetTrouble(func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) })
		w.Pass(time.Hour)
		w.wantRequests(2)
		w.channel.SetTrouble(nil)
		w.Pass(3 * day)
		w.wantRequests(4)
		messages := w.channel.Messages()
		w.Holds(messages[0], "This is from 2 March", "is at risk")
		w.Holds(messages[1], "is back on track")
		if w.Count(`SELECT count(*) FROM messages`) > 0 {
			t.Error("a message that was posted is kept")
		}
	})
}

func TestARefusedMessageWaitsForANewAddressWhichIsWrittenNowhere(t *testing.T) {
	w := newWorld(t)
	w.withRisk()
	w.channel.SetTrouble(testbed.ChatAnswer(http.StatusNotFound, "Nothing is at "+w.channel.URL))
	w.wantRequests(1)
	w.Pass(50 * time.Minute)
	w.wantRequests(1)

	w.Holds(w.Output.String(), "level=ERROR", "check POINTBOT_NOTIFY", "answered 404", "!"+testbed.ChatSecret)
	metrics := httptest.NewRecorder()
	w.Metrics.Handler().ServeHTTP(metrics, httptest.NewRequest(http.MethodGet, "/metrics", nil))
	w.Holds(metrics.Body.String(), `chat_posts_total{outcome="refused"} 1`, "chat_messages_waiting 1")
	messages, err := w.Store.Messages(t.Context())
	if err != nil || !messages[0].IsRefused || strings.Contains(messages[0].Failure, testbed.ChatSecret) {
		t.Errorf("the messages are %+v, %v", messages, err)
	}

	fixed := testbed.NewFakeChat(t)
	w.Restart("NOTIFY=" + fixed.URL)
	testbed.Check(t, w.Store.RetryRefusedMessages(t.Context(), w.Now()))
	w.post()
	w.heardIn(fixed, "is at risk")
}

func TestARefusedMessageHoldsUpNoOtherGroupsAndIsGivenUpInTheEnd(t *testing.T) {
	w := newWorld(t)
	w.withRisk()
	w.channel.SetTrouble(testbed.ChatAnswer(http.StatusBadRequest, "invalid_payload"))
	w.wantRequests(1)
	w.channel.SetTrouble(nil)
	w.newMilestone(w.Scene, "2.1", day).swamp()
	w.hears("“2.1”")

	w.Pass(31 * day)
	testbed.Check(t, w.Queue.Tidy(t.Context()))
	w.wantRequests(2)
	w.Holds(w.Output.String(), "gave up chat messages")
}

func TestAWaitingMessageIsDroppedInShadowMode(t *testing.T) {
	w := newWorld(t)
	w.withRisk()
	w.Restart("MODE=shadow")
	w.wantRequests(0)
	w.Pass(15 * time.Minute)
	w.wantRequests(0)
	w.Restart("MODE=write")
	w.hears()
}

func TestAWaitingMessageOfATeamIsDroppedOnceItsChannelsPart(t *testing.T) {
	w := newWorld(t, "TEAMS=core=*/*")
	w.newProject("acme/b")
	w.withRisk()
	w.Restart("NOTIFY=" + w.channel.URL + ",acme/b=none")
	w.wantRequests(0)
	w.Pass(15 * time.Minute)
	w.wantRequests(0)
	w.Holds(w.Output.String(), "dropped a chat message")
}

func TestAReplicaWithOlderSettingsNeitherLosesNorRepeatsAMessage(t *testing.T) {
	for name, older := range map[string]func(address string) string{
		"no address":     func(string) string { return "NOTIFY=" },
		"shadow mode":    func(string) string { return "MODE=shadow" },
		"a part of them": func(address string) string { return "NOTIFY=" + address + ",acme/b=none" },
	} {
		t.Run(name, func(t *testing.T) {
			w := newWorld(t, "TEAMS=core=*/*")
			w.newProject("acme/b")
			w.newMilestone(w.Scene, "2.0", day).swamp()
			w.look()
			w.Restart(older(w.channel.URL))
			w.Pass(10 * time.Minute)
			w.hears()
			w.Restart("NOTIFY="+w.channel.URL, "MODE=write")
			w.hears("is at risk")
		})
	}
}

func TestProjectsAreNotReadAgainWhileNoMessageIsDue(t *testing.T) {
	w := newWorld(t)
	w.withRisk()
	w.channel.SetTrouble(testbed.ChatAnswer(http.StatusNotFound, ""))
	w.wantRequests(1)
	unread, err := w.Store.Meet(t.Context(), w.Tracker().Name(), w.NewProject("acme/b").Info(), w.Now())
	testbed.Check(t, err)
	w.wantRequests(1)
	if w.Projects.Get(unread.Key()).Name == unread.Name {
		t.Error("the projects were read")
	}
}

func TestALookThatStalledDoesNotEndTheOneThatTookOver(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, w *world) {
		stalled, err := w.Store.LeaseLook(t.Context())
		testbed.Check(t, err)
		w.Pass(time.Minute)
		next, err := w.Store.LeaseLook(t.Context())
		testbed.Check(t, err)
		if err := stalled.Renew(t.Context()); !errors.Is(err, store.ErrLeaseLost) {
			t.Errorf("renewing the lost lease gave %v", err)
		}
		testbed.Check(t, w.Store.EndLook(t.Context(), stalled))
		if err := w.Queue.Look(t.Context()); !errors.Is(err, store.ErrTaken) {
			t.Errorf("a third look gave %v", err)
		}
		testbed.Check(t, w.Store.EndLook(t.Context(), next))
		testbed.Check(t, w.Queue.Look(t.Context()))
	})
}

func TestProcessesThatWorkAtOnceMakeAndPostAMessageOnce(t *testing.T) {
	onBothDatabases(t, func(t *testing.T, w *world) {
		m := w.newMilestone(w.Scene, "2.0", 52*week)
		w.hears()
		m.swamp()
		w.Sweep()
		// These looks take no lease, like that of a process which stalled until its lease ran out.
		keeper := outlooks.Keeper{Store: w.Store, Projects: w.Projects, Records: w.Records, Trackers: w.Trackers}
		var processes sync.WaitGroup
		for range 4 {
			processes.Go(func() {
				for range 5 {
					lookErr := keeper.Look(t.Context())
					_, postErr := w.Queue.Post(t.Context())
					if err := errors.Join(lookErr, postErr); err != nil {
						t.Error(err)
					}
				}
			})
		}
		processes.Wait()
		w.hears("is at risk")
	})
}

func TestAMessageOfAKilledProcessIsPostedByAnother(t *testing.T) {
	w := newWorld(t)
	w.withRisk()
	messages, err := w.Store.Messages(t.Context())
	testbed.Check(t, err)
	_, err = w.Store.ClaimMessage(t.Context(), messages[0], w.Now().Add(time.Minute))
	testbed.Check(t, err)
	if _, err := w.Store.ClaimMessage(t.Context(), messages[0], w.Now()); !errors.Is(err, store.ErrTaken) {
		t.Errorf("a second claim gave %v", err)
	}
	w.wantRequests(0)
	w.Pass(time.Minute)
	w.wantRequests(1)
}
