package config

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"reflect"
	"strings"

	"github.com/caarlos0/env/v11"
	"github.com/joho/godotenv"

	"pointbot/bot/policy"
	"pointbot/internal/plumbing/limits"
)

// byteOrderMark is what some editors on Windows put at the start of a file.
const byteOrderMark = "\ufeff"

// Load reads the settings from environ, as os.Environ gives it, and from the file
// dotenv, which need not exist. The environment wins over the file. An error names
// the variable at fault.
func Load(environ []string, dotenv string) (Config, error) {
	values, err := readVariables(environ, dotenv)
	if err != nil {
		return Config{}, err
	}
	config, err := env.ParseAsWithOptions[Config](env.Options{Environment: values})
	if err != nil {
		return Config{}, nameVariable(err)
	}
	// The variable may hold exceptions by project, and PointsLabel is the default alone.
	config.PointsLabel = cmp.Or(config.Policy().For("").Pattern, defaultPointsLabel)
	return config, config.validate()
}

// readVariables merges the environment, the .env file and the secrets' own files.
func readVariables(environ []string, dotenv string) (map[string]string, error) {
	values := env.ToMap(environ)
	fromFile, err := readDotenv(dotenv)
	if err != nil {
		return nil, err
	}
	if err := readSecretFiles(values); err != nil {
		return nil, err
	}
	if err := readSecretFiles(fromFile); err != nil {
		return nil, err
	}
	for name, value := range fromFile {
		if values[name] == "" {
			values[name] = value
		}
	}
	return values, nil
}

// nameVariable rewrites a parse error, which names a field of Config, so that it
// names the field's variable.
func nameVariable(err error) error {
	parseErr, ok := errors.AsType[env.ParseError](err)
	if !ok {
		return err
	}
	field, _ := reflect.TypeFor[Config]().FieldByName(parseErr.Name)
	return fmt.Errorf("%s: %w", field.Tag.Get("env"), parseErr.Err)
}

// readDotenv returns the variables of a .env file. A missing file has none.
func readDotenv(path string) (map[string]string, error) {
	data, err := limits.ReadFile(path)
	if errors.Is(err, fs.ErrNotExist) {
		return map[string]string{}, nil
	}
	if err != nil {
		return nil, err
	}
	values, err := godotenv.Unmarshal(strings.TrimPrefix(string(data), byteOrderMark))
	if err != nil {
		// The library's message is dropped, because it quotes the rest of the file, secrets included.
		return nil, fmt.Errorf("%s cannot be read: "+
			"every line must be NAME=value or a # comment, with its quotes closed", path)
	}
	return values, nil
}

// readSecretFiles sets each secret NAME for which values has a NAME_FILE to the
// content of that file.
func readSecretFiles(values map[string]string) error {
	for field := range reflect.TypeFor[Config]().Fields() {
		name := field.Tag.Get("env")
		path := values[name+"_FILE"]
		if !isSecret(field) || path == "" {
			continue
		}
		if values[name] != "" {
			return fmt.Errorf("%s and %s_FILE are both set: keep one", name, name)
		}
		if strings.Contains(path, "://") {
			// The error of opening such a file would quote the secret.
			return fmt.Errorf("%s_FILE must be the path of a file: put an address in %s", name, name)
		}
		secret, err := readSecret(path)
		if err != nil {
			return fmt.Errorf("%s_FILE: %w", name, err)
		}
		if secret == "" {
			return fmt.Errorf("%s_FILE: %s is empty", name, path)
		}
		values[name] = secret
	}
	return nil
}

// isSecret reports whether a field of Config holds a secret.
func isSecret(field reflect.StructField) bool {
	return field.Type == reflect.TypeFor[Secret]() || field.Type == reflect.TypeFor[policy.ChatWebhooks]()
}

// readSecret returns a file's content without the white space around it.
func readSecret(path string) (string, error) {
	data, err := limits.ReadFile(path)
	if err != nil {
		return "", err
	}
	return strings.TrimSpace(string(data)), nil
}
