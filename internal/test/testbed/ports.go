package testbed

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
	"syscall"
	"time"
)

// Ports are picked from below the system's ephemeral range, so that the system
// does not give one away while its server restarts.
const (
	firstPort = 12000
	portCount = 20000
)

// reserved holds a UDP socket for each port that this process has given out. A
// TCP port whose server is not running looks free, but no test process can open
// the UDP port of the same number a second time.
var reserved sync.Map

// FreePort returns an unused loopback port. No other call gets it, in any
// process, for as long as this process runs.
func FreePort() (int, error) {
	var err error
	for range 100 {
		port := firstPort + rand.IntN(portCount)
		err = reserve(port)
		if err == nil {
			return port, nil
		}
	}
	return 0, fmt.Errorf("found no free port: %w", err)
}

func reserve(port int) error {
	if err := checkFree(port); err != nil {
		return err
	}
	socket, err := net.ListenPacket("udp", loopback(port))
	if err != nil {
		return err
	}
	reserved.Store(port, socket)
	return nil
}

// claimPort returns the wanted port if it is free, and any free one for 0.
func claimPort(wanted int) (int, error) {
	if wanted == 0 {
		return FreePort()
	}
	return wanted, checkFree(wanted)
}

// checkFree returns an error if a port is in use. It binds the port without
// listening, because a child process holds a copy of every socket between its
// fork and its exec, and a copy of a listening socket would block the port.
func checkFree(port int) error {
	syscall.ForkLock.RLock()
	defer syscall.ForkLock.RUnlock()
	socket, err := syscall.Socket(syscall.AF_INET, syscall.SOCK_STREAM, 0)
	if err != nil {
		return err
	}
	defer syscall.Close(socket)
	if err := syscall.SetsockoptInt(socket, syscall.SOL_SOCKET, syscall.SO_REUSEADDR, 1); err != nil {
		return err
	}
	if err := syscall.Bind(socket, &syscall.SockaddrInet4{Port: port, Addr: [4]byte{127, 0, 0, 1}}); err != nil {
		return fmt.Errorf("port %d: %w", port, err)
	}
	return nil
}

// Listen listens on an address from FreePort, also when a server of this process
// has just left it. It retries while a starting process still holds a copy of
// the old listener.
func Listen(address string) (net.Listener, error) {
	deadline := time.Now().Add(stopTimeout)
	for {
		listener, err := net.Listen("tcp", address)
		if !errors.Is(err, syscall.EADDRINUSE) || time.Now().After(deadline) {
			return listener, err
		}
		time.Sleep(pollEvery)
	}
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }
