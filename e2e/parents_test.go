package e2e

import (
	"fmt"
	"html"
	"net/http"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

func TestAGuessedIssueThatIsSplitLosesItsGuessAndShowsItsChildrensProgress(t *testing.T) {
	t.Parallel()
	scene.Each(t, func(t *testing.T, s scene.Scene) {
		w := newWorld(t, s, withAdmin)
		w.bot.Env = append(w.bot.Env, "POINTBOT_URL="+w.bot.URL+"/")
		w.start()
		s.Hook(w.bot.URL)
		w.model.SetScript(answer(21))
		epic := w.Open(scene.Maintainer, scene.Draft{Title: "A new checkout", Epic: true})
		story := w.estimated(export)
		w.wantPoints(story, 21)
		guess := w.comment(story)
		epic.Adopt(story)
		w.awaitComment(epic, "0 of 21 points done, in 1 issue")

		rows := w.Open(scene.Maintainer, scene.Draft{Title: "Write the rows", Points: 8})
		story.Adopt(rows)
		w.awaitComment(story, "0 of 8 points done, in 1 issue")
		rows.Close()
		w.awaitComment(epic, "8 of 8 points done, in 1 issue")

		mail := w.Open(scene.Maintainer, scene.Draft{Title: "Mail the file", Points: 5})
		story.Adopt(mail)
		w.awaitComment(story, "8 of 13 points done, in 2 issues")
		rows.Reopen()
		w.awaitComment(story, "0 of 13 points done, in 2 issues")
		w.importPace()
		mail.Close()
		w.awaitComment(story, "5 of 13 points done, in 2 issues")
		w.awaitComment(epic, "5 of 13 points done, in 2 issues")
		w.settle()
		w.wantDatesOfForecast(epic)

		w.wantPoints(epic, 0)
		if comments := epic.Look().By(scene.Bot); len(comments) != 1 {
			t.Errorf("the epic has the comments %v", comments)
		}
		view := story.Look()
		if view.Points != 0 || len(view.Labels) > 0 {
			t.Errorf("the story still has %v points and the labels %v", view.Points, view.Labels)
		}
		if comments := view.By(scene.Bot); len(comments) != 1 || comments[0].ID != guess.ID {
			t.Errorf("the comment %s was not edited in place: %v", guess.ID, comments)
		}
		w.wantPoints(rows, 8)
		w.wantPoints(mail, 5)

		story.Disown(rows)
		story.Disown(mail)
		w.awaitComment(story, "confidence")
		w.awaitComment(epic, "0 of ")
	})
}

// importPace imports a history in which the team finished 3 points on each of the last 70 days.
func (w *world) importPace() {
	w.t.Helper()
	var table strings.Builder
	table.WriteString("title,story_points,created,closed\n")
	for daysAgo := 70; daysAgo > 0; daysAgo-- {
		day := time.Now().AddDate(0, 0, -daysAgo).Format(time.DateOnly)
		fmt.Fprintf(&table, "Earlier work %d,3,%s,%s\n", daysAgo, day, day)
	}
	file := filepath.Join(w.t.TempDir(), "history.csv")
	testbed.Check(w.t, os.WriteFile(file, []byte(table.String()), 0o600))
	w.run("import", w.Project(), file)
}

var (
	datesSentence = regexp.MustCompile(`Likely by [^.]+\.`)
	// forecastPath ends where a link's address does in either tracker's markup.
	forecastPath = regexp.MustCompile(`/forecast\?[^"\]]+`)
)

// wantDatesOfForecast checks that an epic's comment has the same dates as the command, and links to a page with them.
func (w *world) wantDatesOfForecast(epic scene.Issue) {
	w.t.Helper()
	text := html.UnescapeString(plainText(epic.Look().By(scene.Bot)[0].Text))
	dates := datesSentence.FindString(text)
	path := forecastPath.FindString(text)
	if dates == "" || path == "" {
		w.t.Fatalf("the comment lacks dates or a link:\n%s", text)
	}
	wantText(w.t, text, w.bot.URL+path)
	wantText(w.t, w.run("forecast", w.Project(), "--epic", epic.Key()), dates)
	wantText(w.t, w.fetch(http.MethodGet, path, "Bearer "+adminToken, "").body, dates)
}
