package web

// This file takes the buttons that a room's lead presses.

import (
	"cmp"
	"errors"
	"net/http"

	"pointbot/bot/internal/refine"
	"pointbot/bot/internal/room"
	"pointbot/bot/policy"
	"pointbot/estimator/points"
)

func (h roomRoutes) postLeadAction(r roomRequest) error {
	result, err := h.gate.once(r, formID(r), func() (outcome, error) { return r.outcomeOf(h.lead(r)) })
	if changed, ok := errors.AsType[refine.ChangedError](err); ok {
		return askBeforeReplacing(r, changed.To)
	}
	if err != nil {
		return err
	}
	return h.gate.answerForm(r, result)
}

// lead carries out the button that a lead pressed, and returns the notice for its success. The field "do" names the
// button, except for the cards that write the team's points, which send the field "card".
func (h roomRoutes) lead(r roomRequest) (notice, error) {
	turn := turnOf(r)
	switch r.FormValue("do") {
	case "reveal":
		err := h.Refine.Reveal(r.ctx, r.room, turn)
		return success("The votes were revealed."), err
	case "again":
		err := h.Refine.Change(r.ctx, r.room, func(current *room.Room) error { return current.Again(turn) })
		return success("A new vote was started."), err
	case "show":
		err := h.Refine.Change(r.ctx, r.room, func(current *room.Room) error { return current.Show(turn) })
		return success("Everyone was brought to this issue."), err
	case "skip":
		return h.skip(r, turn)
	default:
		return h.writePoints(r, turn)
	}
}

// leadActionNotDone returns the sentence which says that the button with some value of "do" did not take effect.
func leadActionNotDone(do string) string {
	switch do {
	case "reveal":
		return "The votes were not revealed."
	case "again":
		return "No new vote was started."
	case "show":
		return "Nobody was brought to that issue."
	case "skip":
		return "The room was not moved on."
	default:
		return "The points were not written."
	}
}

func (h roomRoutes) skip(r roomRequest, turn room.Turn) (notice, error) {
	var nextItem int
	err := h.Refine.Change(r.ctx, r.room, func(current *room.Room) error {
		err := current.Skip(turn)
		nextItem = current.Current
		return err
	})
	if nextItem == turn.Item {
		return success("That was the last issue. All are now sized or skipped."), err
	}
	return success("The room was moved on to the next issue."), err
}

// writePoints makes the card that a lead picked the team's points.
func (h roomRoutes) writePoints(r roomRequest, turn room.Turn) (notice, error) {
	scale := r.project.Scale
	chosen, _ := scale.Read(r.FormValue("card"))
	if !scale.Has(chosen) {
		return notice{}, errUnknownCard
	}
	// Only the form of the confirmPage has this field. Without it, replace is 0.
	replace, _ := scale.Read(r.FormValue("replace"))
	result := room.Result{Points: chosen, By: cmp.Or(viewerOf(r).Label(), "a guest")}
	if err := h.Refine.Write(r.ctx, r.project, r.room, turn, result, replace); err != nil {
		return notice{}, err
	}
	// The page that shows this is at the next issue already.
	text := "You chose " + scale.Name(chosen) + " for " + r.room.Items[turn.Item].Key + "."
	if r.project.Mode == policy.Shadow {
		return success(text + " In shadow mode the bot only learns that."), nil
	}
	return success(text + " The bot is writing that to the tracker."), nil
}

// confirmPage asks a lead whether to replace points that someone set on the tracker during the vote.
type confirmPage struct {
	Frame  frame
	RoomID string
	Turn   room.Turn
	// Chosen is the points that the lead picked, and OnTracker is those that the issue has now.
	Chosen    points.Given
	OnTracker points.Given
}

func askBeforeReplacing(r roomRequest, onTracker points.Given) error {
	chosen, _ := r.project.Scale.Read(r.FormValue("card")) // writePoints has checked the card.
	return render(r, http.StatusConflict, roomPages, "confirm.html", confirmPage{
		Frame:     newFrame(r, "Replace the points?", r.project),
		RoomID:    r.room.ID,
		Turn:      turnOf(r),
		Chosen:    chosen,
		OnTracker: onTracker,
	})
}
