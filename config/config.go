// Package config reads pointbot's settings into one typed struct, from the
// environment and then from .env.
package config

import (
	"log/slog"
	"time"

	"pointbot/bot/policy"
	"pointbot/estimator"
	"pointbot/trackers"
)

// Config is every setting. docs/settings.md says what each means.
type Config struct {
	Addr        string          `env:"POINTBOT_ADDR" envDefault:":8080"`
	Database    Secret          `env:"POINTBOT_DATABASE" envDefault:"pointbot.db"`
	Projects    policy.Projects `env:"POINTBOT_PROJECTS"`
	Mode        policy.Modes    `env:"POINTBOT_MODE" envDefault:"write"`
	Teams       policy.Teams    `env:"POINTBOT_TEAMS"`
	Ignore      policy.Ignore   `env:"POINTBOT_IGNORE" envDefault:"label:no-estimate"`
	PointsLabel string          `env:"POINTBOT_POINTS_LABEL" envDefault:"points/{n}"`
	Labels      policy.Labels   `env:"POINTBOT_LABELS" envDefault:"points,confidence,gco2"`
	Scales      policy.Scales   `env:"POINTBOT_SCALE" envDefault:"fibonacci"`
	Sweep       time.Duration   `env:"POINTBOT_SWEEP" envDefault:"5m"`
	AdminToken  Secret          `env:"POINTBOT_ADMIN_TOKEN"`
	URL         string          `env:"POINTBOT_URL"`
	LogLevel    slog.Level      `env:"POINTBOT_LOG_LEVEL" envDefault:"info"`

	// These are PointsLabel and Labels with their exceptions by project.
	PointsLabels  policy.PointsLabels  `env:"POINTBOT_POINTS_LABEL" envDefault:"points/{n}"`
	ProjectLabels policy.ProjectLabels `env:"POINTBOT_LABELS" envDefault:"points,confidence,gco2"`

	Model    string             `env:"POINTBOT_MODEL" envDefault:"qwen3:4b-instruct"`
	Strategy estimator.Strategy `env:"POINTBOT_STRATEGY"`
	Judges   []string           `env:"POINTBOT_JUDGES"`
	Parser   string             `env:"POINTBOT_PARSER" envDefault:"markdown"`
	Timeout  time.Duration      `env:"POINTBOT_TIMEOUT" envDefault:"120s"`
	Calls    int                `env:"POINTBOT_MODEL_CALLS" envDefault:"3"`
	Window   int                `env:"POINTBOT_MODEL_WINDOW" envDefault:"4096"`

	KeepAlive time.Duration `env:"POINTBOT_KEEP_ALIVE" envDefault:"24h"`
	// Trials is nil where it is not given; see TrialsFor.
	Trials *uint `env:"POINTBOT_TRIALS"`

	Grid        string  `env:"POINTBOT_GRID" envDefault:"475"`
	CPUWatts    float64 `env:"POINTBOT_CPU_WATTS"`
	RemoteWatts float64 `env:"POINTBOT_REMOTE_WATTS"`

	GiteaURL           string `env:"GITEA_URL"`
	GiteaToken         Secret `env:"GITEA_TOKEN"`
	GiteaWebhookSecret Secret `env:"GITEA_WEBHOOK_SECRET"`
	GiteaOAuthID       string `env:"GITEA_OAUTH_CLIENT_ID"`
	GiteaOAuthSecret   Secret `env:"GITEA_OAUTH_CLIENT_SECRET"`

	JiraURL           string `env:"JIRA_URL"`
	JiraUser          string `env:"JIRA_USER"`
	JiraToken         Secret `env:"JIRA_TOKEN"`
	JiraWebhookSecret Secret `env:"JIRA_WEBHOOK_SECRET"`
	JiraPointsField   string `env:"JIRA_POINTS_FIELD"`
	JiraCloudID       string `env:"JIRA_CLOUD_ID"`

	OllamaHost       string `env:"OLLAMA_HOST"`
	OllamaKey        Secret `env:"OLLAMA_API_KEY"`
	OpenAIBaseURL    string `env:"OPENAI_BASE_URL"`
	OpenAIKey        Secret `env:"OPENAI_API_KEY"`
	AnthropicKey     Secret `env:"ANTHROPIC_API_KEY"`
	AnthropicBaseURL string `env:"ANTHROPIC_BASE_URL"`
}

// Estimator returns the estimator's share of the settings.
func (c Config) Estimator(logger *slog.Logger) estimator.Options {
	return estimator.Options{
		Model: c.Model, Strategy: c.Strategy, Judges: c.Judges, Parser: c.Parser,
		Timeout: c.Timeout, Calls: c.Calls, Window: c.Window,
		OllamaHost: c.OllamaHost, AnthropicKey: string(c.AnthropicKey), AnthropicBaseURL: c.AnthropicBaseURL,
		OllamaKey: string(c.OllamaKey), OpenAIBaseURL: c.OpenAIBaseURL, OpenAIKey: string(c.OpenAIKey),
		Grid: c.Grid, CPUWatts: c.CPUWatts, RemoteWatts: c.RemoteWatts,
		Logger: logger,
	}
}

// Connection returns the settings of a kind of tracker.
func (c Config) Connection(kind trackers.Kind) trackers.Connection {
	connection := map[string]trackers.Connection{
		"gitea": {URL: c.GiteaURL, Token: string(c.GiteaToken), WebhookSecret: string(c.GiteaWebhookSecret)},
		"jira": {
			URL: c.JiraURL, User: c.JiraUser, Token: string(c.JiraToken), WebhookSecret: string(c.JiraWebhookSecret),
			CloudID: c.JiraCloudID, PointsField: c.JiraPointsField,
		},
	}[kind.Name]
	connection.PointsLabel = c.PointsLabel
	return connection
}

// TrialsFor returns how many of a team's past issues the model is tried on. A
// hosted model may charge for each, so it is tried only where that is asked for.
func (c Config) TrialsFor(engine *estimator.Estimator) int {
	const usual = 60
	switch {
	case c.Trials != nil:
		return int(*c.Trials)
	case engine.Hosted():
		return 0
	default:
		return usual
	}
}

// Policy returns the settings that say where the bot works, and how.
func (c Config) Policy() policy.Policy {
	return policy.Policy{
		Projects: c.Projects, Modes: c.Mode, Teams: c.Teams, Ignore: c.Ignore, Labels: c.Labels,
		ProjectLabels: c.ProjectLabels, PointsLabels: c.PointsLabels, Scales: c.Scales,
	}
}

// Secret is a setting that is never printed. It can also be given as the name
// of a file, in the variable NAME_FILE.
type Secret string

func (Secret) String() string { return "[secret]" }

// MarshalText keeps the secret out of logs and JSON.
func (s Secret) MarshalText() ([]byte, error) { return []byte(s.String()), nil }
