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

	"pointbot/bot/internal/queue"
)

const (
	maxBody       = 5 << 20
	maxHeaders    = 64 << 10
	headerTimeout = 10 * time.Second
	readTimeout   = 30 * time.Second
	idleTimeout   = 2 * time.Minute
	readyTimeout  = 3 * time.Second
	stopGrace     = 5 * time.Second

	// contentPolicy allows no script, no inline style and no other site.
	contentPolicy = "default-src 'none'; style-src 'self'; img-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)

// Options are the routes' settings.
type Options struct {
	// AdminToken guards the API and the dashboard. Without it they are off.
	AdminToken string
}

type server struct {
	*queue.Queue
	Options
}

// New returns the handler of all routes.
func New(q *queue.Queue, options Options) http.Handler {
	s := server{q, options}
	routes := echo.New()
	routes.Use(middleware.Recover(), middleware.SecureWithConfig(middleware.SecureConfig{
		ContentSecurityPolicy: contentPolicy, ContentTypeNosniff: "nosniff", ReferrerPolicy: "no-referrer",
	}))
	routes.POST("/webhooks/:tracker", s.webhook)
	routes.GET("/healthz", func(c echo.Context) error { return c.String(http.StatusOK, "ok\n") })
	routes.GET("/readyz", s.ready)
	routes.GET("/metrics", s.metrics)
	if options.AdminToken == "" {
		routes.GET("/", off)
		routes.Any("/api/*", off)
		return routes
	}
	routes.POST("/api/v1/estimates", s.estimates)
	routes.GET("/api/v1/openapi.yaml", func(c echo.Context) error { return c.Blob(http.StatusOK, "application/yaml", openAPI) })
	routes.GET("/", s.dashboard)
	routes.GET("/login", goHome)
	routes.POST("/login", s.logIn)
	routes.POST("/logout", logOut)
	routes.StaticFS("/assets/", echo.MustSubFS(files, "assets"))
	return routes
}

func off(c echo.Context) error {
	return c.String(http.StatusNotFound, "The dashboard and the API are off. Set POINTBOT_ADMIN_TOKEN to turn them on.\n")
}

func (s server) ready(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), readyTimeout)
	defer cancel()
	if err := s.Store.Ready(ctx); err != nil {
		s.Log.Error("not ready", "error", err)
		return c.String(http.StatusServiceUnavailable, "the database takes no writes\n")
	}
	return c.String(http.StatusOK, "ready\n")
}

// metrics serves the rest even when the database cannot give the queue's.
func (s server) metrics(c echo.Context) error {
	ctx, cancel := context.WithTimeout(c.Request().Context(), readyTimeout)
	defer cancel()
	if depth, since, err := s.Store.Backlog(ctx); err == nil {
		s.Metrics.SetQueue(depth, since)
	}
	return echo.WrapHandler(s.Metrics.Handler())(c)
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
