package carbon

import (
	_ "embed"
	"fmt"
	"strconv"
	"strings"

	"golang.org/x/text/language"
)

const (
	worldAverage = 475
	// dirtiestGrid is well above a grid run on lignite alone.
	dirtiestGrid = 2000
)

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
		return 0, fmt.Errorf("POINTBOT_GRID is %q: grams of CO2 per kWh must be above 0 and at most %d", setting, dirtiestGrid)
	}
	if country, err := language.ParseRegion(setting); err == nil {
		if _, row, found := strings.Cut(countries, "\n"+country.Canonicalize().ISO3()+","); found {
			grams, _, _ := strings.Cut(row, ",")
			return strconv.ParseFloat(grams, 64)
		}
	}
	return 0, fmt.Errorf("POINTBOT_GRID is %q: give grams of CO2 per kWh, such as 475, or the code of a country with known figures, such as DE or DEU", setting)
}
