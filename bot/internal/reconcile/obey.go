package reconcile

import (
	"maps"
	"slices"
	"time"

	"pointbot/bot/internal/command"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

// Order is a command as somebody gave it.
type Order struct {
	command.Command
	NoteID string          `json:"note_id"`
	By     trackers.User   `json:"by"`
	At     time.Time       `json:"at"`
	Rights trackers.Rights `json:"rights,omitempty"`
}

// OrderIn returns the command in a comment. The bot's own comment holds none.
func OrderIn(note trackers.Note) (Order, bool) {
	if note.Marker != "" {
		return Order{}, false
	}
	parsed, ok := command.Parse(note.Body)
	return Order{Command: parsed, NoteID: note.ID, By: note.Author, At: note.Created}, ok
}

// Outcome is what became of an Order.
type Outcome string

// The outcomes.
const (
	Ran        Outcome = "ran"
	Refused    Outcome = "refused"
	Superseded Outcome = "superseded"
	// Ignored orders get no answer at all.
	Ignored Outcome = "ignored"
)

// Ask is a wish to see an estimate.
type Ask struct {
	By trackers.User `json:"by"`
	// Fresh asks for a new estimate even if the story is unchanged.
	Fresh    bool               `json:"fresh,omitempty"`
	Strategy estimator.Strategy `json:"strategy,omitempty"`
	Split    bool               `json:"split,omitempty"`
}

// Reply is an answer to a command, within the comment.
type Reply string

// The replies.
const (
	HelpReply       Reply = "help"
	NotAllowedReply Reply = "not-allowed"
	NoEstimateReply Reply = "no-estimate"
	TooManyReply    Reply = "too-many"
	NoSplitReply    Reply = "no-split"
)

// Obey applies an order whose Rights are known.
func (s *State) Obey(order Order, issue trackers.Issue, setting Setting) Outcome {
	editor := order.Rights == trackers.Editor
	switch {
	case !order.At.After(s.Recovered) || !order.For(setting.Self.Login, setting.Self.ID):
		return Ignored
	case !editor && order.By.ID != issue.Author.ID:
		return Refused
	case !editor && order.Action.SetsPoints():
		s.Say(NotAllowedReply)
		return Refused
	case order.Action.SetsPoints() && order.At.Before(s.Ledger.Changed):
		return Superseded
	case issue.Closed && !order.Action.SetsPoints() && order.Action != command.Help:
		return Refused
	}
	if order.At.After(s.LastCommand) {
		s.LastCommand = order.At
	}
	s.NoComment = false
	s.Say("")
	switch order.Action {
	case command.Help:
		s.Say(HelpReply)
	case command.Set:
		s.choose(order.Points, order.At, issue)
	case command.Accept:
		return s.accept(order.At, issue)
	case command.Estimate, command.Explain, command.Split:
		s.ask(order)
	}
	return Ran
}

// Say puts a reply into the comment.
func (s *State) Say(reply Reply) {
	s.Reply = reply
	s.Revision++
}

func (s *State) accept(at time.Time, issue trackers.Issue) Outcome {
	estimate := s.Estimates.Shown
	if estimate == nil {
		estimate = s.Estimates.Latest
	}
	if !estimate.real() {
		s.Say(NoEstimateReply)
		return Refused
	}
	s.Revealed = true
	s.choose(estimate.Points, at, issue)
	s.Score = Score{Points: estimate.Points, Confidence: estimate.Confidence}
	return Ran
}

func (s *State) choose(given points.Points, at time.Time, issue trackers.Issue) {
	mark := trackers.Mark{Slot: trackers.PointsLabel, Value: given.String()}
	if slices.Contains(issue.Fields, trackers.PointsField) {
		mark.Slot = trackers.PointsField
	}
	before := s.Ledger.Team
	s.Ledger.Team, s.Ledger.Changed = &Choice{Mark: mark, Source: ByCommand, Unwritten: true}, at
	s.MarksDue, s.Display.Asked, s.Advice = true, true, ""
	if valueOf(before) != mark.Value {
		s.score()
	}
}

func (s *State) ask(order Order) {
	if s.Ask == nil {
		s.Ask = &Ask{}
	}
	s.Ask.By = order.By
	switch order.Action {
	case command.Explain:
		s.Display.Explained = true
	case command.Split:
		s.Ask.Split = true
	default:
		s.Ask.Fresh, s.Ask.Strategy = true, order.Strategy
		maps.DeleteFunc(s.Ledger.Off, func(_ trackers.Slot, emptied time.Time) bool { return !emptied.After(order.At) })
	}
}
