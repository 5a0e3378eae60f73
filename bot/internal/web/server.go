// Package web serves the bot's routes.
package web

import (
	"context"
	"errors"
	"log/slog"
	"net"
	"net/http"
	"time"

	"github.com/labstack/echo/v4"
	"github.com/labstack/echo/v4/middleware"
)

const (
	maxBody       = 5 << 20
	maxHeaders    = 64 << 10
	headerTimeout = 10 * time.Second
	readTimeout   = 30 * time.Second
	idleTimeout   = 2 * time.Minute
	stopGrace     = 5 * time.Second

	// contentPolicy allows nothing inline, and nothing from another site. Its end
	// takes the address that a form may be sent on to for signing in.
	contentPolicy = "default-src 'none'; script-src 'self'; connect-src 'self'; style-src 'self'; img-src 'self'; base-uri 'none'; frame-ancestors 'none'; form-action 'self'"
)

// Parts are the groups of routes. Each holds only what its own handlers use.
type Parts struct {
	Auth      Auth
	Webhooks  Webhooks
	Health    Health
	API       API
	Figures   Figures
	Dashboard Dashboard
	Rooms     Rooms
}

// routes is where a group adds its handlers. The field that it picks decides
// who reaches them.
//
// Pages lie directly under the root and link to each other by relative
// addresses, so that a proxy can serve the bot under any path.
type routes struct {
	// public is for anyone.
	public router
	// open is for anyone too, but refuses a change that another site asks for.
	open router
	// pages is for known viewers. A handler gets the viewer from viewerOf, and
	// must check its role in the project that it shows.
	pages router
	// api is for the admin token as a bearer.
	api router
}

// router adds routes behind some middleware. Unlike an echo.Group it adds no
// catch-all route of its own.
type router struct {
	echo       *echo.Echo
	middleware []echo.MiddlewareFunc
}

func (r router) GET(path string, handler echo.HandlerFunc) {
	r.echo.GET(path, handler, r.middleware...)
}

func (r router) POST(path string, handler echo.HandlerFunc) {
	r.echo.POST(path, handler, r.middleware...)
}

// New returns the handler of all routes.
func New(parts Parts) *echo.Echo {
	server, auth := echo.New(), newGate(parts.Auth)
	server.HTTPErrorHandler = auth.showError
	// With no-referrer a browser would not name the origin of a form either.
	server.Use(middleware.Recover(), middleware.SecureWithConfig(middleware.SecureConfig{
		ContentSecurityPolicy: contentPolicy + auth.signInOrigin(), ContentTypeNosniff: "nosniff", ReferrerPolicy: "same-origin",
	}))
	r := routes{
		public: router{echo: server},
		open:   router{server, []echo.MiddlewareFunc{auth.guardForms}},
		pages:  router{server, []echo.MiddlewareFunc{auth.guardForms, auth.requireViewer}},
		api:    router{server, []echo.MiddlewareFunc{auth.requireBearer}},
	}
	parts.Webhooks.addTo(r)
	parts.Health.addTo(r)
	server.StaticFS("/assets/", echo.MustSubFS(files, "assets"))
	if auth.AdminToken == "" {
		server.Any("/api/*", off("The API is off. Set POINTBOT_ADMIN_TOKEN to turn it on."))
	} else {
		parts.API.addTo(r)
		parts.Figures.addTo(r)
	}
	if auth.AdminToken == "" && auth.URL == "" {
		server.GET("/", off("The pages are off. Set POINTBOT_ADMIN_TOKEN to turn them on, or POINTBOT_URL for sign-in and links."))
		return server
	}
	auth.addTo(r)
	parts.Dashboard.addTo(r)
	parts.Rooms.addTo(r, auth)
	return server
}

func off(words string) echo.HandlerFunc {
	return func(c echo.Context) error { return c.String(http.StatusNotFound, words+"\n") }
}

// Serve answers until ctx ends, and then lets open requests finish.
func Serve(ctx context.Context, listener net.Listener, handler http.Handler, log *slog.Logger) error {
	server := &http.Server{
		Handler: handler, MaxHeaderBytes: maxHeaders,
		ReadHeaderTimeout: headerTimeout, ReadTimeout: readTimeout, IdleTimeout: idleTimeout,
		ErrorLog: slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), stopGrace)
	defer cancel()
	err := server.Shutdown(grace)
	if errors.Is(err, context.DeadlineExceeded) {
		err = server.Close()
	}
	<-failed
	return err
}
