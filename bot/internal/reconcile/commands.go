package reconcile

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"pointbot/bot/internal/command"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/points"
	"pointbot/trackers"
)

// Command is what somebody asked of the bot at one time, in a comment or on a
// page.
type Command struct {
	command.Command
	// More are the comment's further commands.
	More []command.Command
	// ID is the comment's, or else any that is unique within the issue.
	ID string
	// OnPage says that there is no comment to answer.
	OnPage bool
	By     trackers.User
	At     time.Time
	Rights trackers.Rights
	// Vote is the middle of the votes that were cast before the bot's number was shown.
	Vote points.Given
	// Outcome is empty until it has run.
	Outcome Outcome

	// editedAt is set where it was refused once, and its comment has been edited since.
	editedAt time.Time
}

// CommandIn returns the command in a comment. The bot's own comments hold none.
func CommandIn(note trackers.Note) (Command, bool) {
	if note.Marker != "" {
		return Command{}, false
	}
	parsed := command.Parse(note.Body)
	if len(parsed) == 0 {
		return Command{}, false
	}
	return Command{Command: parsed[0], More: parsed[1:], ID: note.ID, By: note.Author, At: note.Created}, true
}

func (c Command) lines() []command.Command { return append([]command.Command{c.Command}, c.More...) }

// Outcome is what became of a Command.
type Outcome string

// The outcomes.
const (
	Ran Outcome = "ran"
	// Refused commands run if their comment is edited. No others do.
	Refused    Outcome = "refused"
	Superseded Outcome = "superseded"
	// Ignored commands get no answer at all.
	Ignored Outcome = "ignored"
	// Edited is for a comment that was first seen after an edit.
	Edited Outcome = "edited"
)

// commandState is the part of the State that is about commands.
type commandState struct {
	// Request is what commands have asked for and not yet got.
	Request *request
	// Replies have yet to be given.
	Replies []Reply
	// Last is the time of the latest command that was run.
	Last time.Time
	// Recovered is the Last of a marker that was newer than the database.
	// Commands up to then have run, though they are not on record.
	Recovered time.Time
	// LimitTold is when a reply last said that the issue was over a limit.
	LimitTold time.Time
}

// request is a wish to see an estimate.
type request struct {
	By trackers.User
	// Fresh asks for a new estimate even if the story is unchanged.
	Fresh    bool
	Strategy estimator.Strategy
	Split    bool
}

// commandsPerMinute is how many commands one issue takes from those who may give them.
const commandsPerMinute = 10

// gatherCommands adds to the stored commands those whose webhook never came, and
// those that were refused and then edited. Any other edited comment is left out,
// since its first text is unknown.
func (v *Visit) gatherCommands() {
	places := map[string]int{}
	for i, stored := range v.commands {
		places[stored.ID] = i
	}
	for _, note := range v.issue.Notes {
		i, stored := places[note.ID]
		// A restored tracker gives a comment's id out again.
		same := stored && v.commands[i].At.Equal(note.Created)
		if same && v.commands[i].Outcome != Refused || !same && note.Edited || note.Created.Before(v.setting.Arrived) {
			continue
		}
		switch found, ok := CommandIn(note); {
		case !ok || same && slices.Equal(found.lines(), v.commands[i].lines()):
		case same:
			found.editedAt = later(note.Updated, note.Created)
			v.commands[i] = found
		case stored:
			v.commands[i] = found
		default:
			v.commands = append(v.commands, found)
		}
	}
	slices.SortStableFunc(v.commands, func(a, b Command) int { return a.givenAt().Compare(b.givenAt()) })
}

func (c Command) givenAt() time.Time { return later(c.At, c.editedAt) }

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// runCommands runs those that have not run yet, oldest first. Their outcomes are
// saved with the state that they led to, so each runs exactly once.
func (v *Visit) runCommands() {
	for i := range v.commands {
		if c := &v.commands[i]; c.Outcome == "" {
			c.Outcome = v.run(*c, v.commands[:i])
			v.ran = append(v.ran, *c)
		}
	}
}

func (v *Visit) run(c Command, earlier []Command) Outcome {
	lines := slices.DeleteFunc(c.lines(), func(line command.Command) bool { return !line.For(v.setting.Self.Login, v.setting.Self.ID) })
	if len(lines) == 0 || v.ignored() || !c.OnPage && !c.givenAt().After(v.state.commands.Recovered) {
		return Ignored
	}
	answer, outcome := newReply(c), Refused
	switch {
	case !c.byEditor() && c.By.ID != v.issue.Author.ID:
		answer.Failed = true
	case !c.OnPage && v.answeredWithinMinute(earlier, c.givenAt()) >= commandsPerMinute:
		v.refuseOverLimit(&answer, "This issue has had ten commands within a minute. Wait a minute, and send it again.")
	default:
		for _, line := range lines {
			if got := v.runLine(c, line, &answer); outcome != Ran {
				outcome = got
			}
		}
	}
	if !c.OnPage {
		v.state.commands.Replies = append(v.state.commands.Replies, answer)
	}
	return outcome
}

func (c Command) byEditor() bool { return c.Rights == trackers.Editor }

// answeredWithinMinute leaves out the commands of people without rights, so that they cannot use up the limit.
func (v *Visit) answeredWithinMinute(earlier []Command, at time.Time) (count int) {
	for _, c := range slices.Backward(earlier) {
		if at.Sub(c.givenAt()) > time.Minute {
			break
		}
		if c.Outcome == Ran || c.Outcome == Refused && (c.byEditor() || c.By.ID == v.issue.Author.ID) {
			count++
		}
	}
	return count
}

func (v *Visit) runLine(c Command, line command.Command, answer *Reply) Outcome {
	given, problem := v.check(c, line)
	at, outcome := v.orderOf(c), Refused
	if problem == "" && line.Action.Form().SetsPoints && at.Before(v.state.ledger.Changed) {
		problem, outcome = "Someone changed the points after this command, so it set nothing. Send it again if it still holds.", Superseded
	}
	if problem != "" {
		answer.refuse(line, problem, len(c.More) > 0)
		return outcome
	}
	s := &v.state
	s.commands.Last = later(s.commands.Last, at)
	switch line.Action {
	case command.Help:
		answer.Says = append(answer.Says, line.Action)
	case command.Set, command.Accept:
		v.setPoints(c, line.Action, given, at)
	default:
		answer.Says, answer.Waiting = append(answer.Says, line.Action), true
		if s.estimate.Shown.isReal() {
			answer.Before = s.estimate.Shown.Points
		}
		v.requestEstimate(c.By, line, at)
	}
	return Ran
}

// orderOf returns the time by which a command is ordered against people's changes
// of the points. A page's clock is not the tracker's, and an edit's time may be a
// whole second.
func (v *Visit) orderOf(c Command) time.Time {
	changed := v.state.ledger.Changed
	switch {
	case c.OnPage:
		return later(changed, v.state.ledger.Read)
	case !c.editedAt.IsZero() && c.editedAt.Equal(changed.Truncate(time.Second)):
		return changed
	default:
		return c.givenAt()
	}
}

// check returns the points that a command sets, or the reason why it cannot run.
func (v *Visit) check(c Command, line command.Command) (given points.Given, problem string) {
	estimate := cmp.Or(v.state.estimate.Shown, v.state.estimate.Latest)
	if line.Action == command.Set {
		var err error
		if given, err = line.PointsOn(v.setting.Scale); err != nil {
			return 0, err.Error()
		}
	}
	switch {
	case line.Action == command.Mistyped:
		return 0, "That is not a command. Did you mean `" + strings.TrimSpace("/estimate "+strings.ReplaceAll(line.Argument, "`", "")) + "`?"
	case line.Action.Form().SetsPoints && !c.byEditor():
		return 0, "Only people who can edit this project's issues may set its points."
	case line.Action == command.Accept && (!estimate.isReal() || !v.setting.Scale.Has(estimate.Points)):
		return 0, "There is no estimate on this team's scale to accept yet. Ask for one with `/estimate`."
	case line.Action == command.Accept:
		return estimate.Points, ""
	case v.issue.Closed && line.Action.Form().NeedsOpenIssue:
		return 0, "This issue is closed, so it is not estimated. Reopen it, or set its points with `/estimate " + v.setting.Scale.Name(v.setting.Scale.Placeholder()) + "`."
	}
	return given, ""
}

func (v *Visit) setPoints(c Command, action command.Action, given points.Given, at time.Time) {
	s, mark, by := &v.state, trackers.Mark{Slot: trackers.PointsLabel, Value: given.String()}, ""
	if slices.Contains(v.issue.Fields, trackers.PointsField) {
		mark.Slot = trackers.PointsField
	}
	if c.OnPage {
		by = c.By.Login
	}
	changed := s.ledger.teamsValue() != mark.Value
	s.ledger.choose(mark, at, by)
	s.comment.MarksDue, s.comment.Display.Asked, s.comment.Advice, s.comment.NoComment = true, true, "", false
	s.comment.Revision++
	switch {
	case action == command.Accept:
		accepted := cmp.Or(s.estimate.Shown, s.estimate.Latest)
		s.estimate.Revealed, s.estimate.Score = true, score{Points: accepted.Points, Confidence: accepted.Confidence}
	case changed:
		s.estimate.rescore(true)
	}
	if s.estimate.Score.Points > 0 && c.Vote > 0 {
		s.estimate.Score.Vote = c.Vote
	}
}

func (v *Visit) requestEstimate(by trackers.User, line command.Command, at time.Time) {
	s := &v.state
	wish := cmp.Or(s.commands.Request, &request{})
	s.commands.Request, wish.By = wish, by
	if s.comment.NoComment {
		s.comment.NoComment = false
		s.comment.Revision++
	}
	switch line.Action {
	case command.Explain:
		s.comment.Display.Explained = true
	case command.Split:
		// Shadow mode gives no reply, so nobody would see the proposal.
		wish.Split = v.setting.Mode != policy.Shadow
	default:
		wish.Fresh, wish.Strategy = true, line.Strategy
		maps.DeleteFunc(s.ledger.Off, func(_ trackers.Slot, emptied time.Time) bool { return !emptied.After(at) })
	}
}
