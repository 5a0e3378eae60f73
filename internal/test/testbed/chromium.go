package testbed

import (
	"context"
	"fmt"
	"os"
	"os/exec"
)

// Chromium returns the path of the browser. As root on a system with apt-get
// it installs one that is missing.
func Chromium(ctx context.Context) (string, error) {
	c, err := userCache()
	if err != nil {
		return "", err
	}
	unlock, err := c.lock(ctx, "chromium")
	if err != nil {
		return "", err
	}
	defer unlock()
	names := []string{
		"chromium",
		"chromium-browser",
		"google-chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	return c.installChromium(ctx)
}

func (c cache) installChromium(ctx context.Context) (string, error) {
	const fix = "the dashboard's tests need Chromium or Chrome on PATH; on Debian: sudo apt-get install chromium"
	_, err := exec.LookPath("apt-get")
	canInstall := err == nil && isRoot()
	if !canInstall {
		return "", fmt.Errorf("no browser was found: %s", fix)
	}
	fmt.Fprintln(c.progress, "Installing Chromium with apt-get")
	for _, args := range [][]string{{"update"}, {"install", "--yes", "--no-install-recommends", "chromium"}} {
		apt := exec.CommandContext(ctx, "apt-get", args...)
		apt.Env = append(os.Environ(), "DEBIAN_FRONTEND=noninteractive")
		if err := c.spin("apt-get "+args[0], func() error { return run(apt) }); err != nil {
			return "", fmt.Errorf("%w\n%s", err, fix)
		}
	}
	return exec.LookPath("chromium")
}
