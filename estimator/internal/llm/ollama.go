package llm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/ollama/ollama/api"
)

const seed = 42

type ollama struct {
	client  *api.Client
	address *url.URL
	context int
}

func newOllama(host string, window int) (*ollama, error) {
	address, err := ollamaAddress(host)
	if err != nil {
		return nil, err
	}
	return &ollama{client: api.NewClient(address, &http.Client{}), address: address, context: window}, nil
}

// ollamaAddress reads host as Ollama reads OLLAMA_HOST. Ollama's own function
// takes it from the process's environment only, which would pass over .env.
func ollamaAddress(host string) (*url.URL, error) {
	host = strings.Trim(host, " \t\"'")
	bare := !strings.Contains(host, "://")
	if net.ParseIP(host) != nil {
		host = net.JoinHostPort(host, "")
	}
	if bare {
		host = "http://" + host
	}
	address, err := url.Parse(host)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" {
		return nil, errors.New("OLLAMA_HOST is not an address: write it as host:11434 or http://host:11434")
	}
	if bare {
		address.Host = net.JoinHostPort(cmp.Or(address.Hostname(), "127.0.0.1"), cmp.Or(address.Port(), "11434"))
	}
	return address, nil
}

func (o *ollama) window() int { return o.context }

func (o *ollama) local() bool {
	ip := net.ParseIP(o.address.Hostname())
	return strings.EqualFold(o.address.Hostname(), "localhost") || ip.IsLoopback() || ip.IsUnspecified()
}

var tooLong = regexp.MustCompile(`(?i)(exceeds?|longer than).*context|(prompt|input) (is )?too long`)

func (o *ollama) chat(ctx context.Context, model string, prompt Prompt) (Reply, error) {
	request := &api.ChatRequest{
		Model:    model,
		Messages: []api.Message{{Role: "system", Content: prompt.System}, {Role: "user", Content: prompt.User}},
		Format:   prompt.Schema,
		Options:  map[string]any{"seed": seed, "temperature": 0, "num_ctx": o.context, "num_predict": prompt.MaxTokens},
		Think:    &api.ThinkValue{Value: false},
		Stream:   new(false), Truncate: new(false), Shift: new(false),
	}
	var text strings.Builder
	var last api.ChatResponse
	err := o.client.Chat(ctx, request, func(response api.ChatResponse) error {
		text.WriteString(response.Message.Content)
		last = response
		return nil
	})
	switch {
	case err != nil && tooLong.MatchString(err.Error()):
		return Reply{}, errTooLong
	case err != nil:
		return Reply{}, ollamaError(err)
	case !last.Done || last.DoneReason == "load" || last.DoneReason == "unload":
		return Reply{}, errUnfinished
	}
	return Reply{
		Text: text.String(), Cut: last.DoneReason == "length", PromptTokens: last.PromptEvalCount, ReplyTokens: last.EvalCount,
		// The total would count the wait behind other calls too.
		busy: cmp.Or(last.PromptEvalDuration+last.EvalDuration, last.TotalDuration),
	}, nil
}

func ollamaError(err error) error {
	if status, ok := errors.AsType[api.StatusError](err); ok {
		return statusError{status.StatusCode, status.ErrorMessage}
	}
	if refusal, ok := errors.AsType[api.AuthorizationError](err); ok {
		return statusError{refusal.StatusCode, refusal.Status}
	}
	return err
}

func (o *ollama) check(ctx context.Context, model string) error {
	_, err := o.digest(ctx, model)
	return err
}

func (o *ollama) digest(ctx context.Context, model string) (string, error) {
	list, err := o.client.List(ctx)
	if err != nil {
		return "", fmt.Errorf("no answer from Ollama at %s (%w). Start it with `ollama serve`, set OLLAMA_HOST, "+
			"or estimate from history alone with the model none", o.address.Redacted(), ollamaError(err))
	}
	for _, installed := range list.Models {
		name := cmp.Or(installed.Name, installed.Model)
		if strings.EqualFold(name, model) || strings.EqualFold(name, model+":latest") {
			return installed.Digest, nil
		}
	}
	// Ollama also knows a model by spellings that its list does not show.
	if _, err := o.client.Show(ctx, &api.ShowRequest{Model: model}); err == nil {
		return "", nil
	}
	return "", fmt.Errorf("%w: Ollama at %s has no %s. Get it with `ollama pull %[3]s`", ErrMissing, o.address.Redacted(), model)
}

func (o *ollama) pull(ctx context.Context, model string, progress func(done, total int64)) error {
	layers := map[string]api.ProgressResponse{}
	status := ""
	err := o.client.Pull(ctx, &api.PullRequest{Model: model}, func(response api.ProgressResponse) error {
		if status = response.Status; response.Total == 0 || progress == nil {
			return nil
		}
		layers[response.Digest] = response
		var done, total int64
		for _, layer := range layers {
			done, total = done+layer.Completed, total+layer.Total
		}
		progress(done, total)
		return nil
	})
	if err == nil && status != "success" {
		err = cmp.Or(ctx.Err(), errUnfinished)
	}
	if err != nil {
		return fmt.Errorf("pulling %s into Ollama at %s: %w", model, o.address.Redacted(), err)
	}
	return nil
}
