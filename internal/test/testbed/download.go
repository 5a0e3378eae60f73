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

// fromRelease installs the download that a program's makers publish, after
// checking it against their checksum. It returns the path of the binary.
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
		if err := os.Chmod(file, 0o755); err != nil {
			return "", err
		}
		return binary, os.Rename(file, binary)
	}
	if err := unpack(ctx, file, prefix); err != nil {
		return "", err
	}
	binary := filepath.Join(prefix, r.binary)
	if _, err := os.Stat(binary); err != nil {
		return "", err
	}
	return binary, os.Remove(file)
}

// publishedChecksum returns a release's SHA-256 from its makers' list, which is in the format of sha256sum.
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
		fields := strings.Fields(line)
		if len(fields) == 2 && path.Base(fields[1]) == path.Base(r.url) {
			return fields[0], nil
		}
	}
	return "", fmt.Errorf("%s has no checksum for %s", r.checksums, path.Base(r.url))
}

// download saves a URL to a file and returns its SHA-256. Unless want is empty,
// another checksum than want is an error.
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
	hash := sha256.New()
	bar := c.bar(path.Base(url), response.ContentLength)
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
	tar.Args = append(tar.Args, "-")
	tar.Stdin = plain
	return run(tar)
}
