package testbed

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"github.com/ollama/ollama/api"
	"github.com/schollz/progressbar/v3"
)

// The models that are imported from Hugging Face, and so need no access to
// Ollama's own registry. Both are Apache-2.0.
const (
	// TestModel is SmolLM2-135M-Instruct. It shows that calls to a real model
	// work, but is too small to give good estimates.
	TestModel = "smollm2-hf:135m"
	// SmallModel is SmolLM2-1.7B-Instruct.
	SmallModel = "smollm2-hf:1.7b"
)

// chatML is SmolLM2's prompt format, which an import does not carry over.
const chatML = `{{- range .Messages }}<|im_start|>{{ .Role }}
{{ .Content }}<|im_end|>
{{ end }}<|im_start|>assistant
`

// hubModel is a model on Hugging Face, and how to import it.
type hubModel struct {
	repository string
	// weights is the published SHA-256 of model.safetensors.
	weights  string
	quantize string
	threads  int
}

func hubModels() map[string]hubModel {
	return map[string]hubModel{
		TestModel: {
			repository: "HuggingFaceTB/SmolLM2-135M-Instruct",
			quantize:   "q8_0",
			weights:    "5af571cbf074e6d21a03528d2330792e532ca608f24ac70a143f6b369968ab8c",
			// Ollama's threads wait for each other by spinning, which is many
			// times slower than one thread while other tests use the cores.
			threads: 1,
		},
		SmallModel: {
			repository: "HuggingFaceTB/SmolLM2-1.7B-Instruct",
			quantize:   "q4_K_M",
			weights:    "f55217be716b6a997b97b9d8d7eb6fad02e00858f5010ec24f64603c3a98a0e8",
		},
	}
}

// Get makes sure that the server has a model: TestModel and SmallModel from
// Hugging Face, any other from Ollama's registry. It downloads a model once.
func (o *Ollama) Get(ctx context.Context, name string) error {
	if o.has(ctx, name) {
		return nil
	}
	unlock, err := o.cache.lock(ctx, "models")
	if err != nil {
		return err
	}
	defer unlock()
	if o.has(ctx, name) {
		return nil
	}
	if model, onHub := hubModels()[name]; onHub {
		return o.importModel(ctx, name, model)
	}
	return o.pull(ctx, name)
}

// GetOr gets the wanted model and returns its name. If that fails, it prints
// why, and gets and returns the fallback.
func (o *Ollama) GetOr(ctx context.Context, wanted, fallback string) (string, error) {
	err := o.Get(ctx, wanted)
	if err == nil {
		return wanted, nil
	}
	if ctx.Err() != nil {
		return wanted, err
	}
	const caveat = "enough to show a real model being called, but too small to judge a story"
	fmt.Fprintf(o.cache.progress, "%v\nUsing %s from Hugging Face in its place: %s.\n", err, fallback, caveat)
	return fallback, o.Get(ctx, fallback)
}

func (o *Ollama) has(ctx context.Context, name string) bool {
	_, err := o.Client.Show(ctx, &api.ShowRequest{Model: name})
	return err == nil
}

func (o *Ollama) pull(ctx context.Context, name string) error {
	fmt.Fprintf(o.cache.progress, "Pulling %s\n", name)
	layers := map[string]*progressbar.ProgressBar{}
	err := o.Client.Pull(ctx, &api.PullRequest{Model: name}, func(p api.ProgressResponse) error {
		if p.Total == 0 {
			return nil
		}
		if layers[p.Digest] == nil {
			layers[p.Digest] = o.cache.bar(p.Status, p.Total)
		}
		_ = layers[p.Digest].Set64(p.Completed) // The download goes on even if the bar cannot be drawn.
		return nil
	})
	if err != nil {
		return fmt.Errorf("%s could not be pulled: %w", name, err)
	}
	return nil
}

func (o *Ollama) importModel(ctx context.Context, name string, model hubModel) error {
	fmt.Fprintf(o.cache.progress, "Importing %s from Hugging Face as %s into %s\n", model.repository, name, o.cache.dir)
	request := &api.CreateRequest{
		Model:      name,
		Quantize:   model.quantize,
		Template:   chatML,
		Files:      map[string]string{},
		Parameters: map[string]any{"stop": []string{"<|im_start|>", "<|im_end|>"}},
	}
	if model.threads > 0 {
		request.Parameters["num_thread"] = model.threads
	}
	// Only the weights have a pinned checksum.
	checksums := map[string]string{
		"config.json":             "",
		"tokenizer.json":          "",
		"tokenizer_config.json":   "",
		"special_tokens_map.json": "",
		"model.safetensors":       model.weights,
	}
	for file, checksum := range checksums {
		digest, err := o.upload(ctx, "https://huggingface.co/"+model.repository+"/resolve/main/"+file, checksum)
		if err != nil {
			return fmt.Errorf("import %s: %w", name, err)
		}
		request.Files[file] = digest
	}
	err := o.cache.spin("converting", func() error {
		return o.Client.Create(ctx, request, func(api.ProgressResponse) error { return nil })
	})
	if err != nil {
		return fmt.Errorf("import %s: %w", name, err)
	}
	return o.cache.prune()
}

// prune removes the files that no model uses: an import leaves the original
// weights and an unquantised copy, each several times the size of the model.
// The caller holds the lock on the models.
func (c cache) prune() error {
	// A manifest lies at host/namespace/model/tag.
	manifests, _ := filepath.Glob(filepath.Join(c.dir, "models", "manifests", "*", "*", "*", "*"))
	var used strings.Builder
	for _, name := range manifests {
		manifest, err := os.ReadFile(name)
		if err != nil {
			return err
		}
		used.Write(manifest)
	}
	blobs, _ := filepath.Glob(filepath.Join(c.dir, "models", "blobs", "sha256-*"))
	for _, blob := range blobs {
		// A pull that was cut short resumes from its "-partial" files.
		digest := strings.TrimPrefix(filepath.Base(blob), "sha256-")
		if !strings.Contains(used.String(), digest) && !strings.Contains(digest, "-partial") {
			if err := os.Remove(blob); err != nil {
				return err
			}
		}
	}
	return nil
}

// upload downloads a file, stores it in Ollama, and returns its digest.
func (o *Ollama) upload(ctx context.Context, url, checksum string) (string, error) {
	name := filepath.Join(o.cache.dir, "model.partial")
	defer os.Remove(name)
	checksum, err := o.cache.download(ctx, url, name, checksum)
	if err != nil {
		return "", err
	}
	file, err := os.Open(name)
	if err != nil {
		return "", err
	}
	defer file.Close()
	return "sha256:" + checksum, o.Client.CreateBlob(ctx, "sha256:"+checksum, file)
}
