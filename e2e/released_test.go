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

var releasedFrom = flag.String(
	"released.from",
	"",
	"a checkout of the latest release, from which to store its Go API anew",
)

const releasedAPI = "testdata/released-api"

// exported loads the packages of a checkout that another module can import.
func exported(t *testing.T, dir string, flags ...string) (public []*types.Package, files *token.FileSet) {
	t.Helper()
	files = token.NewFileSet()
	loaded, err := packages.Load(
		&packages.Config{Mode: packages.NeedName | packages.NeedTypes, Dir: dir, Fset: files, BuildFlags: flags},
		"./...",
	)
	testbed.Check(t, err)
	for _, p := range loaded {
		if len(p.Errors) > 0 {
			t.Fatal(p.Errors)
		}
		if p.Name != "main" && len(p.Types.Scope().Names()) > 0 && !strings.Contains(p.PkgPath, "/internal/") {
			public = append(public, p.Types)
		}
	}
	return public, files
}

func TestTheReleasedGoAPIStillHolds(t *testing.T) {
	testbed.Slow(t)
	t.Parallel()
	if *releasedFrom != "" {
		released, files := exported(t, *releasedFrom, "-trimpath")
		for _, p := range released {
			var description bytes.Buffer
			packer := gzip.NewWriter(&description)
			testbed.Check(t, errors.Join(gcexportdata.Write(packer, files, p), packer.Close()))
			testbed.Check(
				t,
				os.WriteFile(
					filepath.Join(releasedAPI, strings.ReplaceAll(p.Path(), "/", "-")+".gz"),
					description.Bytes(),
					0o644,
				),
			)
		}
	}
	descriptions, err := os.ReadDir(releasedAPI)
	if err != nil || len(descriptions) == 0 {
		t.Fatalf("no package is described (%v)", err)
	}
	var released []*types.Package
	imported := map[string]*types.Package{}
	for _, file := range descriptions {
		description, err := os.ReadFile(filepath.Join(releasedAPI, file.Name()))
		testbed.Check(t, err)
		unpacked, err := gzip.NewReader(bytes.NewReader(description))
		testbed.Check(t, err)
		p, err := gcexportdata.Read(
			unpacked,
			token.NewFileSet(),
			imported,
			strings.NewReplacer("-", "/", ".gz", "").Replace(file.Name()),
		)
		testbed.Check(t, err)
		released = append(released, p)
	}
	current, _ := exported(t, "..")
	for _, change := range apidiff.ModuleChanges(&apidiff.Module{Path: "pointbot", Packages: released}, &apidiff.Module{Path: "pointbot", Packages: current}).Changes {
		if !change.Compatible {
			t.Error(change.Message)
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

// Each line of released.txt names a source, and what the release has there.
func TestTheReleasedCommandsSettingsRoutesAndFieldsAreStillThere(t *testing.T) {
	t.Parallel()
	w := running(t, scene.NewGitea(t), append(scene.NewJira(t, jira.Cloud).Env(), withAdmin)...)
	read := func(file string) string {
		content, err := os.ReadFile(file)
		testbed.Check(t, err)
		return string(content)
	}
	history, err := filepath.Abs("../testdata/files/adf-history.csv")
	testbed.Check(t, err)
	fields := func(document string) []string {
		var value any
		testbed.Check(t, json.Unmarshal([]byte(document), &value))
		return fieldsOf(value, "")
	}
	names := regexp.MustCompile(`[\w-]+`)
	for line := range strings.Lines(read("testdata/released.txt")) {
		source, list, _ := strings.Cut(line, ": ")
		args, wanted := strings.Fields(strings.ReplaceAll(source, "HISTORY", history)), strings.Fields(list)
		var have []string
		switch {
		case source == "route":
			if status := w.fetch(
				wanted[0],
				wanted[1],
				"",
				"",
			).status; status != http.StatusNotFound &&
				status != http.StatusMethodNotAllowed {
				have = wanted
			}
		case source == "settings":
			have = names.FindAllString(
				read("../.env.example"),
				-1,
			) // A test of package config holds that file to the code.
		case source == "json of the golden report":
			have = fields(read("../bot/internal/report/testdata/report.json.golden"))
		case args[0] == "json":
			have = fields(w.run(args[1:]...))
		default:
			have = names.FindAllString(w.run(append(args[1:], "--help")...), -1)
		}
		if lost := slices.DeleteFunc(
			slices.Clone(wanted),
			func(name string) bool { return slices.Contains(have, name) },
		); len(
			lost,
		) > 0 {
			t.Errorf("%s has lost %v", source, lost)
		}
	}
}
