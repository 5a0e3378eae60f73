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
	dotenv := fileWith(t, "\ufeffPOINTBOT_MODE=shadow\r\n"+
		"# A comment\r\n"+
		"export POINTBOT_SWEEP=\"1m\"\r\n"+
		"POINTBOT_MODEL=from-file\r\n"+
		"GITEA_TOKEN=from-file\r\n")
	environ := []string{"POINTBOT_MODEL=from-environment", "GITEA_TOKEN_FILE=" + fileWith(t, "hush\n")}
	got, err := config.Load(environ, dotenv)
	if err != nil {
		t.Fatal(err)
	}
	fromEnvironment := got.Model == "from-environment" && got.GiteaToken == "hush"
	fromFile := got.Sweep == time.Minute && got.Mode.Of("any") == policy.Shadow
	if !fromEnvironment || !fromFile || got.Addr != ":8080" {
		t.Fatalf("got %+v", got)
	}
	var logged strings.Builder
	slog.New(slog.NewJSONHandler(&logged, nil)).Info("settings", "all", got)
	if printed := fmt.Sprintf("%v %+v %s", got, got, &logged); strings.Contains(printed, "hush") {
		t.Fatalf("a secret was printed: %s", printed)
	}
}

func TestTheChatWebhooksAreASecretThatAFileMayHold(t *testing.T) {
	file := fileWith(t, "https://chat.example.com/hooks/hush\r\nSHOP=none\r\n")
	got, err := config.Load([]string{"POINTBOT_NOTIFY_FILE=" + file}, "")
	if err != nil {
		t.Fatal(err)
	}
	web, shop := got.Policy().For("WEB").Notify, got.Policy().For("SHOP").Notify
	if web.Address() != "https://chat.example.com/hooks/hush" || shop.IsSet() {
		t.Errorf("WEB posts to %q, and SHOP to %q", web.Address(), shop.Address())
	}
	if printed := fmt.Sprintf("%v %+v %#v", got, got, got); strings.Contains(printed, "hush") {
		t.Errorf("a secret was printed: %s", printed)
	}
}

func TestAWrongValueNamesItsVariable(t *testing.T) {
	for _, setting := range []string{
		"POINTBOT_MODE=loud",
		"POINTBOT_SWEEP=5",
		"POINTBOT_SWEEP=-1m",
		"POINTBOT_TIMEOUT=0s",
		"POINTBOT_STRATEGY=guess",
		"POINTBOT_ADDR=8080",
		"POINTBOT_POINTS_LABEL=points",
		"POINTBOT_JUDGES=a,b",
		"POINTBOT_IGNORE=question",
		"POINTBOT_DROPPED=parked,SHOP=moved",
		"POINTBOT_TEAMS=acme/*",
		"POINTBOT_TIME_ZONE=Europe/Atlantis",
		"POINTBOT_DAYS_OFF=2027-02-30",
		"POINTBOT_NOTIFY=chat.example.com/hooks/hush",
		"POINTBOT_NOTIFY_FILE=https://chat.example.com/hooks/hush",
		"POINTBOT_LABELS=size",
		"POINTBOT_MODEL_CALLS=0",
		"POINTBOT_MODEL_USE=never",
		"POINTBOT_LOG_LEVEL=chatty",
		"GITEA_URL=git.example.com",
		"GITEA_PUBLIC_URL=git.example.com",
		"GITEA_PUBLIC_URL=https://git.example.com/?lang=en-US",
		"JIRA_URL=https://me:hush@example.com",
		"JIRA_TOKEN_FILE=/no/such/file",
	} {
		name, _, _ := strings.Cut(setting, "=")
		_, err := config.Load([]string{setting}, "")
		if err == nil || !strings.Contains(err.Error(), name) || strings.Contains(err.Error(), "hush") {
			t.Errorf("%s gave %v", setting, err)
		}
	}
	_, err := config.Load(nil, fileWith(t, "what is this?\nGITEA_TOKEN=hush\n"))
	if err == nil || strings.Contains(err.Error(), "hush") {
		t.Errorf("a broken file gave %v", err)
	}
}

// A field that Config.Policy forgets would leave its setting without effect.
func TestPolicyPassesOnEverySettingByProject(t *testing.T) {
	withoutDefaults := []string{
		"POINTBOT_PROJECTS=acme/*",
		"POINTBOT_TEAMS=core=acme/*",
		"POINTBOT_DROPPED=parked",
		"POINTBOT_TIME_ZONE=Europe/Berlin",
		"POINTBOT_DAYS_OFF=2027-04-05",
		"POINTBOT_NOTIFY=https://chat.example.com/hooks/key",
	}
	loaded, err := config.Load(withoutDefaults, "")
	if err != nil {
		t.Fatal(err)
	}
	for field, value := range reflect.ValueOf(loaded.Policy()).Fields() {
		if value.IsZero() {
			t.Errorf("%s is not set", field.Name)
		}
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
		"../.env.example":               `(?m)^#?([A-Z_]+)=(.*)$`,
		"../docs/reference/settings.md": "(?m)^\\| `([A-Z_]+)` \\| (?:`([^`]*)`)?",
	} {
		data, err := os.ReadFile(path)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		for _, match := range regexp.MustCompile(pattern).FindAllStringSubmatch(string(data), -1) {
			got = append(got, match[1]+"="+match[2])
		}
		slices.Sort(got)
		if !slices.Equal(got, want) {
			t.Errorf("%s has\n%v, want\n%v", path, got, want)
		}
	}
}
