package llm

import (
	"errors"
	"net/http"
	"strings"
)

// modelNeeds says how the requests for a gateway's model must differ from the usual ones. A gateway does not publish
// that, so it is learned from its answers.
type modelNeeds struct {
	// thinkingTokens says that the model thinks before it answers, which counts towards the limit of tokens.
	thinkingTokens bool
	// completionTokens says that the limit must be named max_completion_tokens. That is never the first choice,
	// because Ollama and other servers ignore this name, and let the model run on.
	completionTokens bool
	// noTemperature says that the server refuses a temperature of 0.
	noTemperature bool
}

// parameters returns the fields of a request that depend on the needs.
func (n modelNeeds) parameters(prompt Prompt) map[string]int {
	limit := prompt.MaxTokens
	if n.thinkingTokens {
		limit += thinkingTokens
	}
	parameters := map[string]int{}
	if n.completionTokens {
		parameters["max_completion_tokens"] = limit
	} else {
		parameters["max_tokens"] = limit
	}
	if !n.noTemperature {
		parameters["temperature"] = 0
	}
	return parameters
}

// after returns the needs together with any that the outcome of a request shows.
func (n modelNeeds) after(reply Reply, err error) modelNeeds {
	cutBeforeAnswering := reply.Cut && strings.TrimSpace(reply.spoken()) == ""
	if cutBeforeAnswering {
		n.thinkingTokens = true
	}
	if refusesParameter(err, "max_tokens") {
		// OpenAI refuses this name for the models that think.
		n.completionTokens = true
		n.thinkingTokens = true
	}
	if refusesParameter(err, "temperature") {
		n.noTemperature = true
	}
	return n
}

// refusesParameter reports whether an error is a server's complaint about a parameter of the request.
func refusesParameter(err error, name string) bool {
	refusal, ok := errors.AsType[statusError](err)
	if !ok || refusal.code != http.StatusBadRequest {
		return false
	}
	// The refusal of a long prompt often names max_tokens too.
	return !refusal.isTooLong() && strings.Contains(refusal.message, name)
}
