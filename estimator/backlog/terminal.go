package backlog

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"slices"
	"strings"

	"pointbot/internal/plumbing/table"
)

// Terminal is the person who can be asked.
type Terminal struct {
	in  *bufio.Reader
	out io.Writer
	// gone says that they ended the input, or interrupted.
	gone bool
}

// NewTerminal asks on out and reads the answers from in.
func NewTerminal(in io.Reader, out io.Writer) *Terminal {
	return &Terminal{in: bufio.NewReader(in), out: out}
}

// Paste asks for the backlog itself.
func (t *Terminal) Paste(ctx context.Context) (List, error) {
	t.say("Type or paste the items, one a line or as Markdown. End with Ctrl-D, or a line with only a full stop.\n")
	var text strings.Builder
	for {
		line, more := t.line(ctx)
		if strings.TrimSpace(line) == "." {
			break
		}
		if text.WriteString(line); !more {
			break
		}
	}
	if err := ctx.Err(); err != nil {
		return List{}, err
	}
	return Read(strings.NewReader(text.String()), "")
}

func (t *Terminal) say(format string, args ...any) { _, _ = fmt.Fprintf(t.out, format, args...) }

// line gives way to an interrupt, which a read from a terminal does not. The
// read then ends with the process.
func (t *Terminal) line(ctx context.Context) (line string, more bool) {
	lines := make(chan string, 1)
	go func() {
		line, _ := t.in.ReadString('\n')
		lines <- line
	}()
	select {
	case line = <-lines:
		return line, strings.HasSuffix(line, "\n")
	case <-ctx.Done():
		return "", false
	}
}

func (t *Terminal) ask(ctx context.Context, prompt string) (answer string, answered bool) {
	t.say("%s ", table.Printable(prompt))
	line, more := t.line(ctx)
	if !more {
		t.gone = true
		t.say("\n")
	}
	return strings.TrimSpace(line), more
}

// choose asks until the answer starts one of the options. Enter takes the first.
func (t *Terminal) choose(ctx context.Context, question string, options []string) (option string, answered bool) {
	for {
		answer, answered := t.ask(ctx, fmt.Sprintf("%s [%s; Enter = %s]", question, strings.Join(options, "/"), options[0]))
		if !answered {
			return "", false
		}
		if i := slices.IndexFunc(options, func(option string) bool { return strings.HasPrefix(option, strings.ToLower(answer)) }); i >= 0 {
			return options[i], true
		}
	}
}
