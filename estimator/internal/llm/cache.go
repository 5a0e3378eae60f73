package llm

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// makeCacheDir makes the folder for cached replies, if one is set.
func makeCacheDir(dir string) error {
	if dir == "" {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return fmt.Errorf("the cache folder cannot be made: %w", err)
	}
	return nil
}

// cached returns the stored reply to the same prompt, with what it cost then. If there is
// none, it makes the call, and stores the reply if the model finished it.
func (c *Client) cached(ctx context.Context, model string, prompt Prompt) (Reply, *Error) {
	if c.options.CacheDir == "" {
		return c.call(ctx, model, prompt)
	}
	path := c.cachePath(ctx, model, prompt)
	// A file that cannot be read, such as one that a crash cut short, counts as missing.
	if stored, err := readReply(path); err == nil {
		return stored, nil
	}
	reply, failure := c.call(ctx, model, prompt)
	if failure != nil {
		return reply, failure
	}
	if reply.Cut {
		return reply, nil
	}
	if err := writeReply(path, reply); err != nil {
		c.options.Logger.WarnContext(ctx, "the reply could not be cached", "error", err)
	}
	return reply, nil
}

// cachePath returns the file for the reply to a prompt. Its name is a hash of all that can change the reply.
func (c *Client) cachePath(ctx context.Context, model string, prompt Prompt) string {
	request := fmt.Appendf(nil, "%q %q %d %q %q %q %d",
		model,
		c.knownDigest(ctx, model),
		c.server(model).window(),
		prompt.System,
		prompt.User,
		prompt.Schema,
		prompt.MaxTokens,
	)
	return filepath.Join(c.options.CacheDir, fmt.Sprintf("%x.json", sha256.Sum256(request)))
}

func readReply(path string) (Reply, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return Reply{}, err
	}
	var reply Reply
	if err := json.Unmarshal(data, &reply); err != nil {
		return Reply{}, err
	}
	return reply, nil
}

func writeReply(path string, reply Reply) error {
	data, err := json.Marshal(reply)
	if err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}

// knownDigest returns a model's digest. It asks the server at each call until it gets an answer. Until then the digest
// is "", and the cache knows the model by its name alone.
func (c *Client) knownDigest(ctx context.Context, model string) string {
	c.mutex.Lock()
	digest, known := c.digests[model]
	c.mutex.Unlock()
	if known {
		return digest
	}
	// A server that hangs would keep each caller waiting here, before the breaker could refuse the call.
	if c.breaker(model).refuses() {
		return ""
	}
	digest, err := c.Digest(ctx, model)
	if err != nil {
		return ""
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	c.digests[model] = digest
	return digest
}
