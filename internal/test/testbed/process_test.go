package testbed

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"strings"
	"testing"
)

// The parent is this test again. Its grandchild holds a pipe open, which ends
// only when the grandchild does.
func TestGrandchildrenAndFoldersGoWithAKilledParent(t *testing.T) {
	if os.Getenv("BE_THE_PARENT") != "" {
		h, err := newHome("orphan")
		Check(t, err)
		child := exec.Command("/bin/sh", "-c", "sleep 3600 & wait")
		child.ExtraFiles = []*os.File{os.Stdout}
		p, err := startProcess(child, &Output{})
		Check(t, err)
		fmt.Println(h.dir)
		<-p.exited
		return
	}
	parent := exec.Command(os.Args[0], "-test.run=^"+t.Name()+"$")
	parent.Env = append(os.Environ(), "BE_THE_PARENT=1")
	pipe, err := parent.StdoutPipe()
	Check(t, err)
	Check(t, parent.Start())
	lines := bufio.NewReader(pipe)
	dir, err := lines.ReadString('\n')
	Check(t, err)
	dir = strings.TrimSpace(dir)
	_, err = os.Stat(dir)
	Check(t, err)

	Check(t, parent.Process.Kill())

	ended := make(chan error, 1)
	go func() {
		_, err := io.Copy(io.Discard, lines)
		ended <- err
	}()
	Eventually(t, "the grandchild to end", func() bool { return len(ended) > 0 })
	Eventually(t, "the folder to go", func() bool {
		_, err := os.Stat(dir)
		return errors.Is(err, os.ErrNotExist)
	})
	_ = parent.Wait()
}

func TestAFailedStartShowsWhatTheProgramSaid(t *testing.T) {
	p, err := startProcess(exec.Command("/bin/sh", "-c", "echo no such setting >&2; exit 3"), &Output{})
	Check(t, err)
	err = p.await(t.Context(), func(context.Context) error { return errors.New("not yet") })
	if err == nil || !strings.Contains(err.Error(), "no such setting") ||
		!strings.Contains(err.Error(), "exit status 3") {
		t.Errorf("got %v", err)
	}
}
