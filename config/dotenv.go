package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/caarlos0/env/v11"
)

// Dotenv edits a .env file. Changes are kept in memory until Save, which leaves the
// file's other lines and its comments as they are.
type Dotenv struct {
	path    string
	environ []string
	// before holds the file's values when it was opened, and after those that Save will leave.
	before, after map[string]string
	// changes are the names of the variables that Save must write.
	changes []string
}

// OpenDotenv reads a file that need not exist. Its arguments are those of Load.
func OpenDotenv(environ []string, path string) (*Dotenv, error) {
	values, err := readDotenv(path)
	dotenv := &Dotenv{
		path:    path,
		environ: environ,
		before:  maps.Clone(values),
		after:   values,
	}
	return dotenv, err
}

// Get returns the text of a setting: the one given to Set, or else the
// environment's, or else the file's. It does not supply a default.
func (d *Dotenv) Get(name string) string {
	if slices.Contains(d.changes, name) {
		return d.after[name]
	}
	return cmp.Or(env.ToMap(d.environ)[name], d.after[name])
}

// Stored reports whether the file gave a setting a value when it was opened.
func (d *Dotenv) Stored(name string) bool {
	return d.before[name] != "" || d.before[name+"_FILE"] != ""
}

// Set changes a setting. It refuses a change that would have no effect because
// the environment or NAME_FILE gives another value.
func (d *Dotenv) Set(name, value string) error {
	if file := d.Get(name + "_FILE"); file != "" {
		secret, err := readSecret(file)
		if err != nil || secret != value {
			return fmt.Errorf("%s_FILE gives %[1]s another value: change %s, or unset %[1]s_FILE", name, file)
		}
		return nil
	}
	fromEnvironment := env.ToMap(d.environ)[name]
	if fromEnvironment != "" && fromEnvironment != value {
		return fmt.Errorf("the environment gives %s another value, and wins over %s: change or unset it there",
			name, d.path)
	}
	if !canStore(name, value) {
		return fmt.Errorf("%s cannot hold a single quote or a line break, or end in a backslash", name)
	}
	if d.after[name] == value {
		return nil
	}
	d.after[name] = value
	if !slices.Contains(d.changes, name) {
		d.changes = append(d.changes, name)
	}
	return nil
}

// Config returns the settings as they will be after Save.
func (d *Dotenv) Config() (Config, error) {
	environ := slices.Clone(d.environ)
	for _, name := range d.changes {
		environ = append(environ, name+"="+d.after[name])
	}
	return Load(environ, d.path)
}

// Save writes all changes in one step, and makes the file readable by its owner
// only. It returns the names of the variables that changed.
func (d *Dotenv) Save() ([]string, error) {
	// If the file is a symbolic link, its target is replaced and the link stays.
	path := d.path
	if target, err := filepath.EvalSymlinks(path); err == nil {
		path = target
	}
	data, err := os.ReadFile(path)
	missing := errors.Is(err, fs.ErrNotExist)
	if err != nil && !missing {
		return nil, err
	}
	if !missing && len(d.changes) == 0 {
		return nil, os.Chmod(path, 0o600)
	}
	text := strings.TrimPrefix(string(data), byteOrderMark)
	for _, name := range d.changes {
		text = withValue(text, name, d.after[name])
	}
	return d.changes, replaceFile(path, text)
}

// replaceFile writes a temporary file with mode 600 and renames it to path, so that
// a crash leaves either the old text or the new one.
func replaceFile(path, text string) error {
	file, err := os.CreateTemp(filepath.Dir(path), filepath.Base(path)+".*")
	if err != nil {
		return err
	}
	defer os.Remove(file.Name())
	_, writeErr := file.WriteString(text)
	syncErr := file.Sync()
	closeErr := file.Close()
	if err := errors.Join(writeErr, syncErr, closeErr); err != nil {
		return err
	}
	return os.Rename(file.Name(), path)
}
