package testbed

import (
	"context"
	"fmt"
	"net/http"
	"os/exec"
	"path/filepath"
	"strconv"
	"syscall"
	"time"
)

const (
	startTimeout = 2 * time.Minute
	stopTimeout  = 30 * time.Second
	pollEvery    = 20 * time.Millisecond
)

// process is a running child, in a process group of its own so that a Ctrl-C
// reaches only its parent, and a kill reaches its own children too.
type process struct {
	cmd    *exec.Cmd
	output *Output
	exited chan struct{}
	err    error
}

func startProcess(cmd *exec.Cmd, out *Output) (*process, error) {
	if cmd.SysProcAttr == nil {
		cmd.SysProcAttr = &syscall.SysProcAttr{}
	}
	cmd.SysProcAttr.Setpgid = true
	cmd.Stdout = out
	cmd.Stderr = out
	cmd.WaitDelay = time.Second
	if err := cmd.Start(); err != nil {
		return nil, err
	}
	killGroup, err := atExit(`kill -s KILL -- "-$1"`, strconv.Itoa(cmd.Process.Pid))
	if err != nil {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		return nil, err
	}
	p := &process{cmd: cmd, output: out, exited: make(chan struct{})}
	go func() {
		p.err = cmd.Wait()
		killGroup()
		close(p.exited)
	}()
	return p, nil
}

// atExit runs a shell script when this process ends, even by SIGKILL, or when
// the returned function is called. The shell waits on a pipe that only this
// process holds open.
func atExit(script, argument string) (runNow func(), err error) {
	shell := exec.Command("/bin/sh", "-c", "read -r _; "+script, "sh", argument)
	shell.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	pipe, err := shell.StdinPipe()
	if err != nil {
		return nil, err
	}
	if err := shell.Start(); err != nil {
		return nil, err
	}
	// The goroutine keeps the pipe from being collected, which would close it.
	done := make(chan struct{})
	go func() {
		_ = shell.Wait()
		close(done)
	}()
	return func() {
		_ = pipe.Close()
		<-done
	}, nil
}

// stop signals the process and waits for it, and kills it if it takes too long.
// The error is that of its exit.
func (p *process) stop(signal syscall.Signal) error {
	_ = p.cmd.Process.Signal(signal) // This fails only if the process has already exited.
	select {
	case <-p.exited:
	case <-time.After(stopTimeout):
		_ = p.cmd.Process.Kill()
		<-p.exited
	}
	return p.err
}

// await waits until ready succeeds. Otherwise it kills the process, and the
// error holds what the process printed.
func (p *process) await(ctx context.Context, ready func(context.Context) error) error {
	ctx, cancel := context.WithTimeout(ctx, startTimeout)
	defer cancel()
	name := filepath.Base(p.cmd.Path)
	for {
		err := ready(ctx)
		if err == nil {
			return nil
		}
		select {
		case <-p.exited:
			return fmt.Errorf("%s ended at its start (%s):\n%s", name, p.cmd.ProcessState, p.output)
		case <-ctx.Done():
			_ = p.stop(syscall.SIGKILL)
			return fmt.Errorf("%s did not get ready: %w\n%s", name, err, p.output)
		case <-time.After(pollEvery):
		}
	}
}

// answers returns a readiness check that succeeds once a URL answers with status 200.
func answers(url string) func(context.Context) error {
	return func(ctx context.Context) error {
		response, err := get(ctx, url)
		if err != nil {
			return err
		}
		return response.Body.Close()
	}
}

// get returns a response whose status is 200, or an error.
func get(ctx context.Context, url string) (*http.Response, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	if err != nil {
		return nil, err
	}
	response, err := http.DefaultClient.Do(request)
	if err != nil {
		return nil, err
	}
	if response.StatusCode != http.StatusOK {
		_ = response.Body.Close()
		return nil, fmt.Errorf("%s answered %s", url, response.Status)
	}
	return response, nil
}

// run runs a command to its end. An error holds what it printed.
func run(cmd *exec.Cmd) error {
	if out, err := cmd.CombinedOutput(); err != nil {
		return fmt.Errorf("%s: %w\n%s", cmd, err, out)
	}
	return nil
}
