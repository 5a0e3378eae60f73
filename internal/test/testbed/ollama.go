package testbed

import (
	"context"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"

	"github.com/ollama/ollama/api"
)

// Ollama is a real Ollama server. Its models are kept in the cache.
type Ollama struct {
	// URL is the value for OLLAMA_HOST.
	URL    string
	Client *api.Client

	cache   cache
	process *process
}

// StartOllama starts an Ollama, installing it if need be. A port of 0 is any
// free one.
func StartOllama(ctx context.Context, port int) (*Ollama, error) {
	c, err := userCache()
	if err != nil {
		return nil, err
	}
	program, err := c.find(ctx, ollamaProgram())
	if err != nil {
		return nil, err
	}
	port, err = claimPort(port)
	if err != nil {
		return nil, err
	}
	address := &url.URL{Scheme: "http", Host: loopback(port)}
	o := &Ollama{URL: address.String(), Client: api.NewClient(address, http.DefaultClient), cache: c}

	cmd := exec.Command(program, "serve")
	cmd.Env = append(os.Environ(),
		"HOME="+c.dir,
		"OLLAMA_HOST="+address.Host,
		"OLLAMA_MODELS="+filepath.Join(c.dir, "models"),
		// A server that starts must not delete what another is importing.
		"OLLAMA_NOPRUNE=1",
		"OLLAMA_NO_CLOUD=1",
		"OLLAMA_KEEP_ALIVE=1h",
	)
	// Ollama writes a key file at its first start, so two servers must not start at once.
	unlock, err := c.lock(ctx, "ollama-start")
	if err != nil {
		return nil, err
	}
	defer unlock()
	o.process, err = startProcess(cmd, &Output{})
	if err != nil {
		return nil, err
	}
	if err := o.process.await(ctx, o.Client.Heartbeat); err != nil {
		return nil, err
	}
	return o, nil
}

// Close stops the server.
func (o *Ollama) Close() { _ = o.process.stop(syscall.SIGTERM) }
