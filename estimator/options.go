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
	Model    string
	Strategy Strategy
	// Judges are the three models of the panel; by default Model three times.
	Judges []string
	// Parser is a model that fills the metadata that Markdown did not give;
	// empty or "markdown" for none.
	Parser string
	// Timeout limits one model call.
	Timeout time.Duration
	// Calls limits the model calls that are in flight at once.
	Calls int
	// Window is the context length to ask Ollama for, in tokens.
	Window int
	// CacheDir, if set, keeps each reply with its time and grams, so that the
	// same request to the same model is not made twice.
	CacheDir string

	// OllamaHost is spelt as Ollama's own OLLAMA_HOST.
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
	// leastWindow holds the rubric, one story and the reply.
	leastWindow = 1024
)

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
	o.Strategy = cmp.Or(Strategy(strings.ToLower(string(o.Strategy))), FewShot)
	o.Timeout = cmp.Or(o.Timeout, defaultTimeout)
	o.Calls = cmp.Or(o.Calls, panelSize)
	o.Window = cmp.Or(o.Window, defaultWindow)
	o.Logger = cmp.Or(o.Logger, slog.New(slog.DiscardHandler))
	return o
}

func (o Options) validate() error {
	switch {
	case len(o.Judges) != panelSize || slices.Contains(o.Judges, "") || o.Model != NoModel && slices.Contains(o.Judges, NoModel):
		return fmt.Errorf("the judges (--judges, POINTBOT_JUDGES) must be three models, not %q", strings.Join(o.Judges, ","))
	case o.Timeout < 0:
		return fmt.Errorf("POINTBOT_TIMEOUT must be above 0, not %s", o.Timeout)
	case o.Calls < 0:
		return fmt.Errorf("POINTBOT_MODEL_CALLS must be at least 1, not %d", o.Calls)
	case o.Window < leastWindow:
		return fmt.Errorf("POINTBOT_MODEL_WINDOW must be at least %d tokens, not %d", leastWindow, o.Window)
	case o.AnthropicKey == "" && slices.ContainsFunc(o.models(), llm.IsAnthropic):
		return errors.New("a model named anthropic/… needs ANTHROPIC_API_KEY")
	}
	return new(Strategy).UnmarshalText([]byte(o.Strategy))
}

// models lists each model that the options name, once.
func (o Options) models() []string {
	var models []string
	for _, model := range slices.Concat([]string{o.Model, o.Parser}, o.Judges) {
		if model != "" && model != NoModel && !slices.Contains(models, model) {
			models = append(models, model)
		}
	}
	return models
}
