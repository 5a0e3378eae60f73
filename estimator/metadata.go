package estimator

import (
	"context"
	"crypto/sha256"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/patrickmn/go-cache"
	"golang.org/x/sync/singleflight"

	"pointbot/estimator/internal/llm"
	"pointbot/estimator/points"
	"pointbot/estimator/story"
	"pointbot/internal/plumbing/markdown"
)

// parses remembers what the parser model found in each issue.
type parses struct {
	found   *cache.Cache
	flights singleflight.Group
}

func newParses() *parses {
	const keep, sweep = 24 * time.Hour, time.Hour
	return &parses{found: cache.New(keep, sweep)}
}

// Metadata reads an issue's metadata from its Markdown. The parser model, if
// there is one, fills what that leaves open; its failure leaves the defaults.
func (e *Estimator) Metadata(ctx context.Context, title, body string) story.Metadata {
	_, defaults := story.Parse("", "")
	stated := story.Stated(body)
	complete := stated.EstimatedContext > 0 && stated.Difficulty != "" && stated.AssignedAgent != "" &&
		len(stated.Blocks) > 0 && len(stated.BlockedBy) > 0
	if e.options.Parser == "" || complete || strings.TrimSpace(body) == "" {
		return stated.Or(defaults)
	}
	issue := story.Story{Title: title, Description: string(markdown.Parse(body).WithoutComments().Source)}
	digest := sha256.Sum256([]byte(title + "\x00" + body))
	key := string(digest[:])
	found, _, _ := e.parses.flights.Do(key, func() (any, error) {
		if known, ok := e.parses.found.Get(key); ok {
			return known, nil
		}
		found, final := e.askParser(ctx, issue)
		if final {
			e.parses.found.SetDefault(key, found)
		}
		return found, nil
	})
	guessed, _ := found.(story.Metadata)
	guessed.Blocks = mentioned(issue, guessed.Blocks, stated.BlockedBy)
	guessed.BlockedBy = mentioned(issue, guessed.BlockedBy, stated.Blocks)
	return stated.Or(guessed).Or(defaults)
}

// askParser also says whether asking again would give the same.
func (e *Estimator) askParser(ctx context.Context, issue story.Story) (found story.Metadata, final bool) {
	reply, err := e.client.Ask(ctx, e.options.Parser, e.client.PromptSettings(e.options.Parser, "", points.Scale{}), func(brief llm.PromptSettings) llm.Prompt {
		return llm.Metadata(brief, issue)
	})
	if err != nil {
		return found, !err.Transient
	}
	found, ok := reply.Metadata()
	if !ok {
		e.options.Logger.WarnContext(ctx, "the parser's reply held no metadata", "model", e.options.Parser)
	}
	return found, true
}

var digits = regexp.MustCompile(`\d+`)

// mentioned drops the issue numbers that a model made up, and those that the
// Markdown relates the other way round.
func mentioned(issue story.Story, numbers, opposite []int) []int {
	written := digits.FindAllString(issue.Title+" "+issue.Description, -1)
	return slices.DeleteFunc(slices.Clone(numbers), func(n int) bool {
		return !slices.Contains(written, strconv.Itoa(n)) || slices.Contains(opposite, n)
	})
}
