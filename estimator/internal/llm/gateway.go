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

	"github.com/sashabaranov/go-openai"
)

const gatewayPrefix = "openai/"

// gateway is an OpenAI-compatible server, such as vLLM, llama.cpp or LiteLLM.
type gateway struct {
	address       *url.URL
	key           string
	contextLength int
	// thinkers holds the names of the models that were found to think before they answer.
	thinkers sync.Map
}

// newGateway returns nil if the options name no OpenAI-compatible server.
func newGateway(options Options) (*gateway, error) {
	if options.OpenAIBaseURL == "" {
		return nil, nil
	}
	address, err := url.Parse(options.OpenAIBaseURL)
	if err != nil || !isWebAddress(address) {
		return nil, errors.New("OPENAI_BASE_URL is not an address: write it as http://host:8000/v1")
	}
	return &gateway{address: address, key: options.OpenAIKey, contextLength: options.Window}, nil
}

func isWebAddress(address *url.URL) bool {
	return address.Host != "" && (address.Scheme == "http" || address.Scheme == "https")
}

// client returns a client of the server that sends its requests through sender.
func (g *gateway) client(sender gatewaySender) *openai.Client {
	// go-openai appends each path to this text, so a query would end up in front of the path.
	base := url.URL{
		Scheme: g.address.Scheme,
		User:   g.address.User,
		Host:   g.address.Host,
		Path:   g.address.Path,
	}
	config := openai.DefaultConfig(g.key)
	config.BaseURL = base.String()
	config.HTTPClient = sender
	return openai.NewClientWithConfig(config)
}

func (g *gateway) window() int { return g.contextLength }

func (g *gateway) place(string) Place { return placeOf(g.address) }

// chat asks the model. If the outcome shows that the model thinks before it
// answers, chat remembers that, and asks again in the way that such a model needs.
func (g *gateway) chat(ctx context.Context, model string, prompt Prompt) (Reply, error) {
	if _, thinks := g.thinkers.Load(model); thinks {
		return g.ask(ctx, model, prompt, true)
	}
	reply, err := g.ask(ctx, model, prompt, false)
	cutBeforeAnswering := reply.Cut && strings.TrimSpace(reply.spoken()) == ""
	if refusesUsualParameters(err) || cutBeforeAnswering {
		g.thinkers.Store(model, true)
		return g.ask(ctx, model, prompt, true)
	}
	return reply, err
}

// refusesUsualParameters reports whether the server refused max_tokens or
// temperature, as OpenAI does for models that think.
func refusesUsualParameters(err error) bool {
	refusal, ok := errors.AsType[statusError](err)
	if !ok || refusal.code != http.StatusBadRequest {
		return false
	}
	return strings.Contains(refusal.message, "max_tokens") || strings.Contains(refusal.message, "temperature")
}

// ask makes one chat request. A model that thinks gets more tokens and no temperature.
func (g *gateway) ask(ctx context.Context, model string, prompt Prompt, thinks bool) (Reply, error) {
	request := chatCompletionRequest(model, prompt)
	sender := gatewaySender{retries: gatewayRetries}
	if thinks {
		request.MaxCompletionTokens = prompt.MaxTokens + thinkingTokens
	} else {
		// These two bypass go-openai, which leaves out a temperature of 0, and
		// refuses max_tokens for any model whose name is like one of OpenAI's.
		sender.extraFields = map[string]int{"temperature": 0, "max_tokens": prompt.MaxTokens}
	}

	completion, err := g.client(sender).CreateChatCompletion(ctx, request)
	if err != nil {
		return Reply{}, g.hideKey(err)
	}
	if len(completion.Choices) == 0 {
		return Reply{}, errUnfinished
	}
	choice := completion.Choices[0]
	if choice.Message.Refusal != "" || choice.FinishReason == openai.FinishReasonContentFilter {
		return Reply{}, errRefusal
	}
	return Reply{
		Text:         choice.Message.Content,
		Cut:          choice.FinishReason == openai.FinishReasonLength,
		PromptTokens: completion.Usage.PromptTokens,
		ReplyTokens:  completion.Usage.CompletionTokens,
	}, nil
}

func chatCompletionRequest(model string, prompt Prompt) openai.ChatCompletionRequest {
	var messages []openai.ChatCompletionMessage
	// go-openai would send an empty message without its content field, which servers refuse.
	if prompt.System != "" {
		messages = append(messages, openai.ChatCompletionMessage{Role: "system", Content: prompt.System})
	}
	messages = append(messages, openai.ChatCompletionMessage{Role: "user", Content: prompt.User})
	return openai.ChatCompletionRequest{
		Model:    strings.TrimPrefix(model, gatewayPrefix),
		Messages: messages,
		Seed:     new(seed),
		ResponseFormat: &openai.ChatCompletionResponseFormat{
			Type:       openai.ChatCompletionResponseFormatTypeJSONSchema,
			JSONSchema: &openai.ChatCompletionResponseFormatJSONSchema{Name: "answer", Schema: prompt.Schema},
		},
	}
}

// hideKey takes the API key out of an error, because some servers quote a key that they refuse.
func (g *gateway) hideKey(err error) error {
	refusal, ok := errors.AsType[statusError](err)
	if !ok || g.key == "" {
		return err
	}
	refusal.message = strings.ReplaceAll(refusal.message, g.key, "[secret]")
	return refusal
}

// listModels returns the names of the server's models, each with gatewayPrefix.
func (g *gateway) listModels(ctx context.Context, retries int) ([]string, error) {
	list, err := g.client(gatewaySender{retries: retries}).ListModels(ctx)
	if err != nil {
		return nil, g.hideKey(err)
	}
	var names []string
	for _, model := range list.Models {
		names = append(names, gatewayPrefix+model.ID)
	}
	return names, nil
}

func (g *gateway) check(ctx context.Context, model string) error {
	names, err := g.listModels(ctx, gatewayRetries)
	if err != nil {
		const advice = "Check OPENAI_BASE_URL, which mostly ends in /v1, and OPENAI_API_KEY"
		return fmt.Errorf("no list of models from %s (%w). %s", g.address.Redacted(), err, advice)
	}
	if slices.Contains(names, model) || slices.Contains(names, model+":latest") {
		return nil
	}
	// llama.cpp serves its one model under any name, and a gateway may have names that it does not list.
	probe := Prompt{User: "{}", Schema: []byte(`{"type": "object"}`), MaxTokens: 1}
	if _, err := g.ask(ctx, model, probe, false); err != nil {
		const format = "%s does not serve the model %s (%w). It lists: %.300s"
		return fmt.Errorf(format, g.address.Redacted(), model, err, strings.Join(names, ", "))
	}
	return nil
}

// digest returns the model's name, because these servers give no hash of the weights.
func (*gateway) digest(_ context.Context, model string) (string, error) {
	return strings.TrimPrefix(model, gatewayPrefix), nil
}
