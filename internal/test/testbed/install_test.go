package testbed

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"testing"

	"github.com/klauspost/compress/zstd"
)

const tool = "#!/bin/sh\necho tool 1.0\n"

// makers is a local server that publishes one release.
type makers struct {
	downloads atomic.Int64
	content   atomic.Pointer[[]byte]
	program   program
}

func publish(t *testing.T, file, binary string, content []byte) *makers {
	t.Helper()
	m := &makers{}
	m.content.Store(&content)
	mux := http.NewServeMux()
	mux.HandleFunc("/sums", func(w http.ResponseWriter, _ *http.Request) {
		fmt.Fprintf(w, "%x  ./other-%s\n%x  ./%s\n", sha256.Sum256(nil), file, sha256.Sum256(content), file)
	})
	mux.HandleFunc("/"+file, func(w http.ResponseWriter, _ *http.Request) {
		m.downloads.Add(1)
		_, _ = w.Write(*m.content.Load())
	})
	server := httptest.NewServer(mux)
	t.Cleanup(server.Close)
	m.program = program{
		name:    "tool",
		version: "1.0",
		release: release{url: server.URL + "/" + file, checksums: server.URL + "/sums", binary: binary},
	}
	return m
}

// bareMachine has an empty cache, and on its PATH only what unpacks an archive.
func bareMachine(t *testing.T) (c cache, bin string) {
	t.Helper()
	h, err := newHome("machine")
	Check(t, err)
	t.Cleanup(h.remove)
	Check(t, os.Chmod(h.dir, 0o755))
	for _, name := range []string{"tar", "gzip", "rm"} {
		path, err := exec.LookPath(name)
		Check(t, err)
		Check(t, os.Symlink(path, filepath.Join(h.dir, name)))
	}
	t.Setenv("PATH", h.dir)
	return cache{dir: t.TempDir(), progress: io.Discard}, h.dir
}

func archive(t *testing.T, compress func(io.Writer) io.WriteCloser) []byte {
	t.Helper()
	var packed bytes.Buffer
	compressed := compress(&packed)
	files := tar.NewWriter(compressed)
	Check(t, files.WriteHeader(&tar.Header{Name: "bin/tool", Mode: 0o755, Size: int64(len(tool))}))
	_, err := io.WriteString(files, tool)
	Check(t, errors.Join(err, files.Close(), compressed.Close()))
	return packed.Bytes()
}

func TestAReleaseIsDownloadedOnce(t *testing.T) {
	gzipped := archive(t, func(w io.Writer) io.WriteCloser { return gzip.NewWriter(w) })
	zstded := archive(t, func(w io.Writer) io.WriteCloser {
		encoder, err := zstd.NewWriter(w)
		Check(t, err)
		return encoder
	})
	for name, m := range map[string]*makers{
		"bare": publish(t, "tool-linux", "", []byte(tool)),
		"gzip": publish(t, "tool.tar.gz", "bin/tool", gzipped),
		"zstd": publish(t, "tool.tar.zst", "bin/tool", zstded),
	} {
		t.Run(name, func(t *testing.T) {
			c, _ := bareMachine(t)
			var finders sync.WaitGroup
			paths, errs := make([]string, 4), make([]error, 4)
			for i := range paths {
				finders.Go(func() { paths[i], errs[i] = c.find(t.Context(), m.program) })
			}
			finders.Wait()
			Check(t, errors.Join(errs...))
			for _, path := range paths {
				if out, err := exec.Command(path).Output(); string(out) != "tool 1.0\n" {
					t.Errorf("%s printed %q, %v", path, out, err)
				}
			}
			if n := m.downloads.Load(); n != 1 {
				t.Errorf("%d downloads", n)
			}
		})
	}
}

func TestADownloadWithAnotherChecksumIsNotKept(t *testing.T) {
	c, _ := bareMachine(t)
	m := publish(t, "tool-linux", "", []byte(tool))
	whole := m.content.Swap(new([]byte(tool[:12])))
	if _, err := c.find(t.Context(), m.program); err == nil || !strings.Contains(err.Error(), "not the published") {
		t.Fatalf("a cut download: %v", err)
	}
	if _, err := os.Stat(filepath.Join(c.dir, "tool-1.0")); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("it stayed in the cache: %v", err)
	}

	m.content.Store(whole)
	_, err := c.find(t.Context(), m.program)
	Check(t, err)
}

func TestAReleaseWithoutAChecksumIsNotDownloaded(t *testing.T) {
	c, _ := bareMachine(t)
	m := publish(t, "tool-linux", "", []byte(tool))
	m.program.release.checksums += "-missing"
	if _, err := c.find(t.Context(), m.program); err == nil || m.downloads.Load() > 0 {
		t.Errorf("%d downloads, %v", m.downloads.Load(), err)
	}
}

func TestPathComesFirstUnlessTheVersionIsPinned(t *testing.T) {
	c, bin := bareMachine(t)
	Check(t, os.WriteFile(filepath.Join(bin, "tool"), []byte("#!/bin/sh\necho tool 0.9\n"), 0o755))
	m := publish(t, "tool-linux", "", []byte(tool))
	for downloads, pinned := range []bool{false, true} {
		m.program.pinned = pinned
		_, err := c.find(t.Context(), m.program)
		Check(t, err)
		if n := m.downloads.Load(); n != int64(downloads) {
			t.Errorf("pinned %t: %d downloads", pinned, n)
		}
	}
}

func TestAFailingMicromambaFallsBackToTheRelease(t *testing.T) {
	c, bin := bareMachine(t)
	Check(t, os.WriteFile(filepath.Join(bin, "micromamba"), []byte("#!/bin/sh\nexit 1\n"), 0o755))
	m := publish(t, "tool-linux", "", []byte(tool))
	_, err := c.find(t.Context(), m.program)
	if err != nil || m.downloads.Load() != 1 {
		t.Errorf("%d downloads, %v", m.downloads.Load(), err)
	}
}

func TestPruneKeepsWhatAModelOrAPullNeeds(t *testing.T) {
	c := cache{dir: t.TempDir()}
	kept := map[string]bool{
		"manifests/host/library/model/tag": true,
		"blobs/sha256-aaa":                 true,
		"blobs/sha256-bbb":                 false,
		"blobs/sha256-ccc-partial-0":       true,
	}
	for name := range kept {
		path := filepath.Join(c.dir, "models", name)
		Check(t, os.MkdirAll(filepath.Dir(path), 0o755))
		Check(t, os.WriteFile(path, []byte(`{"layers": [{"digest": "sha256:aaa"}]}`), 0o644))
	}
	Check(t, c.prune())
	for name, want := range kept {
		if _, err := os.Stat(filepath.Join(c.dir, "models", name)); (err == nil) != want {
			t.Errorf("%s: %v", name, err)
		}
	}
}
