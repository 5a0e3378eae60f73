package config

import (
	"errors"
	"fmt"
	"net"
	"net/url"
	"strings"
	"time"
)

// validate returns an error for every setting that parses but cannot be used.
func (c Config) validate() error {
	sweepOK := c.Sweep >= time.Second || c.Sweep == 0
	judgesOK := len(c.Judges) == 0 || len(c.Judges) == 3
	return errors.Join(
		require(isHostPort(c.Addr), "POINTBOT_ADDR", "must be host:port or :port"),
		require(sweepOK, "POINTBOT_SWEEP", "must be at least 1s, or 0 for no sweep"),
		require(judgesOK, "POINTBOT_JUDGES", "must name three models"),
		require(c.Timeout > 0, "POINTBOT_TIMEOUT", "must be above 0"),
		require(c.Calls > 0, "POINTBOT_MODEL_CALLS", "must be at least 1"),
		require(c.Window >= 2048, "POINTBOT_MODEL_WINDOW", "must be at least 2048"),
		require(c.CPUWatts >= 0, "POINTBOT_CPU_WATTS", "must not be negative"),
		require(c.RemoteWatts >= 0, "POINTBOT_REMOTE_WATTS", "must not be negative"),
		c.validateSignIn(),
		checkWebAddress("POINTBOT_URL", c.URL),
		checkWebAddress("GITEA_URL", c.GiteaURL),
		c.validateGiteaPublicURL(),
		checkWebAddress("JIRA_URL", c.JiraURL),
		checkWebAddress("OPENAI_BASE_URL", c.OpenAIBaseURL),
		checkWebAddress("ANTHROPIC_BASE_URL", c.AnthropicBaseURL),
	)
}

// validateGiteaPublicURL checks the address that links to Gitea start with.
func (c Config) validateGiteaPublicURL() error {
	const name = "GITEA_PUBLIC_URL"
	endsInPath := !strings.ContainsAny(c.GiteaPublicURL, "?# ")
	return errors.Join(
		checkWebAddress(name, c.GiteaPublicURL),
		require(endsInPath, name, "must be the address of Gitea's home page, without a ?, a # or a space"),
	)
}

// validateSignIn checks the settings for signing in with Gitea.
func (c Config) validateSignIn() error {
	hasID := c.GiteaOAuthID != ""
	hasSecret := c.GiteaOAuthSecret != ""
	hasAddresses := c.URL != "" && c.GiteaURL != ""
	const name = "GITEA_OAUTH_CLIENT_ID"
	return errors.Join(
		require(hasID == hasSecret, name, "and GITEA_OAUTH_CLIENT_SECRET must both be set, or neither"),
		require(!hasID || hasAddresses, name, "needs POINTBOT_URL and GITEA_URL"),
	)
}

// require returns the error "NAME rule" unless the rule holds.
func require(holds bool, name, rule string) error {
	if holds {
		return nil
	}
	return fmt.Errorf("%s %s", name, rule)
}

func isHostPort(address string) bool {
	_, _, err := net.SplitHostPort(address)
	return err == nil
}

// checkWebAddress checks a variable that is empty or holds a URL. The error does
// not quote the value, which may hold a password.
func checkWebAddress(name, value string) error {
	valid := value == "" || isWebAddress(value)
	return require(valid, name, "must be an http:// or https:// address without a user or password")
}

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	if err != nil {
		return false
	}
	isHTTP := address.Scheme == "http" || address.Scheme == "https"
	return isHTTP && address.Host != "" && address.User == nil
}
