package testbed

import (
	"context"
	"errors"
	"net"
	"os/exec"
	"sync"
	"syscall"
	"testing"
)

func TestAPortThatWasGivenOutOrIsInUseCannotBeReserved(t *testing.T) {
	given, err := FreePort()
	Check(t, err)
	server, err := net.Listen("tcp", loopback(0))
	Check(t, err)
	defer server.Close()

	for _, port := range []int{given, server.Addr().(*net.TCPAddr).Port} {
		if err := reserve(port); !errors.Is(err, syscall.EADDRINUSE) {
			t.Errorf("reserving %d: %v", port, err)
		}
	}
}

func TestAPortCanBeUsedAndReusedWhileProcessesStart(t *testing.T) {
	Slow(t)
	var starting sync.WaitGroup
	defer starting.Wait()
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	for range 4 {
		starting.Go(func() {
			for ctx.Err() == nil {
				_ = exec.CommandContext(ctx, "true").Run()
			}
		})
	}

	for range 200 {
		port, err := FreePort()
		Check(t, err)
		// Like a real server, the first listener does not retry.
		listener, err := net.Listen("tcp", loopback(port))
		Check(t, err)
		Check(t, listener.Close())
		listener, err = Listen(loopback(port))
		Check(t, err)
		Check(t, listener.Close())
	}
}
