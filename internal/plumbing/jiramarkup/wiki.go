package jiramarkup

import (
	"regexp"
	"strconv"
	"strings"
)

var (
	// blockTag matches the macros that hold blocks, with their parameters, and
	// the fences of pasted Markdown. Escapes and monospace are matched so as
	// to be passed over.
	blockTag = regexp.MustCompile(`\\.|\{\{[^{}\n]*\}\}|(?i:\{(code|noformat|quote|panel|info|note|tip|warning|expand)(?::([^{}\n]*))?\})` +
		"|(?m:^ {0,3}(```+|~~~+)([^`\n]*)$)")
	heading    = regexp.MustCompile(`^[hH]([1-6])\.\s*(.*)`)
	listItem   = regexp.MustCompile(`^([*#]+|-+)\s+(.*)`)
	taskBox    = regexp.MustCompile(`^\[[ xX]\] `)
	ruler      = regexp.MustCompile(`^-{3,}$`)
	panelTitle = regexp.MustCompile(`(?:^|\|)title=([^|]+)`)
	cellPart   = regexp.MustCompile(`\\.|\[[^\[\]]*\]|\{\{[^{}]*\}\}|![^\s!|]+\.\w+\|[^!|]*!|\|\|?`)
)

// Wiki reads wiki markup. Markdown that was pasted into Jira mostly stays what
// it was, since that is how its author meant it.
func Wiki(text string, names Names) string {
	w := wiki{names: names}
	rest := strings.NewReplacer("\r\n", "\n", "\r", "\n", "\u00a0", " ").Replace(text)
	hasBlocks := strings.ContainsAny(rest, "{`~")
	for from := 0; hasBlocks; {
		at := blockTag.FindStringSubmatchIndex(rest[from:])
		if at == nil {
			break
		}
		group := func(n int) string { return rest[from:][max(at[2*n], 0):max(at[2*n+1], 0)] }
		name, parameters := strings.ToLower(group(1)+group(3)), group(2)+group(4)
		if name == "" {
			from += at[1]
			continue
		}
		w.prose(rest[:from+at[0]])
		rest, from = w.macro(name, parameters, rest[from+at[1]:]), 0
	}
	w.prose(rest)
	return strings.TrimSpace(w.out.String())
}

type wiki struct {
	names   Names
	out     strings.Builder
	quoting bool
	// wasQuoting says whether the last block was inside a quote.
	wasQuoting bool

	// The block that is being read: lines of a paragraph or list, or rows.
	lines  []string
	levels []level
	rows   [][]string
}

// level is one of the lists that an item is inside.
type level struct {
	bullet byte
	count  int
	// width is the indentation of the last item's text.
	width int
}

// macro acts on a tag, and returns the text that is left to read.
func (w *wiki) macro(name, parameters, rest string) string {
	switch name {
	case "quote":
		w.quoting = !w.quoting
	case "panel", "info", "note", "tip", "warning", "expand":
		if title := panelTitle.FindStringSubmatch(parameters); title != nil {
			w.block("**" + w.inline(strings.TrimSpace(title[1])) + "**")
		}
	default:
		end := "\n" + name
		if name == "code" || name == "noformat" {
			end = "{" + name + "}"
		}
		code, after := cutFold(rest, end)
		lang, _, _ := strings.Cut(strings.TrimPrefix(parameters, "language="), "|")
		w.block(fenced(code, strings.TrimSpace(lang)))
		return after
	}
	return rest
}

// cutFold cuts text around the first tag, in any letter case.
func cutFold(text, tag string) (before, after string) {
	for at := 0; at+len(tag) <= len(text); at++ {
		if text[at] == tag[0] && strings.EqualFold(text[at:at+len(tag)], tag) {
			return text[:at], text[at+len(tag):]
		}
	}
	return text, ""
}

func (w *wiki) block(text string) {
	if text == "" {
		return
	}
	if w.quoting && w.wasQuoting {
		w.out.WriteString("\n>\n")
	} else {
		w.out.WriteString("\n\n")
	}
	if w.wasQuoting = w.quoting; w.quoting {
		text = quoted(text)
	}
	w.out.WriteString(text)
}

func (w *wiki) flush() {
	w.block(strings.Join(w.lines, "\n"))
	w.block(table(w.rows))
	w.lines, w.levels, w.rows = nil, nil, nil
}

// prose reads text that holds no block macro.
func (w *wiki) prose(text string) {
	for line := range strings.Lines(text) {
		w.line(strings.TrimSpace(line))
	}
	w.flush()
}

func (w *wiki) line(line string) {
	alone := func(block string) {
		w.flush()
		w.block(block)
	}
	title, item := heading.FindStringSubmatch(line), listItem.FindStringSubmatch(line)
	switch {
	case line == "":
		w.flush()
	case title != nil:
		alone(strings.Repeat("#", int(title[1][0]-'0')) + " " + strings.ReplaceAll(w.inline(title[2]), "\n", " "))
	case strings.HasPrefix(line, "bq. "):
		alone(quoted(w.inline(strings.TrimSpace(line[len("bq. "):]))))
	case ruler.MatchString(line):
		alone("---")
	case item != nil && strings.HasPrefix(line, "##") && (len(w.levels) == 0 || w.levels[0].bullet != '#'):
		alone(item[1] + " " + w.inline(item[2])) // No list starts at its second level: this is Markdown's heading.
	case item != nil:
		box := taskBox.FindString(item[2])
		w.item(item[1], box+w.inline(item[2][len(box):]))
	case line[0] == '|':
		w.row(line)
	default:
		w.continued(w.inline(line))
	}
}

func (w *wiki) item(bullets, text string) {
	if len(w.levels) == 0 {
		w.flush()
	}
	depth, bullet := min(len(bullets), len(w.levels)+1, maxDepth), bullets[len(bullets)-1]
	if depth > len(w.levels) {
		w.levels = append(w.levels, level{})
	}
	w.levels = w.levels[:depth]
	current, margin := &w.levels[depth-1], ""
	if depth > 1 {
		margin = strings.Repeat(" ", w.levels[depth-2].width)
	}
	if current.bullet != bullet {
		*current = level{bullet: bullet}
	}
	current.count++
	first := margin + "- "
	if bullet == '#' {
		first = margin + strconv.Itoa(current.count) + ". "
	}
	current.width = len(first)
	w.lines = append(w.lines, indent(text, first, strings.Repeat(" ", len(first))))
}

// continued adds a line to the paragraph or item that is being read.
func (w *wiki) continued(text string) {
	if len(w.rows) > 0 {
		w.flush()
	}
	if len(w.levels) > 0 {
		margin := strings.Repeat(" ", w.levels[len(w.levels)-1].width)
		text = indent(text, margin, margin)
	}
	w.lines = append(w.lines, text)
}

// row splits a line at the bars that are not inside a link, code or picture.
func (w *wiki) row(line string) {
	if len(w.rows) == 0 {
		w.flush()
	}
	if strings.Contains(line, "---") && strings.Trim(line, "|-: ") == "" {
		return // The line under a Markdown table's header.
	}
	var cells []string
	start := 0
	for _, at := range cellPart.FindAllStringIndex(line, -1) {
		if line[at[0]] != '|' {
			continue
		}
		if at[0] > 0 {
			cells = append(cells, w.inline(strings.TrimSpace(line[start:at[0]])))
		}
		start = at[1]
	}
	if start < len(line) {
		cells = append(cells, w.inline(strings.TrimSpace(line[start:])))
	}
	w.rows = append(w.rows, cells)
}

var wikiSigns = regexp.MustCompile(`(?m)^h[1-6]\. \S|^\{(?:code|noformat|panel)\b|^\*[^*\s].*\*:?\s+^# \S`)

// IsWiki reports whether a text of unknown origin has markup that only Jira uses:
// its headings, its blocks, or a numbered list below a bold line.
func IsWiki(text string) bool { return wikiSigns.MatchString(text) }
