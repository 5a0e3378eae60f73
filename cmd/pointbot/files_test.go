package main

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pointbot/internal/plumbing/limits"
	"pointbot/internal/test/testbed"
)

// Each of the files stands for a kind of export. index.json says how it is to be read.
func TestFilesInTheShapesOfRealExports(t *testing.T) {
	t.Parallel()
	folder, err := filepath.Abs("../../testdata/files")
	testbed.Check(t, err)
	index, err := os.ReadFile(filepath.Join(folder, "index.json"))
	testbed.Check(t, err)
	var cases []struct {
		File, Kind, History string
		Expect              map[string]json.RawMessage
	}
	testbed.Check(t, json.Unmarshal(index, &cases))
	bot := testbed.NewPointbot(t, "POINTBOT_MODEL=none")
	commands := map[string]string{"backlog": "estimate --format=json", "history": "eval --format=json", "body": "parse"}
	for _, c := range cases {
		args := strings.Fields(commands[c.Kind])
		if c.History != "" {
			args = append(args, "--history", filepath.Join(folder, c.History))
		}
		outcome := bot.Run(t, append(args, filepath.Join(folder, c.File))...)
		var out struct {
			Items []struct {
				Title, Created, Project string
				ID                      string  `json:"story_id"`
				Points                  float64 `json:"story_points"`
				Similar                 []struct {
					ID string `json:"story_id"`
				}
			}
			Criteria string `json:"acceptance_criteria"`
		}
		if err := json.Unmarshal([]byte(outcome.Stdout), &out); err != nil {
			t.Errorf("%s: %+v", c.File, outcome)
		}
		lists := map[string][]any{}
		projects := map[string]bool{}
		for _, item := range out.Items {
			projects[item.Project] = true
			lists["titles"] = append(lists["titles"], item.Title)
			lists["ids"] = append(lists["ids"], item.ID)
			lists["points"] = append(lists["points"], item.Points)
			lists["created"] = append(lists["created"], item.Created)
			for _, similar := range item.Similar[:min(1, len(item.Similar))] {
				lists["first_similar"] = append(lists["first_similar"], similar.ID)
			}
		}
		for key, raw := range c.Expect {
			var want any
			testbed.Check(t, json.Unmarshal(raw, &want))
			got := fmt.Sprint(lists[key])
			switch key {
			case "or_error":
				continue
			case "projects":
				got = fmt.Sprint(len(projects))
			case "note", "acceptance_criteria_contains":
				for _, part := range want.([]any) {
					got = fmt.Sprint(want)
					if !strings.Contains(outcome.Stderr+out.Criteria, part.(string)) {
						t.Errorf("%s: %q is missing from %+v", c.File, part, outcome)
					}
				}
			}
			if got != fmt.Sprint(want) {
				t.Errorf("%s: %s is %s, want %v", c.File, key, got, want)
			}
		}
	}
}

func TestEveryCommandRefusesAHugeFile(t *testing.T) {
	t.Parallel()
	bot, _ := withSizingModel(t, map[string]string{"checksums.txt": ""})
	testbed.Check(t, os.Truncate(filepath.Join(bot.Dir, "checksums.txt"), limits.FileBytes+1))
	for _, args := range []string{
		"estimate checksums.txt",
		"estimate --title Tags --history checksums.txt",
		"estimate --title Tags --decisions checksums.txt",
		"eval checksums.txt",
		"forecast checksums.txt",
		"parse checksums.txt",
		"dataset tawos checksums.txt",
		"dataset verify .",
	} {
		outcome := bot.Run(t, strings.Fields(args)...)
		if outcome.Status != 1 || !strings.Contains(outcome.Stderr, "larger than 200 MiB") {
			t.Errorf("%s gave %+v", args, outcome)
		}
	}
}

func TestEvalAsksForASampleOfAHugeHistory(t *testing.T) {
	t.Parallel()
	history := "title,points\n" + strings.Repeat("a,3\n", limits.ReplayedIssues+1)
	bot, _ := withSizingModel(t, map[string]string{"done.csv": history})
	outcome := bot.Run(t, "eval", "done.csv", "--model=none")
	if outcome.Status != 1 || !strings.Contains(outcome.Stderr, "at most 200000 issues: choose some with --sample") {
		t.Errorf("got %+v", outcome)
	}
}

func TestUnknownColumnsAreListedAndCanBeNamed(t *testing.T) {
	t.Parallel()
	bot, _ := withSizingModel(t, map[string]string{"done.csv": "Was,Art,Umfang\nAdd tags,Story,3\nMend login,Bug,5\n"})
	for _, c := range []struct {
		args   string
		status int
		want   string
	}{
		{
			args:   "eval done.csv --model none",
			status: 1,
			want:   `among "Was", "Art", "Umfang": name the column that holds the titles with --column title=NAME`,
		},
		{"estimate done.csv --model none", 1, "--column title=NAME"},
		{"eval done.csv --model none --column title=was", 1, "--column points=NAME"},
		{"eval done.csv --model none --column title=Wer", 1, "--column title"},
		{"eval done.csv --model none --column tilte=Was", 2, "FIELD=HEADER"},
		{
			args:   "eval done.csv --model none --column title=Was --column story_points=Umfang",
			status: 0,
			want:   `Read 2 of 2 rows of CSV: title from "Was"; points from "Umfang".`,
		},
		{"estimate done.csv --model none --column title=Was", 0, "Read 2 of 2 rows"},
		{"eval missing.csv", 1, "no such file"},
		{"eval acme/shop", 1, "there is no file acme/shop"},
	} {
		outcome := bot.Run(t, strings.Fields(c.args)...)
		if outcome.Status != c.status || !strings.Contains(outcome.Stderr, c.want) {
			t.Errorf("%s gave %d: %s", c.args, outcome.Status, outcome.Stderr)
		}
	}
}
