package eval

import (
	"crypto/sha256"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"pointbot/internal/plumbing/table"
)

const checksumsFile = "checksums.txt"

// checksumLine is a line as sha256sum writes it, in text or binary mode.
var checksumLine = regexp.MustCompile(`^([0-9a-fA-F]{64}) [ *]?(.+)$`)

// Check is the verification of one file.
type Check struct {
	File string
	// Problem is empty if the file has the recorded checksum.
	Problem string
}

// VerifySubsets checks the files that checksums.txt in dir lists, and any
// subset there that it leaves out.
func VerifySubsets(dir string) ([]Check, error) {
	sums, err := readChecksums(dir)
	if err != nil {
		return nil, err
	}
	if len(sums) == 0 {
		return nil, fmt.Errorf("%s is missing or empty: make a subset first, with pointbot dataset tawos FILE", filepath.Join(dir, checksumsFile))
	}
	for _, recipe := range datasets {
		if _, err := os.Stat(filepath.Join(dir, recipe.file)); err == nil && sums[recipe.file] == "" {
			sums[recipe.file] = "none"
		}
	}
	var checks []Check
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		check := Check{File: name}
		if content, err := os.ReadFile(filepath.Join(dir, name)); err != nil {
			check.Problem = err.Error()
		} else if sum := checksum(content); sum != sums[name] {
			check.Problem = fmt.Sprintf("its SHA-256 is %s, but %s has %s", sum, checksumsFile, sums[name])
		}
		checks = append(checks, check)
	}
	return checks, nil
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// readChecksums returns the recorded sums by file name: none if there is no list.
func readChecksums(dir string) (map[string]string, error) {
	path := filepath.Join(dir, checksumsFile)
	content, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	text, err := table.Text(content)
	if err != nil {
		return nil, fmt.Errorf("%s is not text", path)
	}
	sums := map[string]string{}
	for i, line := range strings.Split(text, "\n") {
		line = strings.TrimSpace(line)
		if match := checksumLine.FindStringSubmatch(line); match != nil {
			sums[match[2]] = strings.ToLower(match[1])
		} else if line != "" && !strings.HasPrefix(line, "#") {
			return nil, fmt.Errorf("%s: line %d is not a SHA-256 and a file name", path, i+1)
		}
	}
	return sums, nil
}

// store writes a subset, and puts its checksum beside those of the others.
func store(dir, name string, content []byte) (Subset, error) {
	sums, err := readChecksums(dir)
	if err != nil {
		return Subset{}, err
	}
	sums[name] = checksum(content)
	var list []byte
	for _, file := range slices.Sorted(maps.Keys(sums)) {
		list = fmt.Appendf(list, "%s  %s\n", sums[file], file)
	}
	subset := Subset{Path: filepath.Join(dir, name), SHA256: sums[name]}
	if err := os.MkdirAll(dir, 0o750); err != nil {
		return Subset{}, err
	}
	if err := os.WriteFile(subset.Path, content, 0o600); err != nil {
		return Subset{}, err
	}
	return subset, os.WriteFile(filepath.Join(dir, checksumsFile), list, 0o600)
}
