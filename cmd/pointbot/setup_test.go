package main

import (
	"bufio"
	"errors"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/creack/pty"

	"pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestSetupAsksAtATerminal(t *testing.T) {
	site := scene.NewJira(t, jira.Cloud).Site
	bot := testbed.NewPointbot(t)
	keyboard, terminal, err := pty.Open()
	testbed.Check(t, err)
	defer keyboard.Close()
	command := bot.Command(t.Context(), "setup")
	command.Stdin, command.Stdout, command.Stderr = terminal, terminal, terminal
	testbed.Check(t, errors.Join(command.Start(), terminal.Close()))

	var shown strings.Builder
	display := bufio.NewReader(io.TeeReader(keyboard, &shown))
	// The first address is left blank, and so asked for again.
	answers := []string{
		"jira", "", site.URL, jira.BotEmail, jira.BotToken,
		"SHOP", "suggest",
		bot.URL, jira.AdminToken, jira.AdminEmail,
		"none",
	}
	for _, answer := range answers {
		for text := ""; !strings.HasSuffix(text, ": ") || display.Buffered() > 0; {
			next, err := display.ReadByte()
			if err != nil {
				t.Fatalf("nothing asked for %q:\n%s", answer, &shown)
			}
			text += string(next)
		}
		_, err := keyboard.WriteString(answer + "\r")
		testbed.Check(t, err)
	}
	_, _ = io.Copy(io.Discard, display) // It fails when the command has closed the terminal.
	testbed.Check(t, command.Wait())

	text, err := os.ReadFile(filepath.Join(bot.Dir, ".env"))
	testbed.Check(t, err)
	if !strings.Contains(string(text), "POINTBOT_MODE=suggest\n") || len(site.Webhooks()) != 1 {
		t.Errorf("got %d webhooks and the settings:\n%s", len(site.Webhooks()), text)
	}
	if strings.Contains(shown.String(), jira.BotToken) || strings.Contains(shown.String(), jira.AdminToken) ||
		!strings.Contains(shown.String(), jira.AdminEmail) {
		t.Errorf("the terminal must show every answer but the tokens:\n%s", &shown)
	}
}
