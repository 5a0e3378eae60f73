package carbon

import (
	"cmp"
	"io/fs"
	"runtime"
	"strings"
	"time"

	"github.com/shirou/gopsutil/v4/cpu"
	"github.com/shirou/gopsutil/v4/mem"
)

// wattsPerThread is CodeCarbon's figure for a processor that it does not know.
const wattsPerThread = 4

// machine adds up the energy that this computer uses.
type machine struct {
	threads     int
	cpuWatts    float64
	memoryWatts float64
	// gpuWatts is the latest answer of gpu.
	gpuWatts float64

	gpu      func() (watts float64)
	cpuTimes func() cpuTimes
	packages []*raplPackage

	latest      reading
	latestTimes cpuTimes
}

// reading is the state of the machine's running totals at one moment.
type reading struct {
	at     time.Time
	joules float64
	// modelled counts the windows so far that had no RAPL figure.
	modelled int
}

// cpuTimes are seconds since boot, over all threads.
type cpuTimes struct{ busy, idle float64 }

func thisMachine(sys fs.FS, cpuWatts float64) *machine {
	// Both are left at zero where the system does not tell.
	threads, _ := cpu.Counts(true)
	var gigabytes float64
	if memory, err := mem.VirtualMemory(); err == nil {
		gigabytes = float64(memory.Total) / (1 << 30)
	}
	threads = cmp.Or(threads, runtime.NumCPU())
	return &machine{
		threads:     threads,
		cpuWatts:    cmp.Or(cpuWatts, float64(wattsPerThread*threads)),
		memoryWatts: memoryWatts(gigabytes, runtime.GOARCH),
		gpu:         findGPUs(sys),
		cpuTimes:    systemCPUTimes,
		packages:    findRAPL(sys),
	}
}

// read returns a reading that is less than shortestWindow old.
func (m *machine) read(now time.Time) reading {
	window := now.Sub(m.latest.at)
	if window < shortestWindow {
		return m.latest
	}
	if m.latest.at.IsZero() {
		window = 0
	}
	times := m.cpuTimes()
	joules, measured := raplJoules(m.packages)
	if !measured {
		joules = m.wattsAt(m.load(times)) * window.Seconds()
		m.latest.modelled++
	}
	m.latest.joules += joules + (m.memoryWatts+m.gpuWatts)*window.Seconds()
	m.latest.at, m.latestTimes = now, times
	return m.latest
}

// since returns the machine's mean power between two readings.
func (r reading) since(earlier reading) (watts float64, method string) {
	method = Measured
	if r.modelled > earlier.modelled {
		method = Modelled
	}
	return (r.joules - earlier.joules) / r.at.Sub(earlier.at).Seconds(), method
}

// load is the busy part of the time since the latest reading. Where the system
// does not tell, the machine is taken to be busy, as it is under a local model.
func (m *machine) load(times cpuTimes) float64 {
	busy, idle := times.busy-m.latestTimes.busy, times.idle-m.latestTimes.idle
	if busy < 0 || idle < 0 || busy+idle == 0 {
		return 1
	}
	return busy / (busy + idle)
}

// wattsAt is CodeCarbon's model of a processor's power.
func (m *machine) wattsAt(load float64) float64 {
	return m.cpuWatts * (0.1 + 0.9*load*load*load)
}

// oneThreadWatts is the power of work that is over too soon to be measured.
func (m *machine) oneThreadWatts() float64 {
	return m.wattsAt(1/float64(m.threads)) + m.memoryWatts
}

func systemCPUTimes() cpuTimes {
	all, err := cpu.Times(false)
	if err != nil || len(all) == 0 {
		return cpuTimes{}
	}
	t := all[0]
	return cpuTimes{busy: t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal, idle: t.Idle + t.Iowait}
}

// memoryWatts is CodeCarbon's model: power follows the likely number of memory
// modules, with a discount past the fourth. Above 128 GB it assumes eight.
func memoryWatts(gigabytes float64, arch string) float64 {
	perModule := 5.0
	if strings.HasPrefix(arch, "arm") {
		perModule = 1.5
	}
	switch {
	case gigabytes <= 16:
		return 2 * perModule
	case gigabytes <= 64:
		return 4 * perModule
	default:
		return (4 + 4*0.9) * perModule
	}
}
