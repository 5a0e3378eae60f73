package config_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/joho/godotenv"

	"pointbot/config"
	"pointbot/internal/test/testbed"
)

// edited sets GITEA_TOKEN in a file with this text, and returns the file.
func edited(t *testing.T, text, value string, environ ...string) (string, error) {
	t.Helper()
	path := filepath.Join(t.TempDir(), ".env")
	testbed.Check(t, os.WriteFile(path, []byte(text), 0o644))
	dotenv, err := config.OpenDotenv(environ, path)
	if err != nil {
		return "", err
	}
	if err := dotenv.Set("GITEA_TOKEN", value); err != nil {
		return "", err
	}
	_, err = dotenv.Save()
	testbed.Check(t, err)
	if file, err := os.Stat(path); err != nil || file.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v; want mode 600", file, err)
	}
	data, err := os.ReadFile(path)
	return string(data), err
}

func TestDotenvKeepsWhatIsThere(t *testing.T) {
	for _, test := range []struct{ name, text, value, want string }{
		{"no last line break", "# Ours\nA=1", "new", "# Ours\nA=1\nGITEA_TOKEN=new\n"},
		{
			name:  "in place",
			text:  "A=1\nexport GITEA_TOKEN=old  # the bot's\n\nB=2\n",
			value: "new",
			want:  "A=1\nexport GITEA_TOKEN=new  # the bot's\n\nB=2\n",
		},
		{"blank", "GITEA_TOKEN=\nB=2\n", "new", "GITEA_TOKEN=new\nB=2\n"},
		{"commented out", "# GITEA_TOKEN=old\n", "new", "# GITEA_TOKEN=old\nGITEA_TOKEN=new\n"},
		{"twice", "GITEA_TOKEN=a\nGITEA_TOKEN='b # c'\n", "new", "GITEA_TOKEN=new\nGITEA_TOKEN=new\n"},
		{"inside another value", "A='x\nGITEA_TOKEN=y\n'\n", "new", "A='x\nGITEA_TOKEN=y\n'\nGITEA_TOKEN=new\n"},
		{"from Windows", "\ufeffGITEA_TOKEN=old\r\nA=1\r\n", "new", "GITEA_TOKEN=new\r\nA=1\r\n"},
		{"quoted", "", "a $B #c", "GITEA_TOKEN='a $B #c'\n"},
		{"unchanged", "GITEA_TOKEN = \"same\"", "same", "GITEA_TOKEN = \"same\""},
	} {
		if got, err := edited(t, test.text, test.value); err != nil || got != test.want {
			t.Errorf("%s: got %q, %v; want %q", test.name, got, err, test.want)
		}
	}
}

func TestDotenvRefusesAChangeWithoutEffect(t *testing.T) {
	file := filepath.Join(t.TempDir(), "token")
	testbed.Check(t, os.WriteFile(file, []byte("filed\n"), 0o600))
	if got, err := edited(t, "", "filed", "GITEA_TOKEN_FILE="+file); err != nil || got != "" {
		t.Errorf("a secret was copied out of its file: %q, %v", got, err)
	}
	for variable, want := range map[string]string{
		"GITEA_TOKEN_FILE=" + file: "GITEA_TOKEN_FILE",
		"GITEA_TOKEN=outer":        "the environment",
	} {
		if _, err := edited(t, "", "new", variable); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("with %s: got %v, want an error naming %s", variable, err, want)
		}
	}
}

func FuzzDotenvValuesComeBack(f *testing.F) {
	for _, value := range []string{"plain", "sp/{n}", "it's", `back\`, "two\nlines", ` "$HOME" # `, "#", "é\u00a0"} {
		f.Add(value)
	}
	f.Fuzz(func(t *testing.T, value string) {
		text, err := edited(t, "A=1\nGITEA_TOKEN=old # note\nB='2'\n", value)
		if err != nil {
			if !strings.ContainsAny(value, "'\\\r\n") {
				t.Fatal(err)
			}
			return
		}
		got, err := godotenv.Unmarshal(text)
		lost := value != "" && got["GITEA_TOKEN"] != value
		if err != nil || lost || got["A"]+got["B"] != "12" {
			t.Fatalf("%q came back as %q, %v", value, got, err)
		}
	})
}
