package table

import (
	"cmp"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"regexp"
	"strings"
)

var xmlStart = regexp.MustCompile(`(?is)^\s*(<!--.*?-->\s*)*<(\?xml|rss|html|!doctype)\b`)

// IsXML reports whether a text starts as XML or HTML does.
func IsXML(text string) bool {
	const head = 1 << 16
	return xmlStart.MatchString(text[:min(len(text), head)])
}

var errOtherXML = errors.New("the file is XML or HTML, and not Jira's XML export: export the issues as CSV, or save them as xlsx")

// jiraItem is an issue of Jira's XML export. Its description is HTML.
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

func (t *Table) readXML(text string) error {
	t.Format = XML
	decoder := xml.NewDecoder(strings.NewReader(text))
	// Jira writes HTML's entities, and people's stray ampersands. The text is UTF-8 by now.
	decoder.Strict, decoder.Entity = false, xml.HTMLEntity
	decoder.CharsetReader = func(_ string, input io.Reader) (io.Reader, error) { return input, nil }
	for isFeed := false; ; {
		token, err := decoder.Token()
		start, opens := token.(xml.StartElement)
		switch {
		case !isFeed && (err != nil || opens && start.Name.Local != "rss"):
			return errOtherXML
		case errors.Is(err, io.EOF):
			return nil
		case opens && start.Name.Local == "item":
			var item jiraItem
			if err = decoder.DecodeElement(&item, &start); err == nil {
				if err := t.addItem(item); err != nil {
					return err
				}
			}
		}
		if err != nil {
			return fmt.Errorf("the XML is broken, so export it again, or as CSV: %w", err)
		}
		isFeed = isFeed || opens
	}
}

func (t *Table) addItem(item jiraItem) error {
	if item.Key == "" && item.Summary == "" {
		return errOtherXML
	}
	names := []string{"key", "summary", "description", "type", "created", "resolved", "resolution", "security", "project", "labels"}
	record := []string{
		item.Key, item.Summary, item.Description, item.Type, item.Created, item.Resolved, item.Resolution, item.Security,
		item.Project.Key, strings.Join(item.Labels, "\n"),
	}
	for _, field := range item.Fields {
		names, record = append(names, field.Name), append(record, strings.Join(field.Values, "\n"))
	}
	h := newHeader(names, t.mapping.meaningOf)
	return cmp.Or(t.use(h), t.add(h, len(t.Rows)+1, record))
}
