package carbon

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/language"
)

const (
	// worldAverage is the grams of CO2 per kWh that are assumed if no grid is set.
	worldAverage = 475
	// dirtiestGrid is the most grams per kWh that a setting may give. It is well
	// above a grid run on lignite alone, so more must be a mistake.
	dirtiestGrid = 2000
)

// countries has a row for each country, such as "DEU,330,2025": its code, its grams per kWh, and the year.
//
//go:embed grid.csv
var countries string

// gridIntensity returns the grams of CO2 per kWh that a setting stands for.
func gridIntensity(setting string) (float64, error) {
	setting = strings.TrimSpace(setting)
	if setting == "" {
		return worldAverage, nil
	}
	if grams, err := strconv.ParseFloat(setting, 64); err == nil {
		if grams > 0 && grams <= dirtiestGrid {
			return grams, nil
		}
		const format = "POINTBOT_GRID is %q: grams of CO2 per kWh must be above 0 and at most %d"
		return 0, fmt.Errorf(format, setting, dirtiestGrid)
	}
	if grams, found := gramsOfCountry(setting); found {
		return strconv.ParseFloat(grams, 64)
	}
	const format = "POINTBOT_GRID is %q: give grams of CO2 per kWh, such as 475, " +
		"or the code of a country with known figures, such as DE or DEU"
	return 0, fmt.Errorf(format, setting)
}

// gramsOfCountry looks up a country's code of two or three letters in grid.csv.
func gramsOfCountry(code string) (grams string, found bool) {
	country, err := language.ParseRegion(code)
	if err != nil {
		return "", false
	}
	rowStart := "\n" + country.Canonicalize().ISO3() + ","
	_, rest, found := strings.Cut(countries, rowStart)
	if !found {
		return "", false
	}
	grams, _, _ = strings.Cut(rest, ",")
	return grams, true
}
