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

	"pointbot/internal/plumbing/limits"
	"pointbot/internal/plumbing/table"
)

const checksumsFile = "checksums.txt"

// checksumLine matches a line that sha256sum writes, in text or binary mode. Its
// groups are the checksum and the name of the file.
var checksumLine = regexp.MustCompile(`^([0-9a-fA-F]{64}) [ *]?(.+)$`)

// Check is the result of verifying one file.
type Check struct {
	File string
	// Problem is empty if the file has the recorded checksum.
	Problem string
}

// VerifySubsets compares each file that checksums.txt in dir lists with its
// checksum. A subset in dir that is not listed is reported as a problem too.
func VerifySubsets(dir string) ([]Check, error) {
	sums, err := readChecksums(dir)
	if err != nil {
		return nil, err
	}
	if len(sums) == 0 {
		return nil, fmt.Errorf("%s is missing or empty: make a subset first, with pointbot dataset tawos FILE",
			filepath.Join(dir, checksumsFile))
	}
	for _, recipe := range datasets {
		if sums[recipe.file] == "" && exists(filepath.Join(dir, recipe.file)) {
			sums[recipe.file] = "none" // No checksum equals this, so the check fails.
		}
	}
	var checks []Check
	for _, name := range slices.Sorted(maps.Keys(sums)) {
		checks = append(checks, verifyFile(dir, name, sums[name]))
	}
	return checks, nil
}

func verifyFile(dir, name, want string) Check {
	content, err := limits.ReadFile(filepath.Join(dir, name))
	if err != nil {
		return Check{File: name, Problem: err.Error()}
	}
	if got := checksum(content); got != want {
		return Check{File: name, Problem: fmt.Sprintf("its SHA-256 is %s, but %s has %s", got, checksumsFile, want)}
	}
	return Check{File: name}
}

func exists(path string) bool {
	_, err := os.Stat(path)
	return err == nil
}

func checksum(content []byte) string { return fmt.Sprintf("%x", sha256.Sum256(content)) }

// readChecksums returns the checksums in checksums.txt by file name. The map is
// empty if that file does not exist.
func readChecksums(dir string) (map[string]string, error) {
	path := filepath.Join(dir, checksumsFile)
	content, err := limits.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]string{}, nil
	}
	if err != nil {
		return nil, err
	}
	text, err := table.Text(content)
	if err != nil {
		return nil, fmt.Errorf("%s is not text", path)
	}
	sums := map[string]string{}
	number := 0
	for line := range strings.Lines(text) {
		number++
		if number > limits.Rows {
			return nil, fmt.Errorf("%s has more than %d lines", path, limits.Rows)
		}
		line = strings.TrimSpace(line)
		if line == "" || strings.HasPrefix(line, "#") {
			continue
		}
		match := checksumLine.FindStringSubmatch(line)
		if match == nil {
			return nil, fmt.Errorf("%s: line %d is not a SHA-256 and a file name", path, number)
		}
		sums[match[2]] = strings.ToLower(match[1])
	}
	return sums, nil
}

// store writes a subset's file, and adds its checksum to checksums.txt.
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
