package estimator

import (
	"cmp"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"strings"
	"time"

	"pointbot/estimator/internal/llm"
)

// NoModel is the model name that estimates from history alone.
const NoModel = "none"

// Options configure an Estimator. Every zero value has a default.
type Options struct {
	// Model is NoModel, "anthropic/NAME", "openai/NAME" with OpenAIBaseURL, or the name of an Ollama model.
	Model string
	// Strategy is used for requests that name none. The default is FewShot.
	Strategy Strategy
	// Judges are the three models of the panel. By default each is Model.
	Judges []string
	// Parser is the model that is asked for the metadata that an issue's Markdown
	// does not give. If it is empty or "markdown", no model is asked.
	Parser string
	// Timeout limits one model call.
	Timeout time.Duration
	// Calls limits the model calls that are in flight at once.
	Calls int
	// Window is the context length to ask Ollama for, in tokens.
	Window int
	// CacheDir, if set, is a folder that keeps each reply with its time and grams,
	// so that the same request to the same model is not made twice.
	CacheDir string

	// OllamaHost is Ollama's address, in any form that Ollama's own OLLAMA_HOST takes.
	OllamaHost string
	OllamaKey  string
	// KeepAlive is how long Ollama keeps the model loaded after a call; 0 leaves that to Ollama.
	KeepAlive        time.Duration
	OpenAIBaseURL    string
	OpenAIKey        string
	AnthropicKey     string
	AnthropicBaseURL string

	// Grid is the electricity's grams of CO2 per kWh, or a country code.
	Grid string
	// CPUWatts is the thermal design power of this machine's processors.
	CPUWatts float64
	// RemoteWatts is what a model server on another host draws while it works.
	RemoteWatts float64

	Logger *slog.Logger
}

const (
	defaultModel   = "qwen3:4b-instruct"
	defaultTimeout = 120 * time.Second
	defaultWindow  = 4096
	// leastWindow is the smallest window that has room for the rubric, one story and the reply.
	leastWindow = 1024
)

// withDefaults fills in the options that are not set, and gives names their usual spelling.
func (o Options) withDefaults() Options {
	o.Model = cmp.Or(strings.TrimSpace(o.Model), defaultModel)
	if strings.EqualFold(o.Model, NoModel) {
		o.Model = NoModel
	}
	if strings.EqualFold(o.Parser, "markdown") || strings.EqualFold(o.Parser, NoModel) {
		o.Parser = ""
	}
	o.Judges = slices.Clone(o.Judges)
	for i, judge := range o.Judges {
		o.Judges[i] = strings.TrimSpace(judge)
	}
	if len(o.Judges) == 0 || o.Model == NoModel {
		o.Judges = slices.Repeat([]string{o.Model}, panelSize)
	}
	o.Strategy = Strategy(strings.ToLower(string(o.Strategy)))
	o.Strategy = cmp.Or(o.Strategy, FewShot)
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	o.Calls = cmp.Or(o.Calls, panelSize)
	o.Window = cmp.Or(o.Window, defaultWindow)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	return o
}

// validate checks options that have their defaults. Its errors name the setting to change.
func (o Options) validate() error {
	switch {
	case !o.hasValidJudges():
		judges := strings.Join(o.Judges, ",")
		return fmt.Errorf("the judges (--judges, POINTBOT_JUDGES) must be three models, not %q", judges)
	case o.Timeout < 0:
		return fmt.Errorf("POINTBOT_TIMEOUT must be above 0, not %s", o.Timeout)
	case o.Calls < 0:
		return fmt.Errorf("POINTBOT_MODEL_CALLS must be at least 1, not %d", o.Calls)
	case o.Window < leastWindow:
		return fmt.Errorf("POINTBOT_MODEL_WINDOW must be at least %d tokens, not %d", leastWindow, o.Window)
	case o.AnthropicKey == "" && slices.ContainsFunc(o.models(), llm.IsAnthropic):
		return errors.New("a model named anthropic/… needs ANTHROPIC_API_KEY")
	}
	_, err := parseStrategy(string(o.Strategy))
	return err
}

func (o Options) hasValidJudges() bool {
	if len(o.Judges) != panelSize || slices.Contains(o.Judges, "") {
		return false
	}
	// A judge can be NoModel only if no model is in use at all.
	return o.Model == NoModel || !slices.Contains(o.Judges, NoModel)
}

// models lists each model that the options name, once.
func (o Options) models() []string {
	var models []string
	for _, model := range slices.Concat([]string{o.Model, o.Parser}, o.Judges) {
		isModel := model != "" && model != NoModel
		if isModel && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	return models
}
