package xlsx

import (
	"encoding/hex"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"iter"
	"regexp"
	"strings"

	"golang.org/x/net/html/charset"
	"golang.org/x/text/encoding/unicode"

	"pointbot/internal/plumbing/limits"
)

// tokens yields the XML tokens of a part. An error is the last thing that it yields.
func (b *workbook) tokens(key string) iter.Seq2[xml.Token, error] {
	return func(yield func(xml.Token, error) bool) {
		if err := b.yieldTokens(key, yield); err != nil {
			yield(nil, err)
		}
	}
}

func (b *workbook) yieldTokens(key string, yield func(xml.Token, error) bool) error {
	part := b.parts[key]
	if part == nil {
		return fmt.Errorf("the archive lacks %.80q", key)
	}
	content, err := part.Open()
	if err != nil {
		return err
	}
	defer content.Close()
	input := limits.NewRowReader(content)
	decoder := xml.NewDecoder(input)
	decoder.CharsetReader = charset.NewReaderLabel
	depth := 0
	for {
		input.StartRow()
		// Unlike Token, RawToken keeps no stack of open elements, so deep nesting costs no memory.
		token, err := decoder.RawToken()
		if errors.Is(err, io.EOF) && depth == 0 {
			return nil
		}
		if errors.Is(err, limits.ErrRowBytes) {
			return err
		}
		if err != nil {
			return fmt.Errorf("%.80q is damaged, so save the workbook again: %w", part.Name, err)
		}
		switch token.(type) {
		case xml.StartElement:
			depth++
		case xml.EndElement:
			depth--
		}
		if !yield(token, nil) {
			return nil
		}
	}
}

// attribute returns the value of a tag's attribute, or "" if it has none of that name.
func attribute(tag xml.StartElement, name string) string {
	for _, attr := range tag.Attr {
		if attr.Name.Local == name {
			return attr.Value
		}
	}
	return ""
}

// textCollector joins the text of a cell or a shared text. That is in a <v> element,
// or in a <t> element for each piece that has a style of its own.
type textCollector struct {
	text   []byte
	inText bool
	// inReading is true in an <rPh> element, which says how to pronounce Japanese text.
	inReading bool
}

func (c *textCollector) add(token xml.Token) error {
	switch token := token.(type) {
	case xml.StartElement:
		c.setInside(token.Name.Local, true)
	case xml.EndElement:
		c.setInside(token.Name.Local, false)
	case xml.CharData:
		if c.inText && !c.inReading {
			c.text = append(c.text, token...)
		}
	}
	if len(c.text) > limits.RowBytes {
		return limits.ErrRowBytes
	}
	return nil
}

func (c *textCollector) setInside(element string, inside bool) {
	switch element {
	case "v", "t":
		c.inText = inside
	case "rPh":
		c.inReading = inside
	}
}

// take returns the text so far, and starts a new one.
func (c *textCollector) take() string {
	text := string(c.text)
	c.text = c.text[:0]
	if strings.Contains(text, "_x") {
		text = escapes.ReplaceAllStringFunc(text, unescape)
	}
	return strings.ReplaceAll(text, "\r\n", "\n")
}

var (
	// escapes matches a run of characters that are written as UTF-16 in hexadecimal, such as "_x000D_".
	escapes     = regexp.MustCompile(`(_x[[:xdigit:]]{4}_)+`)
	escapeSigns = strings.NewReplacer("_", "", "x", "")
)

func unescape(run string) string {
	// The pattern has matched the digits, and the decoder replaces what is not UTF-16, so neither step fails.
	encoded, _ := hex.DecodeString(escapeSigns.Replace(run))
	decoded, _ := unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM).NewDecoder().Bytes(encoded)
	return string(decoded)
}
