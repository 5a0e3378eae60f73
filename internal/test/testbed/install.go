package testbed

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// cache is the folder that keeps programs and models between runs.
type cache struct {
	dir      string
	progress io.Writer
}

// userCache is TESTBED_CACHE, or pointbot's folder in the user's cache. Root's
// is the system's, because the servers cannot read root's home.
func userCache() (cache, error) {
	dir := os.Getenv("TESTBED_CACHE")
	if dir == "" {
		parent, err := os.UserCacheDir()
		if isRoot() {
			parent = "/var/cache"
		} else if err != nil {
			return cache{}, fmt.Errorf("%w; set TESTBED_CACHE to a folder", err)
		}
		dir = filepath.Join(parent, "pointbot-testbed")
	}
	dir, err := filepath.Abs(dir)
	if err != nil {
		return cache{}, err
	}
	return cache{dir: dir, progress: os.Stderr}, os.MkdirAll(dir, 0o755)
}

// Linter returns the path of golangci-lint, installing it if need be.
func Linter(ctx context.Context) (string, error) { return find(ctx, linterProgram()) }

func find(ctx context.Context, p program) (string, error) {
	c, err := userCache()
	if err != nil {
		return "", err
	}
	return c.find(ctx, p)
}

// find takes a program from the system, else from the cache, which it fills
// from conda-forge or else from the makers' release.
func (c cache) find(ctx context.Context, p program) (string, error) {
	if path, found := onSystem(ctx, p); found {
		return path, nil
	}
	prefix := filepath.Join(c.dir, p.name+"-"+p.version)
	unlock, err := c.lock(ctx, filepath.Base(prefix))
	if err != nil {
		return "", err
	}
	defer unlock()

	// The link is made last, so an install that was cut short is done again.
	link := filepath.Join(prefix, "installed")
	if path, err := filepath.EvalSymlinks(link); err == nil {
		return path, nil
	}
	var failures error
	for _, install := range []func(context.Context, program, string) (string, error){c.fromConda, c.fromRelease} {
		if err := os.RemoveAll(prefix); err != nil {
			return "", err
		}
		path, err := install(ctx, p, prefix)
		if err == nil {
			return path, os.Symlink(path, link)
		}
		failures = errors.Join(failures, err)
	}
	return "", fmt.Errorf("%s %s could not be installed; put it on PATH:\n%w", p.name, p.version, errors.Join(failures, os.RemoveAll(prefix)))
}

func onSystem(ctx context.Context, p program) (string, bool) {
	var paths []string
	for _, pattern := range p.elsewhere {
		matches, _ := filepath.Glob(pattern) // fails only on a wrong pattern
		paths = append(paths, matches...)
	}
	if path, err := exec.LookPath(p.name); err == nil {
		paths = append(paths, path)
	}
	for _, path := range slices.Backward(paths) {
		// Its libraries and sibling programs lie beside the real file.
		path, err := filepath.EvalSymlinks(path)
		if err != nil || !reachable(path) {
			continue
		}
		if p.pinned {
			if version, _ := exec.CommandContext(ctx, path, "--version").Output(); !strings.Contains(string(version), p.version) {
				continue
			}
		}
		return path, true
	}
	return "", false
}

func (c cache) fromConda(ctx context.Context, p program, prefix string) (string, error) {
	micromamba, err := exec.LookPath("micromamba")
	if err != nil {
		return "", err
	}
	fmt.Fprintf(c.progress, "Installing %s %s from conda-forge into %s\n", p.name, p.version, prefix)
	args := []string{"create", "--yes", "--quiet", "--prefix", prefix, "--override-channels", "--channel", "conda-forge"}
	err = c.spin(p.name, func() error { return run(exec.CommandContext(ctx, micromamba, append(args, p.conda...)...)) })
	return filepath.Join(prefix, "bin", p.name), err
}

// lock keeps other processes and goroutines from the same work.
func (c cache) lock(ctx context.Context, name string) (unlock func(), err error) {
	file, err := os.Create(filepath.Join(c.dir, name+".lock"))
	if err != nil {
		return nil, err
	}
	for {
		err := syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB)
		if err == nil {
			return func() { _ = file.Close() }, nil
		}
		if !errors.Is(err, syscall.EWOULDBLOCK) || ctx.Err() != nil {
			return nil, errors.Join(fmt.Errorf("lock %s: %w", file.Name(), err), ctx.Err(), file.Close())
		}
		time.Sleep(pollEvery)
	}
}
