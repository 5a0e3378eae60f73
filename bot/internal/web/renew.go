package web

import "github.com/labstack/echo/v4"

// renewRights signs someone in again, which takes no click while they are logged in to the tracker. The redirects would
// lose a form, so if the request is a vote, it is kept in the session until the browser is back at the room.
func (g gate) renewRights(c echo.Context) error {
	if c.Path() == votePath {
		vote := ballotOf(c)
		if err := g.changeSession(c, func(s *session) { s.Ballot = &vote }); err != nil {
			return err
		}
	}
	return g.startSignIn(c)
}
