package eval_test

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"pointbot/estimator/eval"
	"pointbot/internal/test/testbed"
)

func export(header string, rows int, row func(i int) string) io.Reader {
	lines := []string{header}
	for i := range rows {
		lines = append(lines, row(i))
	}
	return strings.NewReader(strings.Join(lines, "\n"))
}

func jiraExport(rows int) io.Reader {
	return export("issue_id,summary,description,priority", rows, func(i int) string {
		summary := fmt.Sprint("Issue ", i)
		if i%17 == 0 {
			summary = ""
		} else if i%101 == 0 {
			summary = "NA"
		}
		priority := []string{"Critical", "High", "Medium", "Low", "Trivial", ""}[i*i/7%6]
		return fmt.Sprintf("J-%d,%s,text,%s", i, summary, priority)
	})
}

// tawosExport has 70 issues of 13 points, 10 of 2, and others off the scale.
func tawosExport(description string) io.Reader {
	return export("Issue_Key,Title,Description,Story_Point", 100, func(i int) string {
		return fmt.Sprintf("T-%d,=Issue,%s,%s", i, description, []string{"2.0", "4", "", "13"}[min(i%10, 3)])
	})
}

func TestTheJiraSubsetIsByteForByteThatOfPandas(t *testing.T) {
	subset, err := eval.MakeSubset("jira-sr", jiraExport(1500), t.TempDir())
	testbed.Check(t, err)
	// From pandas 3.1: dropna, isin, sample(50, random_state=42) in each group, to_csv(index=False).
	if subset.Rows != 200 || subset.SHA256 != "68a3da10f566854f2ec075c2621f0bc5714f712c61ad1d24ec8f372d7d4ea119" {
		t.Errorf("got %+v", subset)
	}
}

func TestTheTawosSubsetKeepsAllOfASmallClass(t *testing.T) {
	subset, err := eval.MakeSubset("tawos", tawosExport("text"), t.TempDir())
	testbed.Check(t, err)
	content, err := os.ReadFile(subset.Path)
	testbed.Check(t, err)
	const start = "story_id,title,description,acceptance_criteria,story_points,project\nT-80,'=Issue,text,,2,\n"
	if subset.Rows != 60 || !strings.HasPrefix(string(content), start) {
		t.Errorf("%d rows:\n%s", subset.Rows, content)
	}
}

func TestAFailedCheckWritesNothing(t *testing.T) {
	for _, c := range []struct {
		name   string
		export io.Reader
		want   string
	}{
		{"jira-sr", jiraExport(100), "needs 50 rows with a summary, but Critical has"},
		{"jira-sr", tawosExport("text"), `no "priority" column`},
		{"tawos", tawosExport(""), "only 0 of 60 have both"},
		{"tawos", strings.NewReader("title,points\nA,4"), "no row has a title and 1, 2, 3"},
		{"other", jiraExport(1), "not a data set"},
	} {
		dir := filepath.Join(t.TempDir(), "out")
		_, err := eval.MakeSubset(c.name, c.export, dir)
		if _, missing := os.Stat(dir); err == nil || !strings.Contains(err.Error(), c.want) || missing == nil {
			t.Errorf("got %v, want %q and no folder", err, c.want)
		}
	}
}

func TestVerify(t *testing.T) {
	dir := t.TempDir()
	verify := func(step string, want ...string) {
		t.Helper()
		checks, err := eval.VerifySubsets(dir)
		got := fmt.Sprintf("%q %v", checks, err)
		for _, part := range want {
			if !strings.Contains(got, part) {
				t.Errorf("%s: got %s, want %s", step, got, part)
			}
		}
	}
	verify("empty", "checksums.txt is missing")
	jira, err := eval.MakeSubset("jira-sr", jiraExport(1500), dir)
	testbed.Check(t, err)
	tawos, err := eval.MakeSubset("tawos", tawosExport("text"), dir)
	testbed.Check(t, err)
	verify("made", `{"jira_sr_subset_seed42.csv" ""} {"tawos_subset_seed42.csv" ""}`)

	list := filepath.Join(dir, "checksums.txt")
	testbed.Check(t, os.WriteFile(list, []byte(jira.SHA256+" *jira_sr_subset_seed42.csv\r\n"), 0o600))
	verify("one unlisted", `{"jira_sr_subset_seed42.csv" ""}`, tawos.SHA256+", but checksums.txt has none")
	testbed.Check(t, os.WriteFile(jira.Path, []byte("changed"), 0o600))
	verify("changed", "but checksums.txt has "+jira.SHA256)
	testbed.Check(t, os.Remove(jira.Path))
	verify("removed", "no such file")
	testbed.Check(t, os.WriteFile(list, []byte("nonsense"), 0o600))
	verify("a broken list", "line 1 is not a SHA-256")
}
