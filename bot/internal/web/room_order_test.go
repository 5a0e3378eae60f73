package web_test

import (
	"fmt"
	"testing"
	"time"

	"pointbot/bot/internal/rig"
	"pointbot/internal/test/scene"
)

// The bot does no work between the steps, as when the tracker is down. It then finds them all at once.
func TestChoicesCountInTheOrderInWhichTheyWereMade(t *testing.T) {
	t.Parallel()
	cases := map[string]struct {
		steps      []string
		want       float64
		superseded bool
	}{
		"a label after the room":        {steps: []string{"room", "label"}, want: 13, superseded: true},
		"a label before the room":       {steps: []string{"label", "room"}, want: 5},
		"a command after the room":      {steps: []string{"room", "command"}, want: 8},
		"a command before the room":     {steps: []string{"command", "room"}, want: 5},
		"a removal after the room":      {steps: []string{"room", "removal"}, want: 0, superseded: true},
		"a second round":                {steps: []string{"room", "second round"}, want: 2},
		"a label between two rounds":    {steps: []string{"room", "label", "second round"}, want: 2},
		"a label after all others":      {steps: []string{"command", "room", "label"}, want: 13, superseded: true},
		"a deleted command before it":   {steps: []string{"deleted command", "room"}, want: 5},
		"a label after the bot's write": {steps: []string{"room", "work", "label"}, want: 13},
	}
	for name, c := range cases {
		for _, skew := range []time.Duration{-10 * time.Minute, 10 * time.Minute} {
			t.Run(fmt.Sprintf("%s, the bot's clock off by %v", name, skew), func(t *testing.T) {
				t.Parallel()
				s := newSite(t)
				issue := s.File(rig.Export)
				s.Store.Now = func() time.Time { return s.Now().Add(skew) }
				lead := s.signIn("editor")
				room := s.openRoom(lead)
				lead.ok("POST /room-lead" + room + " turn=0/0&do=reveal")
				steps := map[string]func(){
					"room":    func() { lead.ok("POST /room-lead" + room + " turn=0/0&card=5&replace=13") },
					"label":   func() { issue.SetPoints(13) },
					"removal": issue.RemovePoints,
					"command": func() { issue.Comment(scene.Maintainer, "/estimate 8") },
					"work":    s.Settle,
					"second round": func() {
						lead.ok("POST /room-lead" + room + " turn=0/0&do=again")
						lead.ok("POST /room-lead" + room + " turn=0/1&do=reveal")
						lead.ok("POST /room-lead" + room + " turn=0/1&card=2&replace=13")
					},
					"deleted command": func() {
						id := issue.Comment(scene.Maintainer, "/estimate 13")
						s.Settle()
						issue.DeleteComment(id)
					},
				}
				for _, step := range c.steps {
					steps[step]()
				}
				s.Settle()

				if issue.Look().Points != c.want || issue.Teaches() != c.want {
					t.Errorf("the issue shows %v and teaches %v, want %v", issue.Look().Points, issue.Teaches(), c.want)
				}
				told := "their choice stands"
				if !c.superseded {
					told = "!" + told
				}
				s.Holds(lead.ok("GET /room"+room), told)
			})
		}
	}
}
