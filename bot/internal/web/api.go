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

// maxItems is the most stories that one request may ask about.
const maxItems = 100

// API estimates stories that are sent in a request. It writes nothing to a tracker, and learns nothing.
type API struct {
	Store interface {
		// ExampleID returns the id under which a project's history holds the issue with a key.
		ExampleID(ctx context.Context, project store.Key, key string) (string, error)
		// Spend adds an estimate's cost to its project's total.
		Spend(ctx context.Context, spent store.Spending) error
	}
	History interface {
		// Ready brings a project's history up to date, and returns a request with the project's settings.
		Ready(ctx context.Context, project projects.Project) (estimator.Request, error)
		// WithKeys gives similar issues the keys that people know them by, in place of the history's ids.
		WithKeys(
			ctx context.Context,
			project projects.Project,
			similar []estimator.Similar,
		) ([]estimator.Similar, error)
	}
	Projects interface {
		Refresh(ctx context.Context) ([]projects.Project, error)
	}
	// Policy gives the scale of a project that is not in the database.
	Policy    policy.Policy
	Estimator *estimator.Estimator
	Metrics   *metrics.Metrics
	Log       *slog.Logger
}

func (a API) addTo(r routes) {
	r.api.POST("/api/v1/estimates", a.postEstimates)
	r.public.GET("/api/v1/openapi.yaml", serveOpenAPI)
}

func serveOpenAPI(c echo.Context) error {
	return c.Blob(http.StatusOK, "application/yaml", openAPI)
}

// estimatesRequest is the body of POST /api/v1/estimates. The file openapi.yaml describes its fields.
type estimatesRequest struct {
	Items    []item             `json:"items"`
	Strategy estimator.Strategy `json:"strategy"`
}

// item is one story to estimate.
type item struct {
	story.Story
	Project string `json:"project"`
	StoryID string `json:"story_id"`
}

func (a API) postEstimates(c echo.Context) error {
	body, err := readBody(c)
	if err != nil {
		return problem(bodyErrorStatus(err), fmt.Sprintf("the body was cut off, or is over %d MiB", maxBodyMiB))
	}
	request, err := parseEstimatesRequest(body)
	if err != nil {
		return problem(http.StatusBadRequest, err.Error())
	}
	sheet, err := a.estimate(c.Request().Context(), request)
	if err != nil {
		a.Log.Error("cannot answer the API", "error", err)
		return problem(http.StatusServiceUnavailable, "the database could not be used")
	}
	return c.JSON(http.StatusOK, sheet)
}

// parseEstimatesRequest decodes and checks a request's body. Its errors are meant for the client.
func parseEstimatesRequest(body []byte) (estimatesRequest, error) {
	var request estimatesRequest
	if err := json.Unmarshal(body, &request); err != nil {
		return estimatesRequest{}, explainJSONError(err)
	}
	if n := len(request.Items); n == 0 || n > maxItems {
		return estimatesRequest{}, fmt.Errorf("items must hold 1 to %d stories, not %d", maxItems, n)
	}
	for i, item := range request.Items {
		blank := strings.TrimSpace(item.Title) == ""
		tooLong := utf8.RuneCountInString(item.Title) > story.MaxTitle
		if blank || tooLong {
			return estimatesRequest{}, fmt.Errorf("items[%d] needs a title of at most %d characters", i, story.MaxTitle)
		}
	}
	return request, nil
}

// explainJSONError rewords an error from json.Unmarshal, so that it does not name the bot's Go types.
func explainJSONError(err error) error {
	typeErr, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		return fmt.Errorf("cannot read the body: %w", err)
	}
	// Field is a path such as "items.Story.title", and is empty if the whole body has the wrong type.
	path := strings.Split(typeErr.Field, ".")
	field := cmp.Or(path[len(path)-1], "the body")
	return fmt.Errorf("%s cannot be a JSON %s; see /api/v1/openapi.yaml", field, typeErr.Value)
}

// estimate gives each item the estimate that it would get as an issue of its project. Like a command, a request
// never spares the model.
func (a API) estimate(ctx context.Context, asked estimatesRequest) (estimator.Sheet, error) {
	known, err := a.Projects.Refresh(ctx)
	if err != nil {
		return estimator.Sheet{}, err
	}
	itemProjects, notes := findProjects(known, asked.Items)

	requests, results, err := a.estimateByTeam(ctx, asked, itemProjects)
	if err != nil {
		return estimator.Sheet{}, err
	}
	for i := range results {
		result := &results[i]
		result.StoryID = asked.Items[i].StoryID
		result.Similar, err = a.History.WithKeys(ctx, itemProjects[i], result.Similar)
		if err != nil {
			return estimator.Sheet{}, err
		}
		if err := a.recordCost(ctx, itemProjects[i], result.Estimate()); err != nil {
			return estimator.Sheet{}, err
		}
	}

	sheet := backlog.Summarize(requests, results).Sheet()
	sheet.Notes = append(notes, sheet.Notes...)
	return sheet, nil
}

// findProjects returns each item's project, which is the zero Project if the item names none or an unknown one. It also
// returns a note for the client about each unknown name.
func findProjects(known []projects.Project, items []item) (found []projects.Project, notes []string) {
	found = make([]projects.Project, len(items))
	notes = []string{} // It is not nil, so that the JSON has an empty list.
	for i, item := range items {
		project, err := projects.Find(known, item.Project)
		if err == nil {
			found[i] = project
			continue
		}
		note := fmt.Sprintf("Nothing is stored of the project '%s', so no history was used for it.", item.Project)
		if item.Project != "" && !slices.Contains(notes, note) {
			notes = append(notes, note)
		}
	}
	return found, notes
}

// estimateByTeam returns the request and the result of each item. It estimates one team's items at a time, because the
// histories of a hundred teams may not fit into memory together.
func (a API) estimateByTeam(
	ctx context.Context,
	asked estimatesRequest,
	itemProjects []projects.Project,
) ([]estimator.Request, []estimator.Result, error) {
	indexesByTeam := map[string][]int{}
	for i, project := range itemProjects {
		indexesByTeam[project.History] = append(indexesByTeam[project.History], i)
	}
	requests := make([]estimator.Request, len(asked.Items))
	results := make([]estimator.Result, len(asked.Items))
	for _, indexes := range indexesByTeam {
		var batch []estimator.Request
		for _, i := range indexes {
			request, err := a.projectRequest(ctx, itemProjects[i], asked.Items[i])
			if err != nil {
				return nil, nil, err
			}
			request.Project = asked.Items[i].Project
			request.Story = asked.Items[i].Story
			request.Strategy = asked.Strategy
			batch = append(batch, request)
			requests[i] = request
			requests[i].History = nil // Only the batch may keep the history in memory.
		}
		for n, result := range a.Estimator.EstimateAll(ctx, batch, nil) {
			results[indexes[n]] = result
		}
		if err := ctx.Err(); err != nil {
			return nil, nil, err
		}
	}
	return requests, results, nil
}

// projectRequest returns the part of a request to the estimator that depends on the item's project.
func (a API) projectRequest(ctx context.Context, project projects.Project, asked item) (estimator.Request, error) {
	if project.ID == "" {
		return estimator.Request{Scale: a.Policy.For(asked.Project).Scale}, nil
	}
	request, err := a.History.Ready(ctx, project)
	if err != nil {
		return estimator.Request{}, err
	}
	// If the story is an issue that the bot has learned, this id keeps the estimator from using it as its own example.
	request.StoryID, err = a.Store.ExampleID(ctx, project.Key(), asked.StoryID)
	if err != nil {
		return estimator.Request{}, err
	}
	return request, nil
}

// recordCost counts an estimate in the metrics and, if its project is known, in that project's total.
func (a API) recordCost(ctx context.Context, project projects.Project, estimate estimator.Estimate) error {
	a.Metrics.Count(estimate)
	if project.ID == "" {
		return nil
	}
	return a.Store.Spend(ctx, store.Spending{
		Project:   project.Key(),
		Cost:      estimate.Cost(),
		Estimated: !estimate.Fallback,
	})
}
