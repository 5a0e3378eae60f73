package llm

import (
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
	// claudeWindow is far fewer tokens than the models accept. It limits a call's price and time.
	claudeWindow = 16384
	// claudeReplyTokens is the lowest limit that is set on a reply. It is high, because the
	// model's thinking counts towards it.
	claudeReplyTokens = 8192
)

// claude is Anthropic's service.
type claude struct {
	client anthropic.Client
}

func newClaude(key, baseURL string) *claude {
	options := []option.RequestOption{option.WithoutEnvironmentDefaults(), option.WithAPIKey(key)}
	if baseURL != "" {
		options = append(options, option.WithBaseURL(baseURL))
	}
	return &claude{client: anthropic.NewClient(options...)}
}

// claudeName returns the name by which Anthropic knows a model. The name of a family, as in
// "anthropic/sonnet", stands for its current model.
func claudeName(model string) string {
	name := strings.TrimPrefix(model, anthropicPrefix)
	switch name {
	case "sonnet":
		return anthropic.ModelClaudeSonnet5_5
	case "haiku":
		return anthropic.ModelClaudeHaiku5_5
	case "opus":
		return anthropic.ModelClaudeOpus5_5
	default:
		return name
	}
}

// takesTemperature matches the models up to version 4.6, such as "claude-haiku-4-5". Later
// models refuse a request that sets a temperature.
var takesTemperature = regexp.MustCompile(`^claude-(3|(haiku|sonnet|opus)-4-[0-6](-|$))`)

func (*claude) window() int { return claudeWindow }

func (*claude) place(string) Place { return Hosted }

func (c *claude) chat(ctx context.Context, model string, prompt Prompt) (Reply, error) {
	schema, err := claudeSchema(prompt.Schema)
	if err != nil {
		return Reply{}, err
	}
	// The system prompt is the same from call to call, so the service is asked to cache it.
	system := anthropic.TextBlockParam{Text: prompt.System, CacheControl: anthropic.NewCacheControlEphemeralParam()}
	request := anthropic.MessageNewParams{
		Model:        claudeName(model),
		MaxTokens:    int64(max(prompt.MaxTokens, claudeReplyTokens)),
		System:       []anthropic.TextBlockParam{system},
		Messages:     []anthropic.MessageParam{anthropic.NewUserMessage(anthropic.NewTextBlock(prompt.User))},
		OutputConfig: anthropic.OutputConfigParam{Format: anthropic.JSONOutputFormatParam{Schema: schema}},
	}
	if takesTemperature.MatchString(request.Model) {
		request.Temperature = anthropic.Float(0)
	}
	message, err := c.client.Messages.New(ctx, request)
	if err != nil {
		return Reply{}, claudeError(err)
	}
	if message.StopReason == anthropic.StopReasonRefusal {
		return Reply{}, errRefusal
	}
	reply := Reply{
		Cut:          message.StopReason == anthropic.StopReasonMaxTokens,
		PromptTokens: int(message.Usage.InputTokens),
		ReplyTokens:  int(message.Usage.OutputTokens),
	}
	for _, block := range message.Content {
		reply.Text += block.Text
	}
	return reply, nil
}

// schemaBounds matches a limit in a schema, such as `, "maxLength": 900`. Anthropic refuses
// such limits. The schemas have them to stop small local models from running on.
var schemaBounds = regexp.MustCompile(`, "m(in|ax)(Length|Items)": \d+`)

// claudeSchema returns a schema without its limits, as the map that the SDK takes. The map's
// values stay raw JSON, so that the schema's properties keep their order.
func claudeSchema(schema json.RawMessage) (map[string]any, error) {
	var raw map[string]json.RawMessage
	if err := json.Unmarshal(schemaBounds.ReplaceAll(schema, nil), &raw); err != nil {
		return nil, err
	}
	keywords := map[string]any{}
	for keyword, value := range raw {
		keywords[keyword] = value
	}
	return keywords, nil
}

// claudeError turns the SDK's error for an HTTP status into a statusError.
func claudeError(err error) error {
	if refusal, ok := errors.AsType[*anthropic.Error](err); ok {
		return statusError{code: refusal.StatusCode, message: refusal.RawJSON()}
	}
	return err
}

func (c *claude) check(ctx context.Context, model string) error {
	if _, err := c.client.Models.Get(ctx, claudeName(model), anthropic.ModelGetParams{}); err != nil {
		const advice = "Check its name, ANTHROPIC_API_KEY and ANTHROPIC_BASE_URL"
		return fmt.Errorf("%s cannot be used (%w). %s", model, claudeError(err), advice)
	}
	return nil
}

// digest returns the model's full name, because Anthropic publishes no hash of the weights.
func (*claude) digest(_ context.Context, model string) (string, error) { return claudeName(model), nil }
