package main

import (
	"io"
	"os"

	"golang.org/x/term"
)

func isTerminal(file *os.File) bool { return term.IsTerminal(int(file.Fd())) }

// isStdin reports whether a file argument stands for standard input.
func isStdin(path string) bool { return path == "" || path == "-" }

// openFileOrStdin opens a file, or standard input for "-" or no name.
func openFileOrStdin(path string) (io.ReadCloser, error) {
	if isStdin(path) {
		return os.Stdin, nil
	}
	return os.Open(path)
}
