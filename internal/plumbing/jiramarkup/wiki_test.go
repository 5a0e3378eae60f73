package jiramarkup

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"pointbot/estimator/story"
)

type textCase struct{ name, in, want string }

func wikiCases() []textCase {
	return []textCase{
		{"headings", "h1. One\r\ntext\r\nH3.Three", "# One\n\ntext\n\n### Three"},
		{"effects", "*bold* _soft_ -gone- +under+ *_both_*", "**bold** *soft* ~~gone~~ under ***both***"},
		{"an effect in a word", "un{*}like{*}ly", "un**like**ly"},
		{
			"signs that are no effects",
			"snake_case_name, 2 * 3 * 4, a-b-c, -5 to 5-, C++ --force",
			"snake_case_name, 2 * 3 * 4, a-b-c, -5 to 5-, C++ --force",
		},
		{"lists", "* a\n** b\n*# c\n*# d\n* e\nmore", "- a\n  - b\n  1. c\n  2. d\n- e\n  more"},
		{"numbered lists", " # a\n ## b\n # c", "1. a\n   1. b\n2. c"},
		{"typed boxes", "* [ ] a\n* [x] b", "- [ ] a\n- [x] b"},
		{"a list after text", "Steps:\n- a\n- b", "Steps:\n\n- a\n- b"},
		{
			"table",
			"||A||B||\n|[x|http://a.example]|{{a|b}}|\n|1| |3|",
			"| A | B | |\n| --- | --- | --- |\n| [x](http://a.example) | `a\\|b` |\n| 1 |  | 3 |",
		},
		{"code", "See {code:java|title=A}h1. *x*{CODE} here", "See\n\n```java\nh1. *x*\n```\n\nhere"},
		{"code with a fence in it", "{noformat}\n```\n{code}\n{noformat}", "````\n```\n{code}\n````"},
		{"code that is never closed", "{code:title=A}\nx", "```\nx\n```"},
		{"monospace", "{{a\\_b *c*}} {{{}x{}}} {{`}} {{code}}", "`a_b *c*` `x` `` ` `` `code`"},
		{"quotes", "{quote}a\n\nb{quote}\nc\nbq. d", "> a\n>\n> b\n\nc\n\n> d"},
		{"panel", "{panel:bgColor=#fff|title=Acceptance criteria}\n* a\n{panel}", "**Acceptance criteria**\n\n- a"},
		{"colour", "{color:#ff0000}red{color}{anchor:top}", "red"},
		{
			"links",
			"[a *b*|https://a.example/(x)] [https://a.example/_x_] [https://a.example|https://a.example|smart-link] [^log.txt] [x]",
			"[a **b**](https://a.example/%28x%29) https://a.example/_x_ https://a.example log.txt [x]",
		},
		{"a bare address", "*see https://a.example/-a-/_b_/c*", "**see https://a.example/-a-/_b_/c**"},
		{"mentions", "[~accountid:1:a] [~someone]", "@pointbot @someone"},
		{"pictures", "!my shot.png|width=20! Yes! No!", "![](my%20shot.png) Yes! No!"},
		{"exclamations", "Stop!Look at a.b!", "Stop!Look at a.b!"},
		{"escapes", `\{code\} \*a\* \[b\] a\-b &amp; &#92;`, `{code} \*a\* [b] a-b & \\`},
		{"a Windows path", `\\server\share and C:\temp`, `\\server\share and C:\temp`},
		{"HTML is text", "<!-- a\n<pre>", "\\<!-- a\n\\<pre>"},
		{"line breaks and rulers", "a \\\\ b\n----\nc", "a\nb\n\n---\n\nc"},
		{"indented text is no code", "a\n\n        b", "a\n\nb"},
		{"pasted Markdown", "## Title\n\n**b** `a_b_ *c*`\n\n- [x] done\n\n```go\nh1. x\n```\n| a |\n|---|\n| b |",
			"## Title\n\n**b** `a_b_ *c*`\n\n- [x] done\n\n```go\nh1. x\n```\n\n| a |\n| --- |\n| b |"},
	}
}

func TestWiki(t *testing.T) {
	for _, c := range wikiCases() {
		if got := Wiki(c.in, Names{"1:a": "pointbot"}); got != c.want {
			t.Errorf("%s:\n got %q\nwant %q", c.name, got, c.want)
		}
	}
}

// checkMarkdown checks what must be true of every conversion: the Markdown is not
// much larger than its source, and does not hide a section that is added after it.
func checkMarkdown(t rapid.TB, source, markdown string) {
	if len(markdown) > 32*len(source)+16 || utf8.ValidString(source) && !utf8.ValidString(markdown) {
		t.Fatalf("%q gives %q", source, markdown)
	}
	read, _ := story.Parse("", markdown+"\n\n## Acceptance Criteria\n\nsentinel")
	if !strings.Contains(read.AcceptanceCriteria, "sentinel") {
		t.Fatalf("%q gives %q, which swallows what follows", source, markdown)
	}
}

func FuzzWiki(f *testing.F) {
	for _, c := range wikiCases() {
		f.Add(c.in)
	}
	f.Fuzz(func(t *testing.T, in string) { checkMarkdown(t, in, Wiki(in, nil)) })
}

func TestNoWordOfWikiMarkupIsLost(t *testing.T) {
	pieces := rapid.SampledFrom([]string{
		"word", "word", " ", "\n", "\n\n", "    ",
		"*", "_", "-", "+", "#", "* ", "# ", "|", "||", "[", "]", "!", "----",
		"{{", "}}", "{code}", "{noformat}", "{quote}", "{panel}", "h2. ", "bq. ",
		`\`, "`", "```\n", "~~~\n", "<!--", "<pre>",
	})
	rapid.Check(t, func(t *rapid.T) {
		in := strings.Join(rapid.SliceOfN(pieces, 0, 40).Draw(t, "pieces"), "")
		got := Wiki(in, nil)
		checkMarkdown(t, in, got)
		if strings.Count(got, "word") != strings.Count(in, "word") {
			t.Fatalf("%q gives %q", in, got)
		}
	})
}

// Each input is read at two sizes, to show that time grows in proportion.
func BenchmarkWiki(b *testing.B) {
	units := map[string]string{
		"prose":    "h2. Steps\n* Open the *cart* and [pay|https://a.example]\n",
		"unclosed": "*a [b {{c !d `",
		"macros":   "{quote}a{code}b{code}",
	}
	for name, unit := range units {
		for _, size := range []int{32 << 10, 1 << 20} {
			text := strings.Repeat(unit, size/len(unit))
			b.Run(fmt.Sprintf("%s/%dKiB", name, size>>10), func(b *testing.B) {
				b.SetBytes(int64(len(text)))
				for b.Loop() {
					Wiki(text, nil)
				}
			})
		}
	}
}
