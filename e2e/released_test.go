package e2e

import (
	"bytes"
	"compress/gzip"
	"encoding/json"
	"errors"
	"flag"
	"go/token"
	"go/types"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"golang.org/x/exp/apidiff"
	"golang.org/x/tools/go/gcexportdata"
	"golang.org/x/tools/go/packages"

	"pointbot/internal/test/jira"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

var releasedFrom = flag.String("released.from", "", "a checkout of a new release, whose Go API is to be recorded")

// releasedAPIs has a folder for each release, named by its commit, with a description of each package.
const releasedAPIs = "testdata/released-api"

// exported loads the packages of a checkout that another module can import.
func exported(t *testing.T, dir string) []*types.Package {
	t.Helper()
	loaded, err := packages.Load(&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: dir}, "./...")
	testbed.Check(t, err)
	var public []*types.Package
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		if p.Name != "main" && len(p.Types.Scope().Names()) > 0 && !strings.Contains(p.PkgPath, "/internal/") {
			public = append(public, p.Types)
		}
	}
	return public
}

func recordAPI(t *testing.T, checkout string) {
	commit, err := exec.Command("git", "-C", checkout, "rev-parse", "--short=7", "HEAD").Output()
	testbed.Check(t, err)
	dir := filepath.Join(releasedAPIs, strings.TrimSpace(string(commit)))
	testbed.Check(t, os.Mkdir(dir, 0o755))
	for _, p := range exported(t, checkout) {
		var description bytes.Buffer
		packer := gzip.NewWriter(&description)
		// Without a file set, the description holds no paths.
		testbed.Check(t, errors.Join(gcexportdata.Write(packer, nil, p), packer.Close()))
		file := filepath.Join(dir, strings.ReplaceAll(p.Path(), "/", "-")+".gz")
		testbed.Check(t, os.WriteFile(file, description.Bytes(), 0o644))
	}
}

func recordedAPI(t *testing.T, dir string) []*types.Package {
	files, err := os.ReadDir(dir)
	if err != nil || len(files) == 0 {
		t.Fatalf("%s describes no package (%v)", dir, err)
	}
	var released []*types.Package
	imported := map[string]*types.Package{}
	for _, file := range files {
		description, err := os.ReadFile(filepath.Join(dir, file.Name()))
		testbed.Check(t, err)
		unpacked, err := gzip.NewReader(bytes.NewReader(description))
		testbed.Check(t, err)
		path := strings.NewReplacer("-", "/", ".gz", "").Replace(file.Name())
		p, err := gcexportdata.Read(unpacked, token.NewFileSet(), imported, path)
		testbed.Check(t, err)
		released = append(released, p)
	}
	return released
}

func TestTheReleasedGoAPIStillHolds(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	if *releasedFrom != "" {
		recordAPI(t, *releasedFrom)
	}
	releases, err := os.ReadDir(releasedAPIs)
	if err != nil || len(releases) == 0 {
		t.Fatalf("no release is recorded (%v)", err)
	}
	current := &apidiff.Module{Path: "pointbot", Packages: exported(t, "..")}
	for _, release := range releases {
		released := &apidiff.Module{Path: "pointbot"}
		released.Packages = recordedAPI(t, filepath.Join(releasedAPIs, release.Name()))
		for _, change := range apidiff.ModuleChanges(released, current).Changes {
			if !change.Compatible {
				t.Errorf("since %s: %s", release.Name(), change.Message)
			}
		}
	}
}

// fieldsOf lists the paths of a JSON value's fields, such as ".items.title".
func fieldsOf(value any, path string) (fields []string) {
	switch value := value.(type) {
	case map[string]any:
		for name, inner := range value {
			fields = append(append(fields, path+"."+name), fieldsOf(inner, path+"."+name)...)
		}
	case []any:
		for _, inner := range value {
			fields = append(fields, fieldsOf(inner, path)...)
		}
	}
	return fields
}

// Each line of released.txt names a source, and what the releases have there.
func TestTheReleasedCommandsSettingsRoutesAndFieldsAreStillThere(t *testing.T) {
	t.Parallel()
	w := running(t, scene.NewGitea(t), append(scene.NewJira(t, jira.Cloud).Env(), withAdmin)...)
	read := func(file string) string {
		content, err := os.ReadFile(file)
		testbed.Check(t, err)
		return string(content)
	}
	testdata, err := filepath.Abs("testdata")
	testbed.Check(t, err)
	files := strings.NewReplacer(
		"HISTORY", filepath.Join(testdata, "../../testdata/files/adf-history.csv"),
		"SPRINTS", filepath.Join(testdata, "sprints.csv"))
	fields := func(document string) []string {
		var value any
		testbed.Check(t, json.Unmarshal([]byte(document), &value))
		return fieldsOf(value, "")
	}
	names := regexp.MustCompile(`[\w-]+`)
	for line := range strings.Lines(read("testdata/released.txt")) {
		source, list, _ := strings.Cut(line, ": ")
		args := strings.Fields(files.Replace(source))
		wanted := strings.Fields(list)
		var have []string
		switch {
		case source == "route":
			status := w.fetch(wanted[0], wanted[1], "", "").status
			if status != http.StatusNotFound && status != http.StatusMethodNotAllowed {
				have = wanted
			}
		case source == "settings":
			// A test of package config holds this file to the code.
			have = names.FindAllString(read("../.env.example"), -1)
		case source == "json of the golden report":
			have = fields(read("../bot/internal/report/testdata/report.json.golden"))
		case args[0] == "json":
			have = fields(w.run(args[1:]...))
		default:
			have = names.FindAllString(w.run(append(args[1:], "--help")...), -1)
		}
		lost := slices.DeleteFunc(wanted, func(name string) bool { return slices.Contains(have, name) })
		if len(lost) > 0 {
			t.Errorf("%s has lost %v", source, lost)
		}
	}
}
