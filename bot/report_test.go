package bot_test

import (
	"bytes"
	"encoding/json"
	"testing"
	"time"

	"pointbot/bot"
	"pointbot/internal/test/memory"
	"pointbot/internal/test/scene"
	"pointbot/internal/test/testbed"
)

// forecastFigures are the figures of a forecast that these tests look at.
type forecastFigures struct{ Remaining, Share float64 }

func (c terminal) forecast(options bot.ForecastOptions) forecastFigures {
	c.t.Helper()
	options.Format = "json"
	var out bytes.Buffer
	testbed.Check(c.t, c.WriteForecast(c.t.Context(), &out, c.scene.Project(), options))
	var figures forecastFigures
	testbed.Check(c.t, json.Unmarshal(out.Bytes(), &figures))
	return figures
}

func TestAForecastOfAStoredProjectFollowsItsOptions(t *testing.T) {
	t.Parallel()
	// The issues are filed on 10 March in Tokyo, while it is still 9 March in UTC.
	filed := time.Date(2025, 3, 9, 20, 0, 0, 0, time.UTC)
	s := memory.New(t, memory.Options{Now: func() time.Time { return filed }})
	form := open(s, "Card form", 1)
	epic := open(s, "Payments", 0)
	epic.Adopt(form)
	epic.Adopt(open(s, "Refunds", 2))
	s.OpenWith(scene.Maintainer, scene.Draft{Title: "Dark mode", Points: 5, Labels: []string{"ui"}}, memory.Details{})
	c := newTerminal(t, s, inZone(t, "UTC,"+s.Project()+"=Asia/Tokyo"))
	_, err := c.Import(t.Context(), s.Project(), nil)
	testbed.Check(t, err)
	zone, err := c.TimeZone(t.Context(), s.Project())
	testbed.Check(t, err)

	for _, test := range []struct {
		options bot.ForecastOptions
		want    float64
	}{
		{bot.ForecastOptions{Epic: epic.Key(), Points: 10}, 13},
		{bot.ForecastOptions{Label: "ui"}, 5},
		{bot.ForecastOptions{All: true, Without: form.Key()}, 7},
		{bot.ForecastOptions{All: true, At: time.Date(2025, 3, 10, 0, 0, 0, 0, zone)}, 0},
		{bot.ForecastOptions{All: true, At: time.Date(2025, 3, 11, 0, 0, 0, 0, zone)}, 8},
	} {
		if got := c.forecast(test.options).Remaining; got != test.want {
			t.Errorf("%+v leaves %v, want %v", test.options, got, test.want)
		}
	}
	if got := c.forecast(bot.ForecastOptions{Label: "ui", Share: 0.25}).Share; got != 0.25 {
		t.Errorf("the share is %v", got)
	}
}
