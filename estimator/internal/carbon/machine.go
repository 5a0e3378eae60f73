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
	threads int
	// cpuWatts is the processors' power at full load.
	cpuWatts    float64
	memoryWatts float64
	// gpuWatts is the latest answer of gpu.
	gpuWatts float64

	// gpu asks the graphics cards for their power, which is slow.
	gpu      func() (watts float64)
	cpuTimes func() cpuTimes
	// packages are the processors' energy counters. Without them, their power is modelled from their load.
	packages []*raplPackage

	// latest and latestTimes are from the last call of read that took a new reading.
	latest      reading
	latestTimes cpuTimes
}

// reading is the state of the machine's running totals at one moment.
type reading struct {
	at     time.Time
	joules float64
	// modelled counts the readings so far for which the processors' energy could not be measured.
	modelled int
}

// cpuTimes are seconds since boot, over all threads.
type cpuTimes struct{ busy, idle float64 }

// thisMachine finds this computer's hardware and sensors. Sys is the folder /sys. If
// cpuWatts is 0, it is guessed from the number of threads.
func thisMachine(sys fs.FS, cpuWatts float64) *machine {
	// The number of threads and the size of the memory are 0 if the system does not report them.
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

// read adds the energy used since the latest reading to the total, and returns the new
// reading. If the latest one is less than shortestWindow old, it returns that instead.
func (m *machine) read(now time.Time) reading {
	window := now.Sub(m.latest.at)
	if window < shortestWindow {
		return m.latest
	}
	if m.latest.at.IsZero() {
		window = 0 // This is the first reading.
	}
	times := m.cpuTimes()
	joules, measured := raplJoules(m.packages)
	if !measured {
		joules = m.wattsAt(m.load(times)) * window.Seconds()
		m.latest.modelled++
	}
	m.latest.joules += joules + (m.memoryWatts+m.gpuWatts)*window.Seconds()
	m.latest.at = now
	m.latestTimes = times
	return m.latest
}

// since returns the machine's mean power between two readings. It counts as measured
// only if every reading between them was.
func (r reading) since(earlier reading) (watts float64, method string) {
	method = Measured
	if r.modelled > earlier.modelled {
		method = Modelled
	}
	return (r.joules - earlier.joules) / r.at.Sub(earlier.at).Seconds(), method
}

// load returns the share of the time since the latest reading for which the processors
// were busy. If the system does not report that, it returns 1, which is the load while a
// local model runs.
func (m *machine) load(times cpuTimes) float64 {
	busy := times.busy - m.latestTimes.busy
	idle := times.idle - m.latestTimes.idle
	if busy < 0 || idle < 0 || busy+idle == 0 {
		return 1
	}
	return busy / (busy + idle)
}

// wattsAt returns the processors' power at a load from 0 to 1, by CodeCarbon's model. They
// draw a tenth of their full power when idle, and the rest grows with the cube of the load.
func (m *machine) wattsAt(load float64) float64 {
	const idleShare = 0.1
	return m.cpuWatts * (idleShare + (1-idleShare)*load*load*load)
}

// oneThreadWatts returns the machine's power with one busy thread. It is assumed for work
// that is over too soon to be measured.
func (m *machine) oneThreadWatts() float64 {
	return m.wattsAt(1/float64(m.threads)) + m.memoryWatts
}

// systemCPUTimes returns zeros if the system does not report its times.
func systemCPUTimes() cpuTimes {
	all, err := cpu.Times(false)
	if err != nil || len(all) == 0 {
		return cpuTimes{}
	}
	t := all[0]
	return cpuTimes{
		busy: t.User + t.Nice + t.System + t.Irq + t.Softirq + t.Steal,
		idle: t.Idle + t.Iowait,
	}
}

// memoryWatts returns the memory's power, by CodeCarbon's model. It goes by the likely
// number of modules: two up to 16 GB, four up to 64 GB, and eight above that.
func memoryWatts(gigabytes float64, arch string) float64 {
	const (
		wattsPerModule    = 5.0
		wattsPerARMModule = 1.5
		// Each module after the fourth draws this share of a module's power.
		laterModuleShare = 0.9
	)
	perModule := wattsPerModule
	if strings.HasPrefix(arch, "arm") {
		perModule = wattsPerARMModule
	}
	switch {
	case gigabytes <= 16:
		return 2 * perModule
	case gigabytes <= 64:
		return 4 * perModule
	default:
		return (4 + 4*laterModuleShare) * perModule
	}
}
