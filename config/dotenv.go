package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
	"github.com/joho/godotenv"
)

// Dotenv is a .env file that is being changed. Its other lines and its
// comments stay as they are.
type Dotenv struct {
	path    string
	environ []string
	// before are the file's values, and stored those that it will have.
	before, stored map[string]string
	// changes are the names to write.
	changes []string
}

// OpenDotenv reads a file that need not exist. Its arguments are those of Load.
func OpenDotenv(environ []string, path string) (*Dotenv, error) {
	stored, err := readDotenv(path)
	return &Dotenv{path: path, environ: environ, before: maps.Clone(stored), stored: stored}, err
}

// Get returns the text of a setting, without its default.
func (d *Dotenv) Get(name string) string {
	if slices.Contains(d.changes, name) {
		return d.stored[name]
	}
	return cmp.Or(env.ToMap(d.environ)[name], d.stored[name])
}

// Stored reports whether the file gave a setting a value when it was opened.
func (d *Dotenv) Stored(name string) bool { return d.before[name]+d.before[name+"_FILE"] != "" }

// Set changes a setting. It refuses a change that would have no effect, since
// the environment or NAME_FILE gives another value.
func (d *Dotenv) Set(name, value string) error {
	if file := d.Get(name + "_FILE"); file != "" {
		if data, err := os.ReadFile(file); err != nil || strings.TrimSpace(string(data)) != value {
			return fmt.Errorf("%s_FILE gives %[1]s another value: change %s, or unset %[1]s_FILE", name, file)
		}
		return nil
	}
	if outer := env.ToMap(d.environ)[name]; outer != "" && outer != value {
		return fmt.Errorf("the environment gives %s another value, and wins over %s: change or unset it there", name, d.path)
	}
	if _, err := statement(name, value); err != nil || d.stored[name] == value {
		return err
	}
	if d.stored[name] = value; !slices.Contains(d.changes, name) {
		d.changes = append(d.changes, name)
	}
	return nil
}

// Config returns the settings as they will be after Save.
func (d *Dotenv) Config() (Config, error) {
	environ := slices.Clone(d.environ)
	for _, name := range d.changes {
		environ = append(environ, name+"="+d.stored[name])
	}
	return Load(environ, d.path)
}

// Save writes the changes all at once, makes the file its owner's alone, and
// returns the names that changed.
func (d *Dotenv) Save() ([]string, error) {
	path := d.path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	data, err := os.ReadFile(path)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	if err == nil && len(d.changes) == 0 {
		return nil, os.Chmod(path, 0o600)
	}
	text := strings.TrimPrefix(string(data), "\ufeff")
	for _, name := range d.changes {
		line, _ := statement(name, d.stored[name]) // Set has tried it.
		text = withStatement(text, name, line)
	}
	return d.changes, replaceFile(path, text)
}

var bare = regexp.MustCompile(`^[\w@%+=:,./-]*$`)

// statement spells a setting so that it is read back unchanged.
func statement(name, value string) (string, error) {
	line := name + "=" + value
	if !bare.MatchString(value) {
		line = name + "='" + value + "'"
	}
	if read, err := godotenv.Unmarshal(line); err != nil || read[name] != value || strings.ContainsAny(value, "'\r\n") {
		return "", fmt.Errorf("%s cannot hold a single quote or a line break, or end in a backslash", name)
	}
	return line, nil
}

// withStatement puts line in the place of each statement that sets name, or at
// the end.
func withStatement(text, name, line string) string {
	newline := "\n"
	if strings.Contains(text, "\r\n") {
		newline = "\r\n"
	}
	var (
		out     strings.Builder
		pending string
		placed  bool
	)
	for next := range strings.Lines(text) {
		pending += next
		values, err := godotenv.Unmarshal(pending)
		if err != nil {
			continue // A quoted value goes on in the next line.
		}
		if old, sets := values[name]; sets {
			if strings.HasPrefix(pending, "export ") {
				out.WriteString("export ")
			}
			pending, placed = line+trailingComment(pending, name, old)+newline, true
		}
		out.WriteString(pending)
		pending = ""
	}
	if out.WriteString(pending); placed {
		return out.String()
	}
	if text != "" && !strings.HasSuffix(text, "\n") {
		text += newline
	}
	return text + line + newline
}

var commentStart = regexp.MustCompile(`[ \t]+#`)

func trailingComment(statement, name, value string) string {
	for _, at := range commentStart.FindAllStringIndex(statement, -1) {
		if before, err := godotenv.Unmarshal(statement[:at[0]]); err == nil && before[name] == value {
			return strings.TrimRight(statement[at[0]:], "\r\n")
		}
	}
	return ""
}

// replaceFile leaves the old text or the new one, whatever happens, with mode 600.
func replaceFile(path, text string) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, err = file.WriteString(text)
	if err := errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
