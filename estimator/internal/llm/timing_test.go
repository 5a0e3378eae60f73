package llm

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"
)

func TestBreakerLetsOneProbeThrough(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		b := &breaker{pause: time.Minute}
		call := func(when string) func(timedOut bool) {
			report, admitted := b.admit()
			if !admitted {
				t.Fatalf("refused %s", when)
			}
			return report
		}
		first, second := call("at first"), call("beside another call")
		first(true)
		second(true)
		probe := call("as the first probe")
		if _, admitted := b.admit(); admitted {
			t.Error("admitted beside a probe")
		}
		probe(true)
		if !b.refuses() {
			t.Error("no pause after a probe that timed out")
		}
		time.Sleep(time.Minute)
		call("after the pause")(false)
		call("after an answer")
		call("beside another call again")
	})
}

func TestAnswersRenewTheTimeOfQueuedCallsButNotForEver(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		d := &deadlines{timeout: time.Minute, renewals: 2}
		queued, finish := d.start(t.Context())
		defer finish(false)
		for ahead, alive := range []bool{true, true, true, false} {
			_, answer := d.start(t.Context())
			time.Sleep(50 * time.Second)
			answer(true)
			if errors.Is(context.Cause(queued), errTimeout) == alive {
				t.Errorf("behind %d calls: %v", ahead+1, context.Cause(queued))
			}
		}
	})
}

func TestOllamaAddress(t *testing.T) {
	for host, want := range map[string]string{
		"": "http://127.0.0.1:11434", ":8080": "http://127.0.0.1:8080", "0.0.0.0": "http://0.0.0.0:11434", "::1": "http://[::1]:11434",
		`"gpu.example"`: "http://gpu.example:11434", "https://gpu.example/ollama": "https://gpu.example/ollama",
	} {
		server, err := newOllama(Options{OllamaHost: host})
		if err != nil || server.address.String() != want ||
			(server.place("any") == ThisMachine) == (server.address.Hostname() == "gpu.example") {
			t.Errorf("%q gives %+v, %v", host, server, err)
		}
	}
}
