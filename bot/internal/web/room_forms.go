package web

// This file takes the forms of a room's page: a guest's name, a vote, and the lead's buttons.

import (
	"cmp"
	"errors"
	"fmt"
	"net/http"
	"strconv"
	"strings"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
	"pointbot/bot/internal/refine"
	"pointbot/bot/internal/room"
	"pointbot/estimator/points"
	"pointbot/internal/plumbing/table"
)

const (
	// maxNameLength is the most characters in a guest's name.
	maxNameLength = 40
	// unsureCard is the card of someone who cannot give the issue a size.
	unsureCard = "?"
)

var errUnknownCard = problem(http.StatusBadRequest, "That is not one of the team's cards.")

// answerForm answers a room's form, given the error from carrying it out, which may be nil. It sends the browser back
// to the room if the form succeeded, or if it only came too late for its round. The room's page then says so.
func (r roomRequest) answerForm(err error) error {
	switch {
	case err == nil:
		return redirect(r, r.pageAddress())
	case errors.Is(err, room.ErrStale):
		return redirect(r, r.pageAddress()+"&late=1")
	case errors.Is(err, room.ErrFull):
		message := fmt.Sprintf("This round already has %d votes, which is the limit.", room.MaxVoters)
		return problem(http.StatusConflict, message)
	default:
		return conflictIfRefused(err)
	}
}

// pageAddress returns the address of the room's page that sent a form, with its item if the page was pinned to one.
func (r roomRequest) pageAddress() string {
	page := "room?id=" + r.room.ID
	item, err := strconv.Atoi(r.QueryParam("item"))
	if err != nil {
		return page
	}
	return page + "&item=" + strconv.Itoa(item)
}

// postName stores the name that a guest typed in their session.
func (h roomRoutes) postName(r roomRequest) error {
	name := cleanName(r.FormValue("name"))
	err := h.gate.changeSession(r, func(s *session) { s.GuestName = name })
	return r.answerForm(err)
}

// cleanName makes a typed name fit to show to others: valid UTF-8, without control characters, with single spaces, and
// no longer than maxNameLength.
func cleanName(typed string) string {
	printable := table.Printable(strings.ToValidUTF8(typed, ""))
	name := []rune(strings.Join(strings.Fields(printable), " "))
	return string(name[:min(len(name), maxNameLength)])
}

// ballot is a vote as the form sent it, before it is checked. A session may store one as JSON.
type ballot struct {
	// Room is the room's id.
	Room string    `json:"room"`
	Turn room.Turn `json:"turn"`
	Card string    `json:"card"`
}

func ballotOf(c echo.Context) ballot {
	return ballot{Room: c.QueryParam("id"), Turn: turnOf(c), Card: c.FormValue("card")}
}

// turnOf reads a form's field "turn", which holds the item and the round, such as "3/0". If it cannot be read, the
// result names no item, so the room treats the form as too late.
func turnOf(c echo.Context) room.Turn {
	var turn room.Turn
	if _, err := fmt.Sscanf(c.FormValue("turn"), "%d/%d", &turn.Item, &turn.Round); err != nil {
		return room.Turn{Item: -1}
	}
	return turn
}

func (h roomRoutes) postVote(r roomRequest) error {
	return r.answerForm(h.castVote(r, ballotOf(r)))
}

// castWaitingVote casts the vote that renewRights kept in the session, and removes it from there.
func (h roomRoutes) castWaitingVote(r roomRequest, waiting ballot) error {
	if err := h.gate.changeSession(r, func(s *session) { s.Ballot = nil }); err != nil {
		return err
	}
	return r.answerForm(h.castVote(r, waiting))
}

func (h roomRoutes) castVote(r roomRequest, cast ballot) error {
	// A waiting vote is cast from the room's page, whose route checks only the right to view.
	if err := requireRole(r, access.Vote, r.project); err != nil {
		return err
	}
	viewer := viewerOf(r)
	if viewer.Name == "" {
		return problem(http.StatusBadRequest, "Type your name in the room first.")
	}
	given, _ := r.project.Scale.Read(cast.Card)
	if cast.Card != unsureCard && !r.project.Scale.Has(given) {
		return errUnknownCard
	}
	vote := room.Vote{Voter: viewer.ID, Name: viewer.Label(), Points: given}
	return h.Refine.Change(r.ctx, r.room, func(current *room.Room) error {
		return current.Vote(cast.Turn, vote)
	})
}

// postLeadAction carries out the button that a lead pressed. The field "do" names it, except for the cards that write
// the team's points, which send the field "card".
func (h roomRoutes) postLeadAction(r roomRequest) error {
	turn := turnOf(r)
	var err error
	switch r.FormValue("do") {
	case "reveal":
		err = h.Refine.Reveal(r.ctx, r.room, turn)
	case "again":
		err = h.Refine.Change(r.ctx, r.room, func(current *room.Room) error { return current.Again(turn) })
	case "skip":
		err = h.Refine.Change(r.ctx, r.room, func(current *room.Room) error { return current.Skip(turn) })
	case "show":
		err = h.Refine.Change(r.ctx, r.room, func(current *room.Room) error { return current.Show(turn) })
	default:
		return h.writePoints(r, turn)
	}
	return r.answerForm(err)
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

// writePoints makes the card that a lead picked the team's points.
func (h roomRoutes) writePoints(r roomRequest, turn room.Turn) error {
	chosen, _ := r.project.Scale.Read(r.FormValue("card"))
	if !r.project.Scale.Has(chosen) {
		return errUnknownCard
	}
	// Only the form of the confirmPage has this field. Without it, replace is 0.
	replace, _ := r.project.Scale.Read(r.FormValue("replace"))
	result := room.Result{Points: chosen, By: cmp.Or(viewerOf(r).Label(), "a guest")}

	err := h.Refine.Write(r.ctx, r.project, r.room, turn, result, replace)
	if changed, ok := errors.AsType[refine.ChangedError](err); ok {
		return render(r, http.StatusConflict, roomPages, "confirm.html", confirmPage{
			Frame:     newFrame(r, "Replace the points?", r.project),
			RoomID:    r.room.ID,
			Turn:      turn,
			Chosen:    chosen,
			OnTracker: changed.To,
		})
	}
	return r.answerForm(err)
}
