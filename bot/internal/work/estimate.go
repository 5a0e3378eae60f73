package work

import (
	"context"
	"errors"
	"time"

	"pointbot/bot/internal/reconcile"
	"pointbot/bot/internal/store"
	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/estimator/story"
)

const (
	// These cap the model calls within store.CallWindow. An outside author is
	// one who cannot edit the project's issues.
	callsPerIssue         = 20
	callsPerOutsideAuthor = 50
	cappedWait            = 10 * time.Minute
	// importWait is how long a project's first issues wait for its history.
	importWait = 20 * time.Second
)

// ErrImporting asks for the visit to be made again in a moment.
var ErrImporting = errors.New("the project's history is still being read")

func (v *visit) backfilling() bool { return v.task == Backfill || v.task == BackfillWithComment }

// mode takes a backfill for the request that on-request mode waits for.
func (v *visit) mode() policy.Mode {
	mode := v.Policy.Modes.Of(v.issue.Project.Name)
	if mode == policy.OnRequest && v.backfilling() {
		return policy.Write
	}
	return mode
}

// whyNot returns the reason for which the issue is not estimated, or "".
func (v *visit) whyNot() string {
	asked := v.state.Ask != nil
	known := v.claim.Due || v.state.Estimates.Latest != nil
	switch {
	case v.ignored():
		return "POINTBOT_IGNORE holds " + v.Policy.Ignore.Match(v.issue)
	case v.issue.Closed:
		return "it is closed"
	case asked:
		return ""
	case v.issue.Unsized && v.state.Estimates.Latest == nil:
		return "it is of the type " + v.issue.Type
	case !known && !v.backfilling() && v.issue.Created.Before(v.project.Arrived):
		return "it is older than the bot's arrival in the project"
	default:
		return ""
	}
}

func (v *visit) estimateIfDue(ctx context.Context) error {
	if reason := v.whyNot(); reason != "" {
		v.state.Ask = nil
		if v.claim.Lane != store.HistoryLane {
			v.log.Info("not estimated", "reason", reason)
		}
		return nil
	}
	defer func() {
		if v.result.RedoAt = v.state.Redo.At; v.state.Estimates.Latest != nil {
			v.result.Trouble = v.state.Estimates.Latest.Failure.Cause
		}
	}()
	shown := v.state.Estimates.Shown
	if v.backfilling() && shown == nil {
		v.state.NoComment = v.task == Backfill
	}
	parsed, _ := story.Parse(v.issue.Title, v.issue.Body)
	fresh := v.state.NeedsEstimate(parsed.Fingerprint(), time.Now()) || v.backfilling() && v.state.Estimates.Latest.Fallback
	if fresh || v.state.Ask != nil && v.state.Ask.Split {
		return v.estimate(ctx, parsed, fresh)
	}
	v.Metrics.CacheHits.Inc()
	if v.state.Ask != nil || v.backfilling() && shown == nil {
		v.state.Show(v.setting)
	}
	return nil
}

// estimate calls the model, and then looks again, because the model is slow.
func (v *visit) estimate(ctx context.Context, parsed story.Story, fresh bool) error {
	if err := v.awaitImport(ctx); err != nil {
		return err
	}
	if capped, err := v.capped(ctx); err != nil || capped {
		return err
	}
	request, err := v.request(ctx, parsed)
	if err != nil {
		return err
	}
	estimate := v.state.Estimates.Latest
	if fresh {
		if estimate, err = v.callModel(ctx, request); err != nil {
			return err
		}
	}
	if ask := v.state.Ask; ask != nil && ask.Split {
		if estimate, err = v.split(ctx, request, *estimate); err != nil {
			return err
		}
	}
	v.state.Estimates.New = estimate
	if err := v.save(ctx); err != nil {
		return err
	}
	if err := v.look(ctx); err != nil {
		return err
	}
	v.adopt()
	return v.teach(ctx)
}

// adopt takes up a new estimate, unless the issue was closed or came to be
// ignored while the model was thinking.
func (v *visit) adopt() {
	if v.issue.Closed || v.ignored() {
		v.state.Estimates.New = nil
	}
	if v.state.Estimates.New != nil {
		v.state.Adopt(v.setting, time.Now())
	}
}

func (v *visit) awaitImport(ctx context.Context) error {
	if v.task != Tend || v.claim.Lane == store.HistoryLane || time.Since(v.project.Met) > importWait {
		return nil
	}
	importing, err := v.Store.Importing(ctx, v.project.Key())
	if err == nil && importing {
		if err = v.save(ctx); err == nil {
			return ErrImporting
		}
	}
	return err
}

// cause returns the id of the account that a model call is counted against.
func (v *visit) cause() string {
	if v.state.Ask != nil {
		return v.state.Ask.By.ID
	}
	return v.issue.Author.ID
}

// capped puts the estimate off if the issue or its author has had its share.
func (v *visit) capped(ctx context.Context) (bool, error) {
	if v.backfilling() {
		return false, nil
	}
	byIssue, byAuthor, err := v.Store.Calls(ctx, v.claim.Issue, v.cause())
	capped := byIssue >= callsPerIssue
	if err == nil && !capped && byAuthor >= callsPerOutsideAuthor && v.cause() == v.issue.Author.ID {
		var editor bool
		editor, err = v.authorCanEdit(ctx)
		capped = !editor
	}
	if err != nil || !capped {
		return false, err
	}
	v.log.Warn("estimate put off", "reason", "too many model calls within an hour", "by_issue", byIssue, "by_author", byAuthor)
	v.state.Redo.At = time.Now().Add(cappedWait)
	if v.state.Ask != nil && v.state.Reply != reconcile.TooManyReply {
		v.state.Say(reconcile.TooManyReply)
	}
	return true, nil
}

func (v *visit) request(ctx context.Context, parsed story.Story) (estimator.Request, error) {
	request := estimator.Request{
		StoryID: v.claim.Issue.String(), Project: v.project.Name, Public: v.project.Public, Story: parsed,
		Team: v.History.Team(v.project.Tracker, v.project.Project),
	}
	if v.state.Ask != nil {
		request.Strategy = v.state.Ask.Strategy
	}
	return request, v.History.CatchUp(ctx)
}

func (v *visit) callModel(ctx context.Context, request estimator.Request) (*reconcile.Estimate, error) {
	result := v.Estimator.Estimate(ctx, request)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx) // A shutdown is not the model's failure.
	}
	v.log.Info("estimated", "points", result.Points, "confidence", result.Confidence, "fallback", result.Fallback,
		"failure", result.Failure.Cause, "gco2", result.Grams, "seconds", result.Seconds, "mode", v.setting.Mode)
	if result.Failure.Passing {
		v.downSince.CompareAndSwap(0, time.Now().UnixNano())
	} else {
		v.downSince.Store(0)
	}
	if err := v.spend(ctx, result); err != nil {
		return nil, err
	}
	estimate := &reconcile.Estimate{Result: result, Fingerprint: request.Story.Fingerprint(), Record: v.History.record(request.Team)}
	for _, similar := range result.Similar {
		estimate.Cites = append(estimate.Cites, similar.StoryID)
	}
	estimate.Title, estimate.RawResponse, estimate.Similar = "", "", nil
	return estimate, nil
}

// split returns the estimate with the sub-items that the model proposes.
func (v *visit) split(ctx context.Context, request estimator.Request, estimate reconcile.Estimate) (*reconcile.Estimate, error) {
	parts, err := v.Estimator.Split(ctx, request)
	if ctx.Err() != nil {
		return nil, context.Cause(ctx)
	}
	v.state.Ask.Split = false
	if err != nil {
		v.log.Warn("no split", "error", err)
		v.state.Say(reconcile.NoSplitReply)
		return &estimate, nil
	}
	var cost estimator.Result
	estimate.Parts = nil
	for _, part := range parts {
		cost.Grams, cost.Seconds, cost.GramsMethod = cost.Grams+part.Grams, cost.Seconds+part.Seconds, part.GramsMethod
		proposed := reconcile.Part{Title: part.Title}
		if !part.Fallback {
			proposed.Points = part.Points
		}
		estimate.Parts = append(estimate.Parts, proposed)
	}
	return &estimate, v.spend(ctx, cost)
}

func (v *visit) spend(ctx context.Context, result estimator.Result) error {
	v.Metrics.Count(result)
	return v.Store.Spend(ctx, v.project.Key(), v.claim.Issue, v.cause(), result)
}
