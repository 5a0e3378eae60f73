package limits

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
)

// ReadFile is os.ReadFile with the limit of ReadAll.
func ReadFile(path string) ([]byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	data, err := ReadAll(file)
	if errors.Is(err, ErrFileBytes) {
		return nil, fmt.Errorf("%s is larger than %d MiB", path, FileBytes>>20)
	}
	return data, err
}

// ReadAll reads all of r, and fails if that is more than FileBytes. If r is a file,
// its size is checked before anything is read.
func ReadAll(r io.Reader) ([]byte, error) {
	var data bytes.Buffer
	if size, known := fileSize(r); known {
		if size > FileBytes {
			return nil, ErrFileBytes
		}
		data.Grow(int(size) + bytes.MinRead)
	}
	if _, err := data.ReadFrom(io.LimitReader(r, FileBytes+1)); err != nil {
		return nil, err
	}
	if data.Len() > FileBytes {
		return nil, ErrFileBytes
	}
	return data.Bytes(), nil
}

func fileSize(r io.Reader) (size int64, known bool) {
	file, isFile := r.(fs.File)
	if !isFile {
		return 0, false
	}
	info, err := file.Stat()
	if err != nil {
		return 0, false
	}
	return info.Size(), true
}

// RowReader fails with ErrRowBytes once more than RowBytes are read for one row. It
// goes below a parser that would otherwise hold a row of any size in memory. The parser
// may read ahead, so the limit can be passed by the size of its buffer.
type RowReader struct {
	source io.Reader
	read   int
}

func NewRowReader(source io.Reader) *RowReader { return &RowReader{source: source} }

// StartRow starts the count again.
func (r *RowReader) StartRow() { r.read = 0 }

func (r *RowReader) Read(buffer []byte) (int, error) {
	if r.read > RowBytes {
		return 0, ErrRowBytes
	}
	count, err := r.source.Read(buffer)
	r.read += count
	return count, err
}
