package estimator

import (
	"log/slog"
	"time"
)

// NoModel is the model name that estimates from history alone.
const NoModel = "none"

// Options configure an Estimator. Every zero value has a default.
type Options struct {
	// Model is NoModel, "anthropic/NAME", or the name of an Ollama model.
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

	// OllamaHost is spelt as Ollama's own OLLAMA_HOST.
	OllamaHost       string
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
