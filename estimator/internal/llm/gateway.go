package llm

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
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

	// mutex guards needs, whose keys are the names of models.
	mutex sync.Mutex
	needs map[string]modelNeeds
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
	return &gateway{
		address:       address,
		key:           options.OpenAIKey,
		contextLength: options.Window,
		needs:         map[string]modelNeeds{},
	}, nil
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

// chat asks the model. If the outcome shows that the model has a further need, chat asks again with that met. The needs
// are remembered once they have led to a reply, because a refusal may name a parameter for other reasons.
func (g *gateway) chat(ctx context.Context, model string, prompt Prompt) (Reply, error) {
	needs := g.needsOf(model)
	for {
		reply, err := g.ask(ctx, model, prompt, needs)
		// Needs are only ever added, so the loop ends.
		if found := needs.after(reply, err); found != needs {
			needs = found
			continue
		}
		if err != nil {
			return Reply{}, err
		}
		g.rememberNeeds(model, needs)
		return reply, nil
	}
}

func (g *gateway) needsOf(model string) modelNeeds {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	return g.needs[model]
}

func (g *gateway) rememberNeeds(model string, needs modelNeeds) {
	g.mutex.Lock()
	defer g.mutex.Unlock()
	g.needs[model] = needs
}

// ask makes one chat request.
func (g *gateway) ask(ctx context.Context, model string, prompt Prompt, needs modelNeeds) (Reply, error) {
	request := chatCompletionRequest(model, prompt)
	// The parameters bypass go-openai, which leaves out a temperature of 0, and
	// refuses max_tokens for any model whose name is like one of OpenAI's.
	sender := gatewaySender{retries: gatewayRetries, extraFields: needs.parameters(prompt)}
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
	// OpenRouter gives this reason if the model's provider failed during the answer.
	if choice.FinishReason == "error" {
		return Reply{}, errUnfinished
	}
	return Reply{
		Text:         answerText(choice),
		Cut:          choice.FinishReason == openai.FinishReasonLength,
		PromptTokens: completion.Usage.PromptTokens,
		ReplyTokens:  completion.Usage.CompletionTokens,
	}, nil
}

// answerText returns a choice's content. But LM Studio may apply the schema to a model's thinking, and then sends the
// answer as the thinking, with no content. So the thinking is taken if it is finished, and nothing but a JSON object.
func answerText(choice openai.ChatCompletionChoice) string {
	content := choice.Message.Content
	if strings.TrimSpace(content) != "" || choice.FinishReason == openai.FinishReasonLength {
		return content
	}
	thinking := strings.TrimSpace(choice.Message.ReasoningContent)
	if strings.HasPrefix(thinking, "{") && json.Valid([]byte(thinking)) {
		return thinking
	}
	return content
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
	if _, err := g.ask(ctx, model, probe, modelNeeds{}); err != nil {
		const format = "%s does not serve the model %s (%w). It lists: %.300s"
		return fmt.Errorf(format, g.address.Redacted(), model, err, strings.Join(names, ", "))
	}
	return nil
}

// digest returns the model's name, because these servers give no hash of the weights.
func (*gateway) digest(_ context.Context, model string) (string, error) {
	return strings.TrimPrefix(model, gatewayPrefix), nil
}
