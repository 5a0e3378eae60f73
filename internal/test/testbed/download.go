package testbed

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"strings"

	"github.com/klauspost/compress/zstd"
)

// fromRelease installs the makers' download, if it has their published checksum.
func (c cache) fromRelease(ctx context.Context, p program, prefix string) (string, error) {
	r := p.release
	if r.url == "" {
		return "", errors.New("its makers publish no binary; install it with the system's package manager")
	}
	want, err := publishedChecksum(ctx, r)
	if err != nil {
		return "", err
	}
	fmt.Fprintf(c.progress, "Installing %s into %s\n", r.url, prefix)
	if err := os.MkdirAll(prefix, 0o755); err != nil {
		return "", err
	}
	file := filepath.Join(prefix, path.Base(r.url))
	if _, err := c.download(ctx, r.url, file, want); err != nil {
		return "", err
	}
	if r.binary == "" {
		binary := filepath.Join(prefix, p.name)
		return binary, errors.Join(os.Chmod(file, 0o755), os.Rename(file, binary))
	}
	if err := unpack(ctx, file, prefix); err != nil {
		return "", err
	}
	binary := filepath.Join(prefix, r.binary)
	_, err = os.Stat(binary)
	return binary, errors.Join(err, os.Remove(file))
}

// publishedChecksum finds a release in a list written by sha256sum.
func publishedChecksum(ctx context.Context, r release) (string, error) {
	response, err := get(ctx, r.checksums)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	list, err := io.ReadAll(io.LimitReader(response.Body, 1<<20))
	if err != nil {
		return "", err
	}
	for line := range strings.Lines(string(list)) {
		if fields := strings.Fields(line); len(fields) == 2 && path.Base(fields[1]) == path.Base(r.url) {
			return fields[0], nil
		}
	}
	return "", fmt.Errorf("%s has no checksum for %s", r.checksums, path.Base(r.url))
}

// download saves a URL and returns its SHA-256, which must be the wanted one
// where that is given.
func (c cache) download(ctx context.Context, url, name, want string) (string, error) {
	response, err := get(ctx, url)
	if err != nil {
		return "", err
	}
	defer response.Body.Close()
	file, err := os.Create(name)
	if err != nil {
		return "", err
	}
	hash, bar := sha256.New(), c.bar(path.Base(url), response.ContentLength)
	_, err = io.Copy(io.MultiWriter(file, hash, bar), response.Body)
	if err := errors.Join(err, file.Close(), bar.Close()); err != nil {
		return "", fmt.Errorf("download %s: %w", url, err)
	}
	got := hex.EncodeToString(hash.Sum(nil))
	if want != "" && got != want {
		return "", fmt.Errorf("%s has the checksum %s, not the published %s", url, got, want)
	}
	return got, nil
}

// unpack extracts a .tar.gz or a .tar.zst. Not every system's tar reads the latter.
func unpack(ctx context.Context, archive, dir string) error {
	tar := exec.CommandContext(ctx, "tar", "--no-same-owner", "-C", dir, "-xf")
	if !strings.HasSuffix(archive, ".zst") {
		tar.Args = append(tar.Args, archive)
		return run(tar)
	}
	file, err := os.Open(archive)
	if err != nil {
		return err
	}
	defer file.Close()
	plain, err := zstd.NewReader(file)
	if err != nil {
		return err
	}
	defer plain.Close()
	tar.Args, tar.Stdin = append(tar.Args, "-"), plain
	return run(tar)
}
