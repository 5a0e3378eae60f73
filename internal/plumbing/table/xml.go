package table

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"

	"pointbot/internal/plumbing/limits"
)

// xmlStart matches "<?xml", "<rss", "<html" or "<!doctype" at the start of a text, after any comments.
var xmlStart = regexp.MustCompile(`(?is)^\s*(<!--.*?-->\s*)*<(\?xml|rss|html|!doctype)\b`)

// IsXML reports whether a text starts like XML or HTML.
func IsXML(text string) bool {
	const searchedBytes = 64 << 10
	return xmlStart.MatchString(text[:min(len(text), searchedBytes)])
}

var errOtherXML = errors.New(
	"the file is XML or HTML, and not Jira's XML export: export the issues as CSV, or save them as xlsx")

// jiraItem is an issue in Jira's XML export. Its description is HTML.
type jiraItem struct {
	Key struct {
		ID   string `xml:"id,attr"`
		Text string `xml:",chardata"`
	} `xml:"key"`
	Link     string `xml:"link"`
	Status   string `xml:"status"`
	Category struct {
		Key string `xml:"key,attr"`
	} `xml:"statusCategory"`
	Updated     string   `xml:"updated"`
	Parent      string   `xml:"parent"`
	SubTasks    []string `xml:"subtasks>subtask"`
	Summary     string   `xml:"summary"`
	Description string   `xml:"description"`
	Type        string   `xml:"type"`
	Created     string   `xml:"created"`
	Resolved    string   `xml:"resolved"`
	Due         string   `xml:"due"`
	Resolution  string   `xml:"resolution"`
	Security    string   `xml:"security"`
	Project     struct {
		Key string `xml:"key,attr"`
	} `xml:"project"`
	Labels []string `xml:"labels>label"`
	Fields []struct {
		Name   string   `xml:"customfieldname"`
		Values []string `xml:"customfieldvalues>customfieldvalue"`
	} `xml:"customfields>customfield"`
}

// readXML reads Jira's XML export, which is an RSS feed with an <item> for each issue.
func (t *Table) readXML(text string) error {
	t.Format = XML
	reader := newXMLReader(text)
	root, err := reader.nextElement()
	if err != nil || root.Name.Local != "rss" {
		return errOtherXML
	}
	for {
		item, err := reader.nextItem()
		switch {
		case errors.Is(err, io.EOF):
			return nil
		case errors.Is(err, limits.ErrRowBytes):
			return t.rowTooLarge(len(t.Rows) + 1)
		case errors.Is(err, limits.ErrNesting):
			return err
		case err != nil:
			return fmt.Errorf("the XML is not valid, so export it again, or export the issues as CSV: %w", err)
		}
		if err := t.addItem(item); err != nil {
			return err
		}
	}
}

// xmlReader reads the items of Jira's export, within the limits on rows and on nesting.
type xmlReader struct {
	input   *limits.RowReader
	decoder *xml.Decoder
	// depth counts the open elements.
	depth int
}

func newXMLReader(text string) *xmlReader {
	input := limits.NewRowReader(strings.NewReader(text))
	decoder := xml.NewDecoder(input)
	// Jira's export holds HTML entities and unescaped ampersands, which strict XML forbids.
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	// The text has already been converted to UTF-8, whatever encoding it declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return &xmlReader{input: input, decoder: decoder}
}

// nextItem returns io.EOF after the last item.
func (r *xmlReader) nextItem() (jiraItem, error) {
	for {
		element, err := r.nextElement()
		if err != nil {
			return jiraItem{}, err
		}
		if element.Name.Local == "item" {
			r.depth-- // DecodeElement reads the closing tag.
			var item jiraItem
			err := r.decoder.DecodeElement(&item, &element)
			return item, err
		}
	}
}

// nextElement reads up to the next opening tag.
func (r *xmlReader) nextElement() (xml.StartElement, error) {
	for {
		r.input.StartRow()
		token, err := r.decoder.Token()
		if err != nil {
			return xml.StartElement{}, err
		}
		switch tag := token.(type) {
		case xml.EndElement:
			r.depth--
		case xml.StartElement:
			r.depth++
			if r.depth > limits.Nesting {
				return xml.StartElement{}, limits.ErrNesting
			}
			return tag, nil
		}
	}
}

// addItem adds an issue as a row. Each issue has a header of its own, because
// their custom fields differ.
func (t *Table) addItem(item jiraItem) error {
	if item.Key.Text == "" && item.Summary == "" {
		return errOtherXML
	}
	var names, cells []string
	add := func(name, cell string) {
		names = append(names, name)
		cells = append(cells, cell)
	}
	add("key", item.Key.Text)
	add("id", item.Key.ID)
	add("url", item.Link)
	add("status", item.Status)
	add("status category", item.Category.Key)
	add("updated", item.Updated)
	add("parent", item.Parent)
	add("subtasks", strings.Join(item.SubTasks, "\n"))
	add("summary", item.Summary)
	add("description", item.Description)
	add("type", item.Type)
	add("created", item.Created)
	add("resolved", item.Resolved)
	add("due", item.Due)
	add("resolution", item.Resolution)
	add("security", item.Security)
	add("project", item.Project.Key)
	add("labels", strings.Join(item.Labels, "\n"))
	for _, field := range item.Fields {
		add(field.Name, strings.Join(field.Values, "\n"))
	}

	h := t.newHeader(names)
	if err := t.addHeader(h); err != nil {
		return err
	}
	return t.addRecord(h, len(t.Rows)+1, recordOf(cells))
}
