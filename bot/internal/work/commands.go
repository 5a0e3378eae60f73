package work

import (
	"context"
	"slices"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/trackers"
)

// commandsPerMinute is how many commands one issue takes from those who may
// give them. Further ones are refused.
const commandsPerMinute = 10

// obey runs the commands that have not run yet, oldest first. Their outcomes
// are stored with the state that they led to, so each runs exactly once.
func (v *visit) obey(ctx context.Context) ([]store.Command, error) {
	commands, err := v.commands(ctx)
	if err != nil {
		return nil, err
	}
	var answered []store.Command
	rights := map[string]trackers.Rights{}
	for i := range commands {
		command := &commands[i]
		if command.Outcome != "" {
			continue
		}
		if command.Rights, err = v.rightsOf(ctx, command.Order, rights); err != nil {
			return nil, err
		}
		switch {
		case v.ignored():
			command.Outcome = reconcile.Ignored
		case ranWithinMinute(commands[:i], command.At) >= commandsPerMinute:
			command.Outcome = reconcile.Refused
		default:
			command.Outcome = v.state.Obey(command.Order, v.issue, v.setting)
		}
		answered = append(answered, *command)
	}
	if len(answered) == 0 {
		return nil, nil
	}
	if err := v.save(ctx, answered...); err != nil {
		return nil, err
	}
	for _, command := range answered {
		v.Metrics.Commands.WithLabelValues(string(command.Outcome)).Inc()
		v.log.Info("command", "action", command.Action, "by", command.By.Login, "comment", command.NoteID, "outcome", command.Outcome)
	}
	return answered, v.teach(ctx)
}

// commands returns the stored commands, and those whose webhook never came.
// Of these an edited comment is left out, since its first text is unknown.
func (v *visit) commands(ctx context.Context) ([]store.Command, error) {
	commands, err := v.claim.Commands(ctx)
	stored := map[string]bool{}
	for _, command := range commands {
		stored[command.NoteID] = true
	}
	for _, note := range v.issue.Notes {
		if stored[note.ID] || note.Edited || note.Created.Before(v.project.Arrived) {
			continue
		}
		if order, ok := reconcile.OrderIn(note); ok {
			commands = append(commands, store.Command{Order: order})
		}
	}
	slices.SortFunc(commands, func(a, b store.Command) int { return a.At.Compare(b.At) })
	return commands, err
}

// rightsOf asks the tracker once a visit for each account. A failure is the
// visit's, which is then tried again.
func (v *visit) rightsOf(ctx context.Context, order reconcile.Order, known map[string]trackers.Rights) (trackers.Rights, error) {
	if order.Rights != trackers.UnknownRights {
		return order.Rights, nil
	}
	if known[order.By.ID] == trackers.UnknownRights {
		editor, err := v.tracker.CanEdit(ctx, v.issue, order.By)
		if err != nil && !Permanent(err) {
			return trackers.UnknownRights, err
		}
		if known[order.By.ID] = trackers.Reader; editor {
			known[order.By.ID] = trackers.Editor
		}
	}
	return known[order.By.ID], nil
}

func ranWithinMinute(earlier []store.Command, at time.Time) int {
	ran := 0
	for _, command := range slices.Backward(earlier) {
		if at.Sub(command.At) > time.Minute {
			break
		}
		if command.Outcome == reconcile.Ran {
			ran++
		}
	}
	return ran
}

// react is a courtesy, so its failure fails nothing.
func (v *visit) react(ctx context.Context, answered []store.Command) {
	reactor, ok := v.tracker.(trackers.Reactor)
	if !ok || v.setting.Mode == policy.Shadow {
		return
	}
	for _, command := range answered {
		if command.Outcome == reconcile.Ignored {
			continue
		}
		if err := reactor.React(ctx, v.issue, command.NoteID, command.Outcome == reconcile.Ran); err != nil {
			v.log.Warn("could not react to a command", "comment", command.NoteID, "error", err)
		}
	}
}
