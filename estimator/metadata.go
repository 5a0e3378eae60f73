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

// parserCache remembers the metadata that the parser model found in each issue.
type parserCache struct {
	found *cache.Cache
	// calls lets callers who want the same issue at the same time share one call.
	calls singleflight.Group
}

func newParserCache() *parserCache {
	const (
		keepFor    = 24 * time.Hour
		cleanEvery = time.Hour
	)
	return &parserCache{found: cache.New(keepFor, cleanEvery)}
}

// get returns the metadata that is stored for an issue. If there is none it calls ask, and
// stores the result if ask says that it is final.
func (c *parserCache) get(title, body string, ask func() (found story.Metadata, final bool)) story.Metadata {
	digest := sha256.Sum256([]byte(title + "\x00" + body))
	key := string(digest[:])
	result, _, _ := c.calls.Do(key, func() (any, error) { // This function never returns an error.
		if stored, ok := c.found.Get(key); ok {
			return stored, nil
		}
		found, final := ask()
		if final {
			c.found.SetDefault(key, found)
		}
		return found, nil
	})
	found, _ := result.(story.Metadata)
	return found
}

// Metadata reads an issue's metadata from its Markdown. The parser model, if there is one, is
// asked for the fields that the Markdown does not give. Fields that are still missing get their defaults.
func (e *Estimator) Metadata(ctx context.Context, title, body string) story.Metadata {
	_, defaults := story.Parse("", "")
	stated := story.Stated(body)
	if e.options.Parser == "" || hasEveryField(stated) || strings.TrimSpace(body) == "" {
		return stated.Or(defaults)
	}
	withoutComments := markdown.Parse(body).WithoutComments().Source
	issue := story.Story{Title: title, Description: string(withoutComments)}
	guessed := e.parsed.get(title, body, func() (story.Metadata, bool) { return e.askParser(ctx, issue) })
	guessed.Blocks = credibleNumbers(issue, guessed.Blocks, stated.BlockedBy)
	guessed.BlockedBy = credibleNumbers(issue, guessed.BlockedBy, stated.Blocks)
	return stated.Or(guessed).Or(defaults)
}

func hasEveryField(m story.Metadata) bool {
	hasValues := m.EstimatedContext > 0 && m.Difficulty != "" && m.AssignedAgent != ""
	hasDependencies := len(m.Blocks) > 0 && len(m.BlockedBy) > 0
	return hasValues && hasDependencies
}

// askParser asks the parser model for an issue's metadata. The result is final unless the call
// failed in a way that a retry may get past.
func (e *Estimator) askParser(ctx context.Context, issue story.Story) (found story.Metadata, final bool) {
	settings := e.client.PromptSettings(e.options.Parser, "", points.Scale{})
	reply, err := e.client.Ask(ctx, e.options.Parser, settings, func(settings llm.PromptSettings) llm.Prompt {
		return llm.Metadata(settings, issue)
	})
	if err != nil {
		return story.Metadata{}, !err.Transient
	}
	found, ok := reply.Metadata()
	if !ok {
		e.options.Logger.WarnContext(ctx, "the parser's reply held no metadata", "model", e.options.Parser)
	}
	return found, true
}

var digits = regexp.MustCompile(`\d+`)

// credibleNumbers filters the issue numbers that the model gave for one relation, such as "blocks".
// It drops those that are not in the issue's text, which the model made up, and those that the
// Markdown gives for the opposite relation.
func credibleNumbers(issue story.Story, numbers, opposite []int) []int {
	written := digits.FindAllString(issue.Title+" "+issue.Description, -1)
	return slices.DeleteFunc(slices.Clone(numbers), func(number int) bool {
		madeUp := !slices.Contains(written, strconv.Itoa(number))
		return madeUp || slices.Contains(opposite, number)
	})
}
