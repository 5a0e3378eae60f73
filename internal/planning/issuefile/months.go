package issuefile

import (
	"maps"
	"strings"
	"sync"
	"time"

	"github.com/go-playground/locales"
	"github.com/go-playground/locales/cs"
	"github.com/go-playground/locales/da"
	"github.com/go-playground/locales/de"
	"github.com/go-playground/locales/en"
	"github.com/go-playground/locales/es"
	"github.com/go-playground/locales/fi"
	"github.com/go-playground/locales/fr"
	"github.com/go-playground/locales/hu"
	"github.com/go-playground/locales/it"
	"github.com/go-playground/locales/nb"
	"github.com/go-playground/locales/nl"
	"github.com/go-playground/locales/pl"
	"github.com/go-playground/locales/pt"
	"github.com/go-playground/locales/ru"
	"github.com/go-playground/locales/sv"
	"github.com/go-playground/locales/tr"
	"github.com/go-playground/locales/uk"
	"github.com/go-playground/locales/zh"

	"pointbot/internal/plumbing/words"
)

// monthNamed returns the month that a name, an abbreviation or the start of a
// name stands for, or 0 if there is none.
func monthNamed(name string) time.Month {
	return monthsByName()[words.Fold(name)]
}

// monthsByName covers the languages that Jira is commonly used in. Its keys have been through words.Fold.
var monthsByName = sync.OnceValue(func() map[string]time.Month {
	languages := []locales.Translator{
		en.New(), de.New(), fr.New(), es.New(), pt.New(), it.New(), nl.New(), pl.New(), cs.New(),
		sv.New(), da.New(), nb.New(), fi.New(), hu.New(), tr.New(), ru.New(), uk.New(), zh.New(),
	}
	months := monthPrefixes(languages)
	maps.Copy(months, monthNames(languages))
	return months
})

// monthNames returns the full names and the abbreviations of the months. Where
// languages use the same one for different months, the earlier language wins.
func monthNames(languages []locales.Translator) map[string]time.Month {
	// Older versions of Java write "Mrz" in German, which the library lacks.
	names := map[string]time.Month{"mrz": time.March}
	for _, language := range languages {
		for month := time.January; month <= time.December; month++ {
			for _, name := range []string{language.MonthWide(month), language.MonthAbbreviated(month)} {
				name = words.Fold(name)
				_, taken := names[name]
				if !taken && !strings.ContainsAny(name, "0123456789") {
					names[name] = month
				}
			}
		}
	}
	return names
}

// monthPrefixes returns each start of a month's name that has at least three
// letters. A prefix that fits different months maps to 0.
func monthPrefixes(languages []locales.Translator) map[string]time.Month {
	const minLetters = 3
	prefixes := map[string]time.Month{}
	for _, language := range languages {
		for month := time.January; month <= time.December; month++ {
			letters := []rune(words.Fold(language.MonthWide(month)))
			for length := minLetters; length <= len(letters); length++ {
				prefix := string(letters[:length])
				other, taken := prefixes[prefix]
				if taken && other != month {
					prefixes[prefix] = 0
				} else {
					prefixes[prefix] = month
				}
			}
		}
	}
	return prefixes
}
