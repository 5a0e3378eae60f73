package main

import (
	"cmp"
	"io"
	"os"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

func isStdin(path string) bool { return cmp.Or(path, "-") == "-" }

// openFileOrStdin opens a file, or standard input for "-" or no name.
func openFileOrStdin(path string) (io.ReadCloser, error) {
	if isStdin(path) {
		return os.Stdin, nil
	}
	return os.Open(path)
}
