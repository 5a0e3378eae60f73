package limits_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pointbot/internal/plumbing/limits"
)

// endless is an input that never ends.
type endless struct{}

func (endless) Read(buffer []byte) (int, error) { return len(buffer), nil }

func TestEndlessInputIsRefused(t *testing.T) {
	if _, err := limits.ReadAll(endless{}); !errors.Is(err, limits.ErrFileBytes) {
		t.Errorf("got %v", err)
	}
}

func TestAHugeFileIsNamed(t *testing.T) {
	path := filepath.Join(t.TempDir(), "huge.log")
	if err := errors.Join(os.WriteFile(path, nil, 0o600), os.Truncate(path, limits.FileBytes+1)); err != nil {
		t.Fatal(err)
	}
	_, err := limits.ReadFile(path)
	if err == nil || !strings.Contains(err.Error(), "huge.log is larger than 200 MiB") {
		t.Errorf("got %v", err)
	}
}

func TestEachRowHasTheWholeLimit(t *testing.T) {
	reader := limits.NewRowReader(endless{})
	row := make([]byte, limits.RowBytes+1)
	for range 2 {
		reader.StartRow()
		if _, err := reader.Read(row); err != nil {
			t.Fatal(err)
		}
		if _, err := reader.Read(row); !errors.Is(err, limits.ErrRowBytes) {
			t.Fatalf("got %v", err)
		}
	}
}
