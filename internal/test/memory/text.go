package memory

import (
	"regexp"
	"strings"

	"pointbot/trackers"
)

var markerLine = regexp.MustCompile(`^<!-- pointbot:([\w=-]+) -->`)

// markerIn finds a marker that a person pasted. Like Jira, text holds none.
func (s *site) markerIn(text string) string {
	if match := markerLine.FindStringSubmatch(text); match != nil && !s.likeJira {
		return match[1]
	}
	return ""
}

// render writes a comment as its words alone, a paragraph for each block, so
// that a test can look for a sentence. Like Jira, the folded part is left out,
// and the marker is not in the text.
func (s *site) render(comment trackers.Comment) string {
	var paragraphs []string
	write := func(blocks ...trackers.Block) {
		for _, block := range blocks {
			if text := line(block.Spans); block.Item {
				paragraphs = append(paragraphs, "- "+text)
			} else if text != "" {
				paragraphs = append(paragraphs, text)
			}
		}
	}
	if !s.likeJira {
		paragraphs = append(paragraphs, "<!-- pointbot:"+comment.Marker+" -->")
	}
	write(comment.Body...)
	if !s.likeJira && len(comment.Folded) > 0 {
		paragraphs = append(paragraphs, comment.Fold)
		write(comment.Folded...)
	}
	write(trackers.Block{Spans: comment.Footer})
	return strings.Join(paragraphs, "\n\n")
}

// line puts an invisible character before text that would start a command or
// a Markdown block.
func line(spans []trackers.Span) string {
	var out strings.Builder
	for _, span := range spans {
		out.WriteString(span.Text)
	}
	text := strings.Join(strings.Fields(out.String()), " ")
	if strings.IndexAny(text, "/@`<>") == 0 {
		return "\u2060" + text
	}
	return text
}
