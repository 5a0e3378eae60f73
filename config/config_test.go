package config_test

import (
	"fmt"
	"log/slog"
	"os"
	"path/filepath"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"pointbot/bot/policy"
	"pointbot/config"
)

func fileWith(t *testing.T, content string) string {
	t.Helper()
	path := filepath.Join(t.TempDir(), "file")
	if err := os.WriteFile(path, []byte(content), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func TestTheEnvironmentComesBeforeTheFile(t *testing.T) {
	dotenv := fileWith(
		t,
		"\ufeffPOINTBOT_MODE=shadow\r\n# A comment\r\nexport POINTBOT_SWEEP=\"1m\"\r\nPOINTBOT_MODEL=from-file\r\nGITEA_TOKEN=from-file\r\n",
	)
	got, err := config.Load(
		[]string{"POINTBOT_MODEL=from-environment", "GITEA_TOKEN_FILE=" + fileWith(t, "hush\n")},
		dotenv,
	)
	if err != nil {
		t.Fatal(err)
	}
	if got.Model != "from-environment" || got.Sweep != time.Minute || got.Mode.Of("any") != policy.Shadow ||
		got.GiteaToken != "hush" ||
		got.Addr != ":8080" {
		t.Fatalf("got %+v", got)
	}
	var logged strings.Builder
	slog.New(slog.NewJSONHandler(&logged, nil)).Info("settings", "all", got)
	if printed := fmt.Sprintf("%v %+v %s", got, got, &logged); strings.Contains(printed, "hush") {
		t.Fatalf("a secret was printed: %s", printed)
	}
}

func TestAWrongValueNamesItsVariable(t *testing.T) {
	for _, setting := range []string{
		"POINTBOT_MODE=loud", "POINTBOT_SWEEP=5", "POINTBOT_SWEEP=-1m", "POINTBOT_TIMEOUT=0s", "POINTBOT_STRATEGY=guess", "POINTBOT_ADDR=8080",
		"POINTBOT_POINTS_LABEL=points", "POINTBOT_JUDGES=a,b", "POINTBOT_IGNORE=question", "POINTBOT_TEAMS=acme/*", "POINTBOT_LABELS=size",
		"POINTBOT_MODEL_CALLS=0", "POINTBOT_LOG_LEVEL=chatty", "GITEA_URL=git.example.com", "JIRA_URL=https://me:hush@example.com", "JIRA_TOKEN_FILE=/no/such/file",
	} {
		name, _, _ := strings.Cut(setting, "=")
		if _, err := config.Load(
			[]string{setting},
			"",
		); err == nil || !strings.Contains(err.Error(), name) ||
			strings.Contains(err.Error(), "hush") {
			t.Errorf("%s gave %v", setting, err)
		}
	}
	if _, err := config.Load(
		nil,
		fileWith(t, "what is this?\nGITEA_TOKEN=hush\n"),
	); err == nil ||
		strings.Contains(err.Error(), "hush") {
		t.Errorf("a broken file gave %v", err)
	}
}

// Both the example and the manual give each setting, with its default, and no other.
func TestTheExampleAndTheManualFollowTheStruct(t *testing.T) {
	var want []string
	for field := range reflect.TypeFor[config.Config]().Fields() {
		want = append(want, field.Tag.Get("env")+"="+field.Tag.Get("envDefault"))
	}
	want = slices.Compact(slices.Sorted(slices.Values(want))) // Some variables fill two fields.
	for path, pattern := range map[string]string{
		"../.env.example":     `(?m)^#?([A-Z_]+)=(.*)$`,
		"../docs/settings.md": "(?m)^\\| `([A-Z_]+)` \\| (?:`([^`]*)`)?",
	} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(data), -1) {
			got = append(got, match[1]+"="+match[2])
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("%s has\n%v, want\n%v", path, got, want)
		}
	}
}
