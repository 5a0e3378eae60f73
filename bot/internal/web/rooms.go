package web

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"html/template"
	"net/http"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/patrickmn/go-cache"

	"pointbot/bot/internal/access"
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/refine"
	"pointbot/bot/internal/room"
	"pointbot/bot/internal/store"
	"pointbot/estimator/points"
	"pointbot/internal/plumbing/table"
	"pointbot/trackers"
)

const (
	votePath   = "/room-vote"
	shownRooms = 50
	maxName    = 40
)

var roomPages = parsePages(template.FuncMap{"join": strings.Join}, "pages/rooms/*.html")

// Rooms serves the refinement rooms.
type Rooms struct {
	Refine   *refine.Rooms
	Store    *store.Store
	Projects *projects.Directory
	// Stopping ends the live streams.
	Stopping <-chan struct{}
}

type roomRoutes struct {
	Rooms
	gate     gate
	versions *cache.Cache
}

func (rooms Rooms) addTo(r routes, g gate) {
	h := roomRoutes{Rooms: rooms, gate: g, versions: cache.New(lookEvery, time.Minute)}
	r.pages.GET("/rooms", h.list)
	r.pages.POST("/rooms", h.open)
	r.pages.GET("/room", h.in(access.View, h.show))
	r.pages.GET(eventsPath, h.in(access.View, h.events))
	r.pages.POST("/room-name", h.in(access.Vote, h.name))
	r.pages.POST(votePath, h.in(access.Vote, h.vote))
	r.pages.POST("/room-lead", h.in(access.Lead, h.lead))
}

type roomsPage struct {
	Frame      frame
	Rooms      []store.Room
	Milestones []trackers.Milestone
}

func (h roomRoutes) list(c echo.Context) error {
	ctx := c.Request().Context()
	project, err := projectOf(c, h.Projects, access.View)
	if err != nil {
		return err
	}
	page := roomsPage{Frame: frameOf(c, "Refinement", project)}
	if page.Rooms, err = h.Store.Rooms(ctx, project.Key(), shownRooms); err != nil {
		return err
	}
	milestones, err := h.Store.Milestones(ctx, project.Key())
	if err != nil {
		return err
	}
	page.Milestones = slices.DeleteFunc(milestones, func(m trackers.Milestone) bool { return m.Closed })
	return render(c, http.StatusOK, roomPages, "rooms.html", page)
}

func (h roomRoutes) open(c echo.Context) error {
	project, err := projectOf(c, h.Projects, access.Lead)
	if err != nil {
		return err
	}
	id, err := h.Refine.Open(c.Request().Context(), project, refine.Source(c.FormValue("source")))
	if err != nil {
		return refused(err)
	}
	return goTo(c, "room?id="+id)
}

func refused(err error) error {
	if refusal, ok := errors.AsType[refine.RefusalError](err); ok {
		return problem(http.StatusConflict, string(refusal))
	}
	return err
}

// visit is a request to a room in which the viewer has the role that it needs.
type visit struct {
	echo.Context
	ctx     context.Context
	room    store.Room
	project projects.Project
}

func (h roomRoutes) in(role access.Role, handle func(visit) error) echo.HandlerFunc {
	return func(c echo.Context) error {
		ctx := c.Request().Context()
		stored, err := h.Store.Room(ctx, c.QueryParam("id"))
		if err == nil && h.Projects.Get(stored.Project).ID == "" {
			_, err = h.Projects.Refresh(ctx)
		}
		project := h.Projects.Get(stored.Project)
		if err != nil || project.ID == "" || !viewerOf(c).May(access.View, stored.Project) {
			return cmp.Or(err, problem(http.StatusNotFound, "No such room. It may have been deleted, or you may not have access to its project."))
		}
		if err := require(c, role, project); err != nil {
			return err
		}
		return handle(visit{c, ctx, stored, project})
	}
}

// back returns to the page that sent a form. If that was too late, the page says so.
func (v visit) back(err error) error {
	page := "room?id=" + v.room.ID
	if item, notNumber := strconv.Atoi(v.QueryParam("item")); notNumber == nil {
		page += fmt.Sprint("&item=", item)
	}
	switch {
	case errors.Is(err, room.ErrStale):
		page += "&late=1"
	case errors.Is(err, room.ErrFull):
		return problem(http.StatusConflict, fmt.Sprintf("A round takes %d votes, and this one has them.", room.MaxVoters))
	case err != nil:
		return refused(err)
	}
	return goTo(v, page)
}

type roomPage struct {
	Frame frame
	refine.View
	// Pinned says that the page stays at its item, and does not follow the lead.
	Pinned, Late bool
	Cards        []points.Given
}

func (h roomRoutes) show(v visit) error {
	viewer := viewerOf(v)
	s, err := h.gate.session(v)
	if err != nil {
		return err
	}
	if waiting := s.Ballot; waiting != nil && waiting.Room == v.room.ID && v.Request().Header.Get(liveHeader) == "" {
		return v.back(cmp.Or(h.gate.changeSession(v, func(s *session) { s.Ballot = nil }), h.cast(v, *waiting)))
	}
	place, err := strconv.Atoi(v.QueryParam("item"))
	pinned := err == nil && place >= 0 && place < len(v.room.Items)
	if !pinned {
		place = v.room.Current
	}
	view, err := h.Refine.View(v.ctx, v.project, v.room, place, viewer)
	if err != nil {
		return err
	}
	return render(v, http.StatusOK, roomPages, "room.html", roomPage{
		Frame: frameOf(v, v.room.Title, v.project), View: view, Pinned: pinned, Late: v.QueryParam("late") != "", Cards: v.project.Scale.Values(),
	})
}

func (h roomRoutes) name(v visit) error {
	letters := []rune(strings.Join(strings.Fields(table.Printable(strings.ToValidUTF8(v.FormValue("name"), ""))), " "))
	return v.back(h.gate.changeSession(v, func(s *session) { s.GuestName = string(letters[:min(len(letters), maxName)]) }))
}

// ballot is a vote as its form gives it.
type ballot struct {
	Room string    `json:"room"`
	Turn room.Turn `json:"turn"`
	Card string    `json:"card"`
}

func ballotOf(c echo.Context) ballot {
	// A turn that cannot be read is no item's, and so counts as over.
	turn := room.Turn{Item: -1}
	if _, err := fmt.Sscanf(c.FormValue("turn"), "%d/%d", &turn.Item, &turn.Round); err != nil {
		turn.Item = -1
	}
	return ballot{Room: c.QueryParam("id"), Turn: turn, Card: c.FormValue("card")}
}

func (h roomRoutes) vote(v visit) error { return v.back(h.cast(v, ballotOf(v))) }

var errCard = problem(http.StatusBadRequest, "That is not one of the team's cards.")

func (h roomRoutes) cast(v visit, cast ballot) error {
	viewer := viewerOf(v)
	given, _ := v.project.Scale.Read(cast.Card)
	switch err := require(v, access.Vote, v.project); {
	case err != nil:
		return err
	case viewer.Name == "":
		return problem(http.StatusBadRequest, "Type your name in the room first.")
	case cast.Card != "?" && !v.project.Scale.Has(given):
		return errCard
	}
	return h.Refine.Change(v.ctx, v.room, func(r *room.Room) error {
		return r.Vote(cast.Turn, room.Vote{Voter: viewer.ID, Name: viewer.Label(), Points: given})
	})
}

func (h roomRoutes) lead(v visit) error {
	form, rooms := ballotOf(v), h.Refine
	rule := map[string]func(*room.Room, room.Turn) error{"again": (*room.Room).Again, "skip": (*room.Room).Skip, "show": (*room.Room).Show}[v.FormValue("do")]
	switch {
	case rule != nil:
		return v.back(rooms.Change(v.ctx, v.room, func(r *room.Room) error { return rule(r, form.Turn) }))
	case v.FormValue("do") == "reveal":
		return v.back(rooms.Reveal(v.ctx, v.room, form.Turn))
	default:
		return h.write(v, form)
	}
}

type confirmPage struct {
	Frame        frame
	ID           string
	Turn         room.Turn
	Ours, Theirs points.Given
}

func (h roomRoutes) write(v visit, form ballot) error {
	given, _ := v.project.Scale.Read(form.Card)
	if !v.project.Scale.Has(given) {
		return errCard
	}
	replace, _ := v.project.Scale.Read(v.FormValue("replace"))
	err := h.Refine.Write(v.ctx, v.project, v.room, form.Turn, room.Result{Points: given, By: cmp.Or(viewerOf(v).Label(), "a guest")}, replace)
	if changed, ok := errors.AsType[refine.ChangedError](err); ok {
		return render(v, http.StatusConflict, roomPages, "confirm.html", confirmPage{frameOf(v, "Replace the points?", v.project), v.room.ID, form.Turn, given, changed.To})
	}
	return v.back(err)
}
