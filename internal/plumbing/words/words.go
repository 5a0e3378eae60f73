// Package words knows what trackers and people call things in their files, in
// the languages of words.txt.
package words

import (
	_ "embed"
	"strconv"
	"strings"
	"sync"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

//go:embed words.txt
var file string

// Kind is a list of words in words.txt that mean the same.
type Kind string

// The kinds.
const (
	Epic        Kind = "epic"
	SubTask     Kind = "sub-task"
	PullRequest Kind = "pull request"
	OtherType   Kind = "other type"
	Dropped     Kind = "dropped"
	CustomField Kind = "custom field"
	TimeUnit    Kind = "time unit"
	Morning     Kind = "morning"
	Afternoon   Kind = "afternoon"
	NoPoints    Kind = "no points"
)

// KindOf returns the kind of word that a text is, or "".
func KindOf(text string) Kind { return vocabulary().kinds[Fold(text)] }

// Header is the field that a header stands for. The lower its rank, the surer.
type Header struct {
	Field string
	Rank  int
}

// HeaderOf returns the zero Header for a name that is unknown.
func HeaderOf(name string) Header { return vocabulary().headers[Fold(name)] }

// HeadsCriteria reports whether a heading announces acceptance criteria.
func HeadsCriteria(heading string) bool { return HeaderOf(heading) == Header{"acceptance", 1} }

type lists struct {
	headers map[string]Header
	kinds   map[string]Kind
}

var vocabulary = sync.OnceValue(func() lists {
	all := lists{headers: map[string]Header{}, kinds: map[string]Kind{}}
	for line := range strings.Lines(file) {
		label, list, found := strings.Cut(line, ":")
		if !found || line[0] == '#' {
			continue
		}
		field, number, _ := strings.Cut(label, " ")
		rank, notRanked := strconv.Atoi(number)
		for word := range strings.SplitSeq(list, ",") {
			if notRanked != nil {
				all.kinds[Fold(word)] = Kind(label)
			} else {
				all.headers[Fold(word)] = Header{field, rank}
			}
		}
	}
	return all
})

// Fold reduces a name to its letters and digits, in lower case and without
// accents. Text that is too long for a name gives "".
func Fold(name string) string {
	const longest = 200
	if len(name) > longest {
		return ""
	}
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) || r == '#' {
			return unicode.ToLower(r)
		}
		return -1
	}, norm.NFKD.String(name))
}
