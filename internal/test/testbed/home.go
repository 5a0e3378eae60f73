package testbed

import (
	"context"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
)

// nobody is the id of the user and the group "nobody". Gitea and PostgreSQL refuse
// to run as root, so under root they run as nobody.
const nobody = 65534

func isRoot() bool { return os.Geteuid() == 0 }

// home is a server's temporary folder.
type home struct {
	dir    string
	remove func()
}

func newHome(name string) (home, error) {
	parent := os.TempDir()
	if !reachable(parent) {
		parent = "/tmp"
	}
	dir, err := os.MkdirTemp(parent, "pointbot-"+name+"-")
	if err != nil {
		return home{}, err
	}
	// The removal is tried twice, because a server that is being killed may still write a file.
	remove, err := atExit(`rm -rf "$1" || { sleep 1; rm -rf "$1"; }`, dir)
	return home{dir: dir, remove: remove}, err
}

// handOver gives the folder and the named files to the user that the server runs as.
func (h home) handOver(files ...string) error {
	if !isRoot() {
		return nil
	}
	for _, name := range append(files, ".") {
		if err := os.Chown(filepath.Join(h.dir, name), nobody, nobody); err != nil {
			return err
		}
	}
	return nil
}

// command prepares a program to run in the folder, never as root, and with
// none of the user's settings.
func (h home) command(ctx context.Context, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Dir = h.dir
	cmd.Env = []string{
		"HOME=" + h.dir,
		"TMPDIR=" + h.dir,
		"USER=testbed",
		"PATH=" + filepath.Dir(program) + ":" + os.Getenv("PATH"),
	}
	if isRoot() {
		cmd.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return cmd
}

// reachable reports whether the user that servers run as can enter a folder or
// run a program. Under root, that is usually not so for paths in root's home.
func reachable(path string) bool {
	if !isRoot() {
		return true
	}
	path, err := filepath.EvalSymlinks(path)
	if err != nil {
		return false
	}
	for ; path != filepath.Dir(path); path = filepath.Dir(path) {
		info, err := os.Stat(path)
		if err != nil {
			return false
		}
		const executableByOthers = 0o001
		if info.Mode()&executableByOthers == 0 {
			return false
		}
	}
	return true
}
