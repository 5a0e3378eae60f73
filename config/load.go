package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"strings"

	"github.com/caarlos0/env/v11"
	"github.com/joho/godotenv"
)

// Load reads the settings from environ, as os.Environ gives it, and then from
// the file dotenv, which need not exist. An error names the variable at fault.
func Load(environ []string, dotenv string) (Config, error) {
	values := env.ToMap(environ)
	fromFile, err := readDotenv(dotenv)
	if err != nil {
		return Config{}, err
	}
	for _, source := range []map[string]string{values, fromFile} {
		if err := readSecretFiles(source); err != nil {
			return Config{}, err
		}
	}
	for name, value := range fromFile {
		if values[name] == "" {
			values[name] = value
		}
	}
	config, err := env.ParseAsWithOptions[Config](env.Options{Environment: values})
	if parseErr, ok := errors.AsType[env.ParseError](err); ok {
		field, _ := reflect.TypeFor[Config]().FieldByName(parseErr.Name)
		return Config{}, fmt.Errorf("%s: %w", field.Tag.Get("env"), parseErr.Err)
	}
	if err != nil {
		return Config{}, err
	}
	config.PointsLabel = cmp.Or(config.Policy().For("").Pattern, "points/{n}")
	return config, config.validate()
}

func readDotenv(path string) (map[string]string, error) {
	data, err := os.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]string{}, nil
	}
	if err != nil {
		return nil, err
	}
	values, err := godotenv.Unmarshal(strings.TrimPrefix(string(data), "\ufeff"))
	if err != nil {
		// The library's message quotes the rest of the file, secrets included.
		return nil, fmt.Errorf("%s cannot be read: every line must be NAME=value or a # comment, with its quotes closed", path)
	}
	return values, nil
}

func readSecretFiles(values map[string]string) error {
	for field := range reflect.TypeFor[Config]().Fields() {
		name := field.Tag.Get("env")
		path := values[name+"_FILE"]
		if field.Type != reflect.TypeFor[Secret]() || path == "" {
			continue
		}
		if values[name] != "" {
			return fmt.Errorf("%s and %s_FILE are both set: keep one", name, name)
		}
		data, err := os.ReadFile(path)
		if err != nil {
			return fmt.Errorf("%s_FILE: %w", name, err)
		}
		if values[name] = strings.TrimSpace(string(data)); values[name] == "" {
			return fmt.Errorf("%s_FILE: %s is empty", name, path)
		}
	}
	return nil
}
