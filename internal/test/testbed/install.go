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

// userCache returns the cache of the current user, and creates its folder if need be.
func userCache() (cache, error) {
	dir, err := cacheDir()
	if err != nil {
		return cache{}, err
	}
	dir, err = filepath.Abs(dir)
	if err != nil {
		return cache{}, err
	}
	return cache{dir: dir, progress: os.Stderr}, os.MkdirAll(dir, 0o755)
}

// cacheDir returns TESTBED_CACHE, or else pointbot's folder in the user's cache.
// Root uses the system's cache, because the servers cannot read root's home.
func cacheDir() (string, error) {
	const name = "pointbot-testbed"
	if dir := os.Getenv("TESTBED_CACHE"); dir != "" {
		return dir, nil
	}
	if isRoot() {
		return filepath.Join("/var/cache", name), nil
	}
	parent, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("%w; set TESTBED_CACHE to a folder", err)
	}
	return filepath.Join(parent, name), nil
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

// find returns the path of a program on the system or in the cache. A missing
// one is installed into the cache, from conda-forge or else from its makers' release.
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
	failures = errors.Join(failures, os.RemoveAll(prefix))
	return "", fmt.Errorf("%s %s could not be installed; put it on PATH:\n%w", p.name, p.version, failures)
}

// onSystem looks for a usable copy of a program on PATH, and then where system packages put it.
func onSystem(ctx context.Context, p program) (string, bool) {
	var paths []string
	for _, pattern := range p.elsewhere {
		matches, _ := filepath.Glob(pattern) // Glob fails only on a malformed pattern.
		paths = append(paths, matches...)
	}
	if path, err := exec.LookPath(p.name); err == nil {
		paths = append(paths, path)
	}
	for _, path := range slices.Backward(paths) {
		// Links are followed, because a program's libraries and sibling programs lie beside the real file.
		path, err := filepath.EvalSymlinks(path)
		if err != nil || !reachable(path) {
			continue
		}
		if p.pinned && !hasVersion(ctx, path, p.version) {
			continue
		}
		return path, true
	}
	return "", false
}

func hasVersion(ctx context.Context, path, version string) bool {
	printed, _ := exec.CommandContext(ctx, path, "--version").Output() // A program that fails prints no version.
	return strings.Contains(string(printed), version)
}

func (c cache) fromConda(ctx context.Context, p program, prefix string) (string, error) {
	micromamba, err := exec.LookPath("micromamba")
	if err != nil {
		return "", err
	}
	fmt.Fprintf(c.progress, "Installing %s %s from conda-forge into %s\n", p.name, p.version, prefix)
	create := exec.CommandContext(ctx, micromamba, "create", "--yes", "--quiet", "--prefix", prefix)
	create.Args = append(create.Args, "--override-channels", "--channel", "conda-forge")
	create.Args = append(create.Args, p.conda...)
	err = c.spin(p.name, func() error { return run(create) })
	return filepath.Join(prefix, "bin", p.name), err
}

// lock waits for the file lock of a name, so that only one process or goroutine at a time does that work.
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
