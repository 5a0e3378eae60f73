package carbon

import (
	"context"
	"io/fs"
	"os/exec"
	"path"
	"strconv"
	"strings"
	"time"
)

const (
	// nvidiaTimeout limits one run of nvidia-smi.
	nvidiaTimeout = 2 * time.Second
	// microsPerUnit turns the sensors' microjoules and microwatts into joules and watts.
	microsPerUnit = 1e6
)

// raplPackage is the energy counter of one processor socket. RAPL (Running Average Power
// Limit) is the interface through which Intel's and AMD's processors report their energy,
// and "package" is its word for a socket.
type raplPackage struct {
	sys fs.FS
	dir string
	// wrapsAt is the value at which the counter starts again from 0, in microjoules.
	wrapsAt float64
	// latest is the value that was last read, in microjoules.
	latest float64
}

// findRAPL returns the sockets whose counters this user may read. It leaves out RAPL's
// other counters, for the cores and the whole platform, and the second copy named
// intel-rapl-mmio, because they would count the same energy again.
func findRAPL(sys fs.FS) []*raplPackage {
	dirs, _ := fs.Glob(sys, "class/powercap/intel-rapl:*") // Glob fails only on a wrong pattern.
	var packages []*raplPackage
	for _, dir := range dirs {
		name, _ := fs.ReadFile(sys, path.Join(dir, "name"))
		wrapsAt, _ := readNumber(sys, path.Join(dir, "max_energy_range_uj"))
		counter, readable := readNumber(sys, path.Join(dir, "energy_uj"))
		if readable && strings.HasPrefix(string(name), "package") {
			packages = append(packages, &raplPackage{
				sys:     sys,
				dir:     dir,
				wrapsAt: wrapsAt,
				latest:  counter,
			})
		}
	}
	return packages
}

// raplJoules returns the energy used since the last call. It is measured only if every
// counter could be read and has moved. Some virtual machines show counters that stand still.
func raplJoules(packages []*raplPackage) (joules float64, measured bool) {
	measured = len(packages) > 0
	for _, p := range packages {
		counter, readable := readNumber(p.sys, path.Join(p.dir, "energy_uj"))
		if !readable {
			measured = false
			continue
		}
		used := counter - p.latest
		if used < 0 {
			used += p.wrapsAt
		}
		p.latest = counter
		joules += used / microsPerUnit
		measured = measured && used > 0
	}
	return joules, measured
}

// findGPUs returns a function that asks the graphics cards for their power.
func findGPUs(sys fs.FS) func() float64 {
	nvidiaSMI, _ := exec.LookPath("nvidia-smi") // The path is empty without NVIDIA's driver.
	amdSensors, _ := fs.Glob(sys, "bus/pci/drivers/amdgpu/*/hwmon/hwmon*")
	return func() float64 {
		watts := nvidiaWatts(nvidiaSMI)
		for _, dir := range amdSensors {
			microwatts, readable := readNumber(sys, path.Join(dir, "power1_average"))
			if !readable {
				microwatts, _ = readNumber(sys, path.Join(dir, "power1_input"))
			}
			watts += microwatts / microsPerUnit
		}
		return watts
	}
}

// nvidiaWatts returns the power of all NVIDIA cards, given the path of nvidia-smi.
func nvidiaWatts(program string) float64 {
	if program == "" {
		return 0
	}
	ctx, cancel := context.WithTimeout(context.Background(), nvidiaTimeout)
	defer cancel()
	// The error is ignored, because only numbers in the output count. A failure prints
	// none, and a card that does not know its power prints [N/A].
	out, _ := exec.CommandContext(ctx, program, "--query-gpu=power.draw", "--format=csv,noheader,nounits").Output()
	var watts float64
	for line := range strings.Lines(string(out)) {
		card, err := strconv.ParseFloat(strings.TrimSpace(line), 64)
		if err == nil && card > 0 {
			watts += card
		}
	}
	return watts
}

// readNumber reads a sensor's file, which holds one whole number. A sensor that is missing
// or cannot be read is common, and the reason does not matter.
func readNumber(sys fs.FS, name string) (value float64, readable bool) {
	text, err := fs.ReadFile(sys, name)
	if err != nil {
		return 0, false
	}
	number, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64)
	return float64(number), err == nil
}
