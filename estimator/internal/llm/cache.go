package llm

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

func makeCache(dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("the cache folder cannot be made: %w", err)
	}
	return nil
}

// cached returns the stored reply to the same prompt, with what it cost then,
// or makes the call and stores it. A file that a crash cut short is a miss, and a
// reply that the model did not finish is not stored.
func (c *Client) cached(ctx context.Context, model string, prompt Prompt) (Reply, *Error) {
	if c.options.CacheDir == "" {
		return c.call(ctx, model, prompt)
	}
	key := sha256.Sum256(fmt.Appendf(nil, "%q %q %d %q %q %q %d", model, c.knownDigest(ctx, model), c.server(model).window(),
		prompt.System, prompt.User, prompt.Schema, prompt.MaxTokens))
	path := filepath.Join(c.options.CacheDir, fmt.Sprintf("%x.json", key))
	var stored Reply
	if data, err := os.ReadFile(path); err == nil && json.Unmarshal(data, &stored) == nil {
		return stored, nil
	}
	reply, failure := c.call(ctx, model, prompt)
	if failure == nil && !reply.Cut {
		data, err := json.Marshal(reply)
		if err == nil {
			err = os.WriteFile(path, data, 0o600)
		}
		if err != nil {
			c.options.Logger.WarnContext(ctx, "the reply could not be cached", "error", err)
		}
	}
	return reply, failure
}

// knownDigest asks once. A server that gives no digest is known by the model's
// name alone.
func (c *Client) knownDigest(ctx context.Context, model string) string {
	c.mutex.Lock()
	digest, known := c.digests[model]
	c.mutex.Unlock()
	if !known {
		digest, _ = c.Digest(ctx, model)
		c.mutex.Lock()
		c.digests[model] = digest
		c.mutex.Unlock()
	}
	return digest
}
