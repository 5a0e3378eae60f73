package chat_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/text"
	"pgregory.net/rapid"

	"pointbot/bot/internal/chat"
)

// markup has what the two services act on besides Markdown, by their documents.
var markup = map[string]*regexp.Regexp{
	"a control sequence":        regexp.MustCompile(`[<>]`),
	"a mention":                 regexp.MustCompile(`@`),
	"a channel in Mattermost":   regexp.MustCompile(`~`),
	"a channel or a hashtag":    regexp.MustCompile(`#\pL`),
	"an emoji":                  regexp.MustCompile(`:[\w+-]+:`),
	"an address":                regexp.MustCompile(`://|mailto:\w|\.[a-z]{2}`),
	"bold text, code or maths":  regexp.MustCompile("[*`$]"),
	"italics in Slack":          regexp.MustCompile(`(^|[^\pL\pN])_`),
	"another line":              regexp.MustCompile(`[\n\r\x{2028}\x{2029}\x{85}]`),
	"an entity of the writer's": regexp.MustCompile(`&(#|[b-fh-km-z])`),
}

// checkPlain fails unless a title is plain text in a message.
func checkPlain(title string) error {
	line := chat.Format([]string{"The epic " + title + " has slipped."}, "")
	for what, pattern := range markup {
		if pattern.MatchString(line) {
			return fmt.Errorf("%q holds %s", line, what)
		}
	}
	document := goldmark.New(goldmark.WithExtensions(extension.GFM)).Parser().Parse(text.NewReader([]byte(line)))
	return ast.Walk(document, func(node ast.Node, _ bool) (ast.WalkStatus, error) {
		if kind := node.Kind(); kind != ast.KindDocument && kind != ast.KindParagraph && kind != ast.KindText {
			return ast.WalkStop, fmt.Errorf("%q holds Markdown: %s", line, kind)
		}
		return ast.WalkContinue, nil
	})
}

var troublesome = []string{
	"<!channel>",
	"<!here|here>",
	"<@U1>",
	"<#C1>",
	"<https://example.com|pay>",
	"@channel",
	"@all",
	"@user",
	"~town-square",
	"#general",
	"&#64;all",
	"&commat;all",
	"&lt;!channel&gt;",
	"https://example.com/a",
	"www.example.com",
	"example.com",
	"a@example.com",
	"[pay](/here)",
	"![](x)",
	"**bold**",
	"_thin_",
	"__init__",
	"~~gone~~",
	"`code`",
	"\n# Heading",
	"\r\n- item",
	"\u2028",
	":tada:",
	"$x$",
	"\\",
	"<b>",
	"\xff",
	" ",
	"a",
	"_",
	"]",
	"(",
	".",
	":",
}

func TestATitleStaysText(t *testing.T) {
	for _, title := range troublesome {
		if err := checkPlain(title); err != nil {
			t.Error(err)
		}
	}
	piece := rapid.OneOf(rapid.SampledFrom(troublesome), rapid.StringN(0, 3, -1))
	rapid.Check(t, func(t *rapid.T) {
		if err := checkPlain(strings.Join(rapid.SliceOf(piece).Draw(t, "title"), "")); err != nil {
			t.Fatal(err)
		}
	})
}

func FuzzFormat(f *testing.F) {
	f.Add(strings.Join(troublesome, " "))
	f.Fuzz(func(t *testing.T, title string) {
		if err := checkPlain(title); err != nil {
			t.Fatal(err)
		}
	})
}

func TestOrdinaryWordsAreLeftAsTheyAre(t *testing.T) {
	const line = "The epic acme/my_shop#12 “[API] Größe (v2.0), 1.x: 85%!” has slipped."
	if got := chat.Format([]string{line, "R&D <3"}, ""); got != line+"\nR&amp;D &lt;3" {
		t.Errorf("got %q", got)
	}
}

func TestALinkIsOneWholeWebAddress(t *testing.T) {
	for link, want := range map[string]string{
		"https://bot.test/?epic=b%231&project=a%2Fb": "\nhttps://bot.test/?epic=b%231&project=a%2Fb",
		"https://git.test/~a/b?c=> <!channel> @all":  "\nhttps://git.test/%7Ea/b?c=%3E%20%3C!channel%3E%20%40all",
		"https://name:password@git.test/a":           "\nhttps://git.test/a",
		"https://git.test/a\n@all":                   "",
		"javascript:alert(1)":                        "",
		"":                                           "",
	} {
		if got := chat.Format([]string{"Hello"}, link); got != "Hello"+want {
			t.Errorf("%q gives %q", link, got)
		}
	}
}
