package web

// This file renews the rights of someone who has signed in. Their browser is sent to the tracker and back, which takes
// no click while they are logged in there. Those redirects would lose a form, so it waits in a cookie meanwhile.

import (
	"crypto/rand"
	"io"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/labstack/echo/v4"
)

const (
	// resumePage is where a browser with a waiting form goes once the rights are renewed.
	resumePage = "resume"
	// waitingCookiePrefix, followed by a random id, names a cookie that holds a sealed waitingForm. With a cookie each,
	// the forms of several tabs can wait at once.
	waitingCookiePrefix = "pointbot_form_"
)

// waitingForm is a form that arrived after its sender's rights had expired.
type waitingForm struct {
	Form form
	// Until is when it is too late to carry the form out.
	Until time.Time
}

// renewRights sends the browser to the tracker, and from there back to what it asked for.
func (g gate) renewRights(c echo.Context) error {
	sent, hasForm := formOf(c)
	if !hasForm {
		return g.startSignIn(c)
	}
	id := rand.Text()
	sealed, err := seal(g.sealerOf(c), id, waitingForm{Form: sent, Until: g.Store.Now().Add(attemptLife)})
	if err != nil {
		return err
	}
	g.setCookie(c, waitingCookiePrefix+id, sealed, attemptLife)
	// The bot cannot know whether the browser will come back, so it leaves a notice of failure now. If the form is
	// carried out after all, its own notice replaces this one.
	g.leaveNotice(c, failure(sent.notDone()+" Gitea did not confirm your rights. Try again."))

	query := url.Values{"form": {id}, "next": {nextPage(c)}}
	return g.sendToSignIn(c, resumePage+"?"+query.Encode())
}

// resumeForm carries out a waiting form. It does not if the form is too old, or if another session has begun meanwhile,
// which may be another person's. The next page then shows the notice that renewRights left.
func (g gate) resumeForm(c echo.Context) error {
	id := c.QueryParam("form")
	waiting, err := unseal[waitingForm](g.sealerOf(c), id, cookieValue(c, waitingCookiePrefix+id))
	if err != nil || g.Store.Now().After(waiting.Until) {
		return redirectToNextPage(c)
	}
	g.deleteCookie(c, waitingCookiePrefix+id)
	// The form takes the same way through the routes as any other, so it is checked against the renewed rights.
	c.Echo().ServeHTTP(c.Response().Writer, waiting.Form.postedBy(c.Request()))
	return nil
}

// postedBy returns a request that posts the form, with the cookies and other headers of a browser's own request.
func (f form) postedBy(browser *http.Request) *http.Request {
	body := f.Fields.Encode()
	request := browser.Clone(browser.Context())
	request.Method = http.MethodPost
	request.URL = &url.URL{Path: f.Path, RawQuery: f.Query}
	request.Body = io.NopCloser(strings.NewReader(body))
	request.ContentLength = int64(len(body))
	request.Header.Set(echo.HeaderContentType, echo.MIMEApplicationForm)
	// The browser has just come from the tracker's site. The form's own origin was checked when it first arrived.
	request.Header.Del("Sec-Fetch-Site")
	request.Header.Del(echo.HeaderOrigin)
	return request
}
