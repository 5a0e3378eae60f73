package table

import (
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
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
	Key         string `xml:"key"`
	Summary     string `xml:"summary"`
	Description string `xml:"description"`
	Type        string `xml:"type"`
	Created     string `xml:"created"`
	Resolved    string `xml:"resolved"`
	Resolution  string `xml:"resolution"`
	Security    string `xml:"security"`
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
	decoder := newXMLDecoder(text)
	root, err := nextElement(decoder)
	if err != nil {
		return errOtherXML
	}
	if root.Name.Local != "rss" {
		return errOtherXML
	}
	for {
		element, err := nextElement(decoder)
		if errors.Is(err, io.EOF) {
			return nil
		}
		if err != nil {
			return brokenXML(err)
		}
		if element.Name.Local != "item" {
			continue
		}
		var item jiraItem
		if err := decoder.DecodeElement(&item, &element); err != nil {
			return brokenXML(err)
		}
		if err := t.addItem(item); err != nil {
			return err
		}
	}
}

func newXMLDecoder(text string) *xml.Decoder {
	decoder := xml.NewDecoder(strings.NewReader(text))
	// Jira's export holds HTML entities and unescaped ampersands, which strict XML forbids.
	decoder.Strict = false
	decoder.Entity = xml.HTMLEntity
	// The text has already been converted to UTF-8, whatever encoding it declares.
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	return decoder
}

// nextElement reads up to the next opening tag.
func nextElement(decoder *xml.Decoder) (xml.StartElement, error) {
	for {
		token, err := decoder.Token()
		if err != nil {
			return xml.StartElement{}, err
		}
		if element, ok := token.(xml.StartElement); ok {
			return element, nil
		}
	}
}

func brokenXML(err error) error {
	return fmt.Errorf("the XML is not valid, so export it again, or export the issues as CSV: %w", err)
}

// addItem adds an issue as a row. Each issue has a header of its own, because
// their custom fields differ.
func (t *Table) addItem(item jiraItem) error {
	if item.Key == "" && item.Summary == "" {
		return errOtherXML
	}
	var names, record []string
	add := func(name, cell string) {
		names = append(names, name)
		record = append(record, cell)
	}
	add("key", item.Key)
	add("summary", item.Summary)
	add("description", item.Description)
	add("type", item.Type)
	add("created", item.Created)
	add("resolved", item.Resolved)
	add("resolution", item.Resolution)
	add("security", item.Security)
	add("project", item.Project.Key)
	add("labels", strings.Join(item.Labels, "\n"))
	for _, field := range item.Fields {
		add(field.Name, strings.Join(field.Values, "\n"))
	}

	h := newHeader(names, t.mapping)
	if err := t.addHeader(h); err != nil {
		return err
	}
	return t.addRecord(h, len(t.Rows)+1, record)
}
