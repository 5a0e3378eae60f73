package testbed

import (
	"strings"
	"sync"
)

// Output collects what a process or a logger writes, and may be read meanwhile.
type Output struct {
	mu   sync.Mutex
	text strings.Builder
}

func (o *Output) Write(p []byte) (int, error) {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.Write(p)
}

func (o *Output) String() string {
	o.mu.Lock()
	defer o.mu.Unlock()
	return o.text.String()
}

// Holds reports whether the text has been written.
func (o *Output) Holds(text string) bool { return strings.Contains(o.String(), text) }
