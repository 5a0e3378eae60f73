package carbon

import (
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"testing/fstest"
	"testing/synctest"
	"time"
)

// bench is a meter on an imagined machine, in imagined time: 100 W of processor
// with two threads and 10 W of memory, on a grid of one gram a joule.
func bench(t *testing.T, sys fs.FS, load float64, use func(*Meter)) {
	t.Helper()
	t.Setenv("PATH", "") // no nvidia-smi
	synctest.Test(t, func(*testing.T) {
		boot := time.Now()
		use(&Meter{gramsPerJoule: 1, machine: &machine{
			threads: 2, cpuWatts: 100, memoryWatts: 10, gpu: findGPUs(sys), packages: findRAPL(sys),
			cpuTimes: func() cpuTimes {
				up := time.Since(boot).Seconds()
				return cpuTimes{busy: load * up, idle: (1 - load) * up}
			},
		}})
		time.Sleep(sampleEvery) // the last sample finds no span, and ends
	})
}

func meter(m *Meter, length time.Duration) Footprint {
	span := m.Start()
	time.Sleep(length)
	return span.Stop()
}

func expect(t *testing.T, got Footprint, grams float64, method string) {
	t.Helper()
	if !(math.Abs(got.Grams-grams) <= grams*1e-6) || got.Method != method {
		t.Errorf("got %+v, want %g g, %s", got, grams, method)
	}
}

// sysfs is a /sys whose files may change with time.
type sysfs map[string]func() string

func (s sysfs) Open(name string) (fs.File, error) {
	files := fstest.MapFS{}
	for path, content := range s {
		if text := content(); text != "" {
			files[path] = &fstest.MapFile{Data: []byte(text + "\n")}
		}
	}
	return files.Open(name)
}

func fixed(text string) func() string { return func() string { return text } }

// zone adds a RAPL zone that draws watts, and whose counter wraps at 200 J.
func (s sysfs) zone(dir, name string, watts int64) sysfs {
	dir = "class/powercap/" + dir
	s[dir+"/name"], s[dir+"/max_energy_range_uj"] = fixed(name), fixed("200000000")
	s[dir+"/energy_uj"] = func() string { return strconv.FormatInt(time.Now().UnixMicro()*watts%200_000_000, 10) }
	return s
}

func TestThePowerModelFollowsTheLoad(t *testing.T) {
	for load, watts := range map[float64]float64{0: 20, 0.5: 31.25, 1: 110} {
		bench(t, sysfs{}, load, func(m *Meter) { expect(t, meter(m, 4*time.Second), 4*watts, Modelled) })
	}
}

func TestOverlappingSpansShareTheEnergy(t *testing.T) {
	bench(t, sysfs{}, 1, func(m *Meter) {
		long := m.Start()
		time.Sleep(2 * time.Second)
		expect(t, meter(m, 2*time.Second), 110, Modelled)
		expect(t, long.Stop(), 330, Modelled)
	})
}

func TestIdleTimeAndASecondStopCostNothing(t *testing.T) {
	bench(t, sysfs{}, 1, func(m *Meter) {
		first := m.Start()
		time.Sleep(time.Second)
		first.Stop()
		time.Sleep(time.Hour)
		expect(t, first.Stop(), 110, Modelled)
		expect(t, meter(m, time.Second), 110, Modelled)
	})
}

func TestAShortSpanIsOneBusyThread(t *testing.T) {
	bench(t, sysfs{}.zone("intel-rapl:0", "package-0", 30), 0, func(m *Meter) {
		expect(t, meter(m, 100*time.Microsecond), 31.25e-4, Modelled)
		expect(t, meter(m, 0), 31.25e-6, Modelled)
	})
}

func TestRAPLCountsEachSocketOnceAcrossWraps(t *testing.T) {
	sys := sysfs{}.zone("intel-rapl:0", "package-0", 30).zone("intel-rapl:1", "package-1", 50).
		zone("intel-rapl:0:0", "core", 20).zone("intel-rapl:2", "psys", 99).zone("intel-rapl-mmio:0", "package-0", 30)
	bench(t, sys, 1, func(m *Meter) { expect(t, meter(m, time.Minute), 60*(30+50+10), Measured) })
}

func TestRAPLThatCannotBeTrustedIsModelled(t *testing.T) {
	const counter = "class/powercap/intel-rapl:0/energy_uj"
	for name, content := range map[string]string{"unreadable": "", "standing still": "7", "garbled": "seven"} {
		t.Run(name, func(t *testing.T) {
			sys := sysfs{}.zone("intel-rapl:0", "package-0", 30)
			bench(t, sys, 1, func(m *Meter) {
				sys[counter] = fixed(content)
				expect(t, meter(m, 3*time.Second), 330, Modelled)
			})
			bench(t, sys, 1, func(m *Meter) { expect(t, meter(m, 3*time.Second), 330, Modelled) })
		})
	}
}

func TestAMDCardsAddTheirPower(t *testing.T) {
	sys := sysfs{
		"bus/pci/drivers/amdgpu/0000:03:00.0/hwmon/hwmon1/power1_average": fixed("150000000"),
		"bus/pci/drivers/amdgpu/0000:04:00.0/hwmon/hwmon2/power1_input":   fixed("40000000"),
	}
	bench(t, sys, 1, func(m *Meter) { expect(t, meter(m, 2*time.Second), 2*300, Modelled) })
}

func TestNvidiaCardsAddTheirPower(t *testing.T) {
	for script, want := range map[string]float64{
		`printf '71.50\r\n[N/A]\n28.5\n'`:      100,
		`echo 'NVIDIA-SMI has failed'; exit 9`: 0,
	} {
		dir := t.TempDir()
		if err := os.WriteFile(filepath.Join(dir, "nvidia-smi"), []byte("#!/bin/sh\n"+script), 0o755); err != nil {
			t.Fatal(err)
		}
		t.Setenv("PATH", dir)
		if got := findGPUs(sysfs{})(); got != want {
			t.Errorf("%s: %g W, want %g", script, got, want)
		}
	}
}

func TestMemoryFollowsTheNumberOfModules(t *testing.T) {
	for _, c := range []struct {
		gigabytes, watts float64
		arch             string
	}{{0, 10, "amd64"}, {16, 10, "amd64"}, {24, 20, "amd64"}, {128, 38, "amd64"}, {8, 3, "arm64"}} {
		if got := memoryWatts(c.gigabytes, c.arch); math.Abs(got-c.watts) > 1e-9 {
			t.Errorf("%+v: got %g W", c, got)
		}
	}
}

func TestARemoteModelIsModelledFromItsBusyTime(t *testing.T) {
	for options, grams := range map[Options]float64{{}: 475 * 0.25, {Grid: "FR", RemoteWatts: 1000}: 41} {
		m, err := New(options)
		if err != nil {
			t.Fatal(err)
		}
		expect(t, m.Remote(time.Hour), grams, Modelled)
		expect(t, m.Remote(-time.Second), 0, Modelled)
	}
}

func TestEverySpanOnThisMachineCostsSomething(t *testing.T) {
	m, err := New(Options{})
	if err != nil {
		t.Fatal(err)
	}
	var spans sync.WaitGroup
	for i := range 20 {
		spans.Go(func() {
			if got := meter(m, time.Duration(i)*firstSample/10); !(got.Grams > 0 && got.Grams < 1) {
				t.Errorf("span %d cost %+v", i, got)
			}
		})
	}
	spans.Wait()
}

func BenchmarkSpan(b *testing.B) {
	b.Run("metered", func(b *testing.B) {
		m, err := New(Options{})
		if err != nil {
			b.Fatal(err)
		}
		for b.Loop() {
			m.Start().Stop()
		}
	})
	b.Run("baseline-only-timed", func(b *testing.B) {
		for b.Loop() {
			_ = time.Since(time.Now())
		}
	})
}
