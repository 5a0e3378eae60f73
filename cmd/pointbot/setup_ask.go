package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"golang.org/x/term"
)

// asker gets the answers that no flag gave. Away from a terminal, each question
// has its default for an answer. After a failure it asks no more, and keeps the error.
type asker struct {
	terminal bool
	err      error
}

// question is one thing to find out.
type question struct {
	text, flag string
	// given is the flag's value, and usual the default.
	given, usual     string
	secret, optional bool
}

func (a *asker) ask(ctx context.Context, q question) string {
	answer := strings.TrimSpace(q.given)
	for answer == "" && a.terminal && a.err == nil {
		answer, a.err = readAnswer(ctx, q)
		if q.optional || q.usual != "" {
			break
		}
	}
	if answer = cmp.Or(answer, q.usual); answer == "" && !q.optional && a.err == nil {
		a.err = usagef("%s is missing: pass it, or run pointbot setup at a terminal", q.flag)
	}
	return answer
}

// readAnswer keeps the terminal raw, and so silent, from before the prompt shows.
func readAnswer(ctx context.Context, q question) (string, error) {
	prompt := q.text + ": "
	switch {
	case q.usual != "" && q.secret:
		prompt = q.text + " [as before]: "
	case q.usual != "":
		prompt = q.text + " [" + q.usual + "]: "
	}
	fd := int(os.Stdin.Fd())
	before, err := term.MakeRaw(fd)
	if err != nil {
		return "", err
	}
	defer term.Restore(fd, before) //nolint:errcheck // A terminal that is gone needs no restoring.
	editor := term.NewTerminal(keyboard{}, prompt)
	if width, height, err := term.GetSize(fd); err == nil && width > 0 {
		_ = editor.SetSize(width, height) // It fails only if the prompt cannot be shown.
	}
	var answer string
	done := make(chan error, 1)
	go func() { // After a signal, the read ends with the process.
		var err error
		if q.secret {
			answer, err = editor.ReadPassword(prompt)
		} else {
			answer, err = editor.ReadLine()
		}
		done <- err
	}()
	select {
	case <-ctx.Done():
		return "", ctx.Err()
	case err = <-done:
	}
	if errors.Is(err, io.EOF) {
		fmt.Fprint(os.Stderr, "\r\n")
		return "", errors.New("stopped before anything was changed")
	}
	return strings.TrimSpace(answer), err
}

// keyboard reads one byte at a time, to leave what is typed ahead to the next question.
type keyboard struct{}

func (keyboard) Read(p []byte) (int, error)  { return os.Stdin.Read(p[:min(len(p), 1)]) }
func (keyboard) Write(p []byte) (int, error) { return os.Stderr.Write(p) }
