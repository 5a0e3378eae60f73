package jiramarkup

import (
	"cmp"
	"encoding/json"
	"errors"
	"strconv"
	"strings"
	"time"
)

// node is a node of a document, or a mark on one.
type node struct {
	Type    string `json:"type"`
	Text    string `json:"text"`
	Content []node `json:"content"`
	Marks   []node `json:"marks"`
	Attrs   struct {
		Level     int    `json:"level"`
		Language  string `json:"language"`
		Href      string `json:"href"`
		URL       string `json:"url"`
		ID        string `json:"id"`
		Text      string `json:"text"`
		ShortName string `json:"shortName"`
		Title     string `json:"title"`
		State     string `json:"state"`
		Timestamp string `json:"timestamp"`
	} `json:"attrs"`
}

// Document reads Atlassian Document Format. Other JSON gives no text.
func Document(data []byte, names Names) string {
	var root node
	// An attribute of an unexpected type costs only itself.
	if err := json.Unmarshal(data, &root); err != nil {
		if _, ok := errors.AsType[*json.UnmarshalTypeError](err); !ok {
			return ""
		}
	}
	return strings.TrimSpace(document{names: names}.block(root))
}

type document struct {
	names Names
	depth int
}

func (d document) blocks(nodes []node) string {
	var out strings.Builder
	for _, n := range nodes {
		text := d.block(n)
		if text == "" {
			continue
		}
		if out.Len() > 0 {
			out.WriteString("\n")
			// A list inside an item follows its line directly.
			if d.depth == 0 || !strings.HasSuffix(n.Type, "List") {
				out.WriteString("\n")
			}
		}
		out.WriteString(text)
	}
	return out.String()
}

func (d document) block(n node) string {
	if d.depth > maxDepth {
		return d.paragraph([]node{n})
	}
	inner := document{d.names, d.depth + 1}
	switch n.Type {
	case "doc":
		return d.blocks(n.Content)
	case "paragraph":
		return d.paragraph(n.Content)
	case "heading":
		return strings.Repeat("#", min(max(n.Attrs.Level, 1), 6)) + " " + strings.ReplaceAll(d.paragraph(n.Content), "\n", " ")
	case "codeBlock":
		var code strings.Builder
		for _, child := range n.Content {
			code.WriteString(child.Text)
		}
		return fenced(code.String(), n.Attrs.Language)
	case "blockquote":
		return quoted(inner.blocks(n.Content))
	case "rule":
		return "---"
	case "bulletList", "orderedList", "taskList", "decisionList":
		return inner.list(n)
	case "table":
		return inner.table(n)
	}
	if len(n.Content) == 0 || n.Content[0].Type == "text" {
		return d.paragraph([]node{n})
	}
	if n.Attrs.Title != "" {
		return "**" + strings.Join(strings.Fields(n.Attrs.Title), " ") + "**\n\n" + inner.blocks(n.Content)
	}
	return inner.blocks(n.Content)
}

func (d document) list(n node) string {
	items := make([]string, len(n.Content))
	for i, item := range n.Content {
		bullet := "- "
		if n.Type == "orderedList" {
			bullet = strconv.Itoa(i+1) + ". "
		}
		rest := strings.Repeat(" ", len(bullet))
		switch {
		case item.Type == "listItem":
			items[i] = indent(d.blocks(item.Content), bullet, rest)
		case strings.HasSuffix(item.Type, "List"):
			items[i] = indent(d.block(item), rest, rest)
		case item.Type != "taskItem":
			items[i] = indent(d.paragraph(item.Content), bullet, rest)
		case item.Attrs.State == "DONE":
			items[i] = indent(d.paragraph(item.Content), "- [x] ", rest)
		default:
			items[i] = indent(d.paragraph(item.Content), "- [ ] ", rest)
		}
	}
	return strings.Join(items, "\n")
}

func (d document) table(n node) string {
	rows := make([][]string, len(n.Content))
	for i, row := range n.Content {
		for _, cell := range row.Content {
			rows[i] = append(rows[i], d.blocks(cell.Content))
		}
	}
	return table(rows)
}

func (d document) paragraph(nodes []node) string {
	var out strings.Builder
	d.inline(&out, nodes)
	return prose(out.String())
}

func (d document) inline(out *strings.Builder, nodes []node) {
	for _, n := range nodes {
		switch n.Type {
		case "text":
			out.WriteString(marked(n))
		case "hardBreak":
			out.WriteString("\n")
		case "mention":
			out.WriteString(d.names.mention(n.Attrs.ID, n.Attrs.Text))
		case "date":
			if millis, err := strconv.ParseInt(n.Attrs.Timestamp, 10, 64); err == nil {
				out.WriteString(time.UnixMilli(millis).UTC().Format(time.DateOnly))
			}
		case "placeholder": // A template's hint, which nobody typed.
		default:
			out.WriteString(cmp.Or(n.Attrs.Text, n.Attrs.ShortName, n.Attrs.URL))
			d.inline(out, n.Content)
			if n.Type == "paragraph" {
				out.WriteString("\n")
			}
		}
	}
}

// marked puts a text's marks around it, and its outer spaces around those.
func marked(n node) string {
	core := strings.TrimSpace(n.Text)
	if core == "" {
		return n.Text
	}
	before, after, _ := strings.Cut(n.Text, core)
	marks := map[string]node{}
	for _, mark := range n.Marks {
		marks[mark.Type] = mark
	}
	text := core
	if _, ok := marks["code"]; ok {
		text = codeSpan(strings.Join(strings.Fields(core), " "))
	}
	for _, effect := range [][2]string{{"em", "*"}, {"strong", "**"}, {"strike", "~~"}} {
		if _, ok := marks[effect[0]]; ok {
			text = effect[1] + text + effect[1]
		}
	}
	if target := marks["link"].Attrs.Href; target != "" {
		text = link(text, target)
	}
	return before + text + after
}
