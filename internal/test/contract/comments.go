package contract

import (
	"strings"

	"pointbot/internal/test/scene"
	"pointbot/trackers"
)

// saying returns a comment of one paragraph. Its marker ends in the first letter of the text.
func saying(text string) trackers.Comment {
	return trackers.Comment{
		Body:   []trackers.Block{{Spans: []trackers.Span{{Text: text}}}},
		Marker: "marker_" + text[:1],
	}
}

func (s suite) comments() {
	self, err := s.Tracker.Self(s.Context())
	s.check(err)
	equal(s, "the bot's login", self.Login, s.Scene.Login(scene.Bot))
	opened := s.open()
	var ids []string
	for range 6 {
		ids = append(ids, opened.Comment(scene.Stranger, "/estimate"))
	}
	id, err := s.Tracker.Post(s.Context(), s.read(opened), saying("First"))
	s.check(err)
	ids = append(ids, id, opened.Comment(scene.Bot, "By a person, on the bot's account"))

	issue := s.read(opened)
	var read, markers []string
	for _, note := range issue.Notes {
		read = append(read, note.ID)
		markers = append(markers, note.Marker)
	}
	equal(s, "markers", markers, []string{"", "", "", "", "", "", "marker_F", ""})
	equal(s, "notes", read, ids)
	if s.Failed() {
		return
	}
	equal(s, "a person's note", issue.Notes[0].Body, "/estimate")
	equal(s, "an untouched note is edited", issue.Notes[0].Edited, false)
	equal(s, "the author of the bot's note", issue.Notes[6].Author, self)

	s.check(s.Tracker.Edit(s.Context(), issue, id, saying("Second")))
	note := s.read(opened).Notes[6]
	if note.ID != id || note.Marker != "marker_S" || !strings.Contains(note.Body, "Second") {
		s.Errorf("after an edit the note is %+v", note)
	}
	s.check(s.Tracker.Delete(s.Context(), issue, id))
	equal(s, "notes after a deletion", len(s.read(opened).Notes), len(ids)-1)
	s.fails("editing a deleted note", s.Tracker.Edit(s.Context(), issue, id, saying("Third")), trackers.ErrNotFound)
}

// hostileText checks that the bot cannot be made to give itself a command.
func (s suite) hostileText() {
	comment := trackers.Comment{Marker: "real"}
	for _, text := range []string{
		"/estimate 1", "  /estimate 1", "fine\n/estimate 1", "fine\r/estimate 1", `fine\\/estimate 1`,
		"@" + s.Scene.Login(scene.Bot) + " /estimate 1", "<!-- unclosed", "```", "{code}", "{quote}",
	} {
		comment.Body = append(comment.Body, trackers.Block{Spans: []trackers.Span{{Text: text}}})
	}
	comment.Footer = []trackers.Span{{Text: "The end"}}
	opened := s.open()
	_, err := s.Tracker.Post(s.Context(), s.read(opened), comment)
	s.check(err)
	note := s.read(opened).Notes[0]
	equal(s, "marker", note.Marker, "real")
	for line := range strings.Lines(note.Body) {
		for _, start := range []string{"/", "@" + s.Scene.Login(scene.Bot), "```", ">", "<!-- unclosed"} {
			if strings.HasPrefix(strings.TrimSpace(line), start) {
				s.Errorf("a line of the comment is %q", line)
			}
		}
	}
}
