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

const nvidiaTimeout = 2 * time.Second

// raplPackage is the energy counter of one processor socket, Intel's or AMD's.
type raplPackage struct {
	sys fs.FS
	dir string
	// Both are in microjoules.
	wrapsAt, latest float64
}

// findRAPL returns the sockets whose counters this user may read. The other
// zones (cores, psys, the MMIO copy) would count the same energy again.
func findRAPL(sys fs.FS) []*raplPackage {
	dirs, _ := fs.Glob(sys, "class/powercap/intel-rapl:*") // fails only on a wrong pattern
	var packages []*raplPackage
	for _, dir := range dirs {
		name, _ := fs.ReadFile(sys, path.Join(dir, "name"))
		wrapsAt, _ := readNumber(sys, path.Join(dir, "max_energy_range_uj"))
		counter, readable := readNumber(sys, path.Join(dir, "energy_uj"))
		if readable && strings.HasPrefix(string(name), "package") {
			packages = append(packages, &raplPackage{sys: sys, dir: dir, wrapsAt: wrapsAt, latest: counter})
		}
	}
	return packages
}

// raplJoules returns the energy used since the last call. Some virtual machines
// show counters that stand still; those measure nothing.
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
		joules += used / 1e6
		measured = measured && used > 0
	}
	return joules, measured
}

// findGPUs returns a function that asks the graphics cards for their power.
func findGPUs(sys fs.FS) func() float64 {
	nvidiaSMI, _ := exec.LookPath("nvidia-smi")
	sensors, _ := fs.Glob(sys, "bus/pci/drivers/amdgpu/*/hwmon/hwmon*")
	return func() float64 {
		watts := nvidiaWatts(nvidiaSMI)
		for _, dir := range sensors {
			microwatts, readable := readNumber(sys, path.Join(dir, "power1_average"))
			if !readable {
				microwatts, _ = readNumber(sys, path.Join(dir, "power1_input"))
			}
			watts += microwatts / 1e6
		}
		return watts
	}
}

func nvidiaWatts(program string) (watts float64) {
	if program == "" {
		return 0
	}
	ctx, cancel := context.WithTimeout(context.Background(), nvidiaTimeout)
	defer cancel()
	// A card that cannot tell prints [N/A], and a failure prints no number.
	out, _ := exec.CommandContext(ctx, program, "--query-gpu=power.draw", "--format=csv,noheader,nounits").Output()
	for line := range strings.Lines(string(out)) {
		if card, err := strconv.ParseFloat(strings.TrimSpace(line), 64); err == nil && card > 0 {
			watts += card
		}
	}
	return watts
}

func readNumber(sys fs.FS, name string) (float64, bool) {
	text, err := fs.ReadFile(sys, name)
	if err != nil {
		return 0, false
	}
	number, err := strconv.ParseUint(strings.TrimSpace(string(text)), 10, 64)
	return float64(number), err == nil
}
