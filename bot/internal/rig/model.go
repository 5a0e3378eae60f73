package rig

import (
	"sync"
	"time"
)

// HangModel works in the background until the model gets a call, and leaves that call unanswered. The test may then act
// and call RunJobs. The bot has room for two calls, so after a second HangModel all others wait in line. answer lets
// the call return, and waits for the work that it held up.
func (r *Rig) HangModel() (answer func()) {
	r.T.Helper()
	calls := len(r.Model.Requests())
	release := r.Model.Hold()
	var background sync.WaitGroup
	background.Go(func() { r.RunJobs() })
	answer = func() {
		release()
		background.Wait()
	}
	r.T.Cleanup(answer)
	r.Model.AwaitRequests(calls + 1)
	r.Model.Hold()() // Later calls are answered at once.
	return answer
}

// ModelDownFor returns how long the bot has taken the model's server to be down, or 0.
func (r *Rig) ModelDownFor() time.Duration { return r.worker.ModelDownFor() }
