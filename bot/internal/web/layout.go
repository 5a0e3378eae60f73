package web

import (
	"bytes"
	"embed"
	"html/template"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/access"
	"pointbot/bot/internal/projects"
)

//go:embed pages assets
var files embed.FS

// parsePages returns some pages' templates together with the shared layout.
func parsePages(funcs template.FuncMap, patterns ...string) *template.Template {
	return template.Must(template.New("").Funcs(funcs).ParseFS(files, append(patterns, "pages/layout.html")...))
}

// frame is what the layout's templates "head" and "header" show.
type frame struct {
	Title  string
	Viewer access.Viewer
	// Project is the zero one on a page that is about no project.
	Project projects.Project
	// Root leads up to the first page, from an unknown address below it.
	Root string
	// Page is the path of the page, for the navigation.
	Page string
}

// Votes, Leads and Manages report the viewer's role in the project.
func (f frame) Votes() bool   { return f.Viewer.May(access.Vote, f.Project.Key()) }
func (f frame) Leads() bool   { return f.Viewer.May(access.Lead, f.Project.Key()) }
func (f frame) Manages() bool { return f.Viewer.May(access.Manage, f.Project.Key()) }

// frameOf returns the frame of a page about a project that the viewer may see.
func frameOf(c echo.Context, title string, project projects.Project) frame {
	return frame{Title: title, Viewer: viewerOf(c), Project: project, Page: c.Path()}
}

// render sends a page only if all of it could be made.
func render[Page any](c echo.Context, status int, pages *template.Template, name string, page Page) error {
	var html bytes.Buffer
	if err := pages.ExecuteTemplate(&html, name, page); err != nil {
		return err
	}
	c.Response().Header().Set(echo.HeaderCacheControl, "no-store")
	return c.HTMLBlob(status, html.Bytes())
}
