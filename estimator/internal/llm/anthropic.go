package llm

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"regexp"
	"strings"

	"github.com/anthropics/anthropic-sdk-go"
	"github.com/anthropics/anthropic-sdk-go/option"
)

const (
	anthropicPrefix = "anthropic/"
	// claudeWindow is far below what the models take. It bounds a call's price and time.
	claudeWindow = 16384
	// claudeTokens is the least that a reply may take, since thinking counts towards it.
	claudeTokens = 8192
)

type claude struct {
	client anthropic.Client
}

func newClaude(key, baseURL string) *claude {
	options := []option.RequestOption{option.WithoutEnvironmentDefaults(), option.WithAPIKey(key)}
	if baseURL != "" {
		options = append(options, option.WithBaseURL(baseURL))
	}
	return &claude{anthropic.NewClient(options...)}
}

// claudeName turns a family's name into its current model.
func claudeName(model string) string {
	name := strings.TrimPrefix(model, anthropicPrefix)
	current := map[string]string{
		"sonnet": anthropic.ModelClaudeSonnet5_5, "haiku": anthropic.ModelClaudeHaiku5_5, "opus": anthropic.ModelClaudeOpus5_5,
	}
	return cmp.Or(current[name], name)
}

// Later models reject a temperature.
var takesTemperature = regexp.MustCompile(`^claude-(3|(haiku|sonnet|opus)-4-[0-6](-|$))`)

func (*claude) window() int { return claudeWindow }

func (*claude) place(string) Place { return Hosted }

func (h *claude) chat(ctx context.Context, model string, prompt Prompt) (Reply, error) {
	schema, err := claudeSchema(prompt.Schema)
	if err != nil {
		return Reply{}, err
	}
	request := anthropic.MessageNewParams{
		Model:        claudeName(model),
		MaxTokens:    int64(max(prompt.MaxTokens, claudeTokens)),
		System:       []anthropic.TextBlockParam{{Text: prompt.System, CacheControl: anthropic.NewCacheControlEphemeralParam()}},
		Messages:     []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt.User))},
		OutputConfig: anthropic.OutputConfigParam{Format: anthropic.JSONOutputFormatParam{Schema: schema}},
	}
	if takesTemperature.MatchString(request.Model) {
		request.Temperature = anthropic.Float(0)
	}
	message, err := h.client.Messages.New(ctx, request)
	if err != nil {
		return Reply{}, claudeError(err)
	}
	if message.StopReason == anthropic.StopReasonRefusal {
		return Reply{}, errRefusal
	}
	reply := Reply{
		Cut:          message.StopReason == anthropic.StopReasonMaxTokens,
		PromptTokens: int(message.Usage.InputTokens), ReplyTokens: int(message.Usage.OutputTokens),
	}
	for _, block := range message.Content {
		reply.Text += block.Text
	}
	return reply, nil
}

// bounds finds the keywords that Anthropic's structured output refuses. They are
// there to stop small local models from running on.
var bounds = regexp.MustCompile(`, "m(in|ax)(Length|Items)": \d+`)

// claudeSchema leaves all below the top level raw, so that properties keep their order.
func claudeSchema(schema json.RawMessage) (map[string]any, error) {
	var raw map[string]json.RawMessage
	err := json.Unmarshal(bounds.ReplaceAll(schema, nil), &raw)
	keywords := map[string]any{}
	for keyword, value := range raw {
		keywords[keyword] = value
	}
	return keywords, err
}

func claudeError(err error) error {
	if refusal, ok := errors.AsType[*anthropic.Error](err); ok {
		return statusError{refusal.StatusCode, refusal.RawJSON()}
	}
	return err
}

func (h *claude) check(ctx context.Context, model string) error {
	if _, err := h.client.Models.Get(ctx, claudeName(model), anthropic.ModelGetParams{}); err != nil {
		return fmt.Errorf("%s cannot be used (%w). Check its name, ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL", model, claudeError(err))
	}
	return nil
}

// digest is the model's full name: Anthropic publishes no hash of the weights.
func (*claude) digest(_ context.Context, model string) (string, error) { return claudeName(model), nil }
