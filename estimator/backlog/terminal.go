package backlog

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"strings"

	"pointbot/internal/plumbing/interrupt"
	"pointbot/internal/plumbing/limits"
	"pointbot/internal/plumbing/table"
)

// Terminal asks a person questions, and reads their answers.
type Terminal struct {
	in  *bufio.Reader
	out io.Writer
	// closed is true once the person has ended the input or interrupted a question.
	closed bool
}

// NewTerminal asks on out and reads the answers from in.
func NewTerminal(in io.Reader, out io.Writer) *Terminal {
	// One byte more than the limit makes Read refuse input that does not end.
	in = io.LimitReader(in, limits.FileBytes+1)
	return &Terminal{in: bufio.NewReader(in), out: out}
}

// Paste asks the person to type or paste a backlog, and reads it.
func (t *Terminal) Paste(ctx context.Context) (List, error) {
	t.printf("Type or paste the items, one a line or as Markdown. End with Ctrl-D, or a line with only a full stop.\n")
	var text strings.Builder
	for {
		line, more := t.readLine(ctx)
		if strings.TrimSpace(line) == "." {
			break
		}
		text.WriteString(line)
		if !more {
			break
		}
	}
	if err := ctx.Err(); err != nil {
		return List{}, err
	}
	return Read(strings.NewReader(text.String()), "")
}

func (t *Terminal) printf(format string, args ...any) {
	_, _ = fmt.Fprintf(t.out, format, args...)
}

// readLine reads one line. more is false at the end of the input, or if ctx ends.
func (t *Terminal) readLine(ctx context.Context) (line string, more bool) {
	line, _ = interrupt.Run(ctx, func() (string, error) {
		typed, _ := t.in.ReadString('\n')
		return typed, nil
	})
	// After any error, the line lacks its "\n".
	return line, strings.HasSuffix(line, "\n")
}

// ask prints a prompt and reads one line. answered is false if the line was not ended with Enter.
func (t *Terminal) ask(ctx context.Context, prompt string) (reply string, answered bool) {
	t.printf("%s ", table.Printable(prompt))
	line, more := t.readLine(ctx)
	if !more {
		t.closed = true
		t.printf("\n")
	}
	return strings.TrimSpace(line), more
}

// choose repeats a question until the reply is the start of one of the options.
// An empty reply chooses the first option.
func (t *Terminal) choose(ctx context.Context, text string, options []string) (chosen string, answered bool) {
	prompt := fmt.Sprintf("%s [%s; Enter = %s]", text, strings.Join(options, "/"), options[0])
	for {
		reply, answered := t.ask(ctx, prompt)
		if !answered {
			return "", false
		}
		for _, option := range options {
			if strings.HasPrefix(option, strings.ToLower(reply)) {
				return option, true
			}
		}
	}
}
