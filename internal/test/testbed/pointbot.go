package testbed

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"runtime/debug"
	"slices"
	"sync"
	"syscall"
)

// `make test` sets these environment variables.
const (
	// binaryVariable names a pointbot that is already built, so that the test packages need not each build one.
	binaryVariable = "TESTBED_POINTBOT"
	// coverDirVariable names the folder in which that binary leaves its coverage.
	coverDirVariable = "TESTBED_COVERDIR"
)

// buildPointbot returns the path of the binary. Unless one is given, it builds
// one, once for this process, and with the race detector if this process has it.
var buildPointbot = sync.OnceValues(func() (string, error) {
	if binary := os.Getenv(binaryVariable); binary != "" {
		return binary, nil
	}
	h, err := newHome("binary")
	if err != nil {
		return "", err
	}
	binary := filepath.Join(h.dir, "pointbot")
	args := []string{"build", "-buildvcs=false", "-o", binary}
	if hasRaceDetector() {
		args = append(args, "-race")
	}
	args = append(args, "pointbot/cmd/pointbot")
	return binary, run(exec.Command("go", args...))
})

func hasRaceDetector() bool {
	info, known := debug.ReadBuildInfo()
	return known && slices.Contains(info.Settings, debug.BuildSetting{Key: "-race", Value: "true"})
}

// Pointbot is an installation of the real binary: a folder, an address and
// settings. It runs any command, and `serve` as a process that can be stopped,
// killed and started again.
type Pointbot struct {
	// URL is where serve listens, known before it starts.
	URL string
	// Dir is the working folder, and so holds the default database and .env.
	Dir string
	// Env is the settings as NAME=value; the last of a name wins. None come from
	// this process. It may be changed between runs.
	Env []string

	binary  string
	remove  func()
	process *process
	output  Output
}

// InstallPointbot builds pointbot and gives it an empty folder. A port of 0 is
// any free one.
func InstallPointbot(port int, env ...string) (*Pointbot, error) {
	binary, err := buildPointbot()
	if err != nil {
		return nil, err
	}
	port, err = claimPort(port)
	if err != nil {
		return nil, err
	}
	h, err := newHome("bot")
	if err != nil {
		return nil, err
	}
	return &Pointbot{
		URL:    "http://" + loopback(port),
		Dir:    h.dir,
		Env:    append([]string{"POINTBOT_ADDR=" + loopback(port)}, env...),
		binary: binary,
		remove: h.remove,
	}, nil
}

// Command prepares a run of pointbot in the folder, with the settings.
func (p *Pointbot) Command(ctx context.Context, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, p.binary, args...)
	cmd.Dir = p.Dir
	cmd.Env = append([]string{
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + p.Dir,
		"GOCOVERDIR=" + os.Getenv(coverDirVariable),
		"GOGC=" + os.Getenv("GOGC"),
		"GORACE=atexit_sleep_ms=0",
	}, p.Env...)
	return cmd
}

// Start runs `pointbot serve` and waits until it is ready.
func (p *Pointbot) Start(ctx context.Context) error {
	var err error
	p.process, err = startProcess(p.Command(context.WithoutCancel(ctx), "serve"), &p.output)
	if err != nil {
		return err
	}
	return p.process.await(ctx, answers(p.URL+"/readyz"))
}

// Stop sends serve a SIGTERM and waits. The error is nil after a clean exit.
func (p *Pointbot) Stop() error { return p.signal(syscall.SIGTERM) }

// Kill sends serve a SIGKILL and waits.
func (p *Pointbot) Kill() { _ = p.signal(syscall.SIGKILL) }

func (p *Pointbot) signal(signal syscall.Signal) error {
	running := p.process
	if running == nil {
		return nil
	}
	p.process = nil
	return running.stop(signal)
}

// PID returns the process id of the running serve.
func (p *Pointbot) PID() int { return p.process.cmd.Process.Pid }

// Log returns all that serve has printed, over every start.
func (p *Pointbot) Log() string { return p.output.String() }

// Close stops serve and removes the folder.
func (p *Pointbot) Close() {
	_ = p.Stop()
	p.remove()
}
