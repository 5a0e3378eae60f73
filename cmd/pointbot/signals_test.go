//go:build unix

package main

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"pointbot/internal/test/testbed"
)

// running is a pointbot command that has been started.
type running struct {
	cmd            *exec.Cmd
	stdout, stderr testbed.Output
}

func startCommand(t *testing.T, bot *testbed.Pointbot, args string, stdin io.Reader) *running {
	r := &running{cmd: bot.Command(t.Context(), strings.Fields(args)...)}
	r.cmd.Stdin = stdin
	r.cmd.Stdout = &r.stdout
	r.cmd.Stderr = &r.stderr
	testbed.Check(t, r.cmd.Start())
	return r
}

// wantStopAt sends a signal, and checks that the command fails without printing a result.
func (r *running) wantStopAt(t *testing.T, signal os.Signal) {
	t.Helper()
	testbed.Check(t, r.cmd.Process.Signal(signal))
	ended := make(chan error, 1)
	go func() { ended <- r.cmd.Wait() }()
	err := testbed.Receive(t, "the command's end", ended)
	if r.cmd.ProcessState.ExitCode() != exitFailed || !r.stderr.Holds("pointbot: interrupted") {
		t.Errorf("it ended with %v: %s", err, &r.stderr)
	}
	if printed := r.stdout.String(); printed != "" {
		t.Errorf("it printed %.200q", printed)
	}
}

func wantFiles(t *testing.T, folder string, want ...string) {
	t.Helper()
	entries, err := os.ReadDir(folder)
	testbed.Check(t, err)
	var got []string
	for _, entry := range entries {
		got = append(got, entry.Name())
	}
	if fmt.Sprint(got) != fmt.Sprint(want) {
		t.Errorf("the folder holds %q, want %q", got, want)
	}
}

// longHistory returns a history file of the given length, with an issue for each row.
func longHistory(rows int) []byte {
	history := []byte("id,title,points,closed\n")
	for row := range rows {
		history = fmt.Appendf(history, "OLD-%d,Export report %[1]d,%d,2024-03-04\n", row, 1+row%3)
	}
	return history
}

func TestASignalStopsACommandThatWaitsForAPipe(t *testing.T) {
	t.Parallel()
	for _, c := range []struct{ args, pipe string }{
		{"estimate input", "input"},
		{"estimate --title Tags --history input", "input"},
		{"estimate --title Tags --decisions input", "input"},
		{"parse input", "input"},
		{"eval input --plot plot.svg", "input"},
		{"forecast input", "input"},
		{"dataset tawos input", "input"},
		{"dataset verify .", "checksums.txt"},
		{"serve", ".env"},
	} {
		t.Run(c.args, func(t *testing.T) {
			bot := testbed.NewPointbot(t, "POINTBOT_MODEL=none")
			path := filepath.Join(bot.Dir, c.pipe)
			testbed.Check(t, syscall.Mkfifo(path, 0o600))
			command := startCommand(t, bot, c.args, nil)
			// This fails until the command has opened the other end.
			var pipe *os.File
			testbed.Eventually(t, "a reader of the pipe", func() bool {
				var err error
				pipe, err = os.OpenFile(path, os.O_WRONLY|syscall.O_NONBLOCK, 0)
				return err == nil
			})
			defer pipe.Close()
			command.wantStopAt(t, syscall.SIGTERM)
			wantFiles(t, bot.Dir, c.pipe)
		})
	}
}

func TestCtrlCStopsACommandThatWaitsForStandardInput(t *testing.T) {
	t.Parallel()
	for _, args := range []string{"estimate -", "parse", "eval -", "forecast -", "import acme/shop -"} {
		t.Run(args, func(t *testing.T) {
			bot := testbed.NewPointbot(t, "POINTBOT_MODEL=none", "GITEA_TOKEN=unused")
			bot.Env = append(bot.Env, "GITEA_URL="+bot.URL)
			reader, writer, err := os.Pipe()
			testbed.Check(t, err)
			defer writer.Close()
			command := startCommand(t, bot, args, reader)
			testbed.Check(t, reader.Close())
			// This is more than a pipe holds, so the write ends only once the command reads.
			_, err = writer.Write(longHistory(10_000))
			testbed.Check(t, err)
			command.wantStopAt(t, os.Interrupt)
		})
	}
}

func TestASignalStopsALongComputation(t *testing.T) {
	t.Parallel()
	history := longHistory(20_000)
	for _, args := range []string{"eval done.csv --plot plot.svg", "estimate done.csv --history done.csv"} {
		t.Run(args, func(t *testing.T) {
			bot := testbed.NewPointbot(t, "POINTBOT_MODEL=none")
			testbed.Check(t, os.WriteFile(filepath.Join(bot.Dir, "done.csv"), history, 0o600))
			command := startCommand(t, bot, args, nil)
			testbed.Eventually(t, "the file's summary", func() bool { return command.stderr.Holds("Read 20000") })
			command.wantStopAt(t, syscall.SIGTERM)
			wantFiles(t, bot.Dir, "done.csv")
		})
	}
}
