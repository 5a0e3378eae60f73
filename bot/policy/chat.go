package policy

import (
	"errors"
	"fmt"
	"net/url"
	"slices"
	"strings"
	"unicode"
)

// ChatWebhook is a Slack or Mattermost incoming webhook. Whoever knows its address can post to the channel, so only
// Address gives it out. The zero ChatWebhook is none.
type ChatWebhook struct {
	// address is a pointer because fmt does not call String on a value in an unexported field. It prints the value's
	// own fields instead, but does not follow a pointer.
	address *string
}

// IsSet reports whether there is a webhook to post to.
func (w ChatWebhook) IsSet() bool { return w.address != nil }

// Address returns the webhook's URL, or "" if there is none. Keep it out of logs and errors: those of net/http
// quote it.
func (w ChatWebhook) Address() string {
	if !w.IsSet() {
		return ""
	}
	return *w.address
}

// String says only whether there is a webhook.
func (w ChatWebhook) String() string {
	if !w.IsSet() {
		return "none"
	}
	return "[secret]"
}

// ChatWebhooks is a default chat webhook and the exceptions to it:
// "https://chat.example.com/hooks/a,acme/*=https://chat.example.com/hooks/b,SHOP=none".
type ChatWebhooks []chatRule

type chatRule struct {
	scope
	webhook ChatWebhook
}

// UnmarshalText parses the setting. A line break separates entries as a comma does, for the sake of a secret's file.
// An error gives the number of the wrong entry, and none of its text.
func (c *ChatWebhooks) UnmarshalText(text []byte) error {
	*c = nil
	for i, entry := range entries(strings.ReplaceAll(string(text), "\n", ",")) {
		rule, ok := parseChatRule(entry)
		if !ok || hasExceptionAfterSemicolon(entry) {
			return fmt.Errorf("entry %d is not an http:// or https:// address, PROJECT=ADDRESS or PROJECT=none; "+
				"separate the entries with commas", i+1)
		}
		if rule.isDefault() && slices.ContainsFunc(*c, chatRule.isDefault) {
			return errors.New("there are two default addresses: put PROJECT= before one")
		}
		*c = append(*c, rule)
	}
	return nil
}

// parseChatRule parses one entry, and reports whether it is valid. It returns no error, since those of cutScope and
// url.Parse quote the text.
func parseChatRule(entry string) (chatRule, bool) {
	// An address may hold "=", so it is recognised before the entry is cut there.
	if isWebAddress(entry) {
		return chatRule{webhook: ChatWebhook{address: &entry}}, true
	}
	where, value, err := cutScope(entry)
	// A mistyped address that ends in "=" must not pass for a project without a webhook.
	isPartOfAddress := strings.Contains(where.pattern, ":") || strings.Count(where.pattern, "/") > 1
	switch {
	case err != nil, isPartOfAddress:
		return chatRule{}, false
	case value == "", strings.EqualFold(value, "none"):
		return chatRule{scope: where}, true
	case isWebAddress(value):
		return chatRule{scope: where, webhook: ChatWebhook{address: &value}}, true
	default:
		return chatRule{}, false
	}
}

// hasExceptionAfterSemicolon reports whether an entry is written as in the settings that are lists:
// "ADDRESS;SHOP=none". That is a valid URL, but not the one that was meant.
func hasExceptionAfterSemicolon(entry string) bool {
	afterSemicolons := strings.Split(entry, ";")[1:]
	return slices.ContainsFunc(afterSemicolons, func(part string) bool {
		_, isRule := parseChatRule(part)
		return isRule
	})
}

func isWebAddress(text string) bool {
	address, err := url.Parse(text)
	if err != nil || strings.ContainsFunc(text, unicode.IsSpace) {
		return false
	}
	isHTTP := address.Scheme == "http" || address.Scheme == "https"
	return isHTTP && address.Hostname() != ""
}

// of returns a project's webhook.
func (c ChatWebhooks) of(project string) ChatWebhook {
	rule, _ := ruleFor(c, project)
	return rule.webhook
}
