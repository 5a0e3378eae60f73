// Package carbon says how many grams of CO2 a piece of work cost, by CodeCarbon's
// method. The energy comes from the machine's own counters where they can be read,
// and otherwise from a model of its power. It is multiplied by the grams that the
// electricity grid emits for each kWh.
//
// docs/reference/carbon.md has the method and its limits.
package carbon

import (
	"cmp"
	"os"
	"sync"
	"time"
)

// The values of Footprint.Method.
const (
	Measured = "measured"
	Modelled = "modelled"
)

const (
	// defaultRemoteWatts stands for a small server with one busy graphics card.
	defaultRemoteWatts = 250
	joulesPerKWh       = 3.6e6

	// The kernel counts processor time in steps of 10 ms, so readings closer
	// than shortestWindow say nothing.
	shortestWindow = 50 * time.Millisecond
	// firstSample is when the power is first read after a span starts. It is early,
	// because a call on a graphics card is short.
	firstSample = 100 * time.Millisecond
	// sampleEvery is how often it is read after that, which is as often as CodeCarbon does.
	sampleEvery = time.Second
)

// Options are the settings of a Meter. The zero value works.
type Options struct {
	// Grid is grams of CO2 per kWh, or a two- or three-letter country code.
	Grid string
	// CPUWatts is this machine's processor power at full load.
	CPUWatts float64
	// RemoteWatts is the power of a model's host while it answers.
	RemoteWatts float64
}

// Footprint is the cost of one piece of work.
type Footprint struct {
	Grams float64
	// Method is Measured or Modelled.
	Method string
}

// Meter works out the footprint of spans of work. Spans that overlap share the machine's
// energy equally. It is safe for concurrent use, and runs nothing while no span is open.
type Meter struct {
	gramsPerJoule float64
	remoteWatts   float64

	mu      sync.Mutex
	machine *machine
	// open is the number of spans that have started and not stopped.
	open int
	// sharedSeconds is a clock that runs slower the more spans are open: at half speed
	// with two. How far it moves during a span is that span's share of the machine's time.
	sharedSeconds float64
	// sharedAt is when sharedSeconds was last brought up to date.
	sharedAt time.Time
	// sampling says that a call of sample is scheduled or running.
	sampling bool
}

// New returns a meter for this machine. Only a wrong Grid is an error.
func New(options Options) (*Meter, error) {
	grid, err := gridIntensity(options.Grid)
	if err != nil {
		return nil, err
	}
	return &Meter{
		gramsPerJoule: grid / joulesPerKWh,
		remoteWatts:   cmp.Or(options.RemoteWatts, defaultRemoteWatts),
		machine:       thisMachine(os.DirFS("/sys"), options.CPUWatts),
	}, nil
}

// Remote returns the footprint of a model that was busy on another host.
func (m *Meter) Remote(busy time.Duration) Footprint {
	joules := m.remoteWatts * max(busy, 0).Seconds()
	return Footprint{Grams: joules * m.gramsPerJoule, Method: Modelled}
}

// Span is work in progress on this machine.
type Span struct {
	meter *Meter
	began time.Time
	// sharedSeconds and reading are the meter's and the machine's when the span began.
	sharedSeconds float64
	reading       reading
	// result is set by the first Stop.
	result Footprint
}

// Start opens a span, which the caller must stop.
func (m *Meter) Start() *Span {
	m.mu.Lock()
	defer m.mu.Unlock()
	now := m.advance()
	m.open++
	if !m.sampling {
		m.sampling = true
		time.AfterFunc(firstSample, m.sample)
	}
	return &Span{
		meter:         m,
		began:         now,
		sharedSeconds: m.sharedSeconds,
		reading:       m.machine.read(now),
	}
}

// Stop returns the span's share of what the machine used since Start. Calling
// it again returns the same.
func (s *Span) Stop() Footprint {
	m := s.meter
	m.mu.Lock()
	defer m.mu.Unlock()
	if s.result.Method != "" {
		return s.result
	}
	now := m.advance()
	m.open--

	watts := m.machine.oneThreadWatts()
	method := Modelled
	if now.Sub(s.began) >= shortestWindow {
		watts, method = m.machine.read(now).since(s.reading)
	}
	// A coarse clock can give a short span no length at all.
	seconds := max(m.sharedSeconds-s.sharedSeconds, time.Microsecond.Seconds())
	s.result = Footprint{Grams: watts * seconds * m.gramsPerJoule, Method: method}
	return s.result
}

// advance brings sharedSeconds up to date, and returns the current time.
func (m *Meter) advance() time.Time {
	now := time.Now()
	if m.open > 0 {
		m.sharedSeconds += now.Sub(m.sharedAt).Seconds() / float64(m.open)
	}
	m.sharedAt = now
	return now
}

// sample reads the machine's power, and schedules itself again for as long as a span is open.
func (m *Meter) sample() {
	m.mu.Lock()
	m.sampling = m.open > 0
	sampling := m.sampling
	m.mu.Unlock()
	if !sampling {
		return
	}
	// Asking a graphics card is slow, so it is done without the lock, and no span waits for it.
	gpuWatts := m.machine.gpu()

	m.mu.Lock()
	defer m.mu.Unlock()
	m.machine.gpuWatts = gpuWatts
	m.machine.read(time.Now())
	time.AfterFunc(sampleEvery, m.sample)
}
