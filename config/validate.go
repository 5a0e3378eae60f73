package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"time"
)

func (c Config) validate() error {
	_, _, addrErr := net.SplitHostPort(c.Addr)
	return errors.Join(
		require(addrErr == nil, "POINTBOT_ADDR", "must be host:port or :port"),
		require(c.Sweep >= time.Second || c.Sweep == 0, "POINTBOT_SWEEP", "must be at least 1s, or 0 for no sweep"),
		require(len(c.Judges) == 0 || len(c.Judges) == 3, "POINTBOT_JUDGES", "must name three models"),
		require(c.Timeout > 0, "POINTBOT_TIMEOUT", "must be above 0"),
		require(c.Calls > 0, "POINTBOT_MODEL_CALLS", "must be at least 1"),
		require(c.Window >= 2048, "POINTBOT_MODEL_WINDOW", "must be at least 2048"),
		require(c.CPUWatts >= 0, "POINTBOT_CPU_WATTS", "must not be negative"),
		require(c.RemoteWatts >= 0, "POINTBOT_REMOTE_WATTS", "must not be negative"),
		require((c.GiteaOAuthID == "") == (c.GiteaOAuthSecret == ""), "GITEA_OAUTH_CLIENT_ID", "and GITEA_OAUTH_CLIENT_SECRET must both be set, or neither"),
		require(c.GiteaOAuthID == "" || c.URL != "" && c.GiteaURL != "", "GITEA_OAUTH_CLIENT_ID", "needs POINTBOT_URL and GITEA_URL"),
		webAddress("POINTBOT_URL", c.URL),
		webAddress("GITEA_URL", c.GiteaURL),
		webAddress("JIRA_URL", c.JiraURL),
		webAddress("OPENAI_BASE_URL", c.OpenAIBaseURL),
		webAddress("ANTHROPIC_BASE_URL", c.AnthropicBaseURL),
	)
}

func require(holds bool, name, rule string) error {
	if holds {
		return nil
	}
	return fmt.Errorf("%s %s", name, rule)
}

// webAddress does not quote the value, which may hold a password.
func webAddress(name, value string) error {
	address, err := url.Parse(value)
	valid := err == nil && (address.Scheme == "http" || address.Scheme == "https") && address.Host != "" && address.User == nil
	return require(value == "" || valid, name, "must be an http:// or https:// address without a user or password")
}
