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

// monthNamed returns the month of a name or its start, or 0.
func monthNamed(name string) time.Month { return months()[words.Fold(name)] }

// months holds the names and abbreviations in Jira's common languages, and each
// start of a name from three letters on that belongs to one month only.
var months = sync.OnceValue(func() map[string]time.Month {
	// Java's older German data has an abbreviation that the library lacks.
	starts, names := map[string]time.Month{}, map[string]time.Month{"mrz": time.March}
	for _, language := range []locales.Translator{
		en.New(), de.New(), fr.New(), es.New(), pt.New(), it.New(), nl.New(), pl.New(), cs.New(),
		sv.New(), da.New(), nb.New(), fi.New(), hu.New(), tr.New(), ru.New(), uk.New(), zh.New(),
	} {
		for month := time.January; month <= time.December; month++ {
			wide := words.Fold(language.MonthWide(month))
			for _, name := range []string{wide, words.Fold(language.MonthAbbreviated(month))} {
				if _, taken := names[name]; !taken && !strings.ContainsAny(name, "0123456789") {
					names[name] = month
				}
			}
			for letters := []rune(wide); len(letters) >= 3; letters = letters[:len(letters)-1] {
				other, taken := starts[string(letters)]
				if starts[string(letters)] = month; taken && other != month {
					starts[string(letters)] = 0
				}
			}
		}
	}
	maps.Copy(starts, names)
	return starts
})
