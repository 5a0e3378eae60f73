package policy

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"time"
)

// TimeZones is a default time zone and the exceptions to it: "Europe/Berlin,SHOP=America/New_York".
type TimeZones []zoneRule

type zoneRule struct {
	scope
	zone *time.Location
}

// UnmarshalText parses the setting.
func (z *TimeZones) UnmarshalText(text []byte) error {
	*z = nil
	if strings.Contains(string(text), ";") {
		return errors.New("a project's own zone follows a comma, as in Europe/Berlin,SHOP=America/New_York")
	}
	for _, entry := range entries(string(text)) {
		where, name, err := cutScope(entry)
		if err != nil {
			return err
		}
		zone, err := loadZone(name)
		if err != nil {
			return err
		}
		if where.isDefault() && slices.ContainsFunc(*z, zoneRule.isDefault) {
			return errors.New("there are two default time zones: put PROJECT= before one")
		}
		*z = append(*z, zoneRule{scope: where, zone: zone})
	}
	return nil
}

// Of returns a project's time zone, or fallback if the setting gives it none.
func (z TimeZones) Of(project string, fallback *time.Location) *time.Location {
	rule, found := ruleFor(z, project)
	if !found {
		return fallback
	}
	return rule.zone
}

// loadZone returns the zone with a name of the IANA database, in any letter case.
func loadZone(name string) (*time.Location, error) {
	// LoadLocation takes these two for UTC and for the machine's zone, but neither names a zone.
	if name != "" && !strings.EqualFold(name, "Local") {
		for _, spelling := range []string{usualSpelling(name), strings.ToUpper(name), name} {
			zone, err := time.LoadLocation(spelling)
			if err == nil {
				return zone, nil
			}
		}
	}
	return nil, fmt.Errorf("%q is not a time zone such as Europe/Berlin, America/New_York or UTC", name)
}

var zoneWord = regexp.MustCompile(`[A-Za-z]+`)

// irregularZoneWords are the words in zones' names that are not written as one capital and then small letters.
var irregularZoneWords = []string{
	"au", "es", "of", "ACT", "BajaNorte", "BajaSur", "ComodRivadavia", "DeNoronha", "DumontDUrville", "EasterIsland",
	"GB", "GMT", "IN", "LHI", "McMurdo", "NSW", "UCT", "US", "UTC",
}

// usualSpelling returns a zone's name in the letter case of the IANA database. Go cannot list the zones, and finds
// one only by its exact name.
func usualSpelling(name string) string {
	return zoneWord.ReplaceAllStringFunc(name, func(word string) string {
		for _, irregular := range irregularZoneWords {
			if strings.EqualFold(word, irregular) {
				return irregular
			}
		}
		return strings.ToUpper(word[:1]) + strings.ToLower(word[1:])
	})
}
