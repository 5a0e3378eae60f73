package llm

import (
	"encoding/json"
	"regexp"
	"time"
)

// Reply is what a model said, and what the call cost. The cache stores it as JSON.
type Reply struct {
	Text string `json:"text"`
	// Cut says that the model reached its limit of tokens before it had finished.
	Cut          bool    `json:"cut"`
	PromptTokens int     `json:"prompt_tokens"`
	ReplyTokens  int     `json:"reply_tokens"`
	Seconds      float64 `json:"seconds"`
	Grams        float64 `json:"grams"`
	GramsMethod  string  `json:"grams_method"`
	// busy is how long the server says that it worked.
	busy time.Duration
}

// maxReply is how many bytes of a reply are read, counted from its end. It is far
// more than any call's limit of tokens lets a model write.
const maxReply = 256 << 10

var (
	// thinkBlock matches "<think>…</think>", or from "<think>" to the end if it is never closed.
	thinkBlock = regexp.MustCompile(`(?is)<think(?:ing)?>.*?(?:</think(?:ing)?>|\z)`)
	// unopenedThinkBlock matches everything up to a "</think>". Some models leave out the opening tag.
	unopenedThinkBlock = regexp.MustCompile(`(?is)\A.*</think(?:ing)?>`)
)

// spoken returns the text that the model meant as its answer, without its thinking.
func (r Reply) spoken() string {
	text := r.Text
	// In a reply that is JSON from end to end, a "<think>" can only be quoted in a string.
	if !json.Valid([]byte(text)) {
		text = thinkBlock.ReplaceAllString(text, " ")
		text = unopenedThinkBlock.ReplaceAllString(text, "")
	}
	return text[max(0, len(text)-maxReply):]
}
