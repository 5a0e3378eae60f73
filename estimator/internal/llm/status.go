package llm

import (
	"fmt"
	"net/http"
	"regexp"
	"strings"
)

// statusError is a server's answer that it did not serve a request. Servers share neither a format for that nor codes
// for its reasons, so the message is all that they sent, and a reason is recognised by its words.
type statusError struct {
	code    int
	message string
}

func (e statusError) Error() string {
	oneLine := strings.Join(strings.Fields(e.message), " ")
	return fmt.Sprintf("status %d: %.300s", e.code, oneLine)
}

// compileAny returns an expression that matches any of the patterns, in any letter case.
func compileAny(patterns ...string) *regexp.Regexp {
	return regexp.MustCompile(`(?i)` + strings.Join(patterns, "|"))
}

// tooLong matches the ways in which servers say that a prompt does not fit the model's window.
var tooLong = compileAny(
	// Ollama, llama.cpp, LM Studio and SGLang say, for example, "the input length exceeds the context length".
	`(exceeds?|longer than|greater than).{0,40}context (length|size|window|limit)`,
	// Anthropic says "prompt is too long", and vLLM "Input prompt (9762 tokens) is too long".
	`(prompt|input).{0,30} too long`,
	// These are OpenAI's words and its code, which vLLM and many gateways use too.
	`maximum context length`,
	`context_length_exceeded`,
	// These are LM Studio's.
	`context length of only`,
	`context size has been exceeded`,
)

// isTooLong reports whether a shorter prompt may be served.
func (e statusError) isTooLong() bool {
	return e.code == http.StatusRequestEntityTooLarge || tooLong.MatchString(e.message)
}

// outOfCredit matches the ways in which services ask for money under another status than 402.
var outOfCredit = compileAny(
	// These are Anthropic's, with the status 400 or 429.
	`credit balance is too low`,
	`reached your .{0,30}usage limits`,
	// This is OpenAI's code, with the status 429.
	`insufficient_quota`,
	// These are LiteLLM's, with the status 400 or 429.
	`budget has been exceeded`,
	`budget_exceeded`,
)

// isOutOfCredit reports whether the request will be served once someone pays or raises a limit, or a new month begins.
func (e statusError) isOutOfCredit() bool {
	return e.code == http.StatusPaymentRequired || outOfCredit.MatchString(e.message)
}
