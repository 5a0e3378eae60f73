package llm

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"

	"github.com/openai/openai-go/v3"
	"github.com/openai/openai-go/v3/option"
	"github.com/openai/openai-go/v3/shared"
)

const gatewayPrefix = "openai/"

// gateway is an OpenAI-compatible server, such as vLLM, llama.cpp or LiteLLM.
type gateway struct {
	chats   openai.ChatCompletionService
	models  openai.ModelService
	address *url.URL
	key     string
	context int
	// thinkers holds the models that need the request of one that thinks.
	thinkers sync.Map
}

// newGateway builds the SDK's services one by one. Its client would also read
// an organisation and a project from the environment, and send them to any server.
func newGateway(options Options) (*gateway, error) {
	if options.OpenAIBaseURL == "" {
		return nil, nil
	}
	address, err := url.Parse(options.OpenAIBaseURL)
	if err != nil || address.Host == "" || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("OPENAI_BASE_URL is not an address: write it as http://host:8000/v1")
	}
	settings := []option.RequestOption{option.WithBaseURL(options.OpenAIBaseURL)}
	if options.OpenAIKey != "" {
		settings = append(settings, option.WithAPIKey(options.OpenAIKey))
	}
	return &gateway{
		chats: openai.NewChatCompletionService(settings...), models: openai.NewModelService(settings...),
		address: address, key: options.OpenAIKey, context: options.Window,
	}, nil
}

func (g *gateway) window() int { return g.context }

func (g *gateway) place(string) Place { return placeOf(g.address) }

// chat asks a second time if the model turns out to be one that thinks: it uses
// up its tokens before it has said anything, or it refuses the usual parameters.
func (g *gateway) chat(ctx context.Context, model string, prompt Prompt) (Reply, error) {
	_, thinks := g.thinkers.Load(model)
	reply, err := g.ask(ctx, model, prompt, thinks)
	refused, _ := errors.AsType[statusError](err)
	badParameter := refused.code == http.StatusBadRequest && (strings.Contains(refused.message, "max_tokens") || strings.Contains(refused.message, "temperature"))
	if thinks || !badParameter && (!reply.Cut || strings.TrimSpace(reply.spoken()) != "") {
		return reply, err
	}
	g.thinkers.Store(model, true)
	return g.ask(ctx, model, prompt, true)
}

func (g *gateway) ask(ctx context.Context, model string, prompt Prompt, thinks bool) (Reply, error) {
	request := openai.ChatCompletionNewParams{
		Model:    strings.TrimPrefix(model, gatewayPrefix),
		Messages: []openai.ChatCompletionMessageParamUnion{openai.SystemMessage(prompt.System), openai.UserMessage(prompt.User)},
		Seed:     openai.Int(seed),
		ResponseFormat: openai.ChatCompletionNewParamsResponseFormatUnion{OfJSONSchema: &shared.ResponseFormatJSONSchemaParam{
			JSONSchema: shared.ResponseFormatJSONSchemaJSONSchemaParam{Name: "answer", Schema: prompt.Schema},
		}},
	}
	if thinks {
		request.MaxCompletionTokens = openai.Int(int64(prompt.MaxTokens + thinkingTokens))
	} else {
		request.MaxTokens, request.Temperature = openai.Int(int64(prompt.MaxTokens)), openai.Float(0)
	}
	completion, err := g.chats.New(ctx, request)
	switch err = g.plain(err); {
	case err != nil && tooLong.MatchString(err.Error()):
		return Reply{}, errTooLong
	case err != nil:
		return Reply{}, err
	case len(completion.Choices) == 0:
		return Reply{}, errUnfinished
	}
	choice := completion.Choices[0]
	if choice.Message.Refusal != "" || choice.FinishReason == "content_filter" {
		return Reply{}, errRefusal
	}
	return Reply{
		Text: choice.Message.Content, Cut: choice.FinishReason == "length",
		PromptTokens: int(completion.Usage.PromptTokens), ReplyTokens: int(completion.Usage.CompletionTokens),
	}, nil
}

// plain keeps the key out of an error: some gateways quote the one that they refuse.
func (g *gateway) plain(err error) error {
	refusal, ok := errors.AsType[*openai.Error](err)
	if !ok {
		return err
	}
	message := refusal.RawJSON()
	if g.key != "" {
		message = strings.ReplaceAll(message, g.key, "[secret]")
	}
	return statusError{refusal.StatusCode, message}
}

func (g *gateway) check(ctx context.Context, model string) error {
	page, err := g.models.List(ctx)
	if err != nil {
		return fmt.Errorf("no list of models from %s (%w). Check OPENAI_BASE_URL, which mostly ends in /v1, and OPENAI_API_KEY", g.address.Redacted(), g.plain(err))
	}
	var names []string
	for _, served := range page.Data {
		names = append(names, gatewayPrefix+served.ID)
	}
	if slices.Contains(names, model) || slices.Contains(names, model+":latest") {
		return nil
	}
	// llama.cpp serves its one model under any name, and a gateway may have names that it does not list.
	if _, err := g.ask(ctx, model, Prompt{User: "{}", Schema: []byte(`{"type": "object"}`), MaxTokens: 1}, false); err == nil {
		return nil
	}
	return fmt.Errorf("%s has no model %s. It lists: %.300s", g.address.Redacted(), model, strings.Join(names, ", "))
}

// digest is the model's name: these servers give no hash of the weights.
func (*gateway) digest(_ context.Context, model string) (string, error) {
	return strings.TrimPrefix(model, gatewayPrefix), nil
}
