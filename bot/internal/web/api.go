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
	"pointbot/bot/internal/projects"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/backlog"
	"pointbot/estimator/story"
)

//go:embed openapi.yaml
var openAPI []byte

const maxItems = 100

// API estimates stories that are on no tracker.
type API struct {
	Store interface {
		ExampleID(ctx context.Context, project store.Key, key string) (string, error)
		Spend(ctx context.Context, spent store.Spending) error
	}
	History interface {
		Ready(ctx context.Context, project projects.Project) (estimator.Request, error)
		WithKeys(ctx context.Context, project projects.Project, similar []estimator.Similar) ([]estimator.Similar, error)
	}
	Projects interface {
		Refresh(ctx context.Context) ([]projects.Project, error)
	}
	// Policy gives the scale of a project that the bot has not met.
	Policy    policy.Policy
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
func (a API) estimate(ctx context.Context, asked estimatesRequest) (estimator.Sheet, error) {
	homes, notes, err := a.projectsOf(ctx, asked.Items)
	if err != nil {
		return estimator.Sheet{}, err
	}
	requests := make([]estimator.Request, len(asked.Items))
	for i, item := range asked.Items {
		if requests[i], err = a.request(ctx, homes[i], item); err != nil {
			return estimator.Sheet{}, err
		}
		requests[i].Project, requests[i].Story, requests[i].Strategy = item.Project, item.Story, asked.Strategy
	}
	results := a.Estimator.EstimateAll(ctx, requests, nil)
	if ctx.Err() != nil {
		return estimator.Sheet{}, ctx.Err()
	}
	for i := range results {
		results[i].StoryID = asked.Items[i].StoryID
		if results[i].Similar, err = a.History.WithKeys(ctx, homes[i], results[i].Similar); err != nil {
			return estimator.Sheet{}, err
		}
		if err := a.spend(ctx, homes[i], results[i].Estimate()); err != nil {
			return estimator.Sheet{}, err
		}
	}
	sheet := backlog.Summarize(requests, results).Sheet()
	sheet.Notes = append(notes, sheet.Notes...)
	return sheet, nil
}

func (a API) request(ctx context.Context, project projects.Project, asked item) (estimator.Request, error) {
	if project.ID == "" {
		return estimator.Request{Scale: a.Policy.For(asked.Project).Scale}, nil
	}
	request, err := a.History.Ready(ctx, project)
	if err == nil {
		// An issue that the bot has learned is not estimated from itself.
		request.StoryID, err = a.Store.ExampleID(ctx, project.Key(), asked.StoryID)
	}
	return request, err
}

// projectsOf returns each item's project, or the zero one, and a note for each name that is unknown.
func (a API) projectsOf(ctx context.Context, items []item) (homes []projects.Project, notes []string, err error) {
	known, err := a.Projects.Refresh(ctx)
	notes = []string{}
	for _, item := range items {
		project, unknown := projects.Find(known, item.Project)
		homes = append(homes, project)
		note := fmt.Sprintf("Nothing is stored of the project '%s', so no history was used for it.", item.Project)
		if unknown != nil && item.Project != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return homes, notes, err
}

func (a API) spend(ctx context.Context, project projects.Project, estimate estimator.Estimate) error {
	a.Metrics.Count(estimate)
	if project.ID == "" {
		return nil
	}
	return a.Store.Spend(ctx, store.Spending{Project: project.Key(), Cost: estimate.Cost(), Estimated: !estimate.Fallback})
}
