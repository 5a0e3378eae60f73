package web

import (
	"cmp"
	"context"
	_ "embed"
	"encoding/json"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/labstack/echo/v4"

	"pointbot/bot/internal/metrics"
	"pointbot/bot/internal/report"
	"pointbot/bot/internal/store"
	"pointbot/estimator"
	"pointbot/estimator/backlog"
	"pointbot/estimator/story"
	"pointbot/trackers"
)

//go:embed openapi.yaml
var openAPI []byte

const (
	maxItems = 100
	// apiCaller stands for the issue and its author where calls are counted.
	apiCaller = "api"
)

// API estimates stories that are on no tracker.
type API struct {
	Store interface {
		Activities(ctx context.Context) ([]store.Activity, error)
		ExampleID(ctx context.Context, project store.Key, key string) (string, error)
		Spend(ctx context.Context, project, issue store.Key, author string, result estimator.Result) error
	}
	History interface {
		CatchUp(ctx context.Context) error
		Team(tracker string, project trackers.Project) string
		Cite(ctx context.Context, similar []estimator.Similar) error
	}
	Estimator *estimator.Estimator
	Metrics   *metrics.Metrics
	Log       *slog.Logger
}

func (a API) addTo(r routes) {
	r.api.POST("/api/v1/estimates", a.estimates)
	r.public.GET("/api/v1/openapi.yaml", func(c echo.Context) error { return c.Blob(http.StatusOK, "application/yaml", openAPI) })
}

type estimatesRequest struct {
	Items    []item             `json:"items"`
	Strategy estimator.Strategy `json:"strategy"`
}

type item struct {
	story.Story
	Project string `json:"project"`
	StoryID string `json:"story_id"`
}

func (a API) estimates(c echo.Context) error {
	body, status := readBody(c)
	if status != 0 {
		return echo.NewHTTPError(status, fmt.Sprintf("the body must be whole, and at most %d MiB", maxBody>>20))
	}
	request, err := readEstimatesRequest(body)
	if err != nil {
		return echo.NewHTTPError(http.StatusBadRequest, err.Error())
	}
	batch, err := a.estimate(c.Request().Context(), request)
	if err != nil {
		a.Log.Error("cannot answer the API", "error", err)
		return echo.NewHTTPError(http.StatusServiceUnavailable, "the database could not be used")
	}
	return c.JSON(http.StatusOK, batch)
}

func readEstimatesRequest(body []byte) (request estimatesRequest, err error) {
	err = json.Unmarshal(body, &request)
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		field := wrong.Field[strings.LastIndex(wrong.Field, ".")+1:]
		return request, fmt.Errorf("%s cannot be a JSON %s; see /api/v1/openapi.yaml", cmp.Or(field, "the body"), wrong.Value)
	}
	if err != nil {
		return request, fmt.Errorf("cannot read the body: %w", err)
	}
	if n := len(request.Items); n == 0 || n > maxItems {
		return request, fmt.Errorf("items must hold 1 to %d stories, not %d", maxItems, n)
	}
	for i, item := range request.Items {
		if strings.TrimSpace(item.Title) == "" || utf8.RuneCountInString(item.Title) > story.MaxTitle {
			return request, fmt.Errorf("items[%d] needs a title of at most %d characters", i, story.MaxTitle)
		}
	}
	return request, nil
}

// estimate gives each item the estimate that an issue of its project would get.
func (a API) estimate(ctx context.Context, asked estimatesRequest) (estimator.Batch, error) {
	projects, notes, err := a.projectsOf(ctx, asked.Items)
	if err != nil {
		return estimator.Batch{}, err
	}
	requests := make([]estimator.Request, len(asked.Items))
	for i, item := range asked.Items {
		requests[i] = estimator.Request{Project: item.Project, Story: item.Story, Strategy: asked.Strategy}
		if project := projects[i]; project.ID != "" {
			requests[i].Team, requests[i].Public = a.History.Team(project.Tracker, project.Project), project.Public
			// An issue that the bot has learned is not estimated from itself.
			if requests[i].StoryID, err = a.Store.ExampleID(ctx, project.Key(), item.StoryID); err != nil {
				return estimator.Batch{}, err
			}
		}
	}
	results := a.Estimator.EstimateAll(ctx, requests, nil)
	if ctx.Err() != nil {
		return estimator.Batch{}, ctx.Err()
	}
	for i := range results {
		results[i].StoryID = asked.Items[i].StoryID
		if err := a.History.Cite(ctx, results[i].Similar); err != nil {
			return estimator.Batch{}, err
		}
		if err := a.spend(ctx, projects[i], results[i]); err != nil {
			return estimator.Batch{}, err
		}
	}
	batch := backlog.Summarize(requests, results)
	batch.Notes = append(notes, batch.Notes...)
	return batch, nil
}

// projectsOf returns each item's project, or the zero one, with its history
// up to date, and a note for each name that is unknown.
func (a API) projectsOf(ctx context.Context, items []item) (projects []store.Project, notes []string, err error) {
	known, err := a.Store.Activities(ctx)
	if err != nil {
		return nil, nil, err
	}
	notes = []string{}
	for _, item := range items {
		activity, unknown := report.Find(known, item.Project)
		projects = append(projects, activity.Project)
		note := fmt.Sprintf("Nothing is stored of the project '%s', so no history was used for it.", item.Project)
		if unknown != nil && item.Project != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return projects, notes, a.History.CatchUp(ctx)
}

func (a API) spend(ctx context.Context, project store.Project, result estimator.Result) error {
	a.Metrics.Count(result)
	if project.ID == "" {
		return nil
	}
	return a.Store.Spend(ctx, project.Key(), store.Key{Tracker: apiCaller, ID: apiCaller}, apiCaller, result)
}
