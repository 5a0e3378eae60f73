package contract

import (
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
	"pointbot/trackers"
)

// inbox receives webhooks and keeps their events. It also checks that the adapter refuses a forged copy of each.
type inbox struct {
	suite  suite
	mu     sync.Mutex
	events []trackers.Event
}

func (in *inbox) ServeHTTP(_ http.ResponseWriter, request *http.Request) {
	s := in.suite
	body, err := io.ReadAll(request.Body)
	if err != nil {
		return
	}
	_, err = s.Tracker.Event(request, append(slices.Clone(body), ' '))
	s.fails("a changed body", err, trackers.ErrUnsigned)
	_, err = s.Tracker.Event(httptest.NewRequest(http.MethodPost, "/", nil), body)
	s.fails("no signature", err, trackers.ErrUnsigned)
	_, err = s.Locked.Event(request, body)
	s.fails("no secret", err, trackers.ErrNoWebhooks)
	event, err := s.Tracker.Event(request, body)
	s.fails("a real webhook", err, nil)
	in.mu.Lock()
	defer in.mu.Unlock()
	in.events = append(in.events, event)
}

// await waits for an event of a kind about an issue. It removes that event and all earlier ones from the inbox.
func (in *inbox) await(kind trackers.EventKind, issue scene.Issue) trackers.Event {
	in.suite.Helper()
	wanted := func(e trackers.Event) bool { return e.Kind == kind && e.IssueID == issue.ID() }
	var event trackers.Event
	testbed.Eventually(in.suite.T, "an event of the kind "+string(kind), func() bool {
		in.mu.Lock()
		defer in.mu.Unlock()
		at := slices.IndexFunc(in.events, wanted)
		if at < 0 {
			return false
		}
		event = in.events[at]
		in.events = in.events[at+1:]
		return true
	})
	return event
}

func (s suite) webhooks() {
	in := &inbox{suite: s}
	server := httptest.NewServer(in)
	defer server.Close()
	s.Scene.Hook(server.URL)

	opened := s.open()
	event := in.await(trackers.Opened, opened)
	equal(s, "project", event.Project, s.project())
	if event.Delivery == "" || event.At.Before(s.read(opened).Created) {
		s.Errorf("the event is %+v", event)
	}
	opened.Edit("Export refunds", "")
	in.await(trackers.Changed, opened)
	opened.SetPoints(3)
	in.await(trackers.Changed, opened)
	opened.Close()
	in.await(trackers.Changed, opened)
	opened.Assign()
	in.await(trackers.Assigned, opened)

	id := opened.Comment(scene.Stranger, "/estimate cot")
	event = in.await(trackers.Commented, opened)
	equal(s, "the event's note", event.Note, s.read(opened).Notes[0])
	if event.Note.ID != id || event.Note.Body != "/estimate cot" || event.Rights == trackers.Editor {
		s.Errorf("a stranger's comment came as %+v", event)
	}
	opened.Delete()
	in.await(trackers.Deleted, opened)
}
