package testbed

import (
	"errors"
	"math/rand/v2"
	"net"
	"strconv"
	"sync"
)

// The ports lie below the range from which the system hands out its own, so one
// stays free while its server restarts.
const firstPort, ports = 12000, 20000

// given holds the ports that this process has given out: one whose server has
// not started yet would look free.
var given sync.Map

// FreePort returns an unused loopback port, and never the same one twice.
func FreePort() (int, error) {
	err := errors.New("no port is left")
	for range 100 {
		port := firstPort + rand.IntN(ports)
		if _, taken := given.LoadOrStore(port, true); taken {
			continue
		}
		if err = checkFree(port); err == nil {
			return port, nil
		}
	}
	return 0, err
}

// claimPort returns the wanted port if it is free, and any free one for 0.
func claimPort(wanted int) (int, error) {
	if wanted == 0 {
		return FreePort()
	}
	return wanted, checkFree(wanted)
}

func checkFree(port int) error {
	listener, err := net.Listen("tcp", loopback(port))
	if err != nil {
		return err
	}
	return listener.Close()
}

func loopback(port int) string { return "127.0.0.1:" + strconv.Itoa(port) }
