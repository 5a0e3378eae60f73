package e2e

import (
	"net/http"
	"slices"
	"strings"
	"testing"
	"time"

	"pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestTwoReplicasTellOfARiskOnceAcrossARefusalAndARestart(t *testing.T) {
	t.Parallel()
	const week = 7 * 24 * time.Hour
	s := scene.NewJira(t, jira.Cloud)
	for weeks := range 10 {
		s.At(time.Now().AddDate(0, 0, -7*(10-weeks)), func() {
			s.Open(scene.Maintainer, scene.Draft{Title: "Fix a typo", Points: 1}).Close()
		})
	}
	channel := testbed.NewFakeChat(t)
	channel.SetTrouble(testbed.ChatAnswer(http.StatusGone, "channel_is_archived"))
	w := newWorld(t, s,
		"POINTBOT_DATABASE="+testbed.NewDatabase(t),
		"POINTBOT_PROJECTS="+s.Project(),
		"POINTBOT_SWEEP=1s",
		"POINTBOT_NOTIFY="+channel.URL,
		"POINTBOT_URL=https://pointbot.test")
	other := &world{Scene: s, t: t, bot: testbed.NewPointbot(t)}
	other.bot.Env = slices.Concat(w.bot.Env, other.bot.Env)
	w.start()
	other.start()
	s.Hook(w.bot.URL)
	overfill := func(name string) string {
		id := s.AddMilestone(name, time.Now().Add(2*week))
		s.Open(scene.Maintainer, scene.Draft{Title: "Rewrite it all", Points: 21}).MoveTo(id)
		return id
	}

	first := overfill("Release <!channel>")
	logs := func() string { return w.bot.Log() + other.bot.Log() }
	testbed.Eventually(t, "a refusal", func() bool { return strings.Contains(logs(), "a chat message was refused") })
	doctor := w.bot.Run(t, "doctor")
	wantText(t, doctor.Stdout, "1 message cannot be posted", "channel_is_archived")

	channel.SetTrouble(nil)
	w.restart()
	testbed.Eventually(t, "the first message", func() bool { return len(channel.Messages()) > 0 })
	other.restart()
	// A repeat of the first message would come before this one.
	overfill("Another")
	testbed.Eventually(t, "the second message", func() bool { return len(channel.Messages()) > 1 })

	messages := channel.Messages()
	wantText(t, messages[0], "“Release &lt;!channel&gt;” of SHOP is at risk",
		"https://pointbot.test/forecast?milestone=id%3A"+first+"&project=SHOP")
	wantText(t, messages[1], "“Another”")
	if strings.Contains(logs()+doctor.Stdout+doctor.Stderr, testbed.ChatSecret) {
		t.Error("the webhook's address was printed")
	}
}
